"""Statements, in terms of the shared control flow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import libcst as cst

from patcher.languages.flow import Ending
from patcher.languages.python import (
    api,
    classes,
    conditions,
    expressions,
    fallbacks,
    functions,
    loops,
    modules,
    processes,
    tables,
)
from patcher.languages.python.elements import Statement
from patcher.languages.python.objects import Class, Instance, List, Named, Table
from patcher.languages.python.syntax import inner_expressions
from patcher.tree.guards import IGNORED
from patcher.tree.values import (
    BREAK,
    Literal,
    Value,
    concat,
    either,
    known_text,
    marked,
    options_of,
)
from patcher.tree.words import moved, with_word

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter


def run(py: Interpreter, body: Sequence[cst.CSTNode]) -> None:
    for line in body:
        smalls = line.body if isinstance(line, cst.SimpleStatementLine) else [line]
        for statement in smalls:
            py.flow.steps -= 1
            _note_adder(py, statement, is_whole_block=len(body) == 1)
            step = partial(_BY_KIND.get(type(statement), _evaluate_parts), py, statement)
            if _is_exempt(py, statement):
                with py.flow.under(IGNORED):
                    step()
            else:
                step()


def _is_exempt(py: Interpreter, statement: cst.CSTNode) -> bool:
    first = (getattr(statement, "decorators", ()) or [statement])[0]
    start, is_simple = py.span(first).start, isinstance(statement, cst.BaseSmallStatement)
    # A comment at the end of a block belongs to the block's last statement.
    end = py.span(statement).end if is_simple else start
    return py.parsed.exemptions.cover(start, end, from_inside=True)


def _note_adder(py: Interpreter, node: cst.CSTNode, *, is_whole_block: bool) -> None:
    """A statement that only adds to a list goes when the last of its items does."""
    match node:
        case cst.Expr(value=cst.Call(func=cst.Attribute(attr=cst.Name("append"))) as call):
            py.adders[call] = Statement(py.span(node), is_whole_block, takes_one=True)
        case cst.Expr(value=cst.Call(func=cst.Attribute(attr=cst.Name("extend")), args=[only])):
            py.adders[only.value] = Statement(py.span(node), is_whole_block, takes_one=False)
        case cst.AugAssign(operator=cst.AddAssign()):
            py.adders[node.value] = Statement(py.span(node), is_whole_block, takes_one=False)


def _evaluate_parts(py: Interpreter, node: cst.CSTNode) -> None:
    for expression in inner_expressions(node):
        py.evaluate(expression)


def _expression(py: Interpreter, node: cst.Expr) -> None:
    if isinstance(node.value, cst.SimpleString):  # a docstring
        py.flow.tree.inert.append(py.span(node))
    else:
        py.evaluate(node.value)


def assign(
    py: Interpreter, target: cst.BaseExpression, value: Value, by: cst.CSTNode | None = None
) -> None:
    match target:
        case cst.Name():
            py.write(target.value, value, py.span(target))
        case cst.Attribute():
            _set_attribute(py, target, value, by or target)
        case cst.Subscript():
            _set_item(py, target, value)
        case cst.Tuple() | cst.List():
            elements = target.elements
            star = next(
                (i for i, e in enumerate(elements) if isinstance(e, cst.StarredElement)), None
            )
            for index, element in enumerate(elements):
                position = index if star is None or index < star else index - len(elements)
                part = expressions.item(py, target, value, Literal(str(position), py.start))
                assign(
                    py, element.value, py.made_from(element.value, value) if index == star else part
                )


def _set_attribute(py: Interpreter, target: cst.Attribute, value: Value, by: cst.CSTNode) -> None:
    receiver, name, span = py.evaluate(target.value), target.attr.value, py.span(target)
    api.note_attribute(py, target, receiver, by)
    for option in options_of(receiver):
        if isinstance(option, Instance):
            py.heap.put(option, name, value, Literal(name, span))
        elif isinstance(option, Class):
            py.flow.set((option.frame, name), value)
        else:
            processes.release(py, [value], span, py.written(target))


def _set_item(py: Interpreter, target: cst.Subscript, value: Value) -> None:
    container, index = py.evaluate(target.value), target.slice[0].slice
    is_single = len(target.slice) == 1 and isinstance(index, cst.Index)
    keys = [tables.key_of(py, inner) for each in target.slice for inner in inner_expressions(each)]
    for option in options_of(container):
        if isinstance(option, Table) and is_single:
            tables.store(py, option, keys[0], value, py.span(target))
        elif isinstance(option, List):
            words = marked(py.heap.contents(option), pinned=True)
            number = known_text(keys[0]) if is_single else None
            if number and number.isdecimal() and len(number) < 3:
                py.heap.fill(option, with_word(words, int(number), value))
            else:
                # It is not known what gives way, so no word is surely a flag's value any more.
                added = concat([value, BREAK]) if is_single else py.heap.words(value)
                py.heap.fill(option, concat([moved(words), added]))
                processes.note_reader(py, [value], py.span(target))
        else:
            processes.release(py, [value], py.span(target), py.written(target))
            if isinstance(option, Named) and "builtins.globals()" in option.names:
                py.flow.tree.astray.append((value, "`globals()`"))


def _delete(py: Interpreter, node: cst.Del) -> None:
    if not isinstance(node.target, cst.Subscript):
        _evaluate_parts(py, node)
        return
    container = py.evaluate(node.target.value)
    keys = [py.evaluate(inner) for each in node.target.slice for inner in inner_expressions(each)]
    for option in options_of(container):
        if isinstance(option, List):
            py.heap.fill(option, moved(py.heap.contents(option)))
        elif isinstance(option, Table):
            tables.remove(py, option, keys[0] if len(keys) == 1 else None)


def _assign(py: Interpreter, node: cst.Assign) -> None:
    value = py.evaluate(node.value)
    for target in node.targets:
        assign(py, target.target, value, node)


def _annotated(py: Interpreter, node: cst.AnnAssign) -> None:
    py.evaluate(node.annotation.annotation)
    if node.value:
        assign(py, node.target, py.evaluate(node.value), node)


def _augmented(py: Interpreter, node: cst.AugAssign) -> None:
    old, value = py.evaluate(node.target), py.evaluate(node.value)
    operator = type(node.operator).__name__.removesuffix("Assign")
    lists = [option for option in options_of(old) if isinstance(option, List)]
    if operator != "Add" or not lists:
        assign(py, node.target, expressions.operate(py, node, operator, old, value), node)
        return
    for each in lists:
        py.heap.fill(each, concat([py.heap.contents(each), py.heap.words(value)]))
    if others := [option for option in options_of(old) if not isinstance(option, List)]:
        longer = concat([py.heap.words(either(others)), py.heap.words(value)])
        assign(py, node.target, either([*lists, py.heap.new_list(longer, py.span(node))]), node)


def _return(py: Interpreter, node: cst.Return) -> None:
    if node.value:
        functions.hand_back(py, py.evaluate(node.value))
    else:
        py.flow.jump("return")


def _raise(py: Interpreter, node: cst.Raise) -> None:
    _evaluate_parts(py, node)
    py.flow.jump("raise", Ending.FAILED)


def _for(py: Interpreter, node: cst.For) -> None:
    loops.for_each(py, node.target, py.evaluate(node.iter), partial(py.run, node.body.body))
    if node.orelse:
        py.flow.maybe(partial(py.run, node.orelse.body.body))


def _while(py: Interpreter, node: cst.While) -> None:
    def turn() -> None:
        py.evaluate(node.test)
        py.run(node.body.body)

    py.flow.loop(turn, py.span(node.test), at_least_once=False)
    if node.orelse:
        py.flow.maybe(partial(py.run, node.orelse.body.body))


def _with(py: Interpreter, node: cst.With) -> None:
    for item in node.items:
        value = py.evaluate(item.item)
        if item.asname:
            assign(py, item.asname.name, value)
    py.run(node.body.body)


def _function(py: Interpreter, node: cst.FunctionDef) -> None:
    function = functions.define(py, node)
    if "setter" not in function.decorators:
        py.write(node.name.value, function)


_BY_KIND: dict[type, Callable[[Interpreter, Any], object]] = {
    **dict.fromkeys((cst.Global, cst.Nonlocal, cst.Pass), lambda py, node: None),
    **dict.fromkeys((cst.Try, cst.TryStar), fallbacks.run_try),
    cst.AnnAssign: _annotated,
    cst.Assign: _assign,
    cst.AugAssign: _augmented,
    cst.Break: lambda py, node: py.flow.jump("break"),
    cst.ClassDef: classes.define,
    cst.Continue: lambda py, node: py.flow.jump("continue"),
    cst.Del: _delete,
    cst.Expr: _expression,
    cst.For: _for,
    cst.FunctionDef: _function,
    cst.If: conditions.run_if,
    cst.Import: modules.run_import,
    cst.ImportFrom: modules.run_import_from,
    cst.Match: conditions.run_match,
    cst.Raise: _raise,
    cst.Return: _return,
    cst.While: _while,
    cst.With: _with,
}
