"""Stand-ins for the vendors' tools, which only log their arguments."""

import os
import resource
import subprocess
from pathlib import Path

_LOGGER = """#!/bin/sh
{ printf '%s\\037' "${0##*/}" "$@"; printf '\\036'; } >> "$CALL_LOG"
"""
_MEMORY_BYTES = 2 << 30


def install(*names):
    for name in names:
        path = Path("../bin", name)
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.write_text(_LOGGER)
            path.chmod(0o755)


def _limit_memory():
    """A generated script may double a value in nested loops."""
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


def calls_of(command, **environment):
    """Runs a command, and gives each call of a stand-in as a list of words."""
    log = Path("../calls.log").resolve()
    log.write_bytes(b"")
    path = f"{Path('../bin').resolve()}:{os.environ['PATH']}"
    environment |= {"PATH": path, "FUNCNEST": "20", "CALL_LOG": str(log)}
    done = subprocess.run(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=60,
        preexec_fn=_limit_memory,
    )
    records = log.read_bytes().decode().split("\x1e")[:-1]
    return [record.split("\x1f")[:-1] for record in records], done
