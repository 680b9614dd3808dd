"""How a function or a method is called when nothing in its file calls it."""

import re
from functools import partial

from patcher.languages.python import classes, functions, processes
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Class, Function
from patcher.languages.python.syntax import dotted
from patcher.languages.uncalled import OutsideCall
from patcher.tree.values import Value, either

_CALLED = re.compile(r"\b(?:(\w+)\.)?(\w+)\(")
_SETS_ATTRIBUTE = re.compile(r"\bself\.\w+\s*(?::[^=\n]+)?[+|]?=(?!=)")
_MOST_INSTANCES = 3


def call_from_outside(py: Interpreter, function: Function) -> OutsideCall:
    """Functions make the instances, and methods that set attributes precede those that read."""
    py = py.home_of(function)
    name = dotted(getattr(function.node, "name", None))
    body = py.span(function.node.body).text
    is_method = function.frame in py.classes
    only_reads = not _SETS_ATTRIBUTE.search(body)
    walk = partial(_call, py, function)
    callees = [callee for owner, callee in _CALLED.findall(body) if owner not in py.module.imports]
    return OutsideCall(name, callees, walk, py.source.path, rank=(is_method, only_reads))


def _call(py: Interpreter, function: Function) -> None:
    span = function.span or py.start
    arguments = Arguments(span, hidden=list(py.handed.get(function.node, ())))
    kind = py.classes.get(function.frame)
    if kind and "staticmethod" not in function.decorators:
        receiver = kind if "classmethod" in function.decorators else _instance(py, kind)
        if not py.uncalled.is_waiting(function.node):  # making the instance has called it
            return
        function = function.but(bound=(receiver,), owner=kind)
    result = functions.call(py, function, arguments, from_outside=True)
    processes.release(py, [result], span, "the function's caller")


def _instance(py: Interpreter, kind: Class) -> Value:
    if not kind.instances:
        classes.instantiate(py, kind, Arguments(kind.span or py.start), from_outside=True)
    return either(kind.instances[-_MOST_INSTANCES:])
