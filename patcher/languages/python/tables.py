"""Dicts, and the environment, which is one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.chip_tables import look_up, rows_for_board
from patcher.languages.python.objects import Item, Record, Table
from patcher.text.source import Span
from patcher.tree.values import (
    Literal,
    Origin,
    Unknown,
    Value,
    either,
    known_text,
    marked,
    options_of,
)

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter


def key_of(py: Interpreter, node: cst.BaseExpression) -> Value:
    """A constant like Chip.NAME is known by its name, whatever its value is."""
    key = py.flow.select_by(py.evaluate(node))
    if isinstance(node, cst.Attribute) and node.attr.value.isupper() and not known_text(key):
        return Literal(node.attr.value, py.span(node.attr))
    return key


def store(py: Interpreter, table: Table, key: Value, value: Value, span: Span) -> None:
    name = known_text(key)
    py.heap.put(table, name, value, key)
    if name and table.cell is py.environment.cell:
        py.shell.variables.assign(name, py.heap.text(value), span)
        py.shell.variables.export(name)


def update(py: Interpreter, table: Table, other: Value) -> None:
    options = options_of(other)
    rows: dict[str | None, list[Value]] = {}
    keys: dict[str | None, Value] = {}
    sure: Counter[str | None] = Counter()
    for option in options:
        if isinstance(option, Record):
            table.is_environment |= isinstance(option, Table) and option.is_environment
            for name, value in py.heap.rows(option).items():
                rows.setdefault(name, []).append(value)
                sure[name] += py.heap.surely_has(option, name)
                keys.setdefault(name, option.keys[name])
        else:
            unknown = py.heap.opaque(option)
            py.heap.put(table, None, unknown, unknown)
    for name, values in rows.items():
        put = partial(store, py, table, keys[name], either(values), table.span or py.start)
        if sure[name] < len(options):
            py.flow.maybe(put)
        else:
            put()


def remove(py: Interpreter, table: Table, key: Value | None) -> None:
    """Without a known key, any row may go."""
    if key and (name := known_text(key)):
        py.heap.remove(table, name)
    else:
        py.flow.maybe(partial(py.heap.remove, table, *filter(None, table.keys)))


def fetch(py: Interpreter, table: Table, key: Value, span: Span, default: Value | None) -> Value:
    name = known_text(key)
    is_there = bool(name) and py.heap.surely_has(table, name)
    if table.is_environment:
        outside = Unknown(
            f"${name}, which is set elsewhere" if name else "the environment", Origin.OUTSIDE
        )
        given = py.flow.held(name or "", either([outside, default]) if default else outside, span)
        return (name and py.heap.get_or(table, name, given)) or given
    rows = py.heap.rows(table)
    found = look_up(py.flow, rows, key, table.span or span, default)
    if found and default and name and name in rows and not is_there:
        return either([found, default])
    return found or Unknown("a key that is not in the dict", Origin.NEVER)


def entries(py: Interpreter, table: Table) -> Iterator[tuple[Value, Item]]:
    """Each key with its row, short of other chips' rows."""
    for name, row, is_live in rows_for_board(py.flow, py.heap.rows(table), table.span or py.start):
        if is_live:
            yield table.keys[name], Item(row if name else marked(row, doubtful=True), True)
