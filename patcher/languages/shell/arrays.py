"""Arrays. An indexed one is a row of words, and an associative one a table."""

import re

from patcher.languages.chip_tables import look_up
from patcher.languages.flow.control import Flow
from patcher.text.source import Span
from patcher.tree.leaves import marked
from patcher.tree.spellings import known_texts
from patcher.tree.values import (
    BREAK,
    EMPTY,
    Literal,
    Origin,
    Unknown,
    Value,
    concat,
    either,
    options_of,
)
from patcher.tree.words import any_word, has_moved, with_word, word_at


class Associative(Unknown):
    def __init__(self) -> None:
        super().__init__("an associative array", Origin.TRANSFORMED)
        self.rows: dict[str | None, Value] = {}  # None stands for keys that are not known

    def with_row(self, key: str | None, value: Value) -> "Associative":
        if key is None and None in self.rows:
            value = either([self.rows[None], value])
        table = Associative()
        table.rows = {**self.rows, key: value}
        table.inputs = (self, value)
        return table


def element(flow: Flow, array: Value, key: Value, span: Span) -> Value:
    nothing = Literal("", span)
    if isinstance(array, Associative):
        return look_up(flow, array.rows, key, span) or nothing
    if isinstance(array, Unknown):
        return array
    indexes = known_texts(flow.select_by(key))
    are_numbers = all(re.fullmatch("[0-9]{1,3}", index) for index in indexes)
    if indexes and are_numbers and not has_moved(array):
        return either(word_at(array, int(index), nothing) for index in indexes)
    return any_word(array) or nothing


def with_element(old: Value | None, key: str | None, value: Value) -> Value:
    """The array after `name[key]=value`."""
    if old is None or old is EMPTY:
        if key == "0":
            return concat([value, BREAK])
        return Associative().with_row(key, value)
    if old.has_breaks and key and key.isdecimal() and len(key) < 4:
        return with_word(old, int(key), value)
    return either([_with_unplaced_element(option, key, value) for option in options_of(old)])


def _with_unplaced_element(array: Value, key: str | None, value: Value) -> Value:
    if isinstance(array, Associative):
        return array.with_row(key, value)
    # It may take the place of any element, so no position is certain any more.
    others = marked(array, doubtful=True, moved=True)
    return concat([either([concat([value, BREAK]), EMPTY]), others])
