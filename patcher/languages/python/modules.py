"""Imports and attribute chains, and how each is rewritten when a module moves."""

import re
import sys
from collections.abc import Callable, Sequence
from functools import partial

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python import elements, overrides, own_modules
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import List, Named
from patcher.languages.python.syntax import alias_span, dotted, module_of
from patcher.languages.python_ast.scopes import dotted_name
from patcher.text.source import Edit, Span
from patcher.text.spacing import indentation
from patcher.tree.nodes import ModuleUse, is_within
from patcher.tree.values import (
    BREAK,
    Literal,
    Origin,
    Unknown,
    Value,
    concat,
    known_text,
    options_of,
)

_ALIAS = re.compile(r"\s+as\s")


def run_import(py: Interpreter, node: cst.Import) -> None:
    for alias in node.names:
        name, span = alias.evaluated_name, py.span(alias.name)
        root = name.partition(".")[0]
        move = partial(_rename, span, name)
        if alias.evaluated_alias:
            _bind(py, alias.evaluated_alias, name, span)
        else:
            _bind(py, root, root, span)
            move = partial(_move_import, py, span, name)
        _note_use(py, span, name, move)


def run_import_from(py: Interpreter, node: cst.ImportFrom) -> None:
    module = module_of(node)
    if isinstance(node.names, cst.ImportStar):
        py.star_imports.insert(0, module)
        span = py.span(node.module or node)
        _note_use(py, span, module, partial(_rename, span, module))
        names, are_all = own_modules.names_of_star(py, module)
        if not are_all and module.partition(".")[0] not in sys.stdlib_module_names:
            overrides.any_global(py, overrides.may_set(f"`from {module} import *`", span))
        for name in names:
            _bind(py, name, dotted_name(module, name), span)
        return
    for index, alias in enumerate(node.names):
        name = dotted_name(module, alias.evaluated_name)
        _bind(py, alias.evaluated_alias or alias.evaluated_name, name, py.span(node))
        _note_use(py, py.span(node), name, partial(_move_from, py, node, index))


def argv(py: Interpreter, arguments: Value) -> List:
    """Of a program that another file runs."""
    if not py.process.argv:
        script = Literal(py.shell.script.path, py.start)
        py.process.argv = List(concat([script, BREAK, arguments]), py.start, is_written=False)
        py.process.argv.is_argv = True
    return py.process.argv


def import_by_name(py: Interpreter, arguments: Arguments) -> Value | None:
    name = arguments.get(0, "name")
    if not isinstance(name, Literal):
        return None
    package = known_text(arguments.get(1, "package"))
    if package and name.text.startswith("."):
        return by_name(py, arguments.span, package + name.text)

    def move(old: str, new: str) -> list[Edit]:
        return [name.rewrite(new + name.text[len(old) :])]

    py.flow.steer_by(name)
    _note_use(py, name.span, name.text, move)
    return own_modules.imported(py, name.text, _imported(name.text), name.span)


def by_name(py: Interpreter, span: Span, name: str) -> Named:
    """A module, or a name in one, whose parts are written apart."""
    _note_use(py, span, name, _not_written_out)
    return _imported(name)


def _not_written_out(old: str, new: str) -> list[Edit]:
    raise CannotEdit("its name is not written out here")


def note_chain(
    py: Interpreter, root: cst.Name, links: Sequence[cst.Attribute], value: Value
) -> None:
    """An attribute chain like a.b.c, whose root may be an imported module."""
    for option in options_of(value):
        if isinstance(option, Named) and option.imported:
            module = option.names[0]
            name = ".".join([module, *(link.attr.value for link in links)])
            move = partial(_move_chain, py, root.value, module, links)
            _note_use(py, py.span(links[-1]), name, move, module)
        elif isinstance(option, Named) and option.names[0].endswith(
            f".{root.value}"
        ):  # by `import *`
            name = ".".join([f"?.{root.value}", *(link.attr.value for link in links)])
            _note_use(py, py.span(links[-1]), name, _not_written_out)


