"""Turning one spelling into another text, with each piece edited where it was written."""

from collections.abc import Sequence
from itertools import groupby

from patcher.errors import CannotEdit
from patcher.text.source import Edit
from patcher.tree.values import Literal, Value


def literals_only(pieces: Sequence[Value]) -> list[Literal]:
    written = [piece for piece in pieces if isinstance(piece, Literal)]
    if len(written) < len(pieces) or not written:
        raise CannotEdit("it is not written out in the script")
    return written


def respell(pieces: Sequence[Value], new: str) -> list[Edit]:
    written = literals_only(pieces)
    # Empty pieces matter only as the place for a value that has no text yet.
    empty = [piece for piece in written if piece.quote] or written
    changing = [piece for piece in written if piece.text] or empty[-1:]
    while (
        len(changing) > 1 and _stays(changing[0], changing[1]) and new.startswith(changing[0].text)
    ):
        new = new[len(changing.pop(0).text) :]
    while (
        len(changing) > 1 and _stays(changing[-1], changing[-2]) and new.endswith(changing[-1].text)
    ):
        new = new.removesuffix(changing.pop().text)

    groups = [list(group) for _, group in groupby(changing, lambda piece: piece.homes)]
    edits = []
    for group, following in zip(groups, [*groups[1:], None], strict=True):
        length = _boundary(group[-1].text, following[0].text, new) if following else len(new)
        text, new = new[:length], new[length:]
        if text != "".join(piece.text for piece in group) or len(groups) == 1:
            is_whole = len(written) == len(group)
            edits.append(group[0].rewrite(text) if text or is_whole else group[0].erase())
            edits += [piece.erase() for piece in group[1:]]
    return edits


def _stays(piece: Literal, neighbour: Literal) -> bool:
    return piece.homes != neighbour.homes or piece.quote is not neighbour.quote


def _boundary(left: str, right: str, new: str) -> int:
    """Where the new text parts, going by the punctuation between two written places."""
    if not right[0].isalnum() and right[0] in new:
        return new.index(right[0])
    if not left[-1].isalnum() and left[-1] in new:
        return new.index(left[-1]) + 1
    raise CannotEdit("it is put together from pieces that are written in several places")
