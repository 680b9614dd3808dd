"""Stand-ins for the vendors' tools, which only log their arguments."""

import os
import subprocess
from pathlib import Path

_LOGGER = """#!/bin/sh
{ printf '%s\\037' "${0##*/}" "$@"; printf '\\036'; } >> "$CALL_LOG"
"""


def install(*names):
    for name in names:
        path = Path("../bin", name)
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.write_text(_LOGGER)
            path.chmod(0o755)


def calls_of(command, **environment):
    """Runs a command, and gives each call of a stand-in as a list of words."""
    log = Path("../calls.log").resolve()
    log.write_bytes(b"")
    path = f"{Path('../bin').resolve()}:{os.environ['PATH']}"
    environment |= {"PATH": path, "FUNCNEST": "20", "CALL_LOG": str(log)}
    done = subprocess.run(
        command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
    )
    records = log.read_bytes().decode().split("\x1e")[:-1]
    return [record.split("\x1f")[:-1] for record in records], done


def _plain(call, *, fix):
    """A call with each value of the tool's --arch as a set, as an edit may drop a duplicate."""
    words = []
    for previous, word in zip(["", *call], call, strict=False):
        flag, _, value = word.partition("=") if word.startswith("--arch=") else ("", "", word)
        if call[0] == "ncc-tflite" and (flag or previous == "--arch"):
            items = {"tflite_cpu" if fix and i == "mvpu2.5" else i for i in value.split(",")}
            word = flag, items
        words.append(word)
    return words


def assert_mended(before, after, findings):
    """The tool's arguments are the fixed ones, and all else is as it was, or the run said so."""
    is_warned = any("also reads" in finding.text for finding in findings)
    if not is_warned:
        assert [_plain(c, fix=True) for c in after] == [_plain(c, fix=True) for c in before]
    if not any(f.level == "unresolved" or "goes to" in f.text for f in findings):
        assert [_plain(c, fix=False) for c in after] == [_plain(c, fix=True) for c in after]
