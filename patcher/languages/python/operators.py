"""Operators, as far as they build strings, lists and dicts."""

from collections.abc import Callable
from functools import partial

import libcst as cst

from patcher.languages.python import formatting, processes, subscripts, tables, version_tests
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import (
    List,
    Nothing,
    Object,
    Probe,
    Scalar,
    Table,
    may_be,
    may_be_string,
)
from patcher.tree.comparisons import AllOf, AnyOf
from patcher.tree.release_guards import Probed
from patcher.tree.values import Literal, Value, concat, either, known_text, options_of


def binary(py: Interpreter, node: cst.BinaryOperation) -> Value:
    left = py.evaluate(node.left)
    right = py.evaluate(node.right)
    return operate(py, node, type(node.operator).__name__, left, right)


def operate(py: Interpreter, node: cst.CSTNode, operator: str, left: Value, right: Value) -> Value:
    """`operator` is the name of libcst's class for it."""
    span = py.span(node)
    match operator:
        case "Add" if may_be(left, List) or may_be(right, List):
            return py.heap.new_list(concat([py.heap.words(left), py.heap.words(right)]), span)
        case "Add" if _are_texts(left, right):
            return concat([left, right])
        case "Divide" if _are_texts(left, right):  # a path
            return concat([left, Literal("/", span), right])
        case "Modulo" if may_be_string(left):
            value_of = partial(_percent_field, py, node, right)
            return formatting.filled(py.heap.text(left), formatting.PERCENT, value_of)
        case "BitOr" if may_be(left, Table) or may_be(right, Table):
            table = Table(span)
            tables.update(py, table, left)
            tables.update(py, table, right)
            return table
    return py.made_from(node, left, right)


def _are_texts(left: Value, right: Value) -> bool:
    if may_be(left, Scalar, Object) or may_be(right, Scalar, Object):
        return False
    return may_be_string(left) or may_be_string(right)


def _percent_field(
    py: Interpreter, node: cst.CSTNode, values: Value, key: int | str, as_is: bool
) -> Value:
    if isinstance(key, str) or may_be(values, List):
        value = subscripts.item(py, node, values, Literal(str(key), py.span(node)))
    elif key == 0:
        value = values
    else:
        value = py.made_from(node, values)
    return py.heap.text(value) if as_is else py.made_from(node, value)


def boolean(py: Interpreter, node: cst.BooleanOperation) -> Value:
    left = py.evaluate(node.left)
    tests = [py.orderings.get(left)]
    # In `getattr(kit, "new", None) or kit.old`, the right side is for an older release.
    is_probed = py.flow.context.has_releases and isinstance(left, Probe)
    guards = [Probed(py.span(node.left))] if is_probed else []

    def right() -> Value:
        with py.flow.under(*guards):
            value = py.evaluate(node.right)
        tests.append(py.orderings.get(value))
        return value

    result = _either_side(py, node, left, right)
    if any(tests):
        py.orderings[result] = AllOf(tests) if isinstance(node.operator, cst.And) else AnyOf(tests)
    return result


def _either_side(
    py: Interpreter, node: cst.BooleanOperation, left: Value, right: Callable[[], Value]
) -> Value:
    if isinstance(node.operator, cst.And):
        return py.one_of([partial(py.made_from, node.left, left), right])

    py.flow.steer_by(left)
    options = options_of(left)
    if all(isinstance(option, Literal) and _may_be_true(option) for option in options):
        py.flow.isolated(right)
        return left
    truthy = list(filter(_may_be_true, options))
    ways: list[Callable[[], Value]] = [right]
    if truthy:
        ways.insert(0, partial(either, truthy))
    return py.one_of(ways)


def _may_be_true(value: Value) -> bool:
    return not isinstance(value, Nothing) and known_text(value) not in ("", "0", "False")


def comparison(py: Interpreter, node: cst.Comparison) -> Value:
    operands = [py.evaluate(node.left)]
    operands += [py.evaluate(each.comparator) for each in node.comparisons]
    if isinstance(node.comparisons[0].operator, cst.In | cst.NotIn):
        tables.note_lookup(py, py.span(node), operands[1], operands[0])
    asks_if_set = any(isinstance(operand, Nothing) for operand in operands)
    processes.note_reader(py, operands, py.span(node), passive=asks_if_set)
    result = py.made_from(node, *operands)
    if py.flow.context.has_releases:
        py.orderings[result] = version_tests.ordering(py, node, operands)
    return result
