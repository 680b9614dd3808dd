"""What the code says of a value that the walk could not follow: annotations, and how it is used."""

from collections.abc import Hashable

import libcst as cst

from patcher.languages.python.objects import Named, UnseenItem
from patcher.languages.python.patterns.names import Names
from patcher.languages.python.patterns.nodes import SyntaxTree
from patcher.languages.python.syntax import dotted
from patcher.languages.python.visits import Visits
from patcher.languages.python_ast.annotations import annotated_class
from patcher.tree.values import Unknown, Value

_ITEM = "[]"


def identity(value: Value) -> Hashable:
    """The same for each copy of an unknown value, and for each reading of one attribute."""
    if isinstance(value, UnseenItem):
        return identity(value.whole), _ITEM if value.key is None else value.span
    if isinstance(value, Named) and value.owner:
        return identity(value.owner), value.names[0].rpartition(".")[2]
    if isinstance(value, Unknown):
        return value.reason, value.span
    return value


class TypeClues:
    def __init__(self, syntax: SyntaxTree, names: Names, visits: Visits) -> None:
        self._syntax = syntax
        self._names = names
        self._visits = visits
        self._uses: dict[Hashable, set[str]] = {}
        self._declared: dict[Hashable, set[str]] = {}
        self._fields: dict[str, cst.Annotation] = {}  # those of classes, and those without a value
        for node in syntax.of_kind(cst.Param, cst.AnnAssign, cst.Return):
            self._note_annotation(node)
        for node in syntax.of_kind(cst.Attribute, cst.For, cst.CompFor, cst.Call):
            self._note_use(node)

    def uses_of(self, value: Value) -> set[str]:
        """As a recipe writes them: `.name`, `.__iter__` for a loop, `.name(_)` for an argument."""
        return self._uses.get(identity(value), set())

    def declared_types(self, value: Value) -> set[str]:
        declared = self._declared.get(identity(value), set())
        if isinstance(value, UnseenItem):
            return declared | self._declared.get((identity(value.whole), _ITEM), set())
        return declared

    def _note_use(self, node: cst.CSTNode) -> None:
        match node:
            case cst.Attribute(value=owner, attr=cst.Name(name)):
                self._add_use(owner, f".{name}")
                if dotted(owner) == "self" and name in self._fields:
                    self._declare(node, self._fields[name])
            case cst.For(iter=source) | cst.CompFor(iter=source):
                self._add_use(source, ".__iter__")
            case cst.Call(func=cst.Name("enumerate" | "list" | "iter"), args=[first, *_]):
                self._add_use(first.value, ".__iter__")
            case cst.Call(func=cst.Attribute(attr=cst.Name(name)), args=[first, *_]):
                self._add_use(first.value, f".{name}(_)")

    def _add_use(self, node: cst.CSTNode, use: str) -> None:
        for value in self._visits.values(node):
            self._uses.setdefault(identity(value), set()).add(use)

    def _note_annotation(self, node: cst.CSTNode) -> None:
        if isinstance(node, cst.Param) and node.annotation:
            self._declare(node, node.annotation)
        elif isinstance(node, cst.AnnAssign):
            if node.value:
                self._declare(node.value, node.annotation)
            is_in_a_class = isinstance(next(self._names.scopes_around(node)), cst.ClassDef)
            if is_in_a_class or dotted(node.target).startswith("self."):
                self._fields[dotted(node.target).removeprefix("self.")] = node.annotation
        elif isinstance(node, cst.Return) and node.value:
            function = next(self._names.scopes_around(node))
            if isinstance(function, cst.FunctionDef) and function.returns:
                self._declare(node.value, function.returns)

    def _declare(self, node: cst.CSTNode, annotation: cst.Annotation) -> None:
        written, is_of_items = annotated_class(self._syntax.span(annotation.annotation).text)
        name = self._full_name(written, annotation)
        for value in self._visits.values(node) if name else ():
            key = (identity(value), _ITEM) if is_of_items else identity(value)
            self._declared.setdefault(key, set()).add(f"{name}()")

    def _full_name(self, written: str, annotation: cst.Annotation) -> str | None:
        root, dot, rest = written.partition(".")
        if self._names.is_builtin(root, annotation):
            return None if root == "object" else root
        modules = {each.stands_for for each in self._names.imports_of(root, annotation)}
        if len(modules) != 1 or min(modules).startswith("typing"):
            return None
        return min(modules) + dot + rest
