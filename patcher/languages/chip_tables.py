"""Looking up a row of a dict or an associative array, which may be a table of chips."""

import glob
from collections.abc import Mapping

from patcher.languages.flow import Flow
from patcher.text.source import Span
from patcher.tree.board import Is
from patcher.tree.cursor import known_texts
from patcher.tree.guards import Fate
from patcher.tree.values import Value, either, guarded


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
    names = known_texts(flow.select_by(key))
    table = rows_for_board(flow, rows, span, default)
    if not names:
        found = [row for _, row, live in table if live]
    else:
        if all(name in rows for name in names):
            del table[len(rows) :]
        named = [(row, live) for each, row, live in table if each is None or each in names]
        found = [row for row, live in named if live or len(names) == 1] or [r for r, _ in named]
    return either(found) if found else None
