"""Statements, in terms of the shared control flow."""

from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from patcher import limits
from patcher.languages.flow.control import Ending
from patcher.languages.python import (
    assignments,
    branching,
    classes,
    decorators,
    functions,
    handlers,
    loops,
    modules,
    named_for_chips,
)
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.syntax import inner_expressions, small_statements
from patcher.tree.guards import IGNORED, Guard


def run(py: Interpreter, body: Sequence[cst.CSTNode]) -> None:
    named_for_chips.note_block(py, body)
    for line in body:
        for statement in small_statements(line):
            py.flow.spend(1)
            if _can_be_passed_over(py, statement):
                continue
            py.nodes.note_statement(statement, is_whole_block=len(body) == 1)
            run_one = _BY_KIND.get(type(statement), _evaluate_parts)
            guards: list[Guard] = [IGNORED] if _is_exempt(py, statement) else []
            if statement in py.sibling_arms:
                guards.append(py.sibling_arms[statement])
            if guards:
                with py.flow.under(*guards):
                    py.note_visit(statement)
                    run_one(py, statement)
            else:
                py.note_visit(statement)
                run_one(py, statement)


def _can_be_passed_over(py: Interpreter, statement: cst.CSTNode) -> bool:
    indispensable = py.parsed.indispensable
    if indispensable is None or py.flow.steps_taken < limits.STEPS_FOR_NAMES:
        return False
    only_gives_values = isinstance(statement, cst.Assign | cst.AnnAssign | cst.AugAssign | cst.Expr)
    return only_gives_values and not indispensable.hold(py.span(statement).start)


def _is_exempt(py: Interpreter, statement: cst.CSTNode) -> bool:
    if not py.parsed.exemptions.exist:
        return False
    _, start, end = py.span(statement)
    if isinstance(statement, cst.FunctionDef | cst.ClassDef) and statement.decorators:
        start = py.span(statement.decorators[0]).start
    # A comment at the end of a block belongs to the block's last statement.
    if not isinstance(statement, cst.BaseSmallStatement):
        end = start
    return py.parsed.exemptions.cover(start, end, from_inside=True)


def _evaluate_parts(py: Interpreter, node: cst.CSTNode) -> None:
    for expression in inner_expressions(node):
        py.evaluate(expression)


def _nothing(py: Interpreter, node: cst.CSTNode) -> None:
    pass


def _expression(py: Interpreter, node: cst.Expr) -> None:
    if isinstance(node.value, cst.SimpleString):  # a docstring
        py.flow.tree.inert.append(py.span(node))
    else:
        py.dropped = node.value
        py.evaluate(node.value)


def _break(py: Interpreter, node: cst.Break) -> None:
    py.flow.jump("break")


def _continue(py: Interpreter, node: cst.Continue) -> None:
    py.flow.jump("continue")


def _return(py: Interpreter, node: cst.Return) -> None:
    if node.value:
        functions.hand_back(py, py.evaluate(node.value))
    else:
        py.flow.jump("return")


def _raise(py: Interpreter, node: cst.Raise) -> None:
    _evaluate_parts(py, node)
    py.flow.jump("raise", Ending.FAILED)


_BY_KIND: dict[type, Callable[[Interpreter, Any], None]] = {
    cst.AnnAssign: assignments.run_annotated,
    cst.Assign: assignments.run_assign,
    cst.AugAssign: assignments.run_augmented,
    cst.Break: _break,
    cst.ClassDef: classes.define,
    cst.Continue: _continue,
    cst.Del: assignments.run_delete,
    cst.Expr: _expression,
    cst.For: loops.run_for,
    cst.FunctionDef: decorators.run_definition,
    cst.Global: _nothing,
    cst.If: branching.run_if,
    cst.Import: modules.run_import,
    cst.ImportFrom: modules.run_import_from,
    cst.Match: branching.run_match,
    cst.Nonlocal: _nothing,
    cst.Pass: _nothing,
    cst.Raise: _raise,
    cst.Return: _return,
    cst.Try: handlers.run_try,
    cst.TryStar: handlers.run_try,
    cst.While: loops.run_while,
    cst.With: handlers.run_with,
}
