"""Printing: messages on stderr, diffs and documents on stdout."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterable
from typing import TextIO

import click

from patcher.engine.findings import Finding
from patcher.text.diff import DiffLine

_CONTROL = re.compile(r"[\0-\x08\n-\x1f\x7f-\x9f]")
_SURROGATE = "[\ud800-\udfff]"
_LINE_COLOURS = {"-": "31", "+": "32", "@": "36", "h": "1"}
_LEVEL_COLOURS = {"warning": "yellow", "unresolved": "magenta", "error": "red"}
_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


def is_coloured(stream: TextIO) -> bool:
    context = click.get_current_context(silent=True)
    choice = context.params.get("color", "auto") if context else "auto"
    if choice != "auto":
        return bool(choice == "always")
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def visible(text: str) -> str:
    """Text from a script, a log or a file's name must not steer the terminal or start a line."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def write(data: bytes, stream: TextIO | None = None) -> None:
    (stream or sys.stdout).buffer.write(data)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def show(text: str = "") -> None:
    write(_encoded(text + "\n"))


def say(text: str, end: str = "\n") -> None:
    sys.stdout.flush()
    write(_encoded(text + end), sys.stderr)
    sys.stderr.flush()


def finding(found: Finding) -> None:
    level: str = found.level
    if is_coloured(sys.stderr):
        level = click.style(level, fg=_LEVEL_COLOURS[level], bold=True)
    cell = f"cell {found.cell}: " if found.cell else ""
    say(f"{visible(found.place or 'patcher')}: {level}: {cell}{visible(found.text)}")


def document(value: object) -> None:
    """JSON is Unicode, so a byte that is not UTF-8 becomes a replacement character."""
    import json

    show(re.sub(_SURROGATE, "\ufffd", json.dumps(value, ensure_ascii=False)))


def diff(
    lines: Iterable[DiffLine],
    encode: Callable[[str], bytes] = _encoded,
    stream: TextIO | None = None,
) -> None:
    coloured = is_coloured(stream or sys.stdout)
    texts = []
    for line in lines:
        sign = line.sign.strip("@h")  # heads have their signs in their text
        text = line.text.removesuffix("\n")
        texts.append(_painted(line, sign, text) if coloured else sign + text)
        texts.append("\n")
        if not line.text.endswith("\n"):
            texts.append("\\ No newline at end of file\n")
    write(encode("".join(texts)), stream)


def _painted(line: DiffLine, sign: str, text: str) -> str:
    body = text.removesuffix("\r")
    # A file's head is quoted already, and may end with a tab that git needs.
    painted = sign + (body if line.sign == "h" else _with_marks(body, line))
    if line.sign in _LINE_COLOURS:
        painted = f"\x1b[{_LINE_COLOURS[line.sign]}m{painted}\x1b[m"
    return painted + text[len(body) :]


def _with_marks(body: str, line: DiffLine) -> str:
    """The words that changed, in reverse video."""
    parts = []
    position = 0
    for start, end in line.marks:
        if body[start:end]:
            parts.append(visible(body[position:start]))
            parts.append(f"\x1b[7m{visible(body[start:end])}\x1b[27m")
            position = end
    parts.append(visible(body[position:]))
    return "".join(parts)


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


class ProgressLine:
    """One line on a terminal, once a run has lasted long enough to need it."""

    def __init__(self, *, enabled: bool) -> None:
        self._next = time.monotonic() + _QUIET_SECONDS if enabled else float("inf")
        self._drawn = False

    def show(self, doing: str, done: int, total: int) -> None:
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + _REDRAW_SECONDS
            self._drawn = True
            say(f"\r{doing} {done:,} of {total:,} files\x1b[K", end="")

    def clear(self) -> None:
        if self._drawn:
            say("\r\x1b[K", end="")
