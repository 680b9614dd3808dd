"""Where the results of numpy-2 and of ruff's rule for the same migration differ."""

import difflib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

_BIN = Path(sys.executable).parent
# With no cache, and with no folder or file left out.
RUFF: list[str | Path] = [_BIN / "ruff", "check", "--select", "NPY201", "--isolated", "--no-cache"]
RUFF += ["--no-respect-gitignore", "--config", "exclude=[]"]

Messages = dict[tuple[str, int], str]  # by file and line


def differences(tree: Path) -> str:
    """Each tool mends a copy. The edits are compared, and then what each still reports."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        ours = shutil.copytree(tree, folder / "patcher")
        theirs = shutil.copytree(tree, folder / "ruff")
        _patcher(ours)
        _ruff(theirs, "--fix")
        edits = _differing_edits(ours, theirs)
        # On one text, so that the lines agree.
        our_messages, their_messages = _patcher(ours, "--check"), _ruff(ours)
    only_ours = _reported_alone("patcher", our_messages, their_messages)
    only_theirs = _reported_alone("ruff", their_messages, our_messages)
    head = (
        f"the edits differ in {len(edits)} places. In patcher's result, {len(only_ours)} lines "
        f"are reported only by patcher, and {len(only_theirs)} only by ruff."
    )
    return "\n".join([head, *edits, *only_ours, *only_theirs])


def _patcher(tree: Path, *options: str) -> Messages:
    words = [_BIN / "patcher", "apply", "numpy-2", "--format", "json", *options, "."]
    messages = {}
    for file in _json_from(words, tree)["files"]:
        for message in file["messages"]:
            messages[os.path.normpath(file["path"]), message["line"] or 0] = message["text"]
    return messages


def _ruff(tree: Path, *options: str) -> Messages:
    messages = {}
    for message in _json_from([*RUFF, "--output-format", "json", *options, "."], tree):
        path = os.path.relpath(message["filename"], tree)
        if message["code"] == "NPY201":  # and not a syntax error
            messages[path, message["location"]["row"]] = message["message"]
    return messages


def _json_from(words: list[Any], tree: Path) -> Any:
    # The run is to stay out of the user's undo history.
    environment = os.environ | {"XDG_STATE_HOME": str(tree.parent / "state")}
    return json.loads(subprocess.run(words, cwd=tree, env=environment, capture_output=True).stdout)


def _differing_edits(ours: Path, theirs: Path) -> list[str]:
    places = []
    for path in sorted(ours.rglob("*.py")):
        name = path.relative_to(ours)
        our_lines, their_lines = _lines(path), _lines(theirs / name)
        if our_lines == their_lines:
            continue
        matcher = difflib.SequenceMatcher(None, our_lines, their_lines, autojunk=False)
        for kind, start, end, their_start, their_end in matcher.get_opcodes():
            if kind != "equal":
                lines = [f"{name}:{start + 1}:"]
                lines += [f"  patcher: {line.strip()}" for line in our_lines[start:end]]
                lines += [
                    f"  ruff:    {line.strip()}" for line in their_lines[their_start:their_end]
                ]
                places.append("\n".join(lines))
    return places


def _lines(path: Path) -> list[str]:
    return path.read_bytes().decode(errors="backslashreplace").split("\n")


def _reported_alone(tool: str, messages: Messages, others: Messages) -> list[str]:
    lines = []
    for (path, line), text in sorted(messages.items()):
        if (path, line) not in others:
            lines.append(f"{path}:{line}: only {tool} reports: {text}")
    return lines
