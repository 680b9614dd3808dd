"""Turning one spelling into another text, with each piece edited where it was written."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from patcher.errors import CannotEdit
from patcher.text.source import Edit
from patcher.tree.values import Literal, Value, text_of


def literals_only(pieces: Sequence[Value]) -> list[Literal]:
    written = [piece for piece in pieces if isinstance(piece, Literal)]
    if not written or len(written) < len(pieces):
        raise CannotEdit("it is not written out in the script")
    return written


def respell(pieces: Sequence[Value], new: str) -> list[Edit]:
    written = literals_only(pieces)
    changing, new = _without_what_stays(_with_text(written), new)
    groups = [list(group) for _, group in groupby(changing, lambda piece: piece.words_around)]
    edits = []
    for group, text in zip(groups, _shares(groups, new), strict=True):
        if len(groups) > 1 and text == text_of(group):
            continue
        # A whole value that becomes empty may need quotes, where a part of one just goes.
        is_whole = len(group) == len(written)
        first, *others = group
        edits.append(first.rewrite(text) if text or is_whole else first.erase())
        edits += [piece.erase() for piece in others]
    return edits


def _with_text(pieces: list[Literal]) -> list[Literal]:
    """Empty pieces matter only as the place for a value that has no text yet."""
    with_text = [piece for piece in pieces if piece.text]
    places = [piece for piece in pieces if piece.quote] or pieces
    return with_text or places[-1:]


def _without_what_stays(pieces: list[Literal], new: str) -> tuple[list[Literal], str]:
    """Pieces at either end stay, if they are written on their own and the new text has them."""
    while len(pieces) > 1 and _are_apart(pieces[0], pieces[1]) and new.startswith(pieces[0].text):
        new = new.removeprefix(pieces.pop(0).text)
    while len(pieces) > 1 and _are_apart(*pieces[-2:]) and new.endswith(pieces[-1].text):
        new = new.removesuffix(pieces.pop().text)
    return pieces, new


def _are_apart(one: Literal, other: Literal) -> bool:
    return one.words_around != other.words_around or one.quote is not other.quote


def _shares(groups: list[list[Literal]], new: str) -> list[str]:
    """The new text, parted among the written places."""
    shares = []
    for group, following in pairwise(groups):
        length = _boundary(group[-1].text, following[0].text, new)
        shares.append(new[:length])
        new = new[length:]
    return [*shares, new]


def _boundary(left: str, right: str, new: str) -> int:
    """Where the new text parts, going by the punctuation between two written places."""
    if not right[0].isalnum() and right[0] in new:
        return new.index(right[0])
    if not left[-1].isalnum() and left[-1] in new:
        return new.index(left[-1]) + 1
    raise CannotEdit("it is put together from pieces that are written in several places")
