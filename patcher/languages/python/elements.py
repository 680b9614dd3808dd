"""Elements of a list, a tuple or a call: how one is taken out, added or joined to the next."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.recipe.constants import Constant
from patcher.text.source import Edit, Source, Span
from patcher.text.spacing import after_blanks, indentation, with_spacing
from patcher.tree.written_words import NO_PLACE, WrittenWord, as_siblings

NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_QUOTE = re.compile(r"[rRfFuU]{0,2}(['\"])")
_PLAIN_STRING = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*')\Z""")
_COMMA = re.compile(r"[ \t]*,")
_COMMA_AND_BLANKS = re.compile(r"\s*,\s*")
_LINE_END = re.compile(r"[ \t]*(#.*?)?(?P<newline>\r?\n|\Z)")
_BINDS_LOOSELY = re.compile(r"\b(if|or|and|lambda)\b|^\*")
_ENDS_WITH_A_STRING = re.compile(r"""(?:\A|\A[\w.]+\s*\+\s*)f?(?:"[^"\n]*"|'[^'\n]*')\Z""")
_NAME = re.compile(r"[\w.]+")
_IS_TEXT = re.compile(r"""str\([^()]*\)|f?(?:"[^"\n]*"|'[^'\n]*')\s*\+\s*[\w.]+""")


def as_code(constant: Constant, quote: str = '"') -> str:
    if isinstance(constant, tuple):
        return f"[{', '.join(as_code(item, quote) for item in constant)}]"
    if isinstance(constant, str):
        return quote + escaped(constant, quote) + quote
    return repr(constant)


def escaped(text: str, quote: str) -> str:
    characters = []
    for character in text:
        if character == quote:
            characters.append("\\" + quote)
        elif character in "'\"":
            characters.append(character)
        else:
            characters.append(repr(character)[1:-1])
    return "".join(characters)


def usual_quote(spans: Sequence[Span]) -> str:
    """That of the first string among these."""
    for span in spans:
        opening = _QUOTE.match(span.source.text, span.start, span.end)
        if opening:
            return opening[1]
    return '"'


def _line_end(source: Source, offset: int) -> re.Match[str] | None:
    return _LINE_END.match(source.text, offset)


class AddingStatement(NamedTuple):
    """One that does nothing but add elements to a list."""

    span: Span
    is_whole_block: bool
    takes_one: bool  # as `append` does

    def remove(self) -> Edit:
        indent = indentation(self.span)
        is_alone_on_line = indent is not None and _line_end(self.span.source, self.span.end)
        if not is_alone_on_line or (indent and self.is_whole_block):
            return Edit(self.span, "pass")
        return Edit(with_spacing(self.span), "")


