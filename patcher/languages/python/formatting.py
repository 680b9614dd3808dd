"""`%`, `str.format` and `string.Template`: a template's own text stays editable."""

import re
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from patcher.text.source import Span
from patcher.tree.spellings import Cutter, spellings
from patcher.tree.values import Literal, Pieces, Value, concat, either, text_of

# Gives the argument for a position or a name. True if its text is filled in as it is.
FieldValue = Callable[[int | str, bool], Value]
AS_IT_IS = ("", "s", "d", "i", "!s", ":s", ":d", ":")


class TemplateSyntax(NamedTuple):
    field: str  # a pattern; a match without `how` is a doubled character
    doubled: str  # the characters that are written twice, to stand for themselves


PERCENT = TemplateSyntax(r"%%|%(?:\((?P<name>[^)]*)\))?(?P<how>[-#0 +*\d.]*[a-zA-Z])", "%")
BRACES = TemplateSyntax(r"\{\{|\}\}|\{(?P<name>[^{}!:]*)(?P<how>(?:[^{}]|\{[^{}]*\})*)\}", "{}")
DOLLARS = TemplateSyntax(r"\$\$|\$(\{)?(?P<name>[A-Za-z_]\w*)(?(1)\})(?P<how>)", "$")


def filled(template: Value, syntax: TemplateSyntax, value_of: FieldValue) -> Value:
    return either([_filled(pieces, syntax, value_of) for pieces in spellings(template)])


def _filled(template: Pieces, syntax: TemplateSyntax, value_of: FieldValue) -> Value:
    cut = Cutter(template).cut
    parts: list[Value] = []
    position = 0
    numbers = count()
    for field in re.finditer(syntax.field, text_of(template)):
        parts += [_doubling(piece, syntax) for piece in cut(position, field.start())]
        position = field.end()
        if field["how"] is None:
            parts += [piece.but(quote=None) for piece in cut(field.start(), field.start() + 1)]
            continue
        name = field["name"] or str(next(numbers))
        key = int(name) if name.isdecimal() else name
        parts.append(value_of(key, field["how"] in AS_IT_IS))
    parts += [_doubling(piece, syntax) for piece in cut(position)]
    return concat(parts)


def _doubling(piece: Value, syntax: TemplateSyntax) -> Value:
    """The piece, such that text which is written into it cannot become a field."""
    if not isinstance(piece, Literal) or not piece.quote:
        return piece
    outer = piece.quote

    def quote(text: str, span: Span) -> str:
        for character in syntax.doubled:
            text = text.replace(character, 2 * character)
        return outer(text, span)

    return piece.but(quote=quote)
