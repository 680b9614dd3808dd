"""Dicts, and the environment, which is one."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import libcst as cst

from patcher.languages.arm_text import WrittenRow
from patcher.languages.chip_tables import KeyedRows, look_up, note_row, rows_for_board
from patcher.languages.python.dict_log import Store
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.objects import List, Record, Scalar, Table
from patcher.languages.python.syntax import subscript_parts
from patcher.text.source import Span
from patcher.tree.leaves import marked
from patcher.tree.reliance import Lookup
from patcher.tree.values import Literal, Origin, Unknown, Value, either, known_text, options_of


def key_of(py: Interpreter, node: cst.BaseExpression) -> Value:
    """A constant like Chip.NAME is known by its name, whatever its value is."""
    key = py.flow.select_by(py.evaluate(node))
    if isinstance(node, cst.Attribute) and node.attr.value.isupper() and not known_text(key):
        return Literal(node.attr.value, py.span(node.attr))
    return key


def store(
    py: Interpreter,
    table: Table,
    key: Value,
    value: Value,
    span: Span,
    row: tuple[cst.Dict | cst.Call, int] | None = None,
) -> None:
    """`row` is the display or the call that it is written in, and its position there."""
    if py.dicts.is_on:
        py.dicts.of(table, py.flow.guards).stores.append(
            Store(key, value, span, py.flow.guards, row)
        )
    if row and py.flow.context.board.is_being_ported:
        written = py.nodes.row(row[0])[row[1]].span
        is_a_keyword = isinstance(row[0], cst.Call)
        key_end = written.start + len(known_text(key) or "") if is_a_keyword else span.end
        note_row(py.flow, key, WrittenRow(written, key_end, ","))
    _put(py, table, key, value, span)


def store_in_loaded(py: Interpreter, target: cst.Subscript, value: Value) -> None:
    """`config["a"]["b"] = value`, where the config comes from elsewhere."""
    span = py.span(target)
    node: cst.BaseExpression = target
    while isinstance(node, cst.Subscript):
        parts = list(subscript_parts(node))
        if len(parts) != 1:
            return
        is_written_out = isinstance(parts[0], cst.SimpleString | cst.Integer)
        if not is_written_out and node is target:
            return
        # Any index may be one that a path's * stands for.
        key = py.evaluate(parts[0]) if is_written_out else Literal("*", span)
        table = Table(span)
        logged = py.dicts.of(table, py.flow.guards)
        logged.is_loaded = True
        logged.stores.append(Store(key, value, span, py.flow.guards))
        value, node = table, node.value


def _put(py: Interpreter, table: Table, key: Value, value: Value, span: Span) -> None:
    name = known_text(key)
    if name in table.keys and isinstance(key, Scalar) != isinstance(table.keys[name], Scalar):
        both = py.heap.inside(py.heap.get(table, name) or value, value)
        value = Unknown("a key that is there as a number and as text", Origin.OUTPUT, span, both)
    py.heap.put(table, name, value, key)
    if name and table.cell is py.environment.cell:
        py.shell.variables.assign(name, py.heap.text(value), span)
        py.shell.variables.export(name)


def update(py: Interpreter, table: Table, other: Value) -> None:
    if py.dicts.is_on:
        py.dicts.of(table, py.flow.guards).copied.append(other)
    options = options_of(other)
    rows: dict[str | None, list[Value]] = {}
    keys: dict[str | None, Value] = {}
    surely_in: Counter[str | None] = Counter()  # how many of the options
    for option in options:
        if not isinstance(option, Record):
            py.heap.put_unknown_rows(table, option)
            continue
        if isinstance(option, Table) and option.is_environment:
            table.is_environment = True
        for name, value in py.heap.rows(option).items():
            rows.setdefault(name, []).append(value)
            keys.setdefault(name, option.keys[name])
            if py.heap.surely_has(option, name):
                surely_in[name] += 1

    for name, values in rows.items():
        put = partial(_put, py, table, keys[name], either(values), table.span or py.start)
        if surely_in[name] == len(options):
            put()
        else:
            py.flow.maybe(put)


def remove(py: Interpreter, table: Table, key: Value | None) -> None:
    """Without a known key, any row may go."""
    name = known_text(key)
    if name:
        py.heap.remove(table, name)
    else:
        py.flow.maybe(partial(py.heap.remove, table, *filter(None, table.keys)))


def note_lookup(py: Interpreter, span: Span, container: Value, key: Value) -> None:
    """In a dict's keys, or in a list's items."""
    for option in options_of(container):
        if isinstance(option, Table):
            py.flow.tree.lookups.append(Lookup(span, key, option.keys))
        elif isinstance(option, List):
            keys: dict[str | None, Value] = {}
            for item in items_in(py.heap.words(option)):
                text = known_text(item.value)
                if text in keys:  # a repeated item may be looked up as often as it is there
                    py.flow.tree.lookups.append(Lookup(span, key, {text: item.value}))
                else:
                    keys[text] = item.value
            py.flow.steer_by(key)
            py.flow.steer_by(py.heap.contents(option))
            py.flow.tree.lookups.append(Lookup(span, key, keys))


def fetch(py: Interpreter, table: Table, key: Value, span: Span, default: Value | None) -> Value:
    name = known_text(key)
    if table.is_environment:
        return _from_environment(py, table, name, span, default)
    note_lookup(py, span, table, key)
    # It is asked even for a key that is not there, so that a loop sees a later turn set it.
    is_surely_there = py.heap.surely_has(table, name)
    rows = py.heap.rows(table)
    found = look_up(py.flow, KeyedRows(rows, table.keys, table.span or span), key, default)
    if not found:
        return Unknown("a key that is not in the dict", Origin.NEVER)
    is_on_only_some_paths = name and name in rows and not is_surely_there
    if default and is_on_only_some_paths:
        return either([found, default])
    return found


def _from_environment(
    py: Interpreter, table: Table, name: str | None, span: Span, default: Value | None
) -> Value:
    reason = f"${name}, which is set elsewhere" if name else "the environment"
    given: Value = Unknown(reason, Origin.OUTSIDE)
    if default:
        given = either([given, default])
    if not name:
        return given
    if py.shell.variables.may_be_exported(name) and not py.heap.get(py.environment, name):
        given = _exported(py.shell.variables.read(name), default)
    given = py.flow.held(name, given, span)
    return py.heap.get_or(table, name, given) or given


def _exported(value: Value, default: Value | None) -> Value:
    """By the script or the notebook that holds this program."""
    may_be_unset = any(isinstance(option, Unknown) for option in options_of(value))
    return either([value, default]) if default and may_be_unset else value


def entries(py: Interpreter, table: Table) -> Iterator[tuple[Value, Value]]:
    """Each key with its row, short of other chips' rows."""
    for row in rows_for_board(
        py.flow, KeyedRows(py.heap.rows(table), table.keys, table.span or py.start)
    ):
        if row.is_live:
            value = row.value if row.key else marked(row.value, doubtful=True)
            yield table.keys[row.key], value
