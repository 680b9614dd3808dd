"""Looking up a row of a dict or an associative array, which may be a table of chips."""

import glob
from collections.abc import Mapping
from typing import NamedTuple

from patcher.languages.arm_text import RowWriter, WrittenRow
from patcher.languages.flow.control import Flow
from patcher.text.source import Span
from patcher.tree.comparisons import Is, Test
from patcher.tree.guards import Fate
from patcher.tree.leaves import guarded
from patcher.tree.spellings import known_texts
from patcher.tree.values import Literal, Value, either

Rows = Mapping[str | None, Value]  # None stands for keys that are not known


class TableRow(NamedTuple):
    key: str | None
    value: Value  # under the guard of its arm
    is_live: bool  # this board may take it


class KeyedRows(NamedTuple):
    rows: Rows
    keys: Rows  # as they were written
    span: Span


def note_row(flow: Flow, key: Value, row: WrittenRow) -> None:
    """Where a row is written, in case a port has to copy it."""
    if isinstance(key, Literal) and flow.context.board.is_being_ported:
        flow.rows[key.span, key.text] = row


def rows_for_board(
    flow: Flow, table: KeyedRows, key: Value | None = None, default: Value | None = None
) -> list[TableRow]:
    """The rows, and then the default if there is one. `key` picks one of them."""
    keyed = list(table.rows.items())
    if default:
        keyed.append((None, default))
    tests: list[Test] = [
        None if name is None else Is("key", glob.escape(name)) for name in table.rows
    ]
    ladder = flow.context.board.ladder([*tests, True], table.span)
    if not ladder:
        return [TableRow(name, value, is_live=True) for name, value in keyed]

    written = [_written_row(flow, table, name) for name in table.rows]
    flow.note_ladder(ladder, key, RowWriter(written))
    ladder.home = next((row.span for row in written if row), table.span)
    ladder.has_default = default is not None
    if key and not default:
        ladder.ending = {len(tests)}
    found = []
    for (name, value), arm in zip(keyed, ladder.arms, strict=False):
        found.append(TableRow(name, guarded(value, (arm,)), arm.fate is not Fate.OTHER))
    return found


def _written_row(flow: Flow, table: KeyedRows, name: str | None) -> WrittenRow | None:
    key = table.keys.get(name)
    if not isinstance(key, Literal) or not flow.context.board.is_chip(key.text):
        return None
    return flow.rows.get((key.span, key.text))


def look_up(flow: Flow, keyed: KeyedRows, key: Value, default: Value | None = None) -> Value | None:
    rows = keyed.rows
    names = known_texts(flow.select_by(key))
    table = rows_for_board(flow, keyed, key, default)
    if names:
        needs_default = any(name not in rows for name in names)
        if not needs_default:
            del table[len(rows) :]
        table = [row for row in table if row.key is None or row.key in names]

    live = [row for row in table if row.is_live]
    # A script that asks for another chip's row by name does get that row.
    if len(names) == 1 or (names and not live):
        live = table
    if not live:
        return None
    return either(row.value for row in live)
