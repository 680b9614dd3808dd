"""Timing two commands side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

_MEMORY_UNITS_IN_MB = 1e6 if sys.platform == "darwin" else 1e3


class Command(NamedTuple):
    name: str
    words: Sequence[str | Path]
    # The output must hold this text so many times, so that a run cannot win by doing nothing.
    proof: bytes
    times: int


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def compare(ours: Command, peer: Command, folder: Path, runs: int) -> tuple[Timing, Timing]:
    """The two take turns, after a turn that warms the caches."""
    _measure(ours, folder)
    _measure(peer, folder)
    our_timings = []
    peer_timings = []
    for _ in range(runs):
        our_timings.append(_measure(ours, folder))
        peer_timings.append(_measure(peer, folder))
    return _typical(our_timings), _typical(peer_timings)


def slowest(commands: Sequence[Command], folder: Path) -> Command:
    """By one run of each, after a run that warms the caches."""
    _measure(commands[0], folder)
    return max(commands, key=lambda command: _measure(command, folder).seconds)


def _typical(timings: Sequence[Timing]) -> Timing:
    seconds = statistics.median(timing.seconds for timing in timings)
    return Timing(seconds, max(timing.megabytes for timing in timings))


def _measure(command: Command, folder: Path) -> Timing:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command.words, cwd=folder, stdout=output, stderr=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        count = output.read().count(command.proof)
    if count != command.times:
        raise click.ClickException(
            f"{command.words} printed {command.proof!r} {count} times, not {command.times}."
        )
    return Timing(seconds, usage.ru_maxrss / _MEMORY_UNITS_IN_MB)
