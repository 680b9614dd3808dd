"""The value of an expression."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import libcst as cst

from patcher.languages.python import (
    attributes,
    calls,
    conditions,
    formatting,
    functions,
    literals,
    loops,
    tables,
)
from patcher.languages.python.objects import (
    List,
    Nothing,
    Object,
    Scalar,
    Table,
    is_text,
    items_in,
    picked,
)
from patcher.languages.python.processes import note_reader
from patcher.languages.python.syntax import dotted, inner_expressions
from patcher.tree.cursor import known_texts
from patcher.tree.values import (
    BREAK,
    Literal,
    Origin,
    Unknown,
    Value,
    concat,
    either,
    known_text,
    marked,
    options_of,
)
from patcher.tree.words import first_word, has_moved

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter


def evaluate(py: Interpreter, node: cst.BaseExpression) -> Value:
    return _BY_KIND.get(type(node), _not_followed)(py, node)


def _not_followed(py: Interpreter, node: cst.BaseExpression) -> Value:
    return py.made_from(node, *map(py.evaluate, inner_expressions(node)))


def _name(py: Interpreter, node: cst.Name) -> Value:
    if node.value == "None":
        return Nothing("None", Origin.NEVER, py.span(node), guards=py.flow.guards)
    if node.value in ("True", "False"):
        return literals.scalar(py, node)
    return attributes.held(py, node, py.read(node.value))


def _unary(py: Interpreter, node: cst.UnaryOperation) -> Value:
    if isinstance(node.operator, cst.Minus) and isinstance(
        node.expression, cst.Integer | cst.Float
    ):
        return literals.scalar(py, node)
    return _not_followed(py, node)


def _has(value: Value, kind: type | Any) -> bool:
    return any(isinstance(option, kind) for option in options_of(value))


def _has_string(value: Value) -> bool:
    return any(is_text(each) and not isinstance(each, Scalar) for each in options_of(value))


def operate(py: Interpreter, node: cst.CSTNode, operator: str, left: Value, right: Value) -> Value:
    """`operator` is the name of libcst's class for it."""
    heap, span = py.heap, py.span(node)
    if operator == "Add" and (_has(left, List) or _has(right, List)):
        return heap.new_list(concat([heap.words(left), heap.words(right)]), span)
    is_arithmetic = _has(left, Scalar | Object) or _has(right, Scalar | Object)
    if operator == "Add" and (_has_string(left) or _has_string(right)) and not is_arithmetic:
        return concat([left, right])
    if operator == "Divide" and (_has_string(left) or _has_string(right)) and not is_arithmetic:
        return concat([left, Literal("/", span), right])  # a path
    if operator == "Modulo" and _has_string(left):
        return formatting.filled(
            heap.text(left), formatting.PERCENT, partial(_operand, py, node, right)
        )
    if operator == "BitOr" and (_has(left, Table) or _has(right, Table)):
        table = heap.new_table(span)
        tables.update(py, table, left)
        tables.update(py, table, right)
        return table
    return py.made_from(node, left, right)


def _operand(
    py: Interpreter, node: cst.CSTNode, values: Value, key: int | str, as_is: bool
) -> Value:
    span = py.span(node)
    if isinstance(key, int) and not _has(values, List):
        value = py.made_from(node, values) if key else values
    else:
        value = item(py, node, values, Literal(str(key), span))
    return py.heap.text(value) if as_is else py.made_from(node, value)


def _binary(py: Interpreter, node: cst.BinaryOperation) -> Value:
    left, right = py.evaluate(node.left), py.evaluate(node.right)
    return operate(py, node, type(node.operator).__name__, left, right)


def _boolean(py: Interpreter, node: cst.BooleanOperation) -> Value:
    left = py.evaluate(node.left)
    if isinstance(node.operator, cst.And):
        return py.one_of([lambda: py.made_from(node.left, left), partial(py.evaluate, node.right)])
    truthy = [
        option
        for option in options_of(left)
        if not isinstance(option, Nothing) and known_text(option) not in ("", "0", "False")
    ]
    if len(truthy) == len(options_of(left)) and all(isinstance(each, Literal) for each in truthy):
        py.flow.isolated(partial(py.evaluate, node.right))
        return left
    return py.one_of([lambda: either(truthy)] * bool(truthy) + [partial(py.evaluate, node.right)])


