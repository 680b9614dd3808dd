"""The value of an expression."""

from collections.abc import Callable
from typing import Any

import libcst as cst

from patcher.languages.python import (
    attributes,
    branching,
    calls,
    functions,
    literals,
    loops,
    named_for_chips,
    operators,
    subscripts,
)
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Named, Nothing
from patcher.languages.python.syntax import dotted, inner_expressions
from patcher.tree.comparisons import Not
from patcher.tree.values import Origin, Unknown, Value
from patcher.tree.words import as_words


def evaluate(py: Interpreter, node: cst.BaseExpression) -> Value:
    evaluate_kind = _BY_KIND.get(type(node), _not_followed)
    if py.names_several_chips:
        named_for_chips.note_rows(py, node)
        if node in py.sibling_arms:
            with py.flow.under(py.sibling_arms[node]):
                return evaluate_kind(py, node)
    return evaluate_kind(py, node)


def _not_followed(py: Interpreter, node: cst.BaseExpression) -> Value:
    return py.made_from(node, *map(py.evaluate, inner_expressions(node)))


def _name(py: Interpreter, node: cst.Name) -> Value:
    if node.value == "None":
        return Nothing(py.span(node), py.flow.guards)
    if node.value in ("True", "False"):
        return literals.scalar(py, node)
    value = py.read(node.value)
    if isinstance(value, Named) and value.imported:
        py.bare_imports.add(node.value)
    return attributes.held(py, node, value)


def _unary(py: Interpreter, node: cst.UnaryOperation) -> Value:
    is_number = isinstance(node.expression, cst.Integer | cst.Float)
    if is_number and isinstance(node.operator, cst.Minus):
        return literals.scalar(py, node)
    operand = py.evaluate(node.expression)
    result = py.made_from(node, operand)
    if isinstance(node.operator, cst.Not) and operand in py.orderings:
        py.orderings[result] = Not(py.orderings[operand])
    return result


def _await(py: Interpreter, node: cst.Await) -> Value:
    return py.evaluate(node.expression)


def _walrus(py: Interpreter, node: cst.NamedExpr) -> Value:
    value = py.evaluate(node.value)
    py.assign(node.target, value)
    if py.frame is py.module:
        py.read_globals.add(dotted(node.target))
    return value


def _yield(py: Interpreter, node: cst.Yield) -> Value:
    if isinstance(node.value, cst.From):
        functions.note_yielded(py, py.heap.words(py.evaluate(node.value.item)))
    elif node.value:
        functions.note_yielded(py, as_words([py.evaluate(node.value)]))
    return Unknown("what is sent to a generator", Origin.OUTSIDE)


_BY_KIND: dict[type, Callable[[Interpreter, Any], Value]] = {
    cst.Attribute: attributes.evaluate,
    cst.Await: _await,
    cst.BinaryOperation: operators.binary,
    cst.BooleanOperation: operators.boolean,
    cst.Call: calls.evaluate,
    cst.Comparison: operators.comparison,
    cst.ConcatenatedString: literals.string,
    cst.Dict: literals.dictionary,
    cst.DictComp: loops.dict_comprehension,
    cst.Float: literals.scalar,
    cst.FormattedString: literals.string,
    cst.GeneratorExp: loops.list_comprehension,
    cst.IfExp: branching.if_expression,
    cst.Integer: literals.scalar,
    cst.Lambda: functions.define,
    cst.List: literals.sequence,
    cst.ListComp: loops.list_comprehension,
    cst.Name: _name,
    cst.NamedExpr: _walrus,
    cst.Set: literals.sequence,
    cst.SetComp: loops.list_comprehension,
    cst.SimpleString: literals.string,
    cst.Subscript: subscripts.evaluate,
    cst.Tuple: literals.sequence,
    cst.UnaryOperation: _unary,
    cst.Yield: _yield,
}
