"""This file's own classes."""

from functools import partial

import libcst as cst

from patcher.languages.python import attributes, functions
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Class, Frame, Function, Instance
from patcher.languages.python.syntax import small_statements
from patcher.tree.values import EMPTY, Origin, Unknown, Value, either, options_of


def define(py: Interpreter, node: cst.ClassDef) -> None:
    for decorator in node.decorators:
        py.evaluate(decorator.decorator)
    for keyword in node.keywords:
        py.evaluate(keyword.value)
    bases = tuple(py.evaluate(base.value) for base in node.bases)
    frame = Frame(py.parsed.scope(node), py.frame)
    kind = Class(node.name.value, py.span(node), frame, bases, _annotated_names(node))
    py.classes[frame] = kind
    py.inside(frame, partial(py.run, node.body.body))
    py.write(node.name.value, kind)


def _annotated_names(node: cst.ClassDef) -> list[str]:
    names = []
    for line in node.body.body:
        for statement in small_statements(line):
            if isinstance(statement, cst.AnnAssign) and isinstance(statement.target, cst.Name):
                names.append(statement.target.value)
    return names


def instantiate(
    py: Interpreter, kind: Class, arguments: Arguments, *, from_outside: bool = False
) -> Value:
    instance = Instance(f"an instance of {kind.reason}", arguments.span)
    instance.kind = kind
    for each in kind.lineage():
        each.instances.append(instance)
    if not _call_method(py, instance, "__init__", arguments, from_outside):
        _fill_fields(py, instance, kind, arguments)
        _call_method(py, instance, "__post_init__", Arguments(arguments.span), from_outside)
    py.heap.note_inputs(instance)
    return instance


def _call_method(
    py: Interpreter, instance: Instance, name: str, arguments: Arguments, from_outside: bool
) -> bool:
    """False if the class has no such method."""
    options = options_of(attributes.member(py, instance, name) or EMPTY)
    methods = [option for option in options if isinstance(option, Function)]
    for method in methods:
        functions.call(py, method, arguments, from_outside=from_outside)
    return bool(methods)


def _fill_fields(py: Interpreter, instance: Instance, kind: Class, arguments: Arguments) -> None:
    """As a dataclass, a named tuple, or the like does."""
    fields: dict[str, None] = {}
    for each in reversed(kind.lineage()):
        fields.update(dict.fromkeys(each.fields))
    given = dict(zip(fields, arguments.positional, strict=False)) | arguments.keywords

    unplaced = py.heap.inside(*arguments.later, *arguments.hidden)
    unknown = Unknown("arguments that are passed with * or **", Origin.OUTPUT, inputs=unplaced)
    for name in fields:
        if unplaced and name not in given:
            default = attributes.member(py, instance, name)
            given[name] = either([unknown, default]) if default else unknown
    for name, value in given.items():
        py.heap.put_named(instance, name, value, arguments.span)


def inherited(py: Interpreter, node: cst.Attribute) -> Value:
    """`super().name`."""
    in_methods = [frame for frame in py.frame.chain() if frame.owner]
    frame = in_methods[0] if in_methods else py.frame
    receiver = next(iter(frame.arguments.values()), None) or py.made_from(node)
    found = []
    for option in options_of(receiver):
        if frame.owner and isinstance(option, Instance | Class):
            value = attributes.member(py, option, node.attr.value, after=frame.owner)
            if value:
                found.append(value)
    return either(found) if found else attributes.of_other(py, node, receiver)
