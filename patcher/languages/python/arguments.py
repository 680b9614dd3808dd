"""The arguments of a call."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.python import literals
from patcher.languages.python.objects import Record, items_in, picked
from patcher.text.source import Span
from patcher.tree.values import BREAK, Value, concat, either, options_of

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter


@dataclass
class Arguments:
    span: Span
    positional: list[Value] = field(default_factory=list)  # as far as their positions are certain
    keywords: dict[str, Value] = field(default_factory=dict)
    ends: list[Value] = field(default_factory=list)  # the break after each positional one
    later: list[Value] = field(default_factory=list)  # as words: those of no certain position
    hidden: list[Value] = field(default_factory=list)  # **options that cannot be seen
    node: cst.Call | None = None

    def get(self, position: int, name: str = "") -> Value | None:
        return (
            self.positional[position]
            if position < len(self.positional)
            else self.keywords.get(name)
        )

    def words(self, start: int = 0) -> Value:
        ends = [*self.ends, *[BREAK] * len(self.positional)]
        pairs = list(zip(self.positional, ends, strict=False))[start:]
        return concat([*(part for pair in pairs for part in pair), *self.later])

    @property
    def all(self) -> list[Value]:
        return [*self.positional, *self.later, *self.keywords.values(), *self.hidden]


def evaluate_arguments(py: Interpreter, node: cst.Call, as_words: int | None) -> Arguments:
    """From the position `as_words` on, the arguments become the items of a list."""
    found = Arguments(py.span(node), node=node)
    for index, argument in enumerate(node.args):
        if argument.keyword:
            found.keywords[argument.keyword.value] = py.evaluate(argument.value)
        elif argument.star == "**":
            _spread_keywords(py, found, py.evaluate(argument.value))
        elif argument.star:
            _spread(found, py.heap.words(py.evaluate(argument.value)), as_words)
        else:
            is_item = as_words is not None and index >= as_words
            home = literals.row_of(py, node, node.args)[index] if is_item else None
            value, end = literals.word(py, argument.value, home)
            if found.later:
                found.later += [value, end]
            else:
                found.positional.append(value)
                found.ends.append(end)
    return found


def _spread(found: Arguments, words: Value, as_words: int | None) -> None:
    if found.later or (as_words is not None and len(found.positional) >= as_words):
        found.later.append(words)
        return
    items = items_in(words)
    if all(item.is_sure and not getattr(item.value, "many", False) for item in items):
        found.positional += map(picked, items)
        found.ends += [BREAK] * len(items)
    else:
        found.later.append(words)


def _spread_keywords(py: Interpreter, found: Arguments, options: Value) -> None:
    rows: dict[str | None, list[Value]] = {}
    for option in options_of(options):
        known = py.heap.rows(option) if isinstance(option, Record) else {None: option}
        for name, value in known.items():
            rows.setdefault(name, []).append(value)
    found.hidden += rows.pop(None, [])
    found.keywords |= {name: either(values) for name, values in rows.items() if name}
