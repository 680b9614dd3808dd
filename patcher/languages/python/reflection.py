"""Built-in functions that reach an object's attributes by name."""

from patcher.languages.python import api, attributes, modules, overrides
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import (
    Class,
    Instance,
    List,
    Named,
    Nothing,
    Probe,
    may_be,
    ways_to,
)
from patcher.tree.values import EMPTY, Origin, Unknown, Value, known_text


def probe(py: Interpreter, arguments: Arguments) -> Value | None:
    """Asking this file's own object says nothing of a library's release."""
    if isinstance(arguments.get(0), Instance):
        return None
    inputs = py.heap.inside(*arguments.all)
    return Probe("a probe for a feature", Origin.OUTPUT, arguments.span, inputs)


def get_attribute(py: Interpreter, arguments: Arguments) -> Value | None:
    owner, default = arguments.get(0), arguments.get(2)
    name = known_text(py.flow.select_by(arguments.get(1) or EMPTY))
    if isinstance(owner, Instance) and name:
        return py.heap.get_or(owner, name, attributes.member(py, owner, name) or default)
    if default:
        return probe(py, arguments)
    if not owner or not name:
        return None
    api.note_attribute_by_name(py, arguments.span, owner, name, is_assigned=False)
    if isinstance(owner, Named) and owner.imported:
        return modules.by_name(py, arguments.span, f"{owner.names[0]}.{name}")
    unknown = Unknown("what `getattr` returns", Origin.OUTPUT, arguments.span, (owner,))
    return Named(tuple(f"{way}.{name}" for way in ways_to(owner)), unknown)


def set_attribute(py: Interpreter, arguments: Arguments) -> Value | None:
    owner, key, value = arguments.get(0), arguments.get(1) or EMPTY, arguments.get(2)
    if not owner or not value:
        return None
    py.flow.steer_by(key)
    name = known_text(key)
    if name and isinstance(owner, Instance):
        py.heap.put(owner, name, value, key)
        return Nothing()

    unknown = Unknown("`setattr`", Origin.OUTPUT, arguments.span, py.heap.inside(value))
    if may_be(owner, Instance, Class):
        overrides.any_attribute(py, owner, unknown)
        return Nothing()
    if "sys.modules" in arguments.span.text:
        overrides.any_global(py, unknown)
    elif name:
        api.note_attribute_by_name(py, arguments.span, owner, name, is_assigned=True)
    return None


def length(py: Interpreter, arguments: Arguments) -> Value | None:
    owner = arguments.get(0)
    if isinstance(owner, List) and owner.is_argv:
        return Unknown("the number of arguments", Origin.OUTSIDE, arguments.span)
    if isinstance(owner, Named):
        api.note_attribute_by_name(py, arguments.span, owner, "__len__", is_assigned=False)
    return None


def execute(py: Interpreter, arguments: Arguments) -> None:
    py.flow.tree.astray.append((arguments.get(0) or EMPTY, "`exec` or `eval`"))


def execute_statements(py: Interpreter, arguments: Arguments) -> None:
    execute(py, arguments)
    if len(arguments.positional) == 1 or "globals()" in arguments.span.text:
        overrides.any_global(py, overrides.may_set("`exec`", arguments.span))
