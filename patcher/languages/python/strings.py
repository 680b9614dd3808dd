"""String tokens: their text, piece by piece, and how new text is spelled inside each."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.languages.python.elements import Element, escaped, indentation
from patcher.text.source import Edit, Span
from patcher.tree.word_edits import WrittenWord, with_spacing

_OPENING = re.compile(r"""([A-Za-z]*)('''|\"\"\"|'|")""")
_ESCAPE = r"""\\(?:\r?\n|[\\'"abfnrtv]|[0-7]{1,3}|x\w\w|u\w{4}|U\w{8}|N\{[^}]*\})"""
_SPECIAL = {
    (raw, formatted): re.compile(r"\r\n" + rf"|{_ESCAPE}" * (not raw) + r"|\{\{|\}\}" * formatted)
    for raw in (False, True)
    for formatted in (False, True)
}


class Run(NamedTuple):
    """Plain characters, or one escape."""

    start: int
    end: int
    text: str


class Token(WrittenWord):
    """One quoted string. Where it begins an element of a list, it stands for that element."""

    def __init__(
        self, span: Span, element: Element | None, around: str, *, is_joined: bool
    ) -> None:
        """`around`: the quotes of f-strings that hold this one. `is_joined`: it has a neighbour."""
        opening = _OPENING.match(span.source.text, span.start, span.end)
        # libcst loses odd blanks in a few places, and its columns are then off on that line.
        self.is_placed = bool(opening and span.text.endswith(opening[2]))
        prefix, self.quotes = (opening[1].lower(), opening[2]) if opening else ("", "")
        self._is_raw, self._is_formatted = "r" in prefix, "f" in prefix
        self.written, self._element, self._around = span, element, around
        self.is_joined = is_joined
        self.body = Span(
            span.source, opening.end() if opening else span.start, span.end - len(self.quotes)
        )
        self.holes: list[Span] = []  # an f-string's expressions
        self.span = element.span if element else span
        if element:
            self.siblings, self.index = element.siblings, element.index

    def runs(self, start: int, end: int) -> Iterator[Run]:
        text = self.body.source.text
        for found in _SPECIAL[self._is_raw, self._is_formatted].finditer(text, start, end):
            if start < found.start():
                yield Run(start, found.start(), text[start : found.start()])
            start = found.end()
            yield Run(*found.span(), _meaning(found[0]))
        if start < end:
            yield Run(start, end, text[start:end])

    def quote(self, text: str, span: Span) -> str:
        spelling = text if self._is_raw else escaped(text, self.quotes[0])
        cannot = self._around + "\\#{}" * bool(self._around) + f"\\\r\n{self.quotes}" * self._is_raw
        if any(character in cannot for character in spelling):
            raise CannotEdit(f"{text!r} cannot be written inside that string")
        return spelling.replace("{", "{{").replace("}", "}}") if self._is_formatted else spelling

    def characters(self) -> Iterator[tuple[int, int, str]]:
        position = self.body.start
        for _, low, high in [*self.holes, self.body._replace(start=self.body.end)]:
            for start, end, text in self.runs(position, low):
                if len(text) == end - start:
                    yield from ((at, at + 1, c) for at, c in enumerate(text, start))
                elif text:
                    yield start, end, text
            if low < high:
                yield low, high, "\0"
            position = high

    def replace(self, span: Span, text: str) -> Edit:
        if not self._is_formatted and re.search("[%{]", span.text):
            raise CannotEdit("a value is filled in there, which would have to go too")
        if not text and span == self.body:
            if self._element and self._element.span == self.written:
                return self._element.remove_elements(self._element)
            line = with_spacing(self.written)
            if self.is_joined and indentation(self.written) is not None and "\n" in line.text[-1]:
                return Edit(line, "")
        return Edit(span, text)

    def _owner(self) -> Element:
        assert self._element
        return self._element

    def element(self, words: Sequence[str]) -> str:
        return self._owner().element(words)

    def remove_elements(self, last: WrittenWord) -> Edit:
        return self._owner().remove_elements(last)

    def insert_after(self, words: Sequence[str]) -> Edit:
        return self._owner().insert_after(words)

    def join_next(self) -> Edit:
        return self._owner().join_next()


def _meaning(special: str) -> str:
    if special[0] != "\\":
        return special[-1]
    with suppress(SyntaxError):  # bytes have fewer escapes than text
        if not re.fullmatch(r"\\[4-7][0-7]{2}", special):  # these draw a warning
            return str(ast.literal_eval(f'"{special}"'))
    return special
