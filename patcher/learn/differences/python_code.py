"""The Python code of a file, as Python's own parser gives it, with what its names stand for."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from functools import cached_property, lru_cache
from typing import NamedTuple

from patcher.errors import PatcherError
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.code_patterns import dotted_text
from patcher.learn.differences.sides import Side
from patcher.text.source import Source


class ImportedPart(NamedTuple):
    module: str
    name: str  # empty, unless it is `from module import name`
    alias: str

    @property
    def dotted(self) -> str:
        return f"{self.module}.{self.name}" if self.name else self.module

    @property
    def local(self) -> str:
        return self.alias or self.name or self.module.partition(".")[0]

    @property
    def meaning(self) -> str:
        """Of its local name."""
        return self.dotted if self.alias or self.name else self.local


def imports_in(module: ast.Module) -> Iterator[ImportedPart]:
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield ImportedPart(alias.name, "", alias.asname or "")
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                origin = "." * node.level + (node.module or "")
                yield ImportedPart(origin, alias.name, alias.asname or "")


def shape_of(node: ast.AST | None) -> str:
    """The same for code that differs only in its layout, its quotes or the order of keywords."""
    if node is None:
        return ""
    if not isinstance(node, ast.AST):
        return repr(node)
    parts = [type(node).__name__]
    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            shapes = list(map(shape_of, value))
            parts.append(",".join(sorted(shapes) if name == "keywords" else shapes))
        elif name not in ("ctx", "kind"):
            parts.append(shape_of(value))
    return f"({' '.join(parts)})"


def is_a_library_name(node: ast.AST) -> bool:
    """In resolved code, such a name is one node, with dots in it."""
    return isinstance(node, ast.Name) and "." in node.id


class PythonCode:
    def __init__(self, text: str) -> None:
        self.text = parsing.parsable(text)
        self.module = parsing.parse(Source("", text))
        self.imports = list(imports_in(self.module))

    @cached_property
    def own_functions(self) -> set[str]:
        return {node.name for node in ast.walk(self.module) if isinstance(node, ast.FunctionDef)}

    def written(self, node: ast.AST) -> str:
        return ast.get_source_segment(self.text, node) or ast.unparse(node)

    def resolved(self, node: ast.AST) -> ast.AST:
        """A copy in which each name from a library is given in full."""
        meanings = {each.local: each.meaning for each in self.imports if each.module[0] != "."}
        return _Resolver(meanings).visit(deepcopy(node))


class _Resolver(ast.NodeTransformer):
    def __init__(self, meanings: dict[str, str]) -> None:
        self._meanings = meanings

    def visit(self, node: ast.AST) -> ast.AST:
        root, dot, rest = dotted_text(node).partition(".")
        if root in self._meanings:
            name = ast.Name(self._meanings[root] + dot + rest, ast.Load())
            return ast.copy_location(name, node)
        return self.generic_visit(node)


def programs(old: Side, new: Side) -> list[tuple[PythonCode, PythonCode]]:
    """The file itself, or each run of Python inside it, on both sides."""
    pairs = []
    for before, after in zip(_texts(old), _texts(new), strict=False):
        with suppress(PatcherError):
            if before != after:
                pairs.append((_code(before), _code(after)))
    return pairs


_code = lru_cache(maxsize=8)(PythonCode)


def _texts(side: Side) -> list[str]:
    if side.document.language == "python":
        return [side.document.source.text]
    return [region.text.text for region in side.tree.regions if region.is_python]
