"""Code that may stop halfway: `try`, and `with`, whose manager may swallow an error."""

from functools import partial

import libcst as cst

from patcher.languages.flow.control import NO_EFFECT, Effect
from patcher.languages.python import fallbacks
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Named
from patcher.tree.release_guards import Attempt, attempts
from patcher.tree.values import Origin, Unknown

TryNode = cst.Try | cst.TryStar
_MOST_CALLS = 50  # that are looked at on each side, for another try of the same tool


def run_try(py: Interpreter, node: TryNode) -> None:
    flow, calls = py.flow, py.flow.tree.calls
    halfway: list[Effect] = []

    def walk_body() -> None:
        halfway.extend(flow.overwritten(partial(py.run, node.body.body)))

    def succeed() -> None:
        flow.merge([tried])
        if node.orelse:
            py.run(node.orelse.body.body)

    def handle(handler: fallbacks.Handler) -> None:
        # The body may have failed at its start, at its end, or anywhere between.
        flow.merge([NO_EFFECT, *halfway, Effect(tried.writes)])
        if handler.type:
            py.evaluate(handler.type)
        if handler.name:
            py.assign(handler.name.name, Unknown("an exception", Origin.OUTSIDE))
        py.run(handler.body.body)

    sides = _sides(py, node)
    body_start = len(calls)
    tried = flow.attempt(walk_body, sides[:1])
    handlers_start = len(calls)
    handled = [flow.attempt(partial(handle, handler), sides[1:]) for handler in node.handlers]
    if sides:
        sides[0].calls = calls[body_start : min(handlers_start, body_start + _MOST_CALLS)]
        sides[1].calls = calls[handlers_start : handlers_start + _MOST_CALLS]
    flow.merge([flow.attempt(succeed), *handled])
    if node.finalbody:
        flow.in_any_case(partial(py.run, node.finalbody.body.body))


def _sides(py: Interpreter, node: TryNode) -> tuple[Attempt, ...]:
    """The guards of the body and of the handlers, unless those all give up."""
    handlers = [handler for handler in node.handlers if not fallbacks.gives_up(handler)]
    if not handlers or not py.flow.context.has_releases:
        return ()
    if node not in py.alternatives:
        py.alternatives[node] = fallbacks.is_alternative(node.body, handlers)
    first, second = attempts(py.span(node))
    first.is_alternative = second.is_alternative = py.alternatives[node]
    first.code = py.span(node.body).text
    second.code = "\n".join(py.span(handler.body).text for handler in handlers)
    return first, second


def run_with(py: Interpreter, node: cst.With) -> None:
    may_stop = False
    for item in node.items:
        value = py.evaluate(item.item)
        may_stop |= isinstance(value, Named) and "contextlib.suppress()" in value.names
        if item.asname:
            py.assign(item.asname.name, value)
    if not may_stop:
        py.run(node.body.body)
        return

    halfway: list[Effect] = []

    def walk_body() -> None:
        halfway.extend(py.flow.overwritten(partial(py.run, node.body.body)))

    tried = py.flow.attempt(walk_body)
    py.flow.merge([NO_EFFECT, *halfway, Effect(tried.writes)])
