"""Imports and attribute chains, and how each is rewritten when a module moves."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python import elements
from patcher.languages.python.objects import Named
from patcher.languages.python.syntax import dotted
from patcher.text.source import Edit, Span
from patcher.tree.nodes import ModuleUse, is_within
from patcher.tree.values import Literal, Origin, Value, options_of

if TYPE_CHECKING:
    from patcher.languages.python.arguments import Arguments
    from patcher.languages.python.run import Interpreter


def _imported(name: str) -> Named:
    return Named(
        f"{name}, which is set in another module", Origin.OUTSIDE, names=(name,), imported=True
    )


def _bind(py: Interpreter, alias: str, name: str) -> None:
    py.frame.imports[alias] = name
    py.write(alias, py.environment if name == "os.environ" else _imported(name))


def _rename(span: Span, name: str, old: str, new: str) -> list[Edit]:
    return [Edit(span, new + name[len(old) :])]


def run_import(py: Interpreter, node: cst.Import) -> None:
    for alias in node.names:
        name, span = alias.evaluated_name, py.span(alias.name)
        root = name.partition(".")[0]
        _bind(py, alias.evaluated_alias or root, name if alias.asname else root)
        py.flow.tree.module_uses.append(
            ModuleUse(span, name, py.flow.guards, partial(_rename, span, name))
        )


def run_import_from(py: Interpreter, node: cst.ImportFrom) -> None:
    module, uses = "." * len(node.relative) + dotted(node.module), py.flow.tree.module_uses
    if isinstance(node.names, cst.ImportStar):
        py.star_imports.insert(0, module)
        span = py.span(node.module or node)
        uses.append(ModuleUse(span, module, py.flow.guards, partial(_rename, span, module)))
        return
    for index, alias in enumerate(node.names):
        name = f"{module}.{alias.evaluated_name}"
        _bind(py, alias.evaluated_alias or alias.evaluated_name, name)
        uses.append(
            ModuleUse(py.span(node), name, py.flow.guards, partial(_move_from, py, node, index))
        )


def _move_from(py: Interpreter, node: cst.ImportFrom, index: int, old: str, new: str) -> list[Edit]:
    assert node.module and isinstance(node.names, Sequence)
    if is_within(dotted(node.module), old):
        return _rename(py.span(node.module), dotted(node.module), old, new)
    # The module itself is what is imported. It keeps the name by which the file knows it.
    alias, span = node.names[index], py.span(node)
    local, (parent, _, last) = alias.evaluated_alias or alias.evaluated_name, new.rpartition(".")
    statement = f"from {parent} import {last}" if parent else f"import {last}"
    statement += f" as {local}" * (local != last)
    if len(node.names) == 1:
        return [Edit(span, statement)]
    ends = [py.span(each.asname.name if each.asname else each.name).end for each in node.names]
    names = elements.row(
        [py.span(n.name)._replace(end=end) for n, end in zip(node.names, ends, strict=True)]
    )
    indent = elements.indentation(span)
    after = "; " if indent is None else span.source.newline + indent
    return [
        Edit(span._replace(end=span.start), statement + after),
        names[index].remove_elements(names[index]),
    ]


def note_chain(
    py: Interpreter, root: cst.BaseExpression, links: Sequence[cst.Attribute], value: Value
) -> None:
    """An attribute chain like a.b.c, whose root may be an imported module."""
    for option in options_of(value):
        if isinstance(option, Named) and option.imported and isinstance(root, cst.Name):
            name = ".".join([option.names[0], *(link.attr.value for link in links)])
            move = partial(_move_chain, py, root.value, option.names[0], links)
            use = ModuleUse(py.span(links[-1]), name, py.flow.guards, move, option.names[0])
            py.flow.tree.module_uses.append(use)


def _move_chain(
    py: Interpreter, alias: str, module: str, links: Sequence[cst.Attribute], old: str, new: str
) -> list[Edit]:
    span = py.span(links[old.count(".") - module.count(".") - 1])
    if is_within(new, module):
        return [Edit(span, alias + new[len(module) :])]
    # `import old` becomes `import new`, which binds the new root.
    imports = (
        use for use in py.flow.tree.module_uses if use.span.text == use.name and not use.imported
    )
    if alias == module and any(is_within(use.name, old) for use in imports):
        return [Edit(span, new)]
    raise CannotEdit(f"it is reached through `{alias}`, which does not lead to {new}")


def import_by_name(py: Interpreter, arguments: Arguments) -> Value | None:
    name = arguments.get(0, "name")
    if not isinstance(name, Literal):
        return None

    def move(old: str, new: str) -> list[Edit]:
        return [name.rewrite(new + name.text[len(old) :])]

    py.flow.tree.module_uses.append(ModuleUse(name.span, name.text, py.flow.guards, move))
    return _imported(name.text)
