"""Code that may set any variable, attribute or key. What it may replace becomes unsure."""

import re
import sys

from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import (
    Class,
    Function,
    Instance,
    List,
    Named,
    Record,
    Table,
    may_be,
)
from patcher.text.source import Span
from patcher.tree.values import Origin, Unknown, Value, concat, either, options_of
from patcher.tree.words import as_words

_ONLY_READS = re.compile(
    r"(?i)dump|save|write|export|send|post|check|valid|verif|assert|show|display|report"
)
# The rest of the standard library leaves its arguments as they are.
_CHANGE_IN_PLACE = ("bisect", "heapq", "operator", "random")


def may_set(reason: str, span: Span, *inputs: Value) -> Unknown:
    return Unknown(reason, Origin.OUTSIDE, span, inputs)


def any_global(py: Interpreter, unknown: Unknown) -> None:
    py.flow.spend(len(py.globals) // 20)
    for name in py.globals:
        _doubt_variable(py, (py.module, name), unknown)


def _doubt_variable(py: Interpreter, key: object, unknown: Unknown) -> None:
    old = py.flow.get(key)
    if old and not may_be(old, Function, Class, Named, Instance):
        py.flow.set(key, either([old, unknown]))


def any_attribute(py: Interpreter, owner: Value, unknown: Unknown) -> None:
    for option in options_of(owner):
        kind = option.kind if isinstance(option, Instance) else option
        if isinstance(option, Instance):
            _any_key(py, option, unknown)
        if isinstance(kind, Class):
            for holder in kind.lineage():
                for name in holder.frame.scope.bound:
                    _doubt_variable(py, (holder.frame, name), unknown)


def _any_key(py: Interpreter, record: Record, unknown: Unknown) -> None:
    for key, old in py.heap.rows(record).items():
        if not may_be(old, Function, Class, Named, Record):
            py.heap.put(record, key, either([old, unknown]), record.keys[key])


def through_namespace(py: Interpreter, namespace: Value, span: Span, *inputs: Value) -> None:
    """For a change to what `globals()` or `x.__dict__` gives."""
    if not isinstance(namespace, Named):
        return
    if namespace.names[0] in ("builtins.globals()", "builtins.locals()", "builtins.vars()"):
        any_global(py, may_set("`globals()`", span, *py.heap.inside(*inputs)))
    elif namespace.names[0].endswith(".__dict__") and namespace.owner:
        any_attribute(py, namespace.owner, may_set("`__dict__`", span, *py.heap.inside(*inputs)))


def in_place(py: Interpreter, way: str, name: str, arguments: Arguments) -> None:
    """A call whose result is dropped is there for its effect, which may be on its arguments."""
    root = way.partition(".")[0]
    if _ONLY_READS.search(name) or (
        root in sys.stdlib_module_names and root not in _CHANGE_IN_PLACE
    ):
        return
    is_function = root != "?" and "()" not in way
    for value in arguments.all:
        others = py.heap.inside(*(each for each in arguments.all if each is not value))
        unknown = may_set(f"`{name}`, which may change it", arguments.span, *others)
        if isinstance(value, Table) and not value.is_environment:
            _any_key(py, value, unknown)
        elif isinstance(value, Instance) and is_function:
            any_attribute(py, value, unknown)
        elif isinstance(value, List) and is_function:
            longer = concat([py.heap.contents(value), as_words([unknown.but(many=True)])])
            py.heap.fill(value, longer)