def _note_use(
    py: Interpreter,
    span: Span,
    name: str,
    move: Callable[[str, str], list[Edit]],
    imported: str = "",
) -> None:
    py.flow.tree.module_uses.append(ModuleUse(span, name, py.flow.guards, move, imported))


def _imported(name: str) -> Named:
    unknown = Unknown(f"{name}, which is set in another module", Origin.OUTSIDE)
    return Named((name,), unknown).but(imported=True)


def _bind(py: Interpreter, alias: str, name: str, span: Span) -> None:
    if not py.is_for_types:
        py.frame.only_for_types.discard(alias)
    elif alias not in py.frame.imports:
        py.frame.only_for_types.add(alias)
    py.frame.imports[alias] = name
    if name == "os.environ":
        py.write(alias, py.environment)
    elif name == "sys.argv" and py.process.arguments is not None:
        py.write(alias, argv(py, py.process.arguments))
    else:
        py.write(alias, own_modules.imported(py, name, _imported(name), span))


def _rename(span: Span, name: str, old: str, new: str) -> list[Edit]:
    return [Edit(span, new + name[len(old) :])]


def _move_import(py: Interpreter, span: Span, name: str, old: str, new: str) -> list[Edit]:
    _check_roots(py, old, new)
    return _rename(span, name, old, new)


def _check_roots(py: Interpreter, old: str, new: str) -> None:
    """`import old.part` binds the name `old`, and after the move it binds `new` instead."""
    old_root, new_root = old.partition(".")[0], new.partition(".")[0]
    if old_root == new_root:
        return
    if py.module.imports.get(new_root) != new_root and new_root in py.parsed.bound_names:
        raise CannotEdit(f"the name `{new_root}` means something else in this file")
    is_still_used = old_root in py.bare_imports
    for use in _own_uses(py):
        if is_within(use.name, old_root) and not is_within(use.name, old):
            if _is_plain_import(use):
                return
            is_still_used |= use.imported == old_root
    if is_still_used:
        raise CannotEdit(f"the name `{old_root}`, which the file also uses, would be left unbound")


def _own_uses(py: Interpreter) -> list[ModuleUse]:
    """One file may hold several programs."""
    return [use for use in py.flow.tree.module_uses if use.span.source is py.source]


def _is_plain_import(use: ModuleUse) -> bool:
    text = use.span.source.text
    has_alias = bool(_ALIAS.match(text, use.span.end))
    return use.span.text == use.name and not use.imported and not has_alias


def _move_from(py: Interpreter, node: cst.ImportFrom, index: int, old: str, new: str) -> list[Edit]:
    assert node.module and isinstance(node.names, Sequence)
    if is_within(dotted(node.module), old):
        return _rename(py.span(node.module), dotted(node.module), old, new)

    # The module itself is what is imported. It keeps the name by which the file knows it.
    alias, span = node.names[index], py.span(node)
    statement = _import_statement(new, alias.evaluated_alias or alias.evaluated_name)
    if len(node.names) == 1:
        return [Edit(span, statement)]
    moved = elements.row([alias_span(py.parsed, each) for each in node.names])[index]
    indent = indentation(span)
    separator = "; " if indent is None else span.source.newline + indent
    return [Edit(span.at_start(), statement + separator), moved.remove_elements(moved)]


def _import_statement(module: str, local_name: str) -> str:
    parent, _, last = module.rpartition(".")
    statement = f"from {parent} import {last}" if parent else f"import {last}"
    if local_name != last:
        statement += f" as {local_name}"
    return statement


def _move_chain(
    py: Interpreter, alias: str, module: str, links: Sequence[cst.Attribute], old: str, new: str
) -> list[Edit]:
    span = py.span(links[old.count(".") - module.count(".") - 1])
    if is_within(new, module):
        return [Edit(span, alias + new[len(module) :])]
    # `import old` becomes `import new`, which binds the new root.
    for use in _own_uses(py):
        if alias == module and _is_plain_import(use) and is_within(use.name, old):
            _check_roots(py, old, new)
            return [Edit(span, new)]
    raise CannotEdit(f"it is reached through `{alias}`, which does not lead to {new}")
