"""Loops and comprehensions. A short list is taken item by item, which keeps pairs together."""

from collections.abc import Callable, Sequence
from functools import partial

import libcst as cst

from patcher.languages.flow.control import Walk
from patcher.languages.python import tables
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import Item, items_in, no_item
from patcher.languages.python.library_commands import QUOTING, quote_each
from patcher.languages.python.objects import Frame, List, Table
from patcher.languages.python.syntax import dotted
from patcher.tree.leaves import marked
from patcher.tree.values import BREAK, EMPTY, Value, concat, either, is_many

_MOST_TURNS = 200
_FEW_TURNS = 4  # for a list of numbers, which is seldom a command's
_KEEP_WORDS = ("str", "os.fspath")
Comprehension = cst.ListComp | cst.SetComp | cst.GeneratorExp


def run_for(py: Interpreter, node: cst.For) -> None:
    _for_each(py, node.target, py.evaluate(node.iter), partial(py.run, node.body.body))
    if node.orelse:
        py.flow.maybe(partial(py.run, node.orelse.body.body))


def run_while(py: Interpreter, node: cst.While) -> None:
    def turn() -> None:
        py.evaluate(node.test)
        py.run(node.body.body)

    py.flow.loop(turn, py.span(node.test), at_least_once=False)
    if node.orelse:
        py.flow.maybe(partial(py.run, node.orelse.body.body))


def _for_each(py: Interpreter, target: cst.BaseExpression, source: Value, body: Walk) -> None:
    def turn(item: Item) -> None:
        py.assign(target, item.picked())
        body()

    items = items_in(py.heap.words(source))
    py.flow.note_turns([item.value for item in items], py.span(target))
    if not items:
        py.flow.isolated(partial(turn, Item(no_item(), is_sure=False)))
    elif _can_unroll(py, items):
        py.flow.land("break", partial(_unroll, py, items, turn))
    else:
        any_item = Item(either(_mixed(py, item) for item in items), is_sure=False)
        py.flow.loop(partial(turn, any_item), py.span(target), at_least_once=False)


def _can_unroll(py: Interpreter, items: Sequence[Item]) -> bool:
    if py.flow.is_exhausted or any(is_many(item.value) for item in items):
        return False
    has_strings = any(py.strings.find(item.value) for item in items)
    return len(items) * py.turns <= (_MOST_TURNS if has_strings else _FEW_TURNS)


def _unroll(py: Interpreter, items: Sequence[Item], turn: Callable[[Item], None]) -> None:
    outer = py.turns
    py.turns *= len(items)
    for item in items:
        once = partial(py.flow.land, "continue", partial(turn, item))
        if item.is_sure and not py.flow.has_ended:
            once()
        else:
            py.flow.maybe(once)
    py.turns = outer


def _mixed(py: Interpreter, item: Item) -> Value:
    """Taken with other items at once, the halves of a pair may no longer belong together."""
    if not isinstance(item.value, List):
        return item.picked()
    words = marked(py.heap.words(item.value), doubtful=True)
    return py.heap.new_list(words, item.value.span or py.start)


def list_comprehension(py: Interpreter, node: Comprehension) -> Value:
    heap, source = py.heap, py.evaluate(node.for_in.iter)
    if _keeps_words(node, node.elt):
        return heap.new_list(heap.words(source), py.span(node))
    match node.elt:
        case cst.Call(func=function, args=[only]) if dotted(function) in (*QUOTING, "quote"):
            if _keeps_words(node, only.value):
                return quote_each(py, source, py.span(node))
    growing = heap.new_list(EMPTY, py.span(node))

    def add() -> None:
        item = py.evaluate(node.elt)
        heap.fill(growing, concat([heap.contents(growing), item, BREAK]))

    walk = partial(_run_comprehension, py, node.for_in, source, add)
    if not isinstance(node, cst.GeneratorExp):
        walk()
        return heap.new_list(heap.contents(growing), py.span(node))
    used = py.flow.keys_used_by(walk)
    generator = heap.new_list(heap.contents(growing), py.span(node))
    heap.note_generator(generator, used)
    return generator


def dict_comprehension(py: Interpreter, node: cst.DictComp) -> Value:
    table = Table(py.span(node))

    def add() -> None:
        key = py.evaluate(node.key)
        py.flow.steer_by(key)
        tables.store(py, table, key, py.evaluate(node.value), py.span(node))

    _run_comprehension(py, node.for_in, py.evaluate(node.for_in.iter), add)
    py.heap.note_inputs(table)
    return table


def _keeps_words(node: Comprehension, result: cst.BaseExpression) -> bool:
    """As `[str(word) for word in words if word]` does."""
    clause = node.for_in
    while isinstance(result, cst.Call) and dotted(result.func) in _KEEP_WORDS and result.args:
        result = result.args[0].value
    name = dotted(clause.target)
    if not name or clause.inner_for_in or dotted(result) != name:
        return False
    return all(dotted(condition.test) == name for condition in clause.ifs)


def _run_comprehension(py: Interpreter, clause: cst.CompFor, source: Value, add: Walk) -> None:
    frame = Frame(py.parsed.scope(clause), py.frame)
    py.inside(frame, partial(_run_clause, py, clause, source, add), py.quotes_around)


def _run_clause(py: Interpreter, clause: cst.CompFor, source: Value, add: Walk) -> None:
    def rest() -> None:
        inner = clause.inner_for_in
        if inner:
            _run_clause(py, inner, py.evaluate(inner.iter), add)
        else:
            add()

    def body() -> None:
        for condition in clause.ifs:
            py.evaluate(condition.test)
        if clause.ifs:
            py.flow.maybe(rest)
        else:
            rest()

    _for_each(py, clause.target, source, body)
