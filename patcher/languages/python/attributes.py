"""Reading an attribute: of this file's own objects, or of something from another module."""

import libcst as cst

from patcher.languages.python import api, functions, modules, own_modules
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.links import NAMES_OF_OPTIONS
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
    may_be,
    ways_to,
)
from patcher.tree.leaves import guarded
from patcher.tree.values import Literal, Origin, Unknown, Value, either, options_of

_PROPERTIES = frozenset(["property", "cached_property"])


def held(py: Interpreter, name: cst.Name, value: Value) -> Value:
    """The value, marked if the name is one that usually holds a tool."""
    if name.value.upper() not in py.flow.context.holders or may_be(value, Object):
        return value
    return py.flow.held(name.value, value, py.span(name))


def evaluate(py: Interpreter, node: cst.Attribute, *, is_called: bool = False) -> Value:
    links = [node]  # for a.b.c: a.b, then a.b.c
    while isinstance(links[0].value, cst.Attribute):
        links.insert(0, links[0].value)
    root = links[0].value
    if isinstance(root, cst.Name):
        value = py.read(root.value)
        py.note_visit(root, value)
        modules.note_chain(py, root, links, value)
    else:
        value = py.evaluate(root)

    for link in links:
        if is_called and link is node:
            return _read_method(py, link, value)
        api.note_attribute(py, link, value, set_by=None)
        value = _read(py, link, value)
        py.note_visit(link, value)
    return held(py, node.attr, value)


def _receivers(value: Value) -> list[Value]:
    """A program that works does not ask None for an attribute."""
    options = list(options_of(value))
    return [option for option in options if not isinstance(option, Nothing)] or options


def _read_method(py: Interpreter, node: cst.Attribute, receiver: Value) -> Value:
    options = _receivers(receiver)
    if any(isinstance(option, List | Table) or is_text(option) for option in options):
        return Method(node.attr.value, py.span(node), either(options))
    return _read(py, node, receiver)


def _read(py: Interpreter, node: cst.Attribute, receiver: Value) -> Value:
    found = []
    for option in _receivers(receiver):
        if isinstance(option, Instance | Class):
            found.append(_of_own(py, node, option) or of_other(py, node, option))
        elif is_text(option) and node.attr.value == "value":  # of an enum's member
            found.append(option)
        else:
            found.append(of_other(py, node, option))
    return either(found)


def _of_own(py: Interpreter, node: cst.Attribute, owner: Instance | Class) -> Value | None:
    value = member(py, owner, node.attr.value)
    if isinstance(owner, Instance):
        value = py.heap.get_or(owner, node.attr.value, value)
    if isinstance(value, Function) and not _PROPERTIES.isdisjoint(value.decorators):
        return functions.call(py, value, Arguments(py.span(node)))
    return value


def member(
    py: Interpreter, owner: Instance | Class, name: str, *, after: Class | None = None
) -> Value | None:
    """What the class, or the first base that has the name, holds. Methods come bound."""
    kind = owner if isinstance(owner, Class) else owner.kind
    if after:
        classes = after.lineage()[1:]
    else:
        classes = kind.lineage() if kind else []
    for holder in classes:
        value = py.flow.get((holder.frame, name))
        if value:
            return either(_bound(option, owner, holder, kind) for option in options_of(value))
    return None


def _bound(value: Value, owner: Instance | Class, holder: Class, kind: Class | None) -> Value:
    if not isinstance(value, Function):
        return guarded(value, owner.guards)
    first: tuple[Value, ...] = ()
    if "classmethod" in value.decorators:
        first = (kind,) if kind else ()
    elif isinstance(owner, Instance) and "staticmethod" not in value.decorators:
        first = (owner,)
    return value.but(bound=first, owner=holder)


def of_other(py: Interpreter, node: cst.Attribute, receiver: Value) -> Value:
    names = tuple(f"{way}.{node.attr.value}" for way in ways_to(receiver))
    if names == ("os.environ",):
        return py.environment
    if names == ("sys.executable",):
        return Literal("python", py.span(node))
    if names == ("sys.argv",) and py.process.arguments is not None:
        return modules.argv(py, py.process.arguments)
    if isinstance(receiver, Named) and receiver.module_path:
        unread = Named(names, part_of(py, node, receiver)).but(reason=names[0], owner=receiver)
        return own_modules.member(py, receiver, node.attr.value, unread, py.span(node))
    # Parsed options that came by a way that was not followed.
    if isinstance(node.value, cst.Name) and node.value.value.lower() in NAMES_OF_OPTIONS:
        option = py.heap.get(py.options, node.attr.value)
        if option:
            return option
    part = Named(names, part_of(py, node, receiver))
    part.owner = receiver
    if isinstance(receiver, Named) and not names[0].startswith("?"):
        part.reason = names[0]
    return part


def part_of(py: Interpreter, node: cst.CSTNode, whole: Value) -> Unknown:
    """An attribute or an item that cannot be seen. It comes from where the whole does."""
    if isinstance(whole, Instance):
        return Unknown(f"{py.written(node)}, which is set elsewhere", Origin.OUTSIDE)
    part = py.made_from(node, whole)
    if isinstance(whole, Unknown) and not isinstance(whole, Object):
        part.origin = whole.origin
    return part
