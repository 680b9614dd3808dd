"""`try` statements, and whether one has a fallback: another way to do the same thing."""

from collections.abc import Iterator, Sequence
from functools import partial

import libcst as cst

from patcher.languages.flow.control import NO_EFFECT, Effect
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.processes import only_prints
from patcher.languages.python.syntax import dotted, small_statements
from patcher.tree.guards import Guards
from patcher.tree.release_guards import Probed
from patcher.tree.values import Origin, Unknown

TryNode = cst.Try | cst.TryStar


def run_try(py: Interpreter, node: TryNode) -> None:
    flow = py.flow
    if node not in py.fallbacks:
        py.fallbacks[node] = _guards(py, node)
    guards = py.fallbacks[node]
    halfway: list[Effect] = []

    def walk_body() -> None:
        halfway.extend(flow.overwritten(partial(py.run, node.body.body)))

    def succeed() -> None:
        flow.merge([tried])
        if node.orelse:
            py.run(node.orelse.body.body)

    def handle(handler: cst.ExceptHandler | cst.ExceptStarHandler) -> None:
        # The body may have failed at its start, at its end, or anywhere between.
        flow.merge([NO_EFFECT, *halfway, Effect(tried.writes)])
        if handler.type:
            py.evaluate(handler.type)
        if handler.name:
            py.assign(handler.name.name, Unknown("an exception", Origin.OUTSIDE))
        py.run(handler.body.body)

    tried = flow.attempt(walk_body, guards)
    handled = [flow.attempt(partial(handle, handler), guards) for handler in node.handlers]
    flow.merge([flow.attempt(succeed), *handled])
    if node.finalbody:
        flow.in_any_case(partial(py.run, node.finalbody.body.body))


def _guards(py: Interpreter, node: TryNode) -> Guards:
    in_handlers: set[str] = set()
    for handler in node.handlers:
        if not _gives_up(handler.body):
            in_handlers |= _subjects(handler.body)
    if in_handlers and not in_handlers.isdisjoint(_subjects(node.body)):
        return (Probed(py.span(node)),)
    return ()


def _gives_up(block: cst.BaseSuite) -> bool:
    last = small_statements(block.body[-1])[-1]
    value = getattr(last, "value", None)
    exits = isinstance(value, cst.Call) and dotted(value.func).endswith(("exit", "quit"))
    return exits or isinstance(last, cst.Raise)


def _subjects(block: cst.CSTNode) -> set[str]:
    """What a block works on: the modules and names that it imports, sets or calls."""
    subjects: set[str] = set()
    for statement in _all_small_statements(block):
        if isinstance(statement, cst.Import | cst.ImportFrom):
            subjects.update(_imported(statement))
        if isinstance(statement, cst.Assign):
            subjects.update(_assigned(statement))
        value = getattr(statement, "value", None)
        if isinstance(value, cst.Call) and not only_prints(dotted(value.func)):
            owner, _, name = dotted(value.func).rpartition(".")
            subjects.add(owner or name)
    return subjects - {""}


def _imported(statement: cst.Import | cst.ImportFrom) -> Iterator[str]:
    if isinstance(statement, cst.ImportFrom):
        yield dotted(statement.module).partition(".")[0]
    if isinstance(statement.names, Sequence):
        for alias in statement.names:
            yield (alias.evaluated_alias or alias.evaluated_name).partition(".")[0]


def _assigned(statement: cst.Assign) -> Iterator[str]:
    for target in statement.targets:
        owner, _, name = dotted(target.target).rpartition(".")
        if owner:
            yield owner
        elif isinstance(statement.value, cst.Call | cst.Attribute):  # not just a mark of absence
            yield name


def _all_small_statements(block: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for child in block.children:
        if isinstance(child, cst.BaseSmallStatement):
            yield child
        elif not isinstance(child, cst.BaseExpression):
            yield from _all_small_statements(child)