def _comparison(py: Interpreter, node: cst.Comparison) -> Value:
    operands = [py.evaluate(node.left), *(py.evaluate(c.comparator) for c in node.comparisons)]
    asks_if_set = any(isinstance(operand, Nothing) for operand in operands)
    note_reader(py, operands, py.span(node), passive=asks_if_set)
    return py.made_from(node, *operands)


def item(py: Interpreter, node: cst.CSTNode, container: Value, key: Value) -> Value:
    """`container[key]`."""
    found = []
    for option in options_of(container):
        if isinstance(option, Table):
            found.append(tables.fetch(py, option, key, py.span(node), None))
        elif isinstance(option, List):
            words = py.heap.words(option)
            for index in known_texts(key) or [None]:
                if (words, index) not in py.items:
                    py.items[words, index] = _list_item(words, index)
                found.append(py.items[words, index])
        else:
            found.append(attributes.part_of(py, node, option))
    return either(found)


def _list_item(words: Value, index: str | None) -> Value:
    items = items_in(words)
    if index and index.removeprefix("-").isdecimal() and len(index) < 9:
        number = int(index)
        passed = items[: number + 1] if number >= 0 else items[number:]
        is_fixed = all(each.is_sure and not getattr(each.value, "many", False) for each in passed)
        if is_fixed and -len(items) <= number < len(items) and not has_moved(words):
            return picked(items[number])
        items = [each._replace(value=marked(each.value, doubtful=True)) for each in items]
    return either(map(picked, items)) if items else Unknown("an empty list", Origin.NEVER)


def _subscript(py: Interpreter, node: cst.Subscript) -> Value:
    container, index = py.evaluate(node.value), node.slice[0].slice
    if len(node.slice) == 1 and isinstance(index, cst.Index):
        return item(py, node, container, tables.key_of(py, index.value))
    bounds = [py.evaluate(inner) for each in node.slice for inner in inner_expressions(each)]
    if len(node.slice) > 1:  # some libraries take a command's arguments this way
        note_reader(py, bounds, py.span(node), py.written(node))
    if (
        isinstance(container, List)
        and isinstance(index, cst.Slice)
        and not (index.upper or index.step)
    ):
        start = known_text(bounds[0]) if bounds else "0"
        if start in tuple("0123456789"):
            words = py.heap.words(container)
            for _ in range(int(start)):
                words = first_word(words)[1]
            return py.heap.new_list(concat([words, BREAK]), py.span(node))
    return either(attributes.part_of(py, node, option) for option in options_of(container))


def _walrus(py: Interpreter, node: cst.NamedExpr) -> Value:
    value = py.evaluate(node.value)
    py.assign(node.target, value)
    py.read_names.add(dotted(node.target))
    return value


def _yield(py: Interpreter, node: cst.Yield) -> Value:
    if isinstance(node.value, cst.From):
        functions.give(py, py.heap.words(py.evaluate(node.value.item)))
    elif node.value:
        functions.give(py, concat([py.evaluate(node.value), BREAK]))
    return Unknown("what is sent to a generator", Origin.OUTSIDE)


_BY_KIND: dict[type, Callable[[Interpreter, Any], Value]] = {
    **dict.fromkeys(
        (cst.SimpleString, cst.FormattedString, cst.ConcatenatedString), literals.string
    ),
    **dict.fromkeys((cst.Integer, cst.Float), literals.scalar),
    **dict.fromkeys((cst.List, cst.Tuple, cst.Set), literals.sequence),
    **dict.fromkeys((cst.ListComp, cst.SetComp, cst.GeneratorExp), loops.list_comprehension),
    cst.Attribute: attributes.evaluate,
    cst.Await: lambda py, node: py.evaluate(node.expression),
    cst.BinaryOperation: _binary,
    cst.BooleanOperation: _boolean,
    cst.Call: calls.evaluate,
    cst.Comparison: _comparison,
    cst.Dict: literals.dictionary,
    cst.DictComp: loops.dict_comprehension,
    cst.IfExp: conditions.if_expression,
    cst.Lambda: functions.define,
    cst.Name: _name,
    cst.NamedExpr: _walrus,
    cst.Subscript: _subscript,
    cst.UnaryOperation: _unary,
    cst.Yield: _yield,
}
