"""Calls: of this file's functions, of known methods and library functions, or of anything else."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.python import (
    api,
    attributes,
    classes,
    functions,
    library,
    methods,
    processes,
)
from patcher.languages.python.arguments import Arguments, evaluate_arguments
from patcher.languages.python.objects import Class, Function, Instance, Method, Named, Object
from patcher.languages.python.syntax import dotted
from patcher.tree.values import Origin, Unknown, Value, options_of

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter

_PRINTS = re.compile(
    r"(?i)(?:^|[._])(?:p?print\w*|log(?:ger|ging)?|echo|secho|warn(?:ings?)?|info|debug|error"
    r"|std(?:out|err)\.write|exit|die|fail)(?:$|[._])|(?:Error|Exception)$"
)
_CANNOT_PASS_ON = ("builtins.len", "builtins.isinstance", "builtins.type", "builtins.repr")


def prints(name: str) -> bool:
    """Whether a function, going by its name, only shows its arguments."""
    return bool(_PRINTS.search(name)) and not processes.runs_commands(name)


def evaluate(py: Interpreter, node: cst.Call) -> Value:
    callee = py.flow.select_by(_callee(py, node.func))
    options = options_of(callee)
    name = dotted(node.func) or getattr(getattr(node.func, "attr", None), "value", "a function")
    arguments = evaluate_arguments(py, node, _first_word(options[0], name))
    names = tuple(n for option in options if isinstance(option, Named) for n in option.names)
    if names:
        api.note_call(py, node, names, arguments)
    return py.one_of([partial(_apply, py, option, arguments, name) for option in options])


def _callee(py: Interpreter, node: cst.BaseExpression) -> Value:
    match node:
        case cst.Name():
            return py.read(node.value)
        case cst.Attribute(value=cst.Call(func=cst.Name("super"))):
            return classes.inherited(py, node)
        case cst.Attribute(value=cst.Name(name), attr=cst.Name("append" | "extend" | "insert")):
            value = py.read(name)
            # From here on it is known to be a list, with the items that are added.
            if (
                isinstance(value, Unknown)
                and not isinstance(value, Object)
                and py.flow.get(py.key(name))
            ):
                is_module = isinstance(value, Named) and value.imported
                if not is_module:
                    py.write(name, py.heap.new_list(py.heap.words(value), py.span(node)))
    if isinstance(node, cst.Attribute):
        return attributes.evaluate(py, node, is_called=True)
    return py.evaluate(node)


def _first_word(callee: Value, name: str) -> int | None:
    """The position from which the arguments are the items of a list."""
    if isinstance(callee, Function):
        parameters = callee.node.params
        named = len(parameters.posonly_params) + len(parameters.params) - len(callee.bound)
        return max(named, 0) if isinstance(parameters.star_arg, cst.Param) else None
    if isinstance(callee, Method):
        return 0 if callee.reason == "append" else None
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
    ways = attributes.ways_to(callee)
    if (known := library.find(ways[0])) and (result := known(py, arguments)):
        return result
    is_passive = prints(name) or ways[0] in _CANNOT_PASS_ON
    inputs = (*py.heap.inside(*arguments.all), callee)
    if is_passive:
        processes.note_reader(py, arguments.all, arguments.span, passive=True)
    else:
        is_builtin = ways[0].startswith("builtins.") and "()" not in ways[0]
        processes.hand_over(py, arguments, name, is_builtin=is_builtin)
        functions.call_back(py, arguments, name)
    reason = f"what `{name}` returns"
    names = tuple(f"{way}()" for way in ways)
    origin = Origin.TRANSFORMED if ways[0].startswith("builtins.") else Origin.OUTPUT
    origin = Origin.OUTSIDE if ways[0] == "builtins.input" else origin
    return Named(reason, origin, arguments.span, inputs, py.flow.guards, names=names)
