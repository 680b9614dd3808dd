"""Looking up a row of a dict or an associative array, which may be a table of chips."""

import glob
from collections.abc import Mapping

from patcher.chips import Is
from patcher.flow import Flow
from patcher.guards import Fate
from patcher.source import Span
from patcher.values import Value, either, guarded, known_text


def rows_for_board(
    flow: Flow, rows: Mapping[str | None, Value], span: Span, default: Value | None = None
) -> list[tuple[str | None, Value, bool]]:
    """Each key, its row under the guard of its arm, and whether this board may take it."""
    keyed = [*rows.items(), *([(None, default)] if default else [])]
    tests = [None if key is None else Is("key", glob.escape(key)) for key in rows]
    arms = flow.context.board.arms([*tests, True], span)
    if not arms:
        return [(key, row, True) for key, row in keyed]
    flow.tree.ladders.append(arms[0].ladder)
    return [
        (key, guarded(row, (arm,)), arm.fate is not Fate.OTHER)
        for (key, row), arm in zip(keyed, arms, strict=False)
    ]


def look_up(
    flow: Flow,
    rows: Mapping[str | None, Value],
    key: Value,
    span: Span,
    default: Value | None = None,
) -> Value | None:
    name = known_text(key)
    table = rows_for_board(flow, rows, span, default)
    if name is None:
        found = [row for _, row, live in table if live]
    elif name in rows:
        found = [row for each, row, _ in table[: len(rows)] if each in (name, None)]
    else:
        found = [row for each, row, _ in table if each is None]
    return either(found) if found else None
