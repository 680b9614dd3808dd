"""Calls: of this file's functions, of known methods and library functions, or of anything else."""

from collections.abc import Sequence
from functools import partial

import libcst as cst

from patcher.languages.python import (
    api,
    attributes,
    callbacks,
    classes,
    functions,
    library,
    methods,
    overrides,
    processes,
)
from patcher.languages.python.arguments import Arguments, evaluate_arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import (
    Class,
    Function,
    Instance,
    Method,
    Named,
    Object,
    ways_to,
)
from patcher.languages.python.syntax import dotted
from patcher.tree.values import Origin, Unknown, Value, either, options_of

_CANNOT_PASS_ON = ("builtins.len", "builtins.isinstance", "builtins.type", "builtins.repr")


def evaluate(py: Interpreter, node: cst.Call) -> Value:
    if py.inserts and dotted(node.func) in py.inserts:
        texts = [_text_if_bound(py, argument.value) for argument in node.args]
        return py.inserts[dotted(node.func)](py.shell, texts)
    callees = options_of(py.flow.select_by(_callee(py, node.func)))
    py.note_visit(node.func, either(callees))
    name = _name(node.func)
    arguments = evaluate_arguments(py, node, _first_word(callees[0], name))
    api.note_call(py, node, [*callees, *_library_methods(py, node.func, callees)], arguments)
    return py.one_of([partial(_apply, py, callee, arguments, name) for callee in callees])


def _library_methods(
    py: Interpreter, node: cst.BaseExpression, callees: Sequence[Value]
) -> list[Value]:
    """What may be a string, a list or a dict may be a library's object on another path."""
    found = []
    for callee in callees:
        if not isinstance(callee, Method) or not isinstance(node, cst.Attribute):
            continue
        for receiver in options_of(callee.receiver):
            if api.library_ways_to(receiver):
                found.append(attributes.of_other(py, node, receiver))
    return found


def _text_if_bound(py: Interpreter, node: cst.BaseExpression) -> Value | None:
    root = dotted(node).partition(".")[0]
    if root and not py.flow.get(py.key(root)):
        return None
    return py.heap.text(py.evaluate(node))


def _name(node: cst.BaseExpression) -> str:
    """As the call spells it."""
    if isinstance(node, cst.Attribute):
        return dotted(node) or node.attr.value
    return dotted(node) or "a function"


def _callee(py: Interpreter, node: cst.BaseExpression) -> Value:
    match node:
        case cst.Name():
            return py.read(node.value)
        case cst.Attribute(value=cst.Call(func=cst.Name("super"))):
            return classes.inherited(py, node)
        case cst.Attribute(value=cst.Name(name), attr=cst.Name("append" | "extend" | "insert")):
            _take_as_list(py, name, node)
    if isinstance(node, cst.Attribute):
        return attributes.evaluate(py, node, is_called=True)
    return py.evaluate(node)


def _take_as_list(py: Interpreter, name: str, node: cst.Attribute) -> None:
    """A variable of unknown type is from here on a list, with the items that are added."""
    value = py.read(name)
    is_unknown = isinstance(value, Unknown) and not isinstance(value, Object)
    is_module = isinstance(value, Named) and value.imported
    if is_unknown and not is_module and py.flow.get(py.key(name)):
        py.write(name, py.heap.new_list(py.heap.words(value), py.span(node)))


def _first_word(callee: Value, name: str) -> int | None:
    """The position from which the arguments are the items of a list."""
    if isinstance(callee, Function):
        parameters = callee.node.params
        if not isinstance(parameters.star_arg, cst.Param):
            return None
        named = len(parameters.posonly_params) + len(parameters.params)
        return max(named - len(callee.bound), 0)
    if isinstance(callee, Method):
        return 0 if callee.name == "append" else None
    return 0 if processes.runs_commands(name) else None


def _apply(py: Interpreter, callee: Value, arguments: Arguments, name: str) -> Value:
    if isinstance(callee, Instance):
        callee = attributes.member(py, callee, "__call__") or callee
    if isinstance(callee, Function):
        return functions.call(py, callee, arguments)
    if isinstance(callee, Class):
        return classes.instantiate(py, callee, arguments)
    if isinstance(callee, Method):
        return methods.call(py, callee, arguments)
    known = library.find(ways_to(callee)[0])
    result = known(py, arguments) if known else None
    return result or _call_unseen(py, callee, arguments, name)


def _call_unseen(py: Interpreter, callee: Value, arguments: Arguments, name: str) -> Value:
    ways = ways_to(callee)
    inputs = (*py.heap.inside(*arguments.all), callee)
    is_builtin = ways[0].startswith("builtins.")
    results = callbacks.follow(py, arguments, name, partial(_apply, py, name=name))
    if results is not None:
        inputs = py.heap.inside(*results)
    elif processes.only_prints(name) or ways[0] in _CANNOT_PASS_ON:
        processes.note_reader(py, arguments.all, arguments.span, passive=True)
    else:
        if is_builtin and "()" not in ways[0]:
            processes.note_reader(py, arguments.all, arguments.span)
        else:
            processes.hand_over(py, arguments, name)
        callbacks.note_handed(py, arguments)
        _note_effects(py, callee, arguments, name)

    origin = Origin.TRANSFORMED if is_builtin else Origin.OUTPUT
    if ways[0] == "builtins.input":
        origin = Origin.OUTSIDE
    result = Unknown(f"what `{name}` returns", origin, arguments.span, inputs, py.flow.guards)
    return Named(tuple(f"{way}()" for way in ways), result)


def _note_effects(py: Interpreter, callee: Value, arguments: Arguments, name: str) -> None:
    if name.endswith("update") and isinstance(callee, Named) and callee.owner:
        overrides.through_namespace(py, callee.owner, arguments.span, *arguments.all)
    if arguments.node is py.dropped and not processes.runs_commands(name):
        overrides.in_place(py, ways_to(callee)[0], name, arguments)
