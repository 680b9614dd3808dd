"""Looking up a row of a dict or an associative array, which may be a table of chips."""

import glob
from collections.abc import Mapping
from typing import NamedTuple

from patcher.languages.flow.control import Flow
from patcher.text.source import Span
from patcher.tree.comparisons import Is, Test
from patcher.tree.guards import Fate
from patcher.tree.leaves import guarded
from patcher.tree.spellings import known_texts
from patcher.tree.values import Value, either

Rows = Mapping[str | None, Value]  # None stands for keys that are not known


class TableRow(NamedTuple):
    key: str | None
    value: Value  # under the guard of its arm
    is_live: bool  # this board may take it


def rows_for_board(
    flow: Flow, rows: Rows, span: Span, default: Value | None = None
) -> list[TableRow]:
    """The rows, and then the default if there is one."""
    keyed = list(rows.items())
    if default:
        keyed.append((None, default))
    tests: list[Test] = [None if key is None else Is("key", glob.escape(key)) for key in rows]
    arms = flow.context.board.arms([*tests, True], span)
    if not arms:
        return [TableRow(key, value, is_live=True) for key, value in keyed]

    flow.tree.ladders.append(arms[0].ladder)
    table = []
    for (key, value), arm in zip(keyed, arms, strict=False):
        table.append(TableRow(key, guarded(value, (arm,)), arm.fate is not Fate.OTHER))
    return table


def look_up(
    flow: Flow, rows: Rows, key: Value, span: Span, default: Value | None = None
) -> Value | None:
    names = known_texts(flow.select_by(key))
    table = rows_for_board(flow, rows, span, default)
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
