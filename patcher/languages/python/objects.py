"""Python's objects as values. What can change inside one is kept in the flow, beside variables."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import libcst as cst
from libcst.metadata import Scope

from patcher.languages.flow import Flow
from patcher.text.source import Span
from patcher.tree.guards import Guards
from patcher.tree.values import (
    BREAK,
    EMPTY,
    Break,
    Choice,
    Concat,
    Literal,
    Origin,
    Unknown,
    Value,
    concat,
    either,
    guarded,
    marked,
    options_of,
)

# Set when a record gets a key and read with its rows, so that a loop sees what it carries.
_KEYS = object()


@dataclass(eq=False)
class Frame:
    """One run of a module, class, function or comprehension."""

    scope: Scope | None
    parent: Frame | None = None
    arguments: dict[str, Value] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)  # its own name for each that it imports
    owner: Class | None = None  # whose method this is
    # Set inside an arm that the arguments rule out for the call at hand.
    ruled_out: bool = False

    def chain(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.parent


@dataclass(eq=False)
class Scalar(Literal):
    """A number, True or False."""


@dataclass(eq=False)
class Nothing(Unknown):
    """None. A program does not pass that on, so it counts as a path that is not taken."""


@dataclass(eq=False)
class Probe(Unknown):
    """The answer to whether a library has some feature."""


@dataclass(eq=False)
class Named(Unknown):
    """Something from another module, by the way to it: pkg.Class().method."""

    names: tuple[str, ...] = ()
    imported: bool = False  # just as an import statement bound it


@dataclass(eq=False)
class Object(Unknown):
    """Something that this file makes. Copies of the value share its cell."""

    cell: object = field(default_factory=object)


@dataclass(eq=False)
class List(Object):
    """A list, a tuple or a set. Its cell holds its items as words."""

    is_written: bool = False  # its span is its own brackets
    is_followed = True


@dataclass(eq=False)
class Record(Object):
    """An object with a cell for each key. The key None stands for keys that are not known."""

    keys: dict[str | None, Value] = field(default_factory=dict)  # as they were written


@dataclass(eq=False)
class Table(Record):
    is_environment: bool = False


@dataclass(eq=False)
class Class(Object):
    frame: Frame = field(default_factory=lambda: Frame(None))
    bases: tuple[Value, ...] = ()
    fields: tuple[str, ...] = ()
    instances: list[Instance] = field(default_factory=list)


@dataclass(eq=False)
class Instance(Record):
    kind: Class | None = None


@dataclass(eq=False, kw_only=True)
class Function(Object):
    node: cst.FunctionDef | cst.Lambda
    frame: Frame
    defaults: dict[str, Value]
    defined_under: Guards
    decorators: tuple[str, ...] = ()
    bound: tuple[Value, ...] = ()
    bound_keywords: dict[str, Value] = field(default_factory=dict)
    owner: Class | None = None


@dataclass(eq=False)
class Method(Object):
    """A method of a string, a list or a dict."""

    receiver: Value = EMPTY


class Item(NamedTuple):
    value: Value
    is_sure: bool  # False if it is there on only some paths


def is_text(value: Value) -> bool:
    return not isinstance(value, Unknown)


def items_in(words: Value, *, is_sure: bool = True) -> list[Item]:
    items: list[Item] = []
    pieces: list[Value] = []
    stack = [words]
    while stack:
        value = stack.pop()
        if isinstance(value, Break):
            items += [Item(concat(pieces), is_sure)] if pieces else []
            pieces = []
        elif isinstance(value, Choice) and value.has_breaks:
            # What the options share, such as the end of their last word, stands outside them.
            for option in value.parts:
                items += items_in(concat([*pieces, option, BREAK]), is_sure=False)
            pieces = []
        elif isinstance(value, Concat) and (value.has_breaks or not value.parts):
            stack += value.parts[::-1]
        else:
            pieces.append(value)
    return items


class _Place(NamedTuple):
    cell: object
    key: str | None


_ABSENT = Value()


def absent_value(key: Hashable) -> Value | None:
    """What marks a record's key on a path that does not set it."""
    return _ABSENT if isinstance(key, _Place) else None


