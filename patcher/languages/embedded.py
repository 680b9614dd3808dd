"""Code with values in it: a string that is run, or a region of a file that a host fills in.

A value that is not plain text has a stand-in, so the code can be parsed once for all its options.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.text.mapped import MappedText, Run
from patcher.text.source import Quoter, Span
from patcher.tree.leaves import literals, transform
from patcher.tree.values import Literal, Value, concat

STAND_IN = "\ue000"

_BEFORE_LINE_END = re.compile(r"\r(?=\n)")


class Filled(NamedTuple):
    """A run of the text, and the value that it stands for."""

    run: Run
    value: Value | None = None  # None for the host's own text
    is_hole: bool = False


def hole(value: Value, span: Span, quote: Quoter | None = None) -> Filled:
    """With a quoter, `span` is the expression that gives the value, which may then be removed."""
    return Filled(Run(STAND_IN, span, quote), value, is_hole=True)


class ValueText(MappedText):
    def __init__(self, parts: Iterable[Run | Filled]) -> None:
        self.parts = [part if isinstance(part, Filled) else Filled(part) for part in parts]
        super().__init__(part.run for part in self.parts)

    @property
    def holes(self) -> list[Value]:
        return [part.value for part in self.parts if part.is_hole and part.value]

    def parts_between(self, start: int, end: int) -> Iterator[tuple[Filled, int, int]]:
        """Each with the range of its own text that lies there."""
        for index in self.runs_between(start, end):
            part, offset = self.parts[index], self.starts[index]
            yield part, max(start - offset, 0), min(end - offset, len(part.run.text))


def text_of_pieces(pieces: Sequence[Value], site: Span) -> ValueText:
    """A string of one language, as the text that another reads. `site` is where it is used."""
    parts: list[Filled] = []
    lengths: Counter[object] = Counter()
    for literal in literals(*pieces):
        lengths[literal.word] += len(literal.text)
    own_word = max(lengths, key=lengths.__getitem__, default=None)
    for piece in pieces:
        if not isinstance(piece, Literal) or piece.quotings:
            parts.append(hole(piece, site.at_start()))
            continue
        for line in _with_plain_line_ends(piece):
            is_apart = bool(parts) and not _follows(parts[-1].run.span, line.span)
            run = Run(line.text, line.span, _quoter_of(line), is_apart, line.word is not own_word)
            parts.append(Filled(run, line))
    with_text = [part for part in parts if part.run.text]
    return ValueText(with_text or parts[:1] or [Run("", site)])


def _with_plain_line_ends(literal: Literal) -> Iterator[Literal]:
    position = 0
    for found in _BEFORE_LINE_END.finditer(literal.text):
        yield literal.slice(position, found.start())
        position = found.end() + 1
        yield literal.slice(found.start(), position).but(text="\n")
    yield literal.slice(position)


def _follows(span: Span, following: Span) -> bool:
    """Tabs between them are those that a here-document drops."""
    if following.source is not span.source or following.start < span.end:
        return False
    return following.start == span.end or not span.at_end().up_to(following.start).text.strip("\t")


def _quoter_of(literal: Literal) -> Quoter | None:
    quote, word = literal.quote, literal.word
    if not quote:
        return None

    def line_by_line(text: str, span: Span) -> str:
        line_break = word.line_break(span) if word else None
        lines = text.split("\n") if line_break else [text]
        return (line_break or "").join(quote(line, span) if line else "" for line in lines)

    return line_by_line


def filled_in(literal: Literal, fill: Callable[[Value], Value] | None = None) -> Value:
    """A piece of a string that is written in such text, with the values that lie in it.

    `fill` says what becomes of a value there, if that is more than to be a part of the string.
    """
    source, start, end = literal.span
    if not isinstance(source, ValueText) or len(literal.text) != end - start or start == end:
        return literal
    values: list[Value] = []
    position = 0
    for part, low, high in source.parts_between(start, end):
        piece = literal.slice(position, position + high - low)
        position += high - low
        if part.value and part.is_hole:
            values.append(fill(part.value) if fill else _inside_string(part.value, piece))
        elif part.value:
            values.append(piece.but(guards=tuple(dict.fromkeys(piece.guards + part.value.guards))))
        else:
            values.append(piece)
    return concat(values)


def _inside_string(value: Value, stand_in: Literal) -> Value:
    """New text for it is spelled for the string, and then for the place where it is written."""

    def carry(leaf: Value) -> Value:
        if not isinstance(leaf, Literal) or not leaf.quote:
            return leaf
        outer = leaf.quote

        def quote(text: str, span: Span) -> str:
            if not stand_in.quote:
                raise CannotEdit("it is filled into text that cannot be edited")
            return outer(stand_in.quote(text, stand_in.span), span)

        return leaf.but(quote=quote, guards=leaf.guards + stand_in.guards)

    return transform(value, carry)


def is_put_together(span: Span) -> bool:
    """Whether a value is filled in there."""
    source, start, end = span
    if not isinstance(source, ValueText):
        return False
    return any(
        part.is_hole or part.run.is_borrowed for part, _, _ in source.parts_between(start, end)
    )
