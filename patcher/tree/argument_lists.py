"""A command's arguments one by one, as the program that parses them gets them."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

from patcher import limits
from patcher.tree.cursor import END, Cursor
from patcher.tree.spellings import cut, spellings
from patcher.tree.values import (
    EMPTY,
    Choice,
    Origin,
    Unknown,
    Value,
    concat,
    either,
    is_many,
    text_of,
)
from patcher.tree.words import vanishes

NOT_GIVEN = Unknown("an argument that this caller does not give", Origin.NEVER)


class Argument(NamedTuple):
    value: Value
    end: Value  # its break

    @property
    def text(self) -> str:
        """As far as all its spellings agree. A NUL stands for what is not known."""
        texts = list(dict.fromkeys(map(text_of, spellings(self.value))))
        if len(texts) == 1:
            return texts[0]
        return commonprefix(texts) + "\0"  # noqa: RUF071 (they are no paths)

    @property
    def may_be_several(self) -> bool:
        return is_many(self.value)

    def after(self, length: int) -> Value:
        """Without its first characters."""
        return either(concat(cut(pieces, length)) for pieces in spellings(self.value))


def as_value(arguments: Sequence[Argument]) -> Value:
    parts: list[Value] = []
    for argument in arguments:
        parts += argument
    return concat(parts)


def argument_lists(words: Value) -> list[list[Argument]] | None:
    """One for each way in which optional words may be there. None if those are too many."""
    finished: list[list[Argument]] = []
    waiting: list[tuple[Cursor, list[Argument], list[Value]]] = [(Cursor(words), [], [])]
    while waiting:
        if len(waiting) + len(finished) > limits.ARGUMENT_LISTS:
            return None
        cursor, arguments, pieces = waiting.pop()
        while cursor is not END and not _is_a_fork(cursor.value):
            if cursor.at_break:
                _end_word(arguments, pieces, cursor.value)
            elif cursor.value.has_breaks:
                cursor = cursor.next[0]
                continue
            elif cursor.value is not EMPTY:
                pieces.append(cursor.value)
            cursor = cursor.rest
        if cursor is END:
            _end_word(arguments, pieces, END.value)
            finished.append(arguments)
        else:
            waiting += [(way, list(arguments), list(pieces)) for way in reversed(cursor.next)]
    return finished


def _is_a_fork(value: Value) -> bool:
    if not isinstance(value, Choice):
        return False
    return value.has_breaks or any(each is EMPTY or vanishes(each) for each in value.parts)


def _end_word(arguments: list[Argument], pieces: list[Value], end: Value) -> None:
    if not vanishes(*pieces):
        arguments.append(Argument(concat(pieces), end))
    pieces.clear()