class Heap:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow

    def new_list(self, words: Value, span: Span, *, is_written: bool = False) -> List:
        made = List("a list", Origin.TRANSFORMED, span, (words,), is_written=is_written)
        self.fill(made, words)
        return made

    def list_of(self, values: list[Value], span: Span) -> List:
        return self.new_list(concat(part for value in values for part in (value, BREAK)), span)

    def fill(self, target: List, words: Value) -> None:
        self._flow.set(target.cell, words)

    def contents(self, source: List) -> Value:
        """As they are stored, to be built on."""
        return self._flow.get(source.cell) or source.inputs[0]

    def words(self, value: Value) -> Value:
        """The items of whatever is iterated."""
        found = []
        for option in options_of(value):
            if isinstance(option, List):
                found.append(guarded(self.contents(option), option.guards))
            elif isinstance(option, Table):
                keys = guarded(
                    concat(v for k in option.keys.values() for v in (k, BREAK)), option.guards
                )
                found.append(keys)
            elif not isinstance(option, Nothing):
                found.append(concat([self.opaque(option).but(many=True), BREAK]))
        words = either(found)
        self._flow.steps -= words.size // 20
        return words

    def new_table(self, span: Span, *, is_environment: bool = False) -> Table:
        return Table("a dict", Origin.TRANSFORMED, span, is_environment=is_environment)

    def get(self, record: Record, key: str | None) -> Value | None:
        value = self._flow.get(_Place(record.cell, key))
        if value and _ABSENT in options_of(value):
            value = either(option for option in options_of(value) if option is not _ABSENT)
        return value and guarded(value, record.guards)

    def surely_has(self, record: Record, key: str | None) -> bool:
        return _ABSENT not in options_of(self._flow.get(_Place(record.cell, key)) or _ABSENT)

    def get_or(self, record: Record, key: str, otherwise: Value | None) -> Value | None:
        """The value, and the other one too if some path leaves the key unset."""
        value = self.get(record, key)
        if value and otherwise and not self.surely_has(record, key):
            return either([value, otherwise])
        return value or otherwise

    def put(self, record: Record, key: str | None, value: Value, written: Value) -> None:
        if key not in record.keys:
            record.keys[key] = written
            self._flow.set((record.cell, _KEYS), Value())
        if key is None and (earlier := self._flow.get(_Place(record.cell, None))):
            value = either([earlier, value])
        self._flow.set(_Place(record.cell, key), value)

    def remove(self, record: Record, *keys: str) -> None:
        self._flow.steps -= len(keys) // 20
        for key in keys:
            self._flow.set(_Place(record.cell, key), None)

    def rows(self, record: Record) -> dict[str | None, Value]:
        self._flow.steps -= len(record.keys) // 20
        self._flow.get((record.cell, _KEYS))
        return {key: value for key in record.keys if (value := self.get(record, key))}

    def inside(self, *values: Value) -> tuple[Value, ...]:
        """The values, with what their lists and dicts hold now."""
        found: list[Value] = []
        for option in (option for value in values for option in options_of(value)):
            if isinstance(option, List):
                found.append(self.words(option))
            elif isinstance(option, Table):
                found += self.rows(option).values()
            else:
                found.append(option)
        return tuple(found)

    def opaque(self, value: Value) -> Unknown:
        """Something that was made from the value in a way that is not followed."""
        if isinstance(value, Unknown) and not isinstance(value, Object):
            return Unknown(value.reason, value.origin, value.span, value.inputs, value.guards)
        reason = value.reason if isinstance(value, Unknown) else "a part of a string"
        return Unknown(reason, Origin.TRANSFORMED, None, self.inside(value))

    def text(self, value: Value) -> Value:
        """As `str` gives it."""
        options = options_of(value)
        if not any(isinstance(option, Object) for option in options):
            return value
        return either(self.opaque(each) if isinstance(each, Object) else each for each in options)


def picked(item: Item) -> Value:
    """An item that is used on its own, and so cannot leave its list."""
    if isinstance(item.value, Unknown) and item.value.many:
        return item.value.but(many=False)
    return marked(item.value, pinned=True)
