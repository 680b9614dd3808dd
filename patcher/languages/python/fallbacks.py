"""`try` statements, and whether one has a fallback: another way to do the same thing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.flow import Outcome
from patcher.languages.python.calls import prints
from patcher.languages.python.syntax import dotted
from patcher.tree.guards import Guards, Probed
from patcher.tree.values import Origin, Unknown

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter


def _small_statements(block: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for child in block.children:
        if isinstance(child, cst.BaseSmallStatement):
            yield child
        elif not isinstance(child, cst.BaseExpression):
            yield from _small_statements(child)


def _subjects(block: cst.CSTNode) -> Iterator[str]:
    """What a block works on: the modules and names that it imports, sets or calls."""
    for small in _small_statements(block):
        if isinstance(small, cst.Import | cst.ImportFrom):
            yield dotted(getattr(small, "module", None)).partition(".")[0]
            for alias in small.names if isinstance(small.names, Sequence) else ():
                yield (alias.evaluated_alias or alias.evaluated_name).partition(".")[0]
        value = getattr(small, "value", None)
        if isinstance(value, cst.Call) and not prints(name := dotted(value.func)):
            yield name.rpartition(".")[0] or name
        if isinstance(small, cst.Assign):
            for target in small.targets:
                owner, _, name = dotted(target.target).rpartition(".")
                if owner:
                    yield owner
                elif isinstance(value, cst.Call | cst.Attribute):  # not just a mark of absence
                    yield name


def _gives_up(block: cst.BaseSuite) -> bool:
    last = block.body[-1]
    small = last.body[-1] if isinstance(last, cst.SimpleStatementLine) else last
    value = getattr(small, "value", None)
    exits = isinstance(value, cst.Call) and dotted(value.func).endswith(("exit", "quit"))
    return isinstance(small, cst.Raise) or exits


def _guards(py: Interpreter, node: cst.Try | cst.TryStar) -> Guards:
    others = {s for h in node.handlers if not _gives_up(h.body) for s in _subjects(h.body)} - {""}
    return (Probed(py.span(node)),) if others and others & set(_subjects(node.body)) else ()


def run_try(py: Interpreter, node: cst.Try | cst.TryStar) -> None:
    flow = py.flow
    if node not in py.fallbacks:
        py.fallbacks[node] = _guards(py, node)
    guards = py.fallbacks[node]
    halfway: list[Outcome] = []
    body = partial(py.run, node.body.body)
    tried = flow.attempt(lambda: halfway.extend(flow.overwritten(body)), guards)

    def succeed() -> None:
        flow.merge([tried])
        py.run(node.orelse.body.body if node.orelse else ())

    def handle(handler: cst.ExceptHandler | cst.ExceptStarHandler) -> None:
        flow.merge([Outcome({}, None), *halfway, Outcome(tried.changes, None)])
        if handler.type:
            py.evaluate(handler.type)
        if handler.name:
            py.assign(handler.name.name, Unknown("an exception", Origin.OUTSIDE))
        py.run(handler.body.body)

    handled = [flow.attempt(partial(handle, handler), guards) for handler in node.handlers]
    flow.merge([flow.attempt(succeed), *handled])
    if node.finalbody:
        ending, flow.ending = flow.ending, None
        py.run(node.finalbody.body.body)
        flow.ending = flow.ending or ending
