"""Loops and comprehensions. A short list is taken item by item, which keeps pairs together."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.python import tables
from patcher.languages.python.objects import Frame, Item, List, items_in, picked
from patcher.languages.python.syntax import dotted
from patcher.tree.values import BREAK, EMPTY, Origin, Unknown, Value, concat, either, marked

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter

_MOST_TURNS = 200
_FEW_TURNS = 4  # for a list of numbers, which is seldom a command's
_KEEP_WORDS = ("str", "os.fspath", "shlex.quote", "quote")
Comprehension = cst.ListComp | cst.SetComp | cst.GeneratorExp


def for_each(
    py: Interpreter, target: cst.BaseExpression, source: Value, body: Callable[[], object]
) -> None:
    flow, outer = py.flow, py.turns
    items = items_in(py.heap.words(source))
    has_strings = any(py.find_string(item.value) for item in items)

    def turn(item: Item) -> None:
        py.assign(target, picked(item))
        body()

    def unrolled() -> None:
        py.turns *= len(items)
        for item in items:
            once = partial(flow.land, "continue", partial(turn, item))
            if item.is_sure and flow.ending is None:
                once()
            else:
                flow.maybe(once)
        py.turns = outer

    if not items:
        flow.isolated(partial(turn, Item(Unknown("an empty list", Origin.NEVER), False)))
    elif any(getattr(item.value, "many", False) for item in items):
        any_item = either(_mixed(py, item) if len(items) > 1 else picked(item) for item in items)
        flow.loop(partial(turn, Item(any_item, False)), py.span(target), at_least_once=False)
    elif len(items) * outer > (_MOST_TURNS if has_strings else _FEW_TURNS) or flow.steps < 0:
        flow.loop(
            partial(turn, Item(either(_mixed(py, i) for i in items), False)),
            py.span(target),
            at_least_once=False,
        )
    else:
        flow.land("break", unrolled)


def _mixed(py: Interpreter, item: Item) -> Value:
    """Taken with other items at once, the halves of a pair may no longer belong together."""
    if not isinstance(item.value, List):
        return picked(item)
    return py.heap.new_list(
        marked(py.heap.words(item.value), doubtful=True), item.value.span or py.start
    )


def _clauses(
    py: Interpreter, clause: cst.CompFor, source: Value, add: Callable[[], object]
) -> None:
    def body() -> None:
        for condition in clause.ifs:
            py.evaluate(condition.test)
        inner = clause.inner_for_in
        rest = (lambda: _clauses(py, inner, py.evaluate(inner.iter), add)) if inner else add
        if clause.ifs:
            py.flow.maybe(rest)
        else:
            rest()

    for_each(py, clause.target, source, body)


def _run(py: Interpreter, clause: cst.CompFor, source: Value, add: Callable[[], object]) -> None:
    frame, quotes = Frame(py.parsed.scope(clause.target), py.frame), py.quotes_around

    def run() -> None:
        py.quotes_around = quotes
        _clauses(py, clause, source, add)

    py.inside(frame, run)


def _keeps_words(node: Comprehension) -> bool:
    """As `[str(word) for word in words]` does."""
    clause, result = node.for_in, node.elt
    while isinstance(result, cst.Call) and dotted(result.func) in _KEEP_WORDS and result.args:
        result = result.args[0].value
    name = dotted(clause.target)
    tests = [dotted(condition.test) for condition in clause.ifs]
    return bool(name) and not clause.inner_for_in and {dotted(result), *tests} == {name}


def list_comprehension(py: Interpreter, node: Comprehension) -> Value:
    heap, source = py.heap, py.evaluate(node.for_in.iter)
    if _keeps_words(node):
        return heap.new_list(heap.words(source), py.span(node))
    made = heap.new_list(EMPTY, py.span(node))

    def add() -> None:
        item = py.evaluate(node.elt)
        heap.fill(made, concat([heap.contents(made), item, BREAK]))

    _run(py, node.for_in, source, add)
    return heap.new_list(heap.contents(made), py.span(node))


def dict_comprehension(py: Interpreter, node: cst.DictComp) -> Value:
    table = py.heap.new_table(py.span(node))

    def add() -> None:
        tables.store(py, table, py.evaluate(node.key), py.evaluate(node.value), py.span(node))

    _run(py, node.for_in, py.evaluate(node.for_in.iter), add)
    table.inputs = tuple(py.heap.rows(table).values())
    return table
