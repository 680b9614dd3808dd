"""Defining a function under decorators. One of this file's own may put another in its place."""

import libcst as cst

from patcher.languages.python import functions
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import SETTER, Function


def run_definition(py: Interpreter, node: cst.FunctionDef) -> None:
    function = functions.define(py, node)
    if "setter" in function.decorators:  # the name stays the property's getter
        py.flow.set((py.frame, SETTER + node.name.value), function)
        return

    wrapped = function
    for decorator in reversed(function.own_decorators):
        wrapped = _decorated(py, decorator, wrapped)
    # A wrapper knows of no class, so a method that nothing calls is called without it.
    if wrapped is not function and py.frame not in py.classes:
        py.uncalled.replace(node, wrapped)
    py.write(node.name.value, wrapped)


def _decorated(py: Interpreter, decorator: Function, function: Function) -> Function:
    arguments = Arguments(function.span or py.start)
    arguments.add(function)
    result = functions.call(py, decorator, arguments)
    if not isinstance(result, Function) or result.node is function.node:
        return function
    py.uncalled.note_call(result.node)
    return result.but(decorators=function.decorators)
