"""Reading a value from left to right, along every path at once."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from patcher import limits
from patcher.tree.values import (
    BREAK,
    Break,
    Choice,
    Compound,
    Concat,
    Literal,
    Pieces,
    Unknown,
    Value,
    capped,
    concat,
    leaves,
    text_of,
)


class Cursor:
    """A value and all that follows it. Paths that part at a choice meet again at one cursor."""

    __slots__ = ("_next", "rest", "value")

    def __init__(self, value: Value, rest: Cursor | None = None) -> None:
        self.value = value
        self.rest: Cursor = rest or END
        self._next: list[Cursor] | None = None

    @property
    def next(self) -> list[Cursor]:
        """Into a compound value, or past a leaf."""
        if self._next is None:
            if isinstance(self.value, Choice):
                self._next = [Cursor(option, self.rest) for option in self.value.parts]
            else:
                cursor = self.rest
                if isinstance(self.value, Concat):
                    for part in reversed(self.value.parts):
                        cursor = Cursor(part, cursor)
                self._next = [cursor]
        return self._next

    @property
    def at_break(self) -> bool:
        return isinstance(self.value, Break)

    def remainder(self) -> Value:
        parts, cursor = [], self
        while cursor is not END:
            parts.append(cursor.value)
            cursor = cursor.rest
        return concat(parts)


END = Cursor.__new__(Cursor)
END.value, END.rest, END._next = BREAK, END, []


class Spelling(NamedTuple):
    pieces: Pieces
    after: Cursor


def reach(starts: Iterable[Cursor], stop: Callable[[Cursor], bool]) -> Iterator[Cursor]:
    """Every cursor that can be reached without going past one that is a stop."""
    stack, seen = list(starts)[::-1], set()
    while stack:
        cursor = stack.pop()
        if cursor not in seen:
            seen.add(cursor)
            yield cursor
            if not stop(cursor):
                stack += cursor.next[::-1]


def _in_word(cursor: Cursor) -> bool:
    return not isinstance(cursor.value, Compound | Break)


def next_words(*cursors: Cursor) -> list[Cursor]:
    """Where the next word may begin."""
    return [found for found in reach(cursors, _in_word) if _in_word(found)]


def word_ends(*cursors: Cursor) -> list[Cursor]:
    return [found for found in reach(cursors, lambda at: at.at_break) if found.at_break]


def word_starts(cursor: Cursor, stop: Callable[[Cursor], bool] | None = None) -> list[Cursor]:
    """Where each word from here on may begin, short of a word that is a stop."""
    starts, stack, seen = [], [(cursor, True)], set()
    while stack:
        state = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        cursor, between = state
        if between and _in_word(cursor):
            if stop and stop(cursor):
                continue
            starts.append(cursor)
        between = cursor.at_break or (between and not _in_word(cursor))
        stack += [(following, between) for following in cursor.next[::-1]]
    return starts


def match(cursor: Cursor, text: str) -> list[Spelling]:
    """The ways in which `text` is spelled from here. A space in it matches the end of a word."""
    found: list[Spelling] = []
    stack: list[tuple[Cursor, int, Pieces]] = [(cursor, 0, ())]
    seen = set()
    while stack:
        cursor, done, pieces = stack.pop()
        if (cursor, done, pieces[-1:]) in seen:
            continue
        seen.add((cursor, done, pieces[-1:]))
        value, wanted = cursor.value, text[done:]
        if not wanted:
            found.append(Spelling(pieces, cursor))
        elif isinstance(value, Compound) or (isinstance(value, Literal) and not value.text):
            stack += [(following, done, pieces) for following in cursor.next[::-1]]
        elif isinstance(value, Break):
            if wanted[0] == " ":
                stack += [(word, done + 1, (*pieces, value)) for word in next_words(cursor)]
        elif isinstance(value, Literal):
            if wanted.startswith(value.text):
                stack.append((cursor.rest, done + len(value.text), (*pieces, value)))
            elif value.text.startswith(wanted):
                after = Cursor(value.slice(len(wanted)), cursor.rest)
                found.append(Spelling((*pieces, value.slice(0, len(wanted))), after))
    return found


def may_end(cursor: Cursor) -> list[Cursor]:
    """The ends of the word that follow here with nothing before them."""

    def solid(at: Cursor) -> bool:
        value = at.value
        return bool(value.text) if isinstance(value, Literal) else not isinstance(value, Compound)

    return [found for found in reach([cursor], solid) if found.at_break]


def is_word(cursor: Cursor, text: str) -> bool:
    return any(may_end(found.after) for found in match(cursor, text))


def spell(*starts: Cursor) -> tuple[list[Spelling], bool]:
    """The spellings from here to the end of the word, and whether those are all of them.

    Past the limit it gives a sample in which every piece occurs.
    """
    found: list[Spelling] = []
    distinct: set[Pieces] = set()
    path: list[Value] = []
    stack, steps = [(start, 0) for start in starts[::-1]], 0
    while stack:
        cursor, length = stack.pop()
        del path[length:]
        steps += 1
        if cursor.at_break:
            found.append(Spelling(tuple(path), cursor))
            distinct.add(found[-1].pieces)
            if len(distinct) > limits.SPELLINGS or steps > limits.SPELLED_PIECES:
                return _sample(starts), False
            continue
        if _in_word(cursor):
            path.append(cursor.value)
        stack += [(following, len(path)) for following in cursor.next[::-1]]
    return found, True


def _sample(starts: Sequence[Cursor]) -> list[Spelling]:
    found = []
    visited: set[Cursor] = set()
    waiting: list[tuple[Cursor, list[Value], int]] = [(start, [], 0) for start in starts[::-1]]
    pieces = 0
    while waiting:
        cursor, earlier, length = waiting.pop()
        if cursor in visited:
            continue
        path = earlier[:length]
        while not cursor.at_break:
            if _in_word(cursor):
                path.append(cursor.value)
            fresh = [following for following in cursor.next if following not in visited]
            visited.add(cursor)
            waiting += [(other, path, len(path)) for other in fresh[1:]]
            cursor = (fresh or cursor.next)[0]
        visited.add(cursor)
        found.append(Spelling(tuple(path), cursor))
        if (pieces := pieces + len(path)) > limits.SPELLED_PIECES:
            unknown = capped(*(start.remainder() for start in starts))
            return [Spelling((unknown,), end) for end in word_ends(*starts)]
    return found


def spellings(value: Value) -> list[Pieces]:
    return list(dict.fromkeys(found.pieces for found in spell(Cursor(value))[0]))


def known_texts(value: Value) -> tuple[str, ...]:
    """Each text that one word may be, or none unless all are known."""
    if value.has_breaks or any(isinstance(leaf, Unknown) for leaf in leaves(value)):
        return ()
    found, is_all = spell(Cursor(value))
    return tuple(dict.fromkeys(text_of(each.pieces) for each in found)) if is_all else ()


def cutter(pieces: Pieces) -> Callable[[int, int | None], Pieces]:
    """A function that gives the pieces which spell text_of(pieces)[start:end]."""
    lengths = (len(piece.text) if isinstance(piece, Literal) else 1 for piece in pieces)
    offsets = [0, *accumulate(lengths)]

    def between(start: int, end: int | None) -> Pieces:
        kept: list[Value] = []
        end = offsets[-1] if end is None else min(end, offsets[-1])
        for index in range(bisect_right(offsets, start) - 1, bisect_left(offsets, end)):
            piece, offset = pieces[index], offsets[index]
            low, high = max(start, offset) - offset, min(end, offsets[index + 1]) - offset
            if low < high:
                kept.append(piece.slice(low, high) if isinstance(piece, Literal) else piece)
        return tuple(kept)

    return between


def cut(pieces: Pieces, start: int, end: int | None = None) -> Pieces:
    return cutter(pieces)(start, end)
