"""Arrays. An indexed one is a row of words, and an associative one a table."""

import re

from patcher.languages.chip_tables import KeyedRows, look_up
from patcher.languages.flow.control import Flow
from patcher.text.source import Span
from patcher.tree.leaves import marked
from patcher.tree.reliance import Lookup, PickedWord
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
from patcher.tree.words import any_word, has_moved, moved, with_word, word_at


class Associative(Unknown):
    def __init__(self) -> None:
        super().__init__("an associative array", Origin.TRANSFORMED)
        self.rows: dict[str | None, Value] = {}  # None stands for keys that are not known
        self.keys: dict[str | None, Value] = {}  # as they were written

    def with_row(
        self, key: str | None, value: Value, written: Value | None = None
    ) -> "Associative":
        if key is None and None in self.rows:
            value = either([self.rows[None], value])
        table = Associative()
        table.rows = {**self.rows, key: value}
        table.keys = {**self.keys, key: written} if written else self.keys
        table.inputs = (self, value)
        return table

    def without_row(self, key: str | None, nothing: Value) -> "Associative":
        table = Associative()
        table.keys = self.keys
        table.inputs = (self,)
        for name, value in self.rows.items():
            if key is None:
                table.rows[name] = either([value, nothing])
            elif name != key:
                table.rows[name] = value
        return table


def is_array(value: Value) -> bool:
    return value.has_breaks or any(isinstance(each, Associative) for each in options_of(value))


def known_key(text: str) -> str | None:
    """Of a subscript that a builtin expands, as in `unset 'A[$k]'`."""
    return None if re.search("[$`\0]", text) else text.strip("'\"")


def note_subscript(flow: Flow, array: Value, key: Value, span: Span) -> None:
    """That the script counts on this key, or on this position."""
    if isinstance(array, Associative):
        flow.tree.lookups.append(Lookup(span, key, array.keys))
    elif array.has_breaks:
        for index in known_texts(key):
            if re.fullmatch("-?[0-9]{1,9}", index):
                flow.tree.picked_words.append(PickedWord(span, array, int(index)))


def element(flow: Flow, array: Value, key: Value, span: Span, *, asks_if_set: bool) -> Value:
    """`asks_if_set`: that the element may be missing matters, as for `${A[$k]:-b}`."""
    nothing = Literal("", span)
    note_subscript(flow, array, key, span)
    if isinstance(array, Associative):
        table = KeyedRows(array.rows, array.keys, span)
        return look_up(flow, table, key, nothing if asks_if_set else None) or nothing
    if isinstance(array, Unknown):
        return array
    indexes = known_texts(flow.select_by(key))
    are_numbers = all(re.fullmatch("[0-9]{1,3}", index) for index in indexes)
    if indexes and are_numbers and not has_moved(array):
        return either(word_at(array, int(index), nothing) for index in indexes)
    any_element = any_word(array) or nothing
    return either([any_element, nothing]) if asks_if_set else any_element


def first_element(value: Value, span: Span) -> Value:
    """What an array stands for, without a subscript."""
    if value.has_breaks:
        return word_at(value, 0, Literal("", span))
    if isinstance(value, Associative) and "0" in value.rows and None not in value.rows:
        return value.rows["0"]
    return value


def with_first_element(old: Value, value: Value) -> Value:
    """The variable after `name=value`, whether it is an array or not."""
    if old.has_breaks:
        return with_word(old, 0, value)
    results = []
    for option in options_of(old):
        results.append(option.with_row("0", value) if isinstance(option, Associative) else value)
    return either(results)


def without_element(old: Value, subscript: str, span: Span) -> Value:
    key = known_key(subscript)
    results: list[Value] = []
    for option in options_of(old):
        if isinstance(option, Associative):
            results.append(option.without_row(key, Literal("", span)))
        else:
            results.append(moved(option))
    return either(results)


def with_element(
    old: Value | None, key: str | None, value: Value, written: Value | None = None
) -> Value:
    """The array after `name[key]=value`."""
    if old is None or old is EMPTY:
        if key == "0":
            return concat([value, BREAK])
        return Associative().with_row(key, value, written)
    if old.has_breaks and key and key.isdecimal() and len(key) < 4:
        return with_word(old, int(key), value)
    results: list[Value] = []
    for option in options_of(old):
        if isinstance(option, Associative):
            results.append(option.with_row(key, value, written))
        else:
            results.append(_with_unplaced_element(option, value))
    return either(results)


def _with_unplaced_element(array: Value, value: Value) -> Value:
    # It may take the place of any element, so no position is certain any more.
    others = marked(array, doubtful=True, moved=True)
    return concat([either([concat([value, BREAK]), EMPTY]), others])
