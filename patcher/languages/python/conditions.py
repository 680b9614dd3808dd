"""What a condition compares, so that a ladder of chips can be told from any other branch."""

import glob
from collections.abc import Sequence

import libcst as cst

from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.objects import List, Table
from patcher.languages.python.syntax import dotted
from patcher.tree.comparisons import AllOf, AnyOf, Is, Not, Test
from patcher.tree.values import Literal, known_text

_GLOBS = {"startswith": "{}*", "endswith": "*{}"}
_ONLY_TIDY = ("lower", "upper", "strip", "casefold")


def test_of(py: Interpreter, node: cst.BaseExpression) -> Test:
    match node:
        case cst.UnaryOperation(operator=cst.Not()):
            return Not(test_of(py, node.expression))
        case cst.BooleanOperation():
            sides = [test_of(py, node.left), test_of(py, node.right)]
            return AllOf(sides) if isinstance(node.operator, cst.And) else AnyOf(sides)
        case cst.Call(func=cst.Attribute(value=subject, attr=cst.Name(method)), args=[only]):
            if method in _GLOBS:
                return _compares(py, subject, _labels(py, only.value), _GLOBS[method])
        case cst.Comparison(left=left, comparisons=[only]):
            return _comparison(py, left, only.operator, only.comparator)
    return None


def pattern_test(py: Interpreter, subject: cst.BaseExpression, pattern: cst.MatchPattern) -> Test:
    match pattern:
        case cst.MatchValue():
            return _compares(py, subject, _labels(py, pattern.value))
        case cst.MatchOr():
            return AnyOf([pattern_test(py, subject, each.pattern) for each in pattern.patterns])
        case cst.MatchAs():
            return pattern_test(py, subject, pattern.pattern) if pattern.pattern else True
    return None


def _comparison(
    py: Interpreter, left: cst.BaseExpression, operator: cst.BaseCompOp, right: cst.BaseExpression
) -> Test:
    is_membership = isinstance(operator, cst.In | cst.NotIn)
    is_equality = isinstance(operator, cst.Equal | cst.NotEqual | cst.Is | cst.IsNot)
    if not is_membership and not is_equality:
        return None
    if isinstance(left, cst.SimpleString):
        test = _compares(py, right, _labels(py, left), "*{}*" if is_membership else "{}")
    else:
        test = _compares(py, left, _labels(py, right))
    if isinstance(operator, cst.NotEqual | cst.NotIn | cst.IsNot):
        return Not(test)
    return test


def _compares(
    py: Interpreter, subject: cst.BaseExpression, labels: Sequence[str], form: str = "{}"
) -> Test:
    if not labels:
        return None
    name, known = _subject_name(py, subject), _known_argument(py, dotted(subject))
    return AnyOf([Is(name, form.format(label), known) for label in labels])


def _known_argument(py: Interpreter, name: str) -> str | None:
    """The text of a parameter that still holds its argument."""
    value = py.frame.arguments.get(name)
    if not isinstance(value, Literal) or py.flow.get(py.key(name)) is not value:
        return None
    py.flow.steer_by(value)
    return value.text


def _subject_name(py: Interpreter, node: cst.BaseExpression) -> str:
    while isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
        if node.func.attr.value not in _ONLY_TIDY:
            break
        node = node.func.value
    return py.written(node)


def _labels(py: Interpreter, node: cst.BaseExpression) -> list[str]:
    """The texts that are written, or that a constant holds, as globs. None unless all are known."""
    if isinstance(node, cst.SimpleString):
        return [glob.escape(node.raw_value)]
    if isinstance(node, cst.Attribute) and node.attr.value.isupper():
        return [node.attr.value]
    if isinstance(node, cst.Name) and node.value.isupper():
        return _labels_of_constant(py, node.value)
    if not isinstance(node, cst.List | cst.Tuple | cst.Set):
        return []
    labels = []
    for element in node.elements:
        inner = _labels(py, element.value)
        if not inner:
            return []
        labels += inner
    return labels


def _labels_of_constant(py: Interpreter, name: str) -> list[str]:
    values = [py.read(name)]
    if isinstance(values[0], List | Table):
        values = [item.value for item in items_in(py.heap.words(values[0]))]
    labels = []
    for value in values:
        text = known_text(value)
        if not text:
            return []
        py.flow.steer_by(value)
        labels.append(glob.escape(text))
    return labels
