"""This file's own classes."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.python import attributes, functions
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.objects import Class, Frame, Function, Instance
from patcher.tree.values import Literal, Origin, Unknown, Value, either, options_of

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter


def define(py: Interpreter, node: cst.ClassDef) -> None:
    for expression in [*(d.decorator for d in node.decorators), *(k.value for k in node.keywords)]:
        py.evaluate(expression)
    bases = tuple(py.evaluate(base.value) for base in node.bases)
    fields = tuple(
        small.target.value
        for line in node.body.body
        for small in (line.body if isinstance(line, cst.SimpleStatementLine) else [line])
        if isinstance(small, cst.AnnAssign) and isinstance(small.target, cst.Name)
    )
    frame = Frame(py.parsed.scope(node.body), py.frame)
    kind = Class(
        node.name.value, Origin.TRANSFORMED, py.span(node), frame=frame, bases=bases, fields=fields
    )
    py.uncalled.classes[frame] = kind
    py.inside(frame, partial(py.run, node.body.body))
    py.write(node.name.value, kind)


def instantiate(
    py: Interpreter, kind: Class, arguments: Arguments, *, from_outside: bool = False
) -> Value:
    reason, lineage = f"an instance of {kind.reason}", list(attributes.lineage(kind))
    instance = Instance(reason, Origin.TRANSFORMED, arguments.span, kind=kind)
    for each in lineage:
        each.instances.append(instance)
    if not _run(py, instance, "__init__", arguments, from_outside):
        # A dataclass, a named tuple, or the like.
        fields = dict.fromkeys(name for each in reversed(lineage) for name in each.fields)
        given = dict(zip(fields, arguments.positional, strict=False)) | arguments.keywords
        if unplaced := py.heap.inside(*arguments.later, *arguments.hidden):
            unknown = Unknown(
                "arguments that are passed with * or **", Origin.OUTPUT, None, unplaced
            )
            for name in fields.keys() - given.keys():
                given[name] = either(filter(None, [unknown, attributes.member(py, instance, name)]))
        for name, value in given.items():
            py.heap.put(instance, name, value, Literal(name, arguments.span))
        _run(py, instance, "__post_init__", Arguments(arguments.span), from_outside)
    instance.inputs = tuple(py.heap.rows(instance).values())
    return instance


def _run(
    py: Interpreter, instance: Instance, name: str, arguments: Arguments, from_outside: bool
) -> bool:
    method = attributes.member(py, instance, name)
    found = [each for each in options_of(method) if isinstance(each, Function)] if method else []
    for function in found:
        functions.call(py, function, arguments, from_outside=from_outside)
    return bool(found)


def inherited(py: Interpreter, node: cst.Attribute) -> Value:
    """`super().name`."""
    frame = next((frame for frame in py.frame.chain() if frame.owner), py.frame)
    first = next(iter(frame.arguments.values()), None) or py.made_from(node)
    found = [
        attributes.member(py, option, node.attr.value, after=frame.owner)
        for option in options_of(first)
        if isinstance(option, Instance | Class) and frame.owner
    ]
    return either(filter(None, found)) if any(found) else attributes.of_other(py, node, first)
