"""Keys and their values, as a config file, a here-document or a Python dict has them."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence, Set
from typing import NamedTuple

from patcher.recipe.constants import Constant, as_text
from patcher.text.source import Edit, Span
from patcher.tree.guards import Guards
from patcher.tree.values import Pieces, Value

_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,30}|0x[0-9a-fA-F]{1,30})")
_FRACTION = re.compile(r"-?(?:0|[1-9][0-9]{0,30})\.[0-9]{1,30}")
_OTHER_NUMBER = re.compile(
    r"-?(?:[0-9]{0,30}\.[0-9]{1,30}(?:[eE][-+]?\d\d?)?|\d{1,30}[eE][-+]?\d\d?)"
)
_TRUTHS = {"true": True, "false": False}


class Section(ABC):
    """A mapping, or a list, whose entries are then named by their positions."""

    span: Span
    guards: Guards = ()
    is_list = False
    is_partial = False  # no key can be missing from it, as from what a program changes in a config
    ignores_case = False
    hidden: tuple[Value, ...] = ()  # more entries, which cannot be seen

    @abstractmethod
    def entries(self) -> Sequence[Entry]:
        """With those that it takes over from another section."""

    @abstractmethod
    def add(self, name: str, constant: Constant) -> list[Edit]: ...

    def merges(self) -> Sequence[Hashable]:
        """The ways by which it takes over entries."""
        return ()


class Entry(ABC):
    """A key with its value. To an action it is like a keyword argument."""

    name: str
    span: Span
    value: Value
    guards: Guards
    is_list = False  # its value is one
    is_null = False
    takes_items = True  # it is a list of single values, or a string that may be one
    way: Hashable = None  # by which it leads to its value, if other keys may lead there too

    @abstractmethod
    def sections(self) -> Sequence[Section]:
        """What its value may be, where that holds further entries."""

    def other_ways(self, *, to_its_value: bool) -> Set[Hashable]:
        """The aliases by which it, or its value, is read under other keys too."""
        return frozenset()

    @abstractmethod
    def is_text(self, option: Value) -> bool: ...

    @abstractmethod
    def spellings(self, option: Value) -> tuple[list[Pieces], bool]: ...

    @abstractmethod
    def equals(self, option: Value, constant: Constant) -> bool: ...

    @abstractmethod
    def assign(self, option: Value, constant: Constant) -> list[Edit]: ...

    @abstractmethod
    def rename(self, name: str) -> Edit: ...

    @abstractmethod
    def remove(self) -> Edit: ...


class Config(NamedTuple):
    root: Section
    file: str  # that it is, or is written to. It is empty for a Python dict.
    format: str = ""
    guards: Guards = ()
    writer: Span | None = None  # the command that writes it


class _Numeral(float):
    """It keeps its spelling, as 3.10 may well be a version."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


def typed_like(old: object, new: Constant) -> Constant:
    """A value keeps its type, where the new one can be had in that type."""
    if isinstance(new, tuple):
        return new
    if isinstance(old, str):
        spells_the_same_type = _kind(_spelled(old)) is _kind(new)
        return as_text(new) if spells_the_same_type else new
    if isinstance(new, str) and _kind(_spelled(new)) is _kind(old):
        return _spelled(new)
    return new


def _spelled(text: str) -> Constant:
    if _WHOLE.fullmatch(text):
        return int(text, 0)
    if _FRACTION.fullmatch(text):
        return _Numeral(text)
    if _OTHER_NUMBER.fullmatch(text):
        return float(text)
    return _TRUTHS.get(text.lower(), text)


def _kind(value: object) -> type:
    return int if isinstance(value, float) else type(value)
