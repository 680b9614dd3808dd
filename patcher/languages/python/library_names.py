"""How a library's name is written where a rule adds an argument, by the imports that have run.

A pattern's new code may need any import, and goes by the syntax: see `patterns/spelling.py`.
"""

import re
from typing import NamedTuple

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Frame
from patcher.languages.python.syntax import dotted
from patcher.text.source import Edit, Span
from patcher.tree.nodes import is_within


class SpelledName(NamedTuple):
    code: str
    import_edits: list[Edit]


def imported_spelling(frame: Frame, name: str) -> str:
    """Through an import that the file has."""
    for alias, imported in _imports_seen_from(frame).items():
        if is_within(name, imported):
            return alias + name.removeprefix(imported)
    for_types = _imports_seen_from(frame, for_types=True).values()
    is_for_types = any(is_within(name, imported) for imported in for_types)
    raise _not_imported(name, "when the program runs" if is_for_types else "here")


def spelling_at(py: Interpreter, frame: Frame, call: cst.Call, name: str) -> SpelledName:
    """It goes through the import that the callee needs, where it can: that one has surely run."""
    imports = _imports_seen_from(frame)
    root = dotted(call.func).partition(".")[0]
    module, _, last = name.rpartition(".")
    for alias in sorted(imports, key=lambda alias: alias != root):
        imported = imports[alias]
        if is_within(name, imported):
            return SpelledName(alias + name.removeprefix(imported), [])
        if imported.rpartition(".")[0] != module:
            continue
        if imports.get(last) == name:
            return SpelledName(last, [])
        edits = _import_beside(py, imported, last)
        if edits and last not in py.parsed.bound_names:
            return SpelledName(last, edits)
    raise _not_imported(name, "here")


def _not_imported(name: str, where: str) -> CannotEdit:
    return CannotEdit(f"{name.partition('.')[0]} is not imported {where}. Import it and run again")


def _imports_seen_from(frame: Frame, *, for_types: bool = False) -> dict[str, str]:
    """What each alias stands for, the nearest first."""
    imports = {}
    for importing in frame.chain():
        for alias, imported in importing.imports.items():
            is_visible = frame.frame_of(alias) is importing
            if is_visible and (alias in importing.only_for_types) == for_types:
                imports[alias] = imported
    return imports


def _import_beside(py: Interpreter, imported: str, new: str) -> list[Edit]:
    """Each `from module import old` of the file also gets the new name."""
    module, _, old = imported.rpartition(".")
    statement = re.compile(
        rf"from\s+{re.escape(module)}\s+import\b(?:#[^\r\n]*+|[^#])*?"
        rf"(?P<line>\r?\n[ \t]+)?\b{re.escape(old)}\b(?:\s+as\s+\w+)?"
    )
    edits = []
    for use in py.flow.tree.module_uses:
        source, start, end = use.span
        found = statement.match(source.text, start, end) if use.name == imported else None
        if found and source.path == py.source.path:
            after = Span(source, found.end(), found.end())
            edits.append(Edit(after, f",{found['line'] or ' '}{new}"))
    return list(dict.fromkeys(edits))
