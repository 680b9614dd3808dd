"""String tokens: their text, piece by piece, and how new text is spelled inside each."""

import ast
import re
from collections.abc import Sequence
from functools import cache

from patcher.errors import CannotEdit
from patcher.languages.python.elements import Element, escaped
from patcher.languages.shell.words_in_strings import ShellString
from patcher.text.mapped import Run, unescaped
from patcher.text.source import Edit, Span
from patcher.text.spacing import indentation, with_spacing
from patcher.tree.written_words import WrittenWord

_OPENING = re.compile(r"""([A-Za-z]*)('''|\"\"\"|'|")""")
_ESCAPE = r"""\\(?:\r?\n|[\\'"abfnrtv]|[0-7]{1,3}|x\w\w|u\w{4}|U\w{8}|N\{[^}]*\})"""


@cache
def _not_as_written(is_raw: bool, is_formatted: bool) -> re.Pattern[str]:
    """What stands for other text than its own, in a string of this kind."""
    patterns = [r"\r\n"]
    if not is_raw:
        patterns.append(_ESCAPE)
    if is_formatted:
        patterns += [r"\{\{", r"\}\}"]
    return re.compile("|".join(patterns))


class Token(ShellString):
    """One quoted string. Where it begins an element of a list, it stands for that element."""

    def __init__(
        self, span: Span, element: Element | None, around: str, *, is_joined: bool
    ) -> None:
        """`around`: the quotes of f-strings that hold this one. `is_joined`: it has a neighbour."""
        self.written = span
        self.span = span
        self.is_joined = is_joined
        self.holes: list[Span] = []  # an f-string's expressions
        self._element = element
        self._around = around
        self._runs: dict[tuple[int, int], list[Run]] = {}  # each visit asks for the same
        if element:
            self.span = element.span
            self.siblings = element.siblings
            self.index = element.index

        opening = _OPENING.match(span.source.text, span.start, span.end)
        prefix, self.quotes = opening.groups() if opening else ("", "")
        # libcst loses odd blanks in a few places, and its columns are then off on that line.
        self.is_placed = bool(opening) and span.text.endswith(self.quotes)
        self.is_bytes = "b" in prefix.lower()
        self._is_raw = "r" in prefix.lower()
        self._is_formatted = "f" in prefix.lower()
        start = span.start + len(prefix) + len(self.quotes)
        self.body = Span(span.source, start, span.end - len(self.quotes))

    def runs_between(self, start: int, end: int) -> list[Run]:
        if (start, end) not in self._runs:
            escape = _not_as_written(self._is_raw, self._is_formatted)
            span = Span(self.body.source, start, end)
            self._runs[start, end] = unescaped(span, escape, _meaning, self.quote)
        return self._runs[start, end]

    def runs(self) -> list[Run]:
        runs = []
        position = self.body.start
        for hole in self.holes:
            runs += self.runs_between(position, hole.start)
            runs.append(Run("\0", hole))
            position = hole.end
        return runs + self.runs_between(position, self.body.end)

    def quote(self, text: str, span: Span) -> str:
        spelling = text if self._is_raw else escaped(text, self.quotes[0])
        forbidden = ""
        if self._around:
            forbidden += self._around + "\\#{}"
        if self._is_raw:
            forbidden += "\\\r\n" + self.quotes
        if any(character in forbidden for character in spelling):
            raise CannotEdit(f"{text!r} cannot be written inside that string")
        if self._is_formatted:
            return spelling.replace("{", "{{").replace("}", "}}")
        return spelling

    def replace_text(self, span: Span, text: str) -> Edit:
        if not self._is_formatted and re.search("[%{]", span.text):
            raise CannotEdit("a value is filled in there, which would have to go too")
        if text or span != self.body:
            return Edit(span, text)

        # Nothing would be left in the string, so it goes too, where it can.
        if self._element and self._element.span == self.written:
            return self._element.remove_elements(self._element)
        line = with_spacing(self.written)
        has_its_own_line = indentation(self.written) is not None and line.text.endswith("\n")
        if self.is_joined and has_its_own_line:
            return Edit(line, "")
        return Edit(span, "")

    def _as_element(self) -> Element:
        assert self._element
        return self._element

    def element(self, words: Sequence[str]) -> str:
        return self._as_element().element(words)

    def remove_elements(self, last: WrittenWord) -> Edit:
        return self._as_element().remove_elements(last)

    def insert_after(self, words: Sequence[str]) -> Edit:
        return self._as_element().insert_after(words)

    def join_next(self) -> Edit:
        return self._as_element().join_next()


def _meaning(special: str) -> str:
    if not special.startswith("\\"):
        return special[-1]
    if re.fullmatch(r"\\[4-7][0-7]{2}", special):  # Python would warn of it
        return special
    try:
        return str(ast.literal_eval(f'"{special}"'))
    except SyntaxError:  # bytes have fewer escapes than text
        return special
