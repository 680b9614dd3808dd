"""Listing the ways in which one word may be spelled, and cutting a spelling into parts."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from patcher import limits
from patcher.tree.cursor import Cursor, Spelling, next_words, word_ends
from patcher.tree.leaves import leaves
from patcher.tree.values import Literal, Pieces, Value, capped, text_of, unknowns


class Spellings(NamedTuple):
    found: list[Spelling]
    complete: bool  # False if they are only a sample, in which every piece occurs

    def distinct(self) -> list[Pieces]:
        return list(dict.fromkeys(spelling.pieces for spelling in self.found))


def spell(*starts: Cursor) -> Spellings:
    """From here to the end of the word."""
    found: list[Spelling] = []
    distinct: set[Pieces] = set()
    path: list[Value] = []
    stack = [(start, 0) for start in reversed(starts)]
    steps = 0
    while stack:
        cursor, length = stack.pop()
        del path[length:]
        steps += 1
        while not cursor.at_break:
            steps += 1
            if cursor.in_word:
                path.append(cursor.value)
                cursor = cursor.rest
                continue
            cursor, *others = cursor.next
            for other in reversed(others):
                stack.append((other, len(path)))
        pieces = tuple(path)
        found.append(Spelling(pieces, cursor))
        distinct.add(pieces)
        if len(distinct) > limits.SPELLINGS or steps > limits.SPELLED_PIECES:
            return Spellings(_sample(starts), complete=False)
    return Spellings(found, complete=True)


def _sample(starts: Sequence[Cursor]) -> list[Spelling]:
    """One path through each cursor: it goes where no path has been, as long as there is a way."""
    found = []
    visited: set[Cursor] = set()
    # A cursor, a path that passed it by, and how much of that path leads up to it.
    waiting: list[tuple[Cursor, list[Value], int]] = [(start, [], 0) for start in reversed(starts)]
    piece_count = 0
    while waiting:
        cursor, earlier, length = waiting.pop()
        if cursor in visited:
            continue
        path = earlier[:length]
        while not cursor.at_break:
            if cursor.in_word:
                path.append(cursor.value)
            fresh = [following for following in cursor.next if following not in visited]
            visited.add(cursor)
            for other in fresh[1:]:
                waiting.append((other, path, len(path)))
            cursor = (fresh or cursor.next)[0]
        visited.add(cursor)
        found.append(Spelling(tuple(path), cursor))
        piece_count += len(path)
        if piece_count > limits.SPELLED_PIECES:
            unknown = capped(*(start.remainder() for start in starts))
            return [Spelling((unknown,), end) for end in word_ends(*starts)]
    return found


def spell_next_word(cursor: Cursor) -> list[Spelling]:
    return list(dict.fromkeys(spell(*next_words(cursor)).found))


def spellings(value: Value) -> list[Pieces]:
    return spell(Cursor(value)).distinct()


def known_texts(value: Value) -> tuple[str, ...]:
    """Each text that one word may be, or none unless all are known."""
    if value.has_breaks or unknowns(leaves(value)):
        return ()
    found, complete = spell(Cursor(value))
    if not complete:
        return ()
    return tuple(dict.fromkeys(text_of(spelling.pieces) for spelling in found))


class Cutter:
    """Cuts one spelling at offsets in its text, where a piece that is not text counts as one."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        self._offsets = [0]
        for piece in pieces:
            length = len(piece.text) if isinstance(piece, Literal) else 1
            self._offsets.append(self._offsets[-1] + length)

    def cut(self, start: int, end: int | None = None) -> Pieces:
        offsets = self._offsets
        if end is None or end > offsets[-1]:
            end = offsets[-1]
        if start >= end:
            return ()
        kept: list[Value] = []
        for index in range(bisect_right(offsets, start) - 1, bisect_left(offsets, end)):
            piece = self._pieces[index]
            low = max(start, offsets[index]) - offsets[index]
            high = min(end, offsets[index + 1]) - offsets[index]
            if low >= high:
                continue
            if isinstance(piece, Literal):
                piece = piece.slice(low, high)
            kept.append(piece)
        return tuple(kept)


def cut(pieces: Pieces, start: int, end: int | None = None) -> Pieces:
    """The pieces which spell text_of(pieces)[start:end]."""
    return Cutter(pieces).cut(start, end)
