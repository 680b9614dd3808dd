"""A file's text, places in it, and edits to it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

BOM = "\ufeff"
_LINE_END = re.compile("\n")
_ONE_PLAIN_WORD = re.compile(r"[^\s'\"]+")


def line_starts_in(text: str) -> list[int]:
    return [0, *map(re.Match.end, _LINE_END.finditer(text))]


class Source:
    """One state of a file. Lines are always numbered as in the file that was read."""

    def __init__(
        self, path: str, text: str, original_line: Callable[[int], int] | None = None
    ) -> None:
        self.path = path
        self.text = text
        self._original_line = original_line

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts_in(self.text)

    @cached_property
    def newline(self) -> str:
        """The line end that most of the file uses."""
        if 2 * self.text.count("\r\n") > self.text.count("\n"):
            return "\r\n"
        return "\n"

    def line(self, offset: int) -> int:
        if self._original_line:
            return self._original_line(offset)
        return bisect_right(self._line_starts, offset)

    def line_start(self, offset: int) -> int:
        start = self._line_starts[bisect_right(self._line_starts, offset) - 1]
        if start == 0 and self.text.startswith(BOM):
            return len(BOM)
        return start

    # Text that lives inside other text has its own answers to these.

    def in_file(self, span: "Span") -> "Span":
        return span

    def parts_in_file(self, span: "Span") -> "Iterable[Span]":
        """Without what is written between them."""
        return (span,)

    def edit_in_file(self, edit: "Edit") -> "Edit":
        return edit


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

    @property
    def anchor(self) -> "Span":
        """Where it begins in the file, by whatever way the text was read."""
        return self.in_file().at_start()

    def in_file(self) -> "Span":
        return self.source.in_file(self)

    def holds(self, other: "Span") -> bool:
        """Whether the other begins in it, or at its end."""
        outer, inner = self.in_file(), other.anchor
        return inner.source is outer.source and outer.start <= inner.start <= outer.end

    def at_start(self) -> "Span":
        return Span(self.source, self.start, self.start)

    def at_end(self) -> "Span":
        return Span(self.source, self.end, self.end)

    def up_to(self, end: int) -> "Span":
        return Span(self.source, self.start, end)


def whole(source: Source) -> Span:
    return Span(source, 0, len(source.text))


class Edit(NamedTuple):
    span: Span
    text: str

    def in_file(self) -> "Edit":
        """Raises CannotEdit if the text around it cannot take it."""
        return self.span.source.edit_in_file(self)


# Spells a text so that it stays text at a place, or raises CannotEdit.
Quoter = Callable[[str, Span], str]


def keeps_the_words(edit: Edit) -> bool:
    """Whether it only puts one plain word in the place of another."""
    return bool(_ONE_PLAIN_WORD.fullmatch(edit.span.text) and _ONE_PLAIN_WORD.fullmatch(edit.text))
