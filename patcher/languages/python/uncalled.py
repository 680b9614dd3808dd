"""Functions that nothing in the file calls, which are called from elsewhere."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.python import processes
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.classes import instantiate
from patcher.languages.python.functions import call
from patcher.languages.python.objects import Class, Frame, Function
from patcher.languages.python.syntax import dotted
from patcher.tree.values import Value, either

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter

_SETS_ATTRIBUTE = re.compile(r"\bself\.\w+\s*(?::[^=\n]+)?[+|]?=(?!=)")


class Uncalled:
    def __init__(self, py: Interpreter) -> None:
        self._py = py
        self._functions: dict[cst.CSTNode, Function | None] = {}
        self.classes: dict[Frame, Class] = {}
        self.handed: dict[cst.CSTNode, tuple[Value, ...]] = {}

    def add(self, function: Function) -> None:
        self._functions.setdefault(function.node, function)

    def rebind(self, function: Function) -> None:
        """If it stays uncalled, it is called with these arguments."""
        if self._functions.get(function.node):
            self._functions[function.node] = function

    def discard(self, function: Function) -> None:
        self._functions[function.node] = None

    def call_all(self) -> None:
        while waiting := [function for function in self._functions.values() if function]:
            for function in self._callers_first(waiting):
                if self._functions[function.node]:
                    self._py.flow.ending, self._py.flow.guards = None, ()
                    self._py.flow.maybe(partial(self._call, function))
                self.discard(function)

    def _callers_first(self, functions: list[Function]) -> list[Function]:
        """So that what they call is seen with its real arguments, and attributes once set."""
        bodies = {each.node: self._py.span(each.node.body).text for each in functions}
        called = {name for body in bodies.values() for name in re.findall(r"\b\w+(?=\()", body)}

        def rank(function: Function) -> tuple[bool, bool, bool]:
            name = dotted(getattr(function.node, "name", None))
            sets_attributes = _SETS_ATTRIBUTE.search(bodies[function.node])
            return name in called, function.frame in self.classes, not sets_attributes

        return sorted(functions, key=rank)

    def _call(self, function: Function) -> None:
        py, span = self._py, function.span or self._py.start
        arguments = Arguments(span, hidden=list(self.handed.get(function.node, ())))
        kind = self.classes.get(function.frame)
        if kind and "staticmethod" not in function.decorators:
            first = kind if "classmethod" in function.decorators else self._instance(kind)
            if not self._functions[function.node]:
                return
            bound = function.but(bound=(first,), owner=kind)
            assert isinstance(bound, Function)
            function = bound
        result = call(py, function, arguments, from_outside=True)
        processes.release(py, [result], span, "the function's caller")

    def _instance(self, kind: Class) -> Value:
        if not kind.instances:
            instantiate(self._py, kind, Arguments(kind.span or self._py.start), from_outside=True)
        return either(kind.instances[-3:])
