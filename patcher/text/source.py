"""A file's text, places in it, and edits to it."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

BOM = "\ufeff"


class Source:
    """One state of a file. Lines are always numbered as in the file that was read."""

    def __init__(
        self, path: str, text: str, original_line: Callable[[int], int] | None = None
    ) -> None:
        self.path, self.text = path, text
        self._original_line = original_line

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    @cached_property
    def newline(self) -> str:
        """The line end that most of the file uses."""
        return "\r\n" if 2 * self.text.count("\r\n") > self.text.count("\n") else "\n"

    def line(self, offset: int) -> int:
        if self._original_line:
            return self._original_line(offset)
        return bisect_right(self._line_starts, offset)

    def line_start(self, offset: int) -> int:
        start = self._line_starts[bisect_right(self._line_starts, offset) - 1]
        return start or int(self.text.startswith(BOM))


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.line(self.start)

    @property
    def place(self) -> str:
        return f"{self.source.path}:{self.line}"


class Edit(NamedTuple):
    span: Span
    text: str
