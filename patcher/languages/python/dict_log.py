"""What is written into each dict, kept for the rules on keys."""

from dataclasses import dataclass, field
from typing import NamedTuple

import libcst as cst

from patcher.languages.python.objects import Table
from patcher.text.source import Span
from patcher.tree.guards import Guards
from patcher.tree.values import Value


class Store(NamedTuple):
    """One key that gets a value."""

    key: Value
    value: Value
    span: Span
    guards: Guards
    # The display or the call that it is written in, and its position there.
    row: tuple[cst.Dict | cst.Call, int] | None = None


@dataclass(eq=False, repr=False)
class LoggedDict:
    span: Span
    guards: Guards
    written: cst.Dict | cst.Call | None = None
    stores: list[Store] = field(default_factory=list)
    copied: list[Value] = field(default_factory=list)  # whose entries it also has
    is_loaded: bool = False  # it comes from elsewhere, with entries that are not seen


class DictLog:
    def __init__(self, *, is_on: bool) -> None:
        self.is_on = is_on
        self.by_cell: dict[object, LoggedDict] = {}

    def of(self, table: Table, guards: Guards) -> LoggedDict:
        """What is noted in it is lost at once if no rule asks for it."""
        assert table.span
        logged = self.by_cell.get(table.cell) or LoggedDict(table.span, guards)
        if self.is_on and not table.is_environment:
            self.by_cell[table.cell] = logged
        return logged
