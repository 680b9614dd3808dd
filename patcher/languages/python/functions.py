"""This file's own functions: defining them, and following a call."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.python.arguments import Arguments
from patcher.languages.python.objects import Frame, Function, Named, Nothing, items_in
from patcher.languages.python.options import Option
from patcher.languages.python.syntax import dotted
from patcher.tree.guards import IGNORED
from patcher.tree.values import EMPTY, Literal, Origin, Unknown, Value, concat, either, options_of

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter

_RETURNED, _YIELDED = "<returned>", "<yielded>"


def _parameters(node: cst.FunctionDef | cst.Lambda) -> list[cst.Param]:
    return [*node.params.posonly_params, *node.params.params, *node.params.kwonly_params]


def define(py: Interpreter, node: cst.FunctionDef | cst.Lambda) -> Function:
    defaults = {p.name.value: py.evaluate(p.default) for p in _parameters(node) if p.default}
    decorators = []
    if isinstance(node, cst.FunctionDef):
        for annotation in [
            *(parameter.annotation for parameter in _parameters(node)),
            node.returns,
        ]:
            if annotation:
                py.evaluate(annotation.annotation)
        for decorator in node.decorators:
            decorators.append(dotted(decorator.decorator).rpartition(".")[2])
            if isinstance(option := py.evaluate(decorator.decorator), Option):
                defaults[option.name] = option.value
    function = Function(
        "a function",
        Origin.TRANSFORMED,
        py.span(node),
        node=node,
        frame=py.frame,
        defaults=defaults,
        defined_under=py.flow.guards,
        decorators=tuple(decorators),
    )
    py.uncalled.add(function)
    return function


def call(
    py: Interpreter, function: Function, arguments: Arguments, *, from_outside: bool = False
) -> Value:
    flow, node = py.flow, function.node
    frame = Frame(py.parsed.scope(node.body), function.frame, owner=function.owner)
    frame.arguments = dict(_bind(py, function, arguments, from_outside))

    def body() -> None:
        for name, value in frame.arguments.items():
            flow.set((frame, name), value)
        with flow.under(*(g for g in function.defined_under if g not in flow.guards)):
            if isinstance(node, cst.Lambda):
                hand_back(py, py.evaluate(node.body))
            else:
                py.run(node.body.body)

    # What an exempt caller skips is still code that others may call.
    if IGNORED not in flow.guards:
        py.uncalled.discard(function)
    # A function that only raises is often one that a subclass replaces, so its caller goes on.
    ending, flow.ending = flow.ending, None
    run = partial(py.inside, frame, partial(flow.land, "return", body))
    # A function that calls itself with a value of its own is followed once more.
    repeats = 1 + any(isinstance(value, Literal) for value in arguments.all)
    was_followed = flow.enter(node, arguments.span, run, repeats=repeats)
    flow.ending = ending
    if not was_followed:
        reason = "a call that is recursive or too deep"
        lost = Unknown(reason, Origin.OUTPUT, arguments.span, py.heap.inside(*arguments.all))
        flow.tree.astray.append((lost, reason))
        return lost
    if yielded := flow.get((frame, _YIELDED)):
        if "contextmanager" in function.decorators:
            return either(item.value for item in items_in(yielded))
        return py.heap.new_list(yielded, arguments.span)
    return flow.get((frame, _RETURNED)) or Nothing("None", Origin.NEVER)


def hand_back(py: Interpreter, value: Value) -> None:
    py.flow.set((py.frame, _RETURNED), value)
    py.flow.jump("return")


def give(py: Interpreter, words: Value) -> None:
    """What a generator yields."""
    key = py.frame, _YIELDED
    py.flow.set(key, concat([py.flow.get(key) or EMPTY, words]))


def _bind(
    py: Interpreter, function: Function, arguments: Arguments, from_outside: bool
) -> Iterator[tuple[str, Value]]:
    parameters = function.node.params
    by_position = [p.name.value for p in (*parameters.posonly_params, *parameters.params)]
    given = dict(zip(by_position, [*function.bound, *arguments.positional], strict=False))
    keywords = function.bound_keywords | arguments.keywords
    unplaced = (*arguments.later, *arguments.hidden)
    for parameter in _parameters(function.node):
        name = parameter.name.value
        value = given.get(name) or keywords.pop(name, None)
        default = function.defaults.get(name)
        may_be_given = arguments.hidden or (arguments.later and name in by_position) or from_outside
        if not value and (may_be_given or not default):
            unknown = _unseen_argument(py, function, parameter, unplaced)
            value = either([unknown, default]) if default else unknown
        yield name, value or default or EMPTY
    outside = Unknown("the function's other arguments", Origin.OUTSIDE, many=True)
    if isinstance(parameters.star_arg, cst.Param):
        spare = py.heap.words(
            py.heap.list_of(list(function.bound[len(by_position) :]), arguments.span)
        )
        words = concat([spare, arguments.words(max(len(by_position) - len(function.bound), 0))])
        made = outside if from_outside else py.heap.new_list(words, arguments.span)
        yield parameters.star_arg.name.value, made
    if parameters.star_kwarg:
        table = py.heap.new_table(arguments.span)
        for name, value in keywords.items():
            py.heap.put(table, name, value, Literal(name, arguments.span))
        for value in [*arguments.hidden, *[outside.but(many=False)] * from_outside]:
            py.heap.put(table, None, py.heap.opaque(value), py.heap.opaque(value))
        yield parameters.star_kwarg.name.value, table


def _unseen_argument(
    py: Interpreter, function: Function, parameter: cst.Param, unplaced: tuple[Value, ...]
) -> Value:
    reason = f"the argument `{parameter.name.value}`"
    origin = Origin.OUTPUT if unplaced else Origin.OUTSIDE
    unknown = Unknown(reason, origin, py.span(parameter.name), py.heap.inside(*unplaced))
    root, _, rest = dotted(parameter.annotation and parameter.annotation.annotation).partition(".")
    imports = (frame.imports[root] for frame in function.frame.chain() if root in frame.imports)
    if module := next(imports, None):
        kind = ".".join(filter(None, [module, rest]))
        return Named(reason, origin, unknown.span, unknown.inputs, names=(f"{kind}()",))
    return unknown


def call_back(py: Interpreter, arguments: Arguments, callee: str) -> None:
    """A function that is handed to other code may be called with what is handed over beside it."""
    options = [option for value in arguments.all for option in options_of(value)]
    others = [option for option in options if not isinstance(option, Function)]
    for function in options if others else ():
        if isinstance(function, Function):
            py.uncalled.handed[function.node] = py.heap.inside(*others)
