"""Imports within the project. Of a module, only the names that are known to matter are read.

Those are the names whose code leads to a rule's call, and those that an earlier analysis found at
such a call. Any other stays unknown, with a mark by which the engine can ask for it.
"""

from collections.abc import Iterator
from functools import partial

from patcher.errors import PatcherError
from patcher.languages.project.module_paths import Located
from patcher.languages.python import named_for_chips
from patcher.languages.python.excerpts import parsed_for_names
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Named
from patcher.text.source import Span
from patcher.tree.crossings import Crossing, ImportedName
from patcher.tree.leaves import guarded
from patcher.tree.values import Value, options_of


def imported(py: Interpreter, name: str, unread: Named, span: Span) -> Value:
    """`unread` is its value if it is not the project's, or is not read."""
    project = py.flow.context.project
    located = project.locate(py.path, name) if project else None
    return _value_at(py, located, unread, span)


def member(py: Interpreter, module: Named, name: str, unread: Named, span: Span) -> Value:
    project = py.flow.context.project
    assert project and module.module_path
    return _value_at(py, project.member(module.module_path, name), unread, span)


def set_member(py: Interpreter, module: Named, name: str, value: Value, span: Span) -> bool:
    """False if the module is not read for that name."""
    if not module.module_path or name not in _names_to_read(py, module.module_path):
        return False
    owner = _module_at(py, module.module_path, span)
    if owner:
        py.flow.set((owner.module, name), value)
    return bool(owner)


def names_of_star(py: Interpreter, module: str) -> tuple[list[str], bool]:
    """What `from module import *` binds, and whether that is surely all."""
    project = py.flow.context.project
    located = project.locate(py.path, module) if project else None
    outline = project.outline(located.path) if project and located and not located.name else None
    if not outline:
        return [], False
    names = [name for name in outline.names if not name.startswith("_") and name != "*"]
    if located and "*" in outline.aliases:
        names += _names_to_read(py, located.path)
    return sorted(filter(py.source.text.__contains__, names)), "*" not in outline.aliases


def _value_at(py: Interpreter, located: Located | None, unread: Named, span: Span) -> Value:
    if not located:
        return unread
    if not located.name:
        return unread.but(module_path=located.path)
    if located.name in _names_to_read(py, located.path):
        owner = _module_at(py, located.path, span)
        value = py.flow.get((owner.module, located.name)) if owner else None
        if owner and not value and owner.star_imports:
            value = _from_a_star(owner, located.name, span)
        if value:
            return guarded(value, py.flow.guards)
    py.flow.tree.has_unread_imports = True
    return unread.but(inputs=(ImportedName(*located),))


def _from_a_star(owner: Interpreter, name: str, span: Span) -> Value | None:
    """A name that the module itself has from `import *`, and does not spell."""
    if name in owner.passing_on:  # modules may import each other
        return None
    owner.passing_on.add(name)
    found = next(_star_values(owner, name, span), None)
    owner.passing_on.remove(name)
    return found


def _star_values(owner: Interpreter, name: str, span: Span) -> Iterator[Value]:
    unread = owner.read(name)
    assert isinstance(unread, Named)
    for star in owner.star_imports:
        value = imported(owner, f"{star.removesuffix('.')}.{name}", unread, span)
        if unread not in options_of(value):
            yield value


def _names_to_read(py: Interpreter, path: str) -> set[str]:
    context = py.flow.context
    names = set(context.opened.get(path, ()))
    texts = (source.text for source in py.flow.tree.sources)
    if context.project and context.leads and context.project.is_worth_entering(path, texts):
        names |= context.project.file(path).leading_names
    return names


def _module_at(py: Interpreter, path: str, span: Span) -> Interpreter | None:
    """Its code is run when it is first needed. One that cannot be read has its own message."""
    if path in py.modules:
        return py.modules[path]
    try:
        source = py.flow.context.load(path)
        parsed = parsed_for_names(source, frozenset(_names_to_read(py, path))) if source else None
    except PatcherError:
        return None
    if not parsed:
        return None
    module = py.modules[path] = py.for_module(parsed)
    crossing = Crossing(span, parsed.source.path, is_run=False)
    py.flow.once_for_all_paths(partial(_run, module, span), (crossing,))
    return module


def _run(module: Interpreter, span: Span) -> None:
    def walk() -> None:
        named_for_chips.note_block(module, module.parsed.module.body)
        for statement in module.parsed.module.body:
            module.run([statement])
            module.flow.go_on()

    module.flow.add_source(module.source)
    module.flow.enter(module, span, walk)  # also the file that is being run may be imported