class Element(WrittenWord):
    def __init__(self, span: Span, *, in_tuple: bool, statement: AddingStatement | None) -> None:
        self.span = span
        self._in_tuple = in_tuple
        self._statement = statement

    def append(self, text: str) -> Edit:
        """It may be a path object, which cannot be added to."""
        source, _, end = span = self.span
        quote = usual_quote([each.span for each in self.siblings])
        ending = as_code(text, quote)
        if span.text.startswith("*") or re.search(r"""["'{}\\]""", ending[1:-1]):
            raise CannotEdit(f"{text!r} cannot be added to that expression")
        if _ENDS_WITH_A_STRING.search(span.text):
            return Edit(Span(source, end - 1, end - 1), text)
        if _NAME.fullmatch(span.text):
            return Edit(span, f"f{quote}{{{span.text}}}{text}{quote}")
        if _IS_TEXT.fullmatch(span.text):
            return Edit(span.at_end(), f" + {ending}")
        return Edit(span, f"str({span.text}) + {ending}")

    def element(self, words: Sequence[str]) -> str:
        if len(words) > 1 and self._statement and self._statement.takes_one:
            raise CannotEdit(NO_PLACE)
        quote = usual_quote([self.span, *(each.span for each in self.siblings[:20])])
        codes = []
        for word in words:
            stays_a_number = NUMBER.fullmatch(self.span.text) and NUMBER.fullmatch(word)
            codes.append(word if stays_a_number else as_code(word, quote))
        return ", ".join(codes)

    def remove_elements(self, last: WrittenWord) -> Edit:
        count = last.index - self.index + 1
        if self._statement and count == len(self.siblings):
            return self._statement.remove()
        for index in range(self.index, last.index):
            _gap(self.siblings[index], self.siblings[index + 1])  # raises if a comment would go

        source = self.span.source
        comma = _COMMA.match(source.text, last.span.end)
        span = self.span.up_to(comma.end() if comma else last.span.end)
        if _line_end(source, span.end) and (comma or indentation(self.span) is not None):
            return Edit(with_spacing(span), "")
        if comma or self.index == 0:
            span = span.up_to(after_blanks(source.text, span.end))
            is_last_of_several = self.index > 0 and last.index == len(self.siblings) - 1
            return Edit(with_spacing(span) if is_last_of_several else span, "")
        return self._remove_with_comma_before(span, count)

    def _remove_with_comma_before(self, span: Span, count: int) -> Edit:
        gap = self.siblings[self.index - 1].span.at_end().up_to(span.start)
        if "#" in gap.text:
            return Edit(span, "")
        leaves_a_tuple_of_one = self._in_tuple and len(self.siblings) == count + 1
        return Edit(gap.up_to(span.end), "," if leaves_a_tuple_of_one else "")

    def insert_after(self, words: Sequence[str]) -> Edit:
        if self._statement and self._statement.takes_one:
            return self._repeat_statement(self._statement.span, words)
        return self.insert_code(self.element(words))

    def insert_code(self, code: str) -> Edit:
        """On a line of its own, if this element has one."""
        source = self.span.source
        indent = indentation(self.span)
        comma = _COMMA.match(source.text, self.span.end)
        line_end = _line_end(source, comma.end()) if comma else None
        if line_end and indent is not None:
            next_line = Span(source, line_end.end(), line_end.end())
            return Edit(next_line, f"{indent}{code},{line_end['newline']}")
        return Edit(self.span.at_end(), f", {code}")

    def append_code(self, code: str) -> Edit:
        """After the last element. Of several, one that starts a line is followed on the next."""
        source = self.span.source
        indent = indentation(self.span)
        if indent is None or self.index == 0 or _COMMA_AND_BLANKS.match(source.text, self.span.end):
            return self.insert_code(code)
        new_line = f"{source.newline}{indent}{code}"
        line_end = _line_end(source, self.span.end)
        if not line_end:
            return Edit(self.span.at_end(), f",{new_line}")
        comment = self.span.at_end().up_to(line_end.start("newline"))
        return Edit(comment, f",{comment.text}{new_line}")

    def _repeat_statement(self, statement: Span, words: Sequence[str]) -> Edit:
        source = statement.source
        indent = indentation(statement)
        line_end = _line_end(source, statement.end)
        if indent is None or not line_end:
            raise CannotEdit(NO_PLACE)
        head = source.text[statement.start : self.span.start]
        tail = source.text[self.span.end : statement.end]
        lines = [f"{source.newline}{indent}{head}{self.element([word])}{tail}" for word in words]
        offset = line_end.start("newline")
        return Edit(Span(source, offset, offset), "".join(lines))

    def join_next(self) -> Edit:
        following = self.sibling(1)
        gap = _gap(self, following)
        if self._in_tuple and len(self.siblings) == 2:
            raise CannotEdit("the tuple would no longer be one")
        one, other = self.span.text, following.span.text
        if _PLAIN_STRING.match(one) and _PLAIN_STRING.match(other) and one[0] == other[0]:
            return Edit(Span(gap.source, gap.start - 1, gap.end + 1), "")
        if _BINDS_LOOSELY.search(other):
            raise CannotEdit("its value is an expression that cannot simply be added to it")
        return Edit(gap, " + ")


def _gap(one: WrittenWord, other: WrittenWord) -> Span:
    gap = one.span.at_end().up_to(other.span.start)
    if not _COMMA_AND_BLANKS.fullmatch(gap.text):
        raise CannotEdit("a comment stands between its words")
    return gap


def row(
    spans: Sequence[Span], *, in_tuple: bool = False, statement: AddingStatement | None = None
) -> list[Element]:
    return as_siblings([Element(span, in_tuple=in_tuple, statement=statement) for span in spans])
