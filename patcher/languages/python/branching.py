"""`if` and `match`, in terms of the shared control flow."""

from collections.abc import Iterator, Sequence
from functools import partial

import libcst as cst

from patcher.languages.branches import branches_of
from patcher.languages.flow.control import Branch, Walk
from patcher.languages.python.conditions import pattern_test, test_of
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.ladder_writing import (
    IfExpressionWriter,
    IfStatementWriter,
    MatchWriter,
)
from patcher.languages.python.syntax import dotted, inner_expressions
from patcher.tree.comparisons import AllOf, Test
from patcher.tree.guards import Guards
from patcher.tree.release_guards import ArmTest, Probed, tested_arms
from patcher.tree.values import Value


def run_if(py: Interpreter, node: cst.If) -> None:
    is_main = py.span(node.test).text.replace("'", '"') == '__name__ == "__main__"'
    if is_main and not node.orelse:
        py.run(node.body.body)
        return
    if dotted(node.test).rpartition(".")[2] == "TYPE_CHECKING" and not node.orelse:
        outer, py.is_for_types = py.is_for_types, True
        py.run(node.body.body)
        py.is_for_types = outer
        return
    ladder = [node]
    while isinstance(ladder[-1].orelse, cst.If):
        ladder.append(ladder[-1].orelse)
    otherwise = ladder[-1].orelse
    walks = [partial(py.run, arm.body.body) for arm in ladder]
    walks.append(partial(py.run, otherwise.body.body if otherwise else ()))
    branches = _ladder(py, [arm.test for arm in ladder], walks, has_default=bool(otherwise))
    writer = IfStatementWriter(py, ladder, [branch.test for branch in branches])
    py.flow.branch(branches, py.span(node.test), writer)


def if_expression(py: Interpreter, node: cst.IfExp) -> Value:
    ladder = [node]
    while isinstance(ladder[-1].orelse, cst.IfExp):
        ladder.append(ladder[-1].orelse)
    walks = [partial(py.evaluate, arm.body) for arm in ladder]
    walks.append(partial(py.evaluate, ladder[-1].orelse))
    branches = _ladder(py, [arm.test for arm in ladder], walks, has_default=True)
    writer = IfExpressionWriter(py, ladder, [branch.test for branch in branches])
    return py.branch_value(branches, py.span(node.test), writer)


def _ladder(
    py: Interpreter,
    conditions: Sequence[cst.BaseExpression],
    walks: Sequence[Walk],
    *,
    has_default: bool,
) -> list[Branch]:
    """There is a walk for each condition, and one for the `else`."""
    spans = [py.span(condition) for condition in conditions]
    values = [py.evaluate(condition) for condition in conditions]
    guards: list[Guards] = [(Probed(spans[0]),)] * len(walks)
    if not any(map(py.probes.find, values)):
        pairs = zip(spans, values, strict=True)
        asked = [ArmTest([span], [value], py.orderings.get(value)) for span, value in pairs]
        guards = [(guard,) for guard in tested_arms(asked)]
    tests = [test_of(py, condition) for condition in conditions]
    return branches_of([*tests, True], walks, guards, py.frame, has_default=has_default)


def run_match(py: Interpreter, node: cst.Match) -> None:
    span = py.span(node.subject)
    subject = py.evaluate(node.subject)
    tests: list[Test] = []
    walks: list[Walk] = []
    for case in node.cases:
        test = pattern_test(py, node.subject, case.pattern)
        tests.append(AllOf([test, None]) if case.guard else test)
        walks.append(partial(_run_case, py, case, subject))
    has_default = tests[-1] is True
    if not has_default:
        tests.append(True)
        walks.append(partial(py.run, ()))
    tested = tested_arms([ArmTest([span], [subject], None)])[0]
    guards = [(tested,)] * len(tests)
    branches = branches_of(tests, walks, guards, py.frame, has_default=has_default)
    py.flow.branch(branches, span, MatchWriter(py, node))


def _run_case(py: Interpreter, case: cst.MatchCase, subject: Value) -> None:
    for pattern, name in _captures(case.pattern):
        is_whole = pattern is case.pattern and isinstance(pattern, cst.MatchAs)
        py.write(name, subject if is_whole else py.made_from(pattern, subject))
    for expression in inner_expressions(case.pattern):
        py.evaluate(expression)
    if case.guard:
        py.evaluate(case.guard)
    py.run(case.body.body)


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
