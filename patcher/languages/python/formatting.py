"""`%`, `str.format` and `string.Template`: a template's own text stays editable."""

import re
from collections.abc import Callable
from itertools import count

from patcher.text.source import Span
from patcher.tree.cursor import cut, spellings
from patcher.tree.values import Literal, Value, concat, either, text_of

# Gives the argument for a position or a name. True if its text is filled in as it is.
Lookup = Callable[[int | str, bool], Value]
PERCENT = re.compile(r"%%|%(?:\((?P<name>[^)]*)\))?(?P<how>[-#0 +*\d.]*[a-zA-Z])")
BRACES = re.compile(r"\{\{|\}\}|\{(?P<name>[^{}!:]*)(?P<how>(?:[^{}]|\{[^{}]*\})*)\}")
DOLLARS = re.compile(r"\$\$|\$(\{)?(?P<name>[A-Za-z_]\w*)(?(1)\})(?P<how>)")
AS_IT_IS = ("", "s", "d", "i", "!s", ":s", ":d", ":")
_DOUBLED = {PERCENT: "%", BRACES: "{}", DOLLARS: "$"}


def filled(template: Value, syntax: re.Pattern[str], lookup: Lookup) -> Value:
    def protect(piece: Value) -> Value:
        if not isinstance(piece, Literal) or not (quote := piece.quote):
            return piece

        def doubling(text: str, span: Span) -> str:
            return quote("".join(c * 2 if c in _DOUBLED[syntax] else c for c in text), span)

        return piece.but(quote=doubling)

    results = []
    for pieces in spellings(template):
        parts: list[Value] = []
        position, numbers = 0, count()
        for field in syntax.finditer(text_of(pieces)):
            parts += map(protect, cut(pieces, position, field.start()))
            position = field.end()
            if field["how"] is None:
                kept = cut(pieces, field.start(), field.start() + 1)
                parts += [p.but(quote=None) if isinstance(p, Literal) else p for p in kept]
                continue
            name = field["name"] or str(next(numbers))
            parts.append(lookup(int(name) if name.isdecimal() else name, field["how"] in AS_IT_IS))
        results.append(concat([*parts, *map(protect, cut(pieces, position))]))
    return either(results)
