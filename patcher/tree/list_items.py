"""The items of a list value."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import NamedTuple

from patcher.tree.cursor import cutter
from patcher.tree.values import Break, Literal, Pieces, text_of

_BETWEEN_WORDS = "\1"


class Item(NamedTuple):
    number: int
    text: str  # with a NUL for each unknown piece
    pieces: Pieces
    before: Pieces  # the separators on each side
    after: Pieces

    @property
    def place(self) -> tuple[object, ...]:
        """The same for every evaluation of one written item."""
        return tuple(p.span if isinstance(p, Literal) else p for p in self.pieces)

    def matches(self, glob: str) -> bool:
        return "\0" not in self.text and fnmatchcase(self.text, glob)


def items_of(pieces: Pieces, separators: Sequence[str]) -> list[Item]:
    """Without separators, the items are the value's words."""
    text = "".join(_BETWEEN_WORDS if isinstance(p, Break) else text_of([p]) for p in pieces)
    between = "|".join(re.escape(each) for each in (*separators, _BETWEEN_WORDS))
    blanks = "[ \t]*" if separators else ""
    gaps = [gap.span() for gap in re.finditer(f"{blanks}(?:(?:{between}){blanks})+", text)]
    gaps = [(0, 0), *gaps, (len(text), len(text))]
    bounds = [(left, right) for left, right in pairwise(gaps) if left[1] < right[0]]
    cut = cutter(pieces)
    return [
        Item(number, text[left[1] : right[0]], cut(left[1], right[0]), cut(*left), cut(*right))
        for number, (left, right) in enumerate(bounds)
    ]
