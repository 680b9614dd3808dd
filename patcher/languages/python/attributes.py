"""Reading an attribute: of this file's own objects, or of something from another module."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import libcst as cst

from patcher.languages.python import api, functions, modules
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.objects import (
    Class,
    Function,
    Instance,
    List,
    Method,
    Named,
    Nothing,
    Object,
    Table,
    is_text,
)
from patcher.tree.values import Literal, Origin, Unknown, Value, either, guarded, options_of

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter

_LONGEST_NAME = 200
_USUAL_NAMES_OF_OPTIONS = ("args", "opt", "opts", "options", "flags")


def held(py: Interpreter, name: cst.Name, value: Value) -> Value:
    """The value, marked if the name is one that usually holds a tool."""
    if name.value.upper() not in py.flow.context.holders:
        return value
    if any(isinstance(option, Object) for option in options_of(value)):
        return value
    return py.flow.held(name.value, value, py.span(name))


def evaluate(py: Interpreter, node: cst.Attribute, *, is_called: bool = False) -> Value:
    links = [node]
    while isinstance(links[-1].value, cst.Attribute):
        links.append(links[-1].value)
    root = links[-1].value
    value = py.read(root.value) if isinstance(root, cst.Name) else py.evaluate(root)
    modules.note_chain(py, root, links[::-1], value)
    for link in reversed(links):
        is_method = is_called and link is node
        if not is_method:
            api.note_attribute(py, link, value, None)
        value = read(py, link, value, is_called=is_method)
    return value if is_called else held(py, node.attr, value)


def read(
    py: Interpreter, node: cst.Attribute, receiver: Value, *, is_called: bool = False
) -> Value:
    name, options = node.attr.value, options_of(receiver)
    options = tuple(each for each in options if not isinstance(each, Nothing)) or options
    if is_called and any(isinstance(each, List | Table) or is_text(each) for each in options):
        return Method(name, Origin.TRANSFORMED, py.span(node), receiver=either(options))
    found = []
    for option in options:
        if isinstance(option, Instance | Class):
            found.append(_of_own(py, node, option) or of_other(py, node, option))
        elif is_text(option) and name == "value":  # of an enum's member
            found.append(option)
        else:
            found.append(of_other(py, node, option))
    return either(found)


def lineage(kind: Class) -> Iterator[Class]:
    waiting, seen = [kind], set()
    while waiting:
        if (kind := waiting.pop(0)).cell not in seen:
            seen.add(kind.cell)
            yield kind
            waiting += [b for base in kind.bases for b in options_of(base) if isinstance(b, Class)]


def member(
    py: Interpreter, owner: Instance | Class, name: str, *, after: Class | None = None
) -> Value | None:
    """What the class, or the first base that has the name, holds. Methods come bound."""
    kind = owner if isinstance(owner, Class) else owner.kind
    classes = list(lineage(kind)) if kind else []
    if after:
        classes = list(lineage(after))[1:]
    for each in classes:
        if value := py.flow.get((each.frame, name)):
            return either(_bound(option, owner, each, kind) for option in options_of(value))
    return None


def _bound(value: Value, owner: Instance | Class, holder: Class, kind: Class | None) -> Value:
    if not isinstance(value, Function):
        return guarded(value, owner.guards)
    first: Value | None = owner if isinstance(owner, Instance) else None
    if "staticmethod" in value.decorators or "classmethod" in value.decorators:
        first = kind if "classmethod" in value.decorators else None
    return value.but(bound=(first,) if first else (), owner=holder)


def _of_own(py: Interpreter, node: cst.Attribute, owner: Instance | Class) -> Value | None:
    name = node.attr.value
    value = member(py, owner, name)
    if isinstance(owner, Instance):
        value = py.heap.get_or(owner, name, value)
    if isinstance(value, Function) and {"property", "cached_property"} & {*value.decorators}:
        return functions.call(py, value, Arguments(py.span(node)))
    return value


def of_other(py: Interpreter, node: cst.Attribute, receiver: Value) -> Value:
    name = node.attr.value
    names = tuple(f"{way}.{name}" for way in ways_to(receiver))
    if names == ("os.environ",):
        return py.environment
    if names == ("sys.executable",):
        return Literal("python", py.span(node))
    # Parsed options that came by a way that was not followed.
    is_options = (
        isinstance(node.value, cst.Name) and node.value.value.lower() in _USUAL_NAMES_OF_OPTIONS
    )
    if is_options and (option := py.heap.get(py.options, name)):
        return option
    part = part_of(py, node, receiver)
    reason = names[0] if isinstance(receiver, Named) and names[0][0] != "?" else part.reason
    return Named(reason, part.origin, part.span, part.inputs, part.guards, names=names)


def ways_to(value: Value) -> tuple[str, ...]:
    """The names by which a library's object is known. `?` is an object of unknown type."""
    if isinstance(value, Instance) and value.kind:
        bases = (b for k in lineage(value.kind) for base in k.bases for b in options_of(base))
        return tuple(f"{n}()" for b in bases if isinstance(b, Named) for n in b.names) or ("?",)
    if isinstance(value, Named) and len(value.names[0]) < _LONGEST_NAME:
        return value.names
    return ("?",)


def part_of(py: Interpreter, node: cst.CSTNode, whole: Value) -> Unknown:
    """An attribute or an item that cannot be seen. It comes from where the whole does."""
    if isinstance(whole, Instance):
        return Unknown(f"{py.written(node)}, which is set elsewhere", Origin.OUTSIDE)
    made = py.made_from(node, whole)
    if isinstance(whole, Unknown) and not isinstance(whole, Object):
        made.origin = whole.origin
    return made
