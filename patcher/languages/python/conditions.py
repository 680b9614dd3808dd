"""Branches: what each test compares, so that chips and versions can be told from anything else."""

from __future__ import annotations

import glob
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.flow import Branch
from patcher.languages.python.objects import List, Table, items_in
from patcher.languages.python.syntax import dotted, inner_expressions
from patcher.text.source import Span
from patcher.tree.board import Is, Joined, Not, Test, holds
from patcher.tree.guards import Guards, Probed, Tested
from patcher.tree.values import Literal, Value, known_text

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter

_GLOBS = {"startswith": "{}*", "endswith": "*{}"}
_ONLY_TIDY = ("lower", "upper", "strip", "casefold")


def _subject(py: Interpreter, node: cst.BaseExpression) -> str:
    while isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
        if node.func.attr.value not in _ONLY_TIDY:
            break
        node = node.func.value
    return py.written(node)


def _labels(py: Interpreter, node: cst.BaseExpression) -> list[str]:
    """The texts that are written, or that a constant holds."""
    if isinstance(node, cst.SimpleString):
        return [glob.escape(node.raw_value)]
    if isinstance(node, cst.List | cst.Tuple | cst.Set):
        each = [_labels(py, element.value) for element in node.elements]
        return [label for labels in each for label in labels] if all(each) else []
    if isinstance(node, cst.Attribute) and node.attr.value.isupper():
        return [node.attr.value]
    if not (isinstance(node, cst.Name) and node.value.isupper()):
        return []
    value = py.read(node.value)
    parts = (
        [item.value for item in items_in(py.heap.words(value))]
        if isinstance(value, List | Table)
        else [value]
    )
    texts = [known_text(part) for part in parts]
    return [glob.escape(text) for text in texts if text] if all(texts) else []


def _compares(
    py: Interpreter, subject: cst.BaseExpression, labels: Sequence[str], form: str = "{}"
) -> Test:
    name = dotted(subject)
    value = py.frame.arguments.get(name)
    known = (
        value.text if isinstance(value, Literal) and py.flow.get(py.key(name)) is value else None
    )
    tests = tuple(Is(_subject(py, subject), form.format(label), known) for label in labels)
    return Joined(tests, False) if tests else None


def test_of(py: Interpreter, node: cst.BaseExpression) -> Test:
    match node:
        case cst.UnaryOperation(operator=cst.Not()):
            return Not(test_of(py, node.expression))
        case cst.BooleanOperation():
            sides = test_of(py, node.left), test_of(py, node.right)
            return Joined(sides, isinstance(node.operator, cst.And))
        case cst.Call(func=cst.Attribute(value=subject, attr=cst.Name(how)), args=[only]) if (
            how in _GLOBS
        ):
            return _compares(py, subject, _labels(py, only.value), _GLOBS[how])
        case cst.Comparison(
            left=left, comparisons=[cst.ComparisonTarget(operator=how, comparator=right)]
        ):
            is_within = isinstance(how, cst.In | cst.NotIn)
            if not is_within and not isinstance(how, cst.Equal | cst.NotEqual | cst.Is | cst.IsNot):
                return None
            if isinstance(left, cst.SimpleString):
                test = _compares(py, right, _labels(py, left), "*{}*" if is_within else "{}")
            else:
                test = _compares(py, left, _labels(py, right))
            return Not(test) if isinstance(how, cst.NotEqual | cst.NotIn | cst.IsNot) else test
    return None


def arms(
    py: Interpreter, tests: Sequence[Test], runs: Sequence[Callable[[], object]], guards: Guards
) -> list[Branch]:
    """Every arm is mended, but an argument is not followed into an arm that it rules out."""
    frame = py.frame

    def answer(comparison: Is) -> bool | None:
        return None if comparison.known is None else fnmatchcase(comparison.known, comparison.label)

    def run(arm: Callable[[], object], ruled_out: bool) -> object:
        outer = frame.ruled_out
        frame.ruled_out |= ruled_out
        result = arm()
        frame.ruled_out = outer
        return result

    branches, settled = [], False
    for test, arm in zip(tests, runs, strict=True):
        result = holds(test, answer)
        branches.append(Branch(test, partial(run, arm, settled or result is False), guards))
        settled |= result is True
    return branches


def _guards(py: Interpreter, tests: Sequence[cst.BaseExpression]) -> Guards:
    spans, values = tuple(map(py.span, tests)), tuple(map(py.evaluate, tests))
    if any(map(py.find_probe, values)):
        return (Probed(spans[0]),)
    return (Tested(spans[0], spans, values),)


def run_if(py: Interpreter, node: cst.If) -> None:
    if py.span(node.test).text.replace("'", '"') == '__name__ == "__main__"' and not node.orelse:
        py.run(node.body.body)
        return
    ladder = [node]
    while isinstance(ladder[-1].orelse, cst.If):
        ladder.append(ladder[-1].orelse)
    last = ladder[-1].orelse
    bodies = [*(arm.body.body for arm in ladder), last.body.body if last else ()]
    guards = _guards(py, [arm.test for arm in ladder])
    tests = [*(test_of(py, arm.test) for arm in ladder), True]
    py.flow.branch(
        arms(py, tests, [partial(py.run, body) for body in bodies], guards), py.span(node.test)
    )


def if_expression(py: Interpreter, node: cst.IfExp) -> Value:
    ladder = [node]
    while isinstance(ladder[-1].orelse, cst.IfExp):
        ladder.append(ladder[-1].orelse)
    guards = _guards(py, [arm.test for arm in ladder])
    tests = [*(test_of(py, arm.test) for arm in ladder), True]
    runs = [
        partial(py.evaluate, each) for each in (*(arm.body for arm in ladder), ladder[-1].orelse)
    ]
    return py.branch_value(arms(py, tests, runs, guards), py.span(node.test))


def _pattern_test(py: Interpreter, subject: cst.BaseExpression, pattern: cst.MatchPattern) -> Test:
    match pattern:
        case cst.MatchValue():
            return _compares(py, subject, _labels(py, pattern.value))
        case cst.MatchOr():
            return Joined(
                tuple(_pattern_test(py, subject, p.pattern) for p in pattern.patterns), False
            )
        case cst.MatchAs():
            return _pattern_test(py, subject, pattern.pattern) if pattern.pattern else True
    return None


def _captures(node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, str]]:
    match node:
        case (
            cst.MatchAs(name=cst.Name(name))
            | cst.MatchStar(name=cst.Name(name))
            | cst.MatchMapping(rest=cst.Name(name))
        ):
            yield node, name
    for child in node.children:
        yield from _captures(child)


def run_match(py: Interpreter, node: cst.Match) -> None:
    span: Span = py.span(node.subject)
    subject = py.evaluate(node.subject)

    def run(case: cst.MatchCase) -> None:
        for pattern, name in _captures(case.pattern):
            is_whole = pattern is case.pattern and isinstance(pattern, cst.MatchAs)
            py.write(name, subject if is_whole else py.made_from(pattern, subject))
        for expression in [*inner_expressions(case.pattern), *filter(None, [case.guard])]:
            py.evaluate(expression)
        py.run(case.body.body)

    tests = [_pattern_test(py, node.subject, case.pattern) for case in node.cases]
    tests = [
        Joined((t, None), True) if c.guard else t for t, c in zip(tests, node.cases, strict=True)
    ]
    runs: list[Callable[[], object]] = [partial(run, case) for case in node.cases]
    if tests[-1] is not True:
        tests, runs = [*tests, True], [*runs, lambda: None]
    py.flow.branch(arms(py, tests, runs, (Tested(span, (span,), (subject,)),)), span)
