"""The items of a value that is a list, like a,b,c."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from patcher.tree.spellings import Cutter
from patcher.tree.values import Break, Literal, Pieces, text_of

_BETWEEN_WORDS = "\1"


class ListItem(NamedTuple):
    number: int
    text: str  # with a NUL for each unknown piece
    pieces: Pieces
    before: Pieces  # the separators on each side
    after: Pieces

    @property
    def place(self) -> tuple[object, ...]:
        """The same for every evaluation of one written item."""
        return tuple(
            piece.span.in_file() if isinstance(piece, Literal) else piece for piece in self.pieces
        )

    def matches_any(self, globs: Sequence[str]) -> bool:
        return "\0" not in self.text and any(fnmatchcase(self.text, glob) for glob in globs)


def items_of(pieces: Pieces, separators: Sequence[str]) -> list[ListItem]:
    """Without separators, the items are the value's words."""
    text = _text_with_marked_breaks(pieces)
    gaps = [(0, 0)]
    gaps += [gap.span() for gap in _gap_pattern(*separators).finditer(text)]
    gaps.append((len(text), len(text)))

    cut = Cutter(pieces).cut
    items: list[ListItem] = []
    for before, after in pairwise(gaps):
        start, end = before[1], after[0]
        if start < end:
            item = ListItem(len(items), text[start:end], cut(start, end), cut(*before), cut(*after))
            items.append(item)
    return items


def _text_with_marked_breaks(pieces: Pieces) -> str:
    texts = []
    for piece in pieces:
        if isinstance(piece, Break):
            texts.append(_BETWEEN_WORDS)
        else:
            texts.append(text_of([piece]))
    return "".join(texts)


@cache
def _gap_pattern(*separators: str) -> re.Pattern[str]:
    separator = "|".join(map(re.escape, [*separators, _BETWEEN_WORDS]))
    blanks = "[ \t]*" if separators else ""
    return re.compile(f"{blanks}(?:(?:{separator}){blanks})+")
