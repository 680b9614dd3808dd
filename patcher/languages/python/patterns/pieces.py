"""New code as a row of pieces: new text, and parts of the old, which stay in place if they can."""

from collections.abc import Sequence
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.languages.embedded import STAND_IN
from patcher.text.source import Edit, Span

Pieces = list[str | Span]


class Replacement(NamedTuple):
    edits: list[Edit]
    copied: list[Span]  # the parts that are written anew, at another place


def text_of_pieces(pieces: Sequence[str | Span]) -> str:
    return "".join(piece if isinstance(piece, str) else piece.text for piece in pieces)


def copied_text(pieces: Sequence[str | Span]) -> str:
    text = text_of_pieces(pieces)
    if STAND_IN in text:
        raise CannotEdit("a part of it is filled in by the text around this code")
    return text


def replacement(old: Span, pieces: Sequence[str | Span]) -> Replacement:
    result = Replacement([], [])
    position = old.start
    waiting: Pieces = []
    for piece in [*pieces, old.at_end()]:
        if isinstance(piece, str) or piece.start < position or piece.end > old.end:
            waiting.append(piece)
            continue
        between = Span(old.source, position, piece.start)
        if between.text != text_of_pieces(waiting):
            result.edits.append(Edit(between, copied_text(waiting)))
            result.copied.extend(each for each in waiting if isinstance(each, Span))
        position, waiting = piece.end, []
    return result
