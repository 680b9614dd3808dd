"""Reading a value from left to right, along every path at once.

Paths that part at a choice meet again at one cursor. So a search that skips the cursors which it
has seen takes time by the size of the graph, not by the number of its paths.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from patcher.tree.values import BREAK, EMPTY, Break, Choice, Concat, Literal, Pieces, Value, concat


class Cursor:
    """A value and all that follows it."""

    __slots__ = ("_next", "_starts", "at_break", "in_word", "rest", "value")

    def __init__(self, value: Value, rest: Cursor | None = None) -> None:
        self.value = value
        self.rest: Cursor = rest or END
        self.at_break = isinstance(value, Break)
        # At a leaf that is a part of a word.
        self.in_word = not self.at_break and not isinstance(value, (Concat, Choice))
        self._next: list[Cursor] | None = None
        self._starts: list[Cursor] | None = None  # of all words from here on, once they are known

    @property
    def next(self) -> list[Cursor]:
        """Into a compound value, or past a leaf."""
        if self._next is None:
            self._next = self._step()
        return self._next

    def _step(self) -> list[Cursor]:
        if isinstance(self.value, Choice):
            return [Cursor(option, self.rest) for option in self.value.parts]
        cursor = self.rest
        if isinstance(self.value, Concat):
            for part in reversed(self.value.parts):
                cursor = Cursor(part, cursor)
        return [cursor]

    def remainder(self) -> Value:
        parts = []
        cursor = self
        while cursor is not END:
            parts.append(cursor.value)
            cursor = cursor.rest
        return concat(parts)


# After the last value: a break that leads nowhere.
END = Cursor.__new__(Cursor)
END.__init__(BREAK, END)  # type: ignore[misc]
END._next = []


class OwnWords(Cursor):
    """The arguments of a program that starts another, with what is known of where its own end.

    Each set holds the starts of words. A word that can be read in two ways may be in several.
    """

    __slots__ = ("combined", "ends", "operands", "options")

    def __init__(self, arguments: Cursor) -> None:
        super().__init__(EMPTY, arguments)
        self.options: set[Cursor] = set()  # with their values
        self.operands: set[Cursor] = set()  # a new option has to go before these
        self.ends: set[Cursor] = set()  # no option of its own follows these
        self.combined: set[str] = set()  # options that have no word of their own, as in `-it`

    def from_there(self, cursor: Cursor) -> OwnWords:
        """The same, for the words after a subcommand."""
        later = OwnWords(cursor)
        later.options, later.combined = self.options, self.combined
        ahead = set(word_starts(cursor))
        later.operands, later.ends = self.operands & ahead, self.ends & ahead
        return later


class Spelling(NamedTuple):
    pieces: Pieces
    after: Cursor


def reach(starts: Iterable[Cursor], is_stop: Callable[[Cursor], bool]) -> Iterator[Cursor]:
    """Every cursor that can be reached without going past one that is a stop."""
    stack = list(starts)[::-1]
    seen = set()
    while stack:
        cursor = stack.pop()
        if cursor in seen:
            continue
        seen.add(cursor)
        yield cursor
        if not is_stop(cursor):
            stack += cursor.next[::-1]


def _is_in_word(cursor: Cursor) -> bool:
    return cursor.in_word


def _is_at_break(cursor: Cursor) -> bool:
    return cursor.at_break


def next_words(*cursors: Cursor) -> list[Cursor]:
    """Where the next word may begin."""
    return [found for found in reach(cursors, _is_in_word) if found.in_word]


def word_ends(*cursors: Cursor) -> list[Cursor]:
    return [found for found in reach(cursors, _is_at_break) if found.at_break]


def word_leaves(starts: Iterable[Cursor]) -> list[Value]:
    """All the pieces that the words which begin here may have."""
    return [found.value for found in reach(starts, _is_at_break) if found.in_word]


def word_starts(cursor: Cursor, is_stop: Callable[[Cursor], bool] | None = None) -> list[Cursor]:
    """Where each word from here on may begin, short of a word that is a stop."""
    # Every rule and every check asks this of a call's arguments, and few have a stop.
    if cursor._starts is None:
        cursor._starts = _find_word_starts(cursor, None)
    if is_stop and any(map(is_stop, cursor._starts)):
        return _find_word_starts(cursor, is_stop)
    return list(cursor._starts)


def _find_word_starts(cursor: Cursor, is_stop: Callable[[Cursor], bool] | None) -> list[Cursor]:
    starts = []
    stack = [(cursor, True)]
    seen = set()
    while stack:
        state = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        cursor, is_between_words = state
        if cursor.at_break:
            is_between_words = True
        elif cursor.in_word and is_between_words:
            if is_stop and is_stop(cursor):
                continue
            starts.append(cursor)
            is_between_words = False
        for following in reversed(cursor.next):
            stack.append((following, is_between_words))
    return starts


def last_word_starts(cursor: Cursor, count: int) -> list[Cursor]:
    """Where the last `count` words may begin, as some words are there on only some paths."""
    followers = {}
    for start in word_starts(cursor):
        followers[start] = set(reach(word_ends(start), _is_in_word))
    last = {END}
    for _ in range(count):
        last |= {start for start, following in followers.items() if following & last}
    return [start for start in followers if start in last]


def match(cursor: Cursor, text: str) -> list[Spelling]:
    """The ways in which `text` is spelled from here. A space in it matches the end of a word."""
    found: list[Spelling] = []
    stack: list[tuple[Cursor, str, Pieces]] = [(cursor, text, ())]
    seen = set()
    while stack:
        cursor, wanted, pieces = stack.pop()
        state = cursor, wanted, pieces[-1:]
        if state in seen:
            continue
        seen.add(state)
        value = cursor.value
        if not wanted:
            found.append(Spelling(pieces, cursor))
        elif cursor.at_break:
            if wanted.startswith(" "):
                for start in next_words(cursor):
                    stack.append((start, wanted[1:], (*pieces, value)))
        elif not _is_solid(cursor):
            for following in reversed(cursor.next):
                stack.append((following, wanted, pieces))
        elif isinstance(value, Literal) and wanted.startswith(value.text):
            stack.append((cursor.rest, wanted[len(value.text) :], (*pieces, value)))
        elif isinstance(value, Literal) and value.text.startswith(wanted):
            after = Cursor(value.slice(len(wanted)), cursor.rest)
            found.append(Spelling((*pieces, value.slice(0, len(wanted))), after))
    return found


def _is_solid(cursor: Cursor) -> bool:
    """Whether it stands at a leaf, other than an empty text."""
    if isinstance(cursor.value, Literal):
        return bool(cursor.value.text)
    return cursor.in_word or cursor.at_break


def may_end(cursor: Cursor) -> list[Cursor]:
    """The ends of the word that follow here with nothing before them."""
    return [found for found in reach([cursor], _is_solid) if found.at_break]


def is_word(cursor: Cursor, text: str) -> bool:
    return any(may_end(found.after) for found in match(cursor, text))
