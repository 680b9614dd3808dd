"""The project's own functions: defining them, and following a call."""

from functools import partial

import libcst as cst

from patcher.languages.flow.journal import Writes
from patcher.languages.python import parameters
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.objects import Frame, Function, Nothing
from patcher.languages.python.options import Option, values_of_decorators
from patcher.languages.python.syntax import dotted, named_parameters
from patcher.tree.crossings import Crossing
from patcher.tree.values import EMPTY, Literal, Origin, Unknown, Value, concat, either

_RETURNED = "<returned>"
_YIELDED = "<yielded>"


def define(py: Interpreter, node: cst.FunctionDef | cst.Lambda) -> Function:
    function = Function(node, py.span(node), py.frame, py.flow.guards)
    for parameter in named_parameters(node):
        if parameter.default:
            function.defaults[parameter.name.value] = py.evaluate(parameter.default)
    if isinstance(node, cst.FunctionDef):
        _read_header(py, node, function)
    py.uncalled.note_definition(node, function)
    return function


def _read_header(py: Interpreter, node: cst.FunctionDef, function: Function) -> None:
    annotations = [parameter.annotation for parameter in named_parameters(node)]
    for annotation in filter(None, [*annotations, node.returns]):
        py.evaluate(annotation.annotation)
    options = []
    for decorator in node.decorators:
        function.decorators.append(dotted(decorator.decorator).rpartition(".")[2])
        value = py.evaluate(decorator.decorator)
        if isinstance(value, Option):
            options.append(value)
        elif isinstance(value, Function):
            function.own_decorators = [*function.own_decorators, value]
    function.defaults.update(values_of_decorators(py, options, function))


def call(
    py: Interpreter, function: Function, arguments: Arguments, *, from_outside: bool = False
) -> Value:
    flow = py.flow
    home = py.home_of(function)
    if home is not py:
        with flow.under(Crossing(arguments.span, home.source.path, is_run=False)):
            return call(home, function, arguments, from_outside=from_outside)
    frame = Frame(py.parsed.scope(function.node), function.frame)
    frame.owner = function.owner
    frame.arguments = parameters.bind(py, function, arguments, from_outside=from_outside)

    # A function that only raises is often one that a subclass replaces, so its caller goes on.
    walk = partial(flow.without_ending, partial(_walk_body, py, function, frame))
    # A function that calls itself with a value of its own is followed once more.
    repeats = 2 if any(isinstance(value, Literal) for value in arguments.all) else 1
    # One wrapper's code stands for as many functions as there are frames that defined it.
    enter = partial(flow.enter, (function.node, function.frame), arguments.span, walk)
    was_followed = False

    def follow() -> None:
        nonlocal was_followed
        was_followed = enter(repeats=repeats)

    used: Writes = {}
    if _is_generator(py, function):
        used = flow.keys_used_by(follow)
    else:
        follow()
    if was_followed:
        result = _result(py, function, frame, arguments)
        py.heap.note_generator(result, used)
        return result

    reason = "a call that is recursive or too deep"
    lost = Unknown(reason, Origin.OUTPUT, arguments.span, py.heap.inside(*arguments.all))
    flow.tree.astray.append((lost, reason))
    return lost


def _is_generator(py: Interpreter, function: Function) -> bool:
    if function.node not in py.generators:
        py.generators[function.node] = "yield" in py.span(function.node.body).text
    return py.generators[function.node] and "contextmanager" not in function.decorators


def _walk_body(py: Interpreter, function: Function, frame: Frame) -> None:
    py.uncalled.note_call(function.node)

    def walk() -> None:
        for name, value in frame.arguments.items():
            py.flow.set((frame, name), value)
        with py.flow.under(*function.defined_under):
            if isinstance(function.node, cst.Lambda):
                hand_back(py, py.evaluate(function.node.body))
            else:
                py.run(function.node.body.body)

    py.inside(frame, partial(py.flow.land, "return", walk))


def _result(py: Interpreter, function: Function, frame: Frame, arguments: Arguments) -> Value:
    yielded = py.flow.get((frame, _YIELDED))
    if not yielded:
        return py.flow.get((frame, _RETURNED)) or Nothing()
    if "contextmanager" in function.decorators:
        return either(item.value for item in items_in(yielded))
    return py.heap.new_list(yielded, arguments.span)


def hand_back(py: Interpreter, value: Value) -> None:
    py.flow.set((py.frame, _RETURNED), value)
    py.flow.jump("return")


def note_yielded(py: Interpreter, words: Value) -> None:
    key = py.frame, _YIELDED
    py.flow.set(key, concat([py.flow.get(key) or EMPTY, words]))
