"""Elements of a list, a tuple or a call: how one is taken out, added or joined to the next."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.recipe.constants import Constant
from patcher.text.source import Edit, Source, Span
from patcher.tree.word_edits import WrittenWord, with_spacing

NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_QUOTE = re.compile(r"[rRfFuU]{0,2}(['\"])")
_PLAIN_STRING = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*')\Z""")
_COMMA = re.compile(r"[ \t]*,")
_BLANKS = re.compile(r"[ \t]*")
_COMMA_AND_BLANKS = re.compile(r"\s*,\s*")
_LINE_END = re.compile(r"[ \t]*(#.*?)?(\r?\n|\Z)")
_BINDS_LOOSELY = re.compile(r"\b(if|or|and|lambda)\b|^\*")


def spelled(constant: Constant, quote: str = '"') -> str:
    """A value as Python code."""
    if isinstance(constant, tuple):
        return f"[{', '.join(spelled(item, quote) for item in constant)}]"
    if isinstance(constant, str):
        return quote + escaped(constant, quote) + quote
    return repr(constant)


def escaped(text: str, quote: str) -> str:
    return "".join(f"\\{c}" if c == quote else c if c in "'\"" else repr(c)[1:-1] for c in text)


def usual_quote(spans: Sequence[Span]) -> str:
    found = (_QUOTE.match(span.source.text, span.start, span.end) for span in spans)
    return next((each[1] for each in found if each), '"')


def indentation(span: Span) -> str | None:
    """None if something stands before the span on its line."""
    before = span.source.text[span.source.line_start(span.start) : span.start]
    return None if before.strip() else before


class Statement(NamedTuple):
    """One that does nothing but add elements to a list."""

    span: Span
    is_whole_block: bool
    takes_one: bool  # as `append` does

    def remove(self) -> Edit:
        indent = indentation(self.span)
        is_alone = indent is not None and _line_end(self.span.source, self.span.end)
        if (indent and self.is_whole_block) or not is_alone:
            return Edit(self.span, "pass")
        return Edit(with_spacing(self.span), "")


def _line_end(source: Source, offset: int) -> re.Match[str] | None:
    return _LINE_END.match(source.text, offset)


class Element(WrittenWord):
    def __init__(self, span: Span, *, in_tuple: bool, statement: Statement | None) -> None:
        self.span, self._in_tuple, self._statement = span, in_tuple, statement

    def element(self, words: Sequence[str]) -> str:
        if len(words) > 1 and self._statement and self._statement.takes_one:
            raise CannotEdit("there is no place for another word")
        is_number = NUMBER.fullmatch(self.span.text)
        quote = usual_quote([self.span, *(each.span for each in self.siblings[:20])])
        return ", ".join(
            w if is_number and NUMBER.fullmatch(w) else spelled(w, quote) for w in words
        )

    def remove_elements(self, last: WrittenWord) -> Edit:
        source, start, end = self.span.source, self.span.start, last.span.end
        text, count = source.text, last.index - self.index + 1
        if self._statement and count == len(self.siblings):
            return self._statement.remove()
        for index in range(self.index, last.index):
            _gap(self.siblings[index], self.siblings[index + 1])
        comma = _COMMA.match(text, end)
        end = comma.end() if comma else end
        line_end, blanks = _line_end(source, end), _BLANKS.match(text, end)
        assert blanks
        if line_end and (comma or indentation(self.span) is not None):
            return Edit(with_spacing(Span(source, start, end)), "")
        if comma or not self.index:
            is_last = last.index == len(self.siblings) - 1
            span = Span(source, start, blanks.end())
            return Edit(with_spacing(span) if is_last and self.index else span, "")
        before = self.siblings[self.index - 1].span.end
        if "#" in text[before:start]:
            return Edit(Span(source, start, end), "")
        # A tuple of one needs its comma.
        needs_comma = self._in_tuple and len(self.siblings) == count + 1
        return Edit(Span(source, before, end), "," * needs_comma)

    def insert_after(self, words: Sequence[str]) -> Edit:
        if self._statement and self._statement.takes_one:
            return self._repeat_statement(self._statement.span, words)
        return self.insert_code(self.element(words))

    def insert_code(self, code: str) -> Edit:
        source, _, end = self.span
        comma, indent = _COMMA.match(source.text, end), indentation(self.span)
        line_end = comma and _line_end(source, comma.end())
        if line_end and indent is not None:
            return Edit(
                Span(source, line_end.end(), line_end.end()), f"{indent}{code},{line_end[2]}"
            )
        return Edit(Span(source, end, end), f", {code}")

    def _repeat_statement(self, statement: Span, words: Sequence[str]) -> Edit:
        source, start, end = statement
        indent, line_end = indentation(statement), _line_end(source, end)
        if indent is None or not line_end:
            raise CannotEdit("there is no place for another word")
        head, tail = source.text[start : self.span.start], source.text[self.span.end : end]
        lines = (f"{source.newline}{indent}{head}{self.element([word])}{tail}" for word in words)
        return Edit(Span(source, line_end.start(2), line_end.start(2)), "".join(lines))

    def join_next(self) -> Edit:
        following = self.sibling(1)
        gap, one, other = _gap(self, following), self.span.text, following.span.text
        if self._in_tuple and len(self.siblings) == 2:
            raise CannotEdit("the tuple would no longer be one")
        if _PLAIN_STRING.match(one) and _PLAIN_STRING.match(other) and one[0] == other[0]:
            return Edit(Span(gap.source, gap.start - 1, gap.end + 1), "")
        if _BINDS_LOOSELY.search(other):
            raise CannotEdit("its value is an expression that cannot simply be added to it")
        return Edit(gap, " + ")


def _gap(one: WrittenWord, other: WrittenWord) -> Span:
    gap = Span(one.span.source, one.span.end, other.span.start)
    if not _COMMA_AND_BLANKS.fullmatch(gap.text):
        raise CannotEdit("a comment stands between its words")
    return gap


def row(
    spans: Sequence[Span], *, in_tuple: bool = False, statement: Statement | None = None
) -> list[Element]:
    elements = [Element(span, in_tuple=in_tuple, statement=statement) for span in spans]
    for index, element in enumerate(elements):
        element.siblings, element.index = elements, index
    return elements
