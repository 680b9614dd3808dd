"""What a condition compares, so that a ladder of chips can be told from any other branch."""

import glob
from typing import NamedTuple

import libcst as cst

from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.ladder_writing import PythonComparison
from patcher.languages.python.objects import List, Named, Table
from patcher.languages.python.strings import Token
from patcher.languages.python.syntax import dotted
from patcher.text.source import Span
from patcher.tree.comparisons import AllOf, AnyOf, Is, Not, Test
from patcher.tree.crossings import made_by
from patcher.tree.values import Literal, Value, known_text

_GLOBS = {"startswith": "{}*", "endswith": "*{}"}
_ONLY_TIDY = ("lower", "upper", "strip", "casefold")


class _Label(NamedTuple):
    glob: str
    span: Span | None = None  # of its string, with the quotes


def test_of(py: Interpreter, node: cst.BaseExpression) -> Test:
    match node:
        case cst.UnaryOperation(operator=cst.Not()):
            return Not(test_of(py, node.expression))
        case cst.BooleanOperation():
            sides = [test_of(py, node.left), test_of(py, node.right)]
            return AllOf(sides) if isinstance(node.operator, cst.And) else AnyOf(sides)
        case cst.Call(func=cst.Attribute(value=subject, attr=cst.Name(method)), args=[only]):
            if method in _GLOBS:
                return _compares(py, node, subject, only.value, _GLOBS[method])
        case cst.Comparison(comparisons=[_]):
            return _comparison(py, node)
    return None


def pattern_test(py: Interpreter, subject: cst.BaseExpression, pattern: cst.MatchPattern) -> Test:
    match pattern:
        case cst.MatchValue():
            return _compares(py, pattern, subject, pattern.value)
        case cst.MatchOr():
            return AnyOf([pattern_test(py, subject, each.pattern) for each in pattern.patterns])
        case cst.MatchAs():
            return pattern_test(py, subject, pattern.pattern) if pattern.pattern else True
    return None


def _comparison(py: Interpreter, node: cst.Comparison) -> Test:
    left, operator, right = node.left, node.comparisons[0].operator, node.comparisons[0].comparator
    is_membership = isinstance(operator, cst.In | cst.NotIn)
    is_equality = isinstance(operator, cst.Equal | cst.NotEqual | cst.Is | cst.IsNot)
    if not is_membership and not is_equality:
        return None
    if isinstance(left, cst.SimpleString):
        test = _compares(py, node, right, left, "*{}*" if is_membership else "{}")
    else:
        test = _compares(py, node, left, right)
    if isinstance(operator, cst.NotEqual | cst.NotIn | cst.IsNot):
        return Not(test)
    return test


def _compares(
    py: Interpreter,
    whole: cst.CSTNode,
    subject: cst.BaseExpression,
    other: cst.BaseExpression,
    form: str = "{}",
) -> Test:
    labels = _labels(py, other)
    if not labels:
        return None
    name, known = _subject_name(py, subject), _known_argument(py, dotted(subject))
    tests = []
    for label in labels:
        written = PythonComparison(py, whole, subject, label.span)
        tests.append(Is(name, form.format(label.glob), known, written))
    return AnyOf(tests)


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


def _labels(py: Interpreter, node: cst.BaseExpression) -> list[_Label]:
    """The texts that are written, or that a constant holds. None unless all are known."""
    if isinstance(node, cst.SimpleString):
        return [_Label(glob.escape(node.raw_value), py.span(node))]
    if isinstance(node, cst.Attribute) and node.attr.value.isupper():
        return _labels_of_member(py, node) or [_Label(node.attr.value)]
    if isinstance(node, cst.Name) and node.value.isupper():
        return _labels_in(py, py.read(node.value))
    if not isinstance(node, cst.List | cst.Tuple | cst.Set):
        return []
    labels = []
    for element in node.elements:
        inner = _labels(py, element.value)
        if not inner:
            return []
        labels += inner
    return labels


def _labels_of_member(py: Interpreter, node: cst.Attribute) -> list[_Label]:
    """As in `boards.SUPPORTED`."""
    module = py.read(node.value.value) if isinstance(node.value, cst.Name) else None
    if not isinstance(module, Named) or not module.module_path:
        return []
    return _labels_in(py, py.evaluate(node))


def _labels_in(py: Interpreter, constant: Value) -> list[_Label]:
    if made_by(constant):
        py.flow.tree.chip_lists.append(constant)
    values = [constant]
    if isinstance(constant, List | Table):
        values = [item.value for item in items_in(py.heap.words(constant))]
    labels = []
    for value in values:
        text = known_text(value)
        if not text:
            return []
        py.flow.steer_by(value)
        token = value.word if isinstance(value, Literal) and isinstance(constant, List) else None
        labels.append(
            _Label(glob.escape(text), token.written if isinstance(token, Token) else None)
        )
    return labels
