"""What a name in the program refers to: its scope, the imports that bind it, and its full name."""

import ast
import builtins
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import libcst as cst

from patcher import limits
from patcher.languages.python.objects import ways_to
from patcher.languages.python.patterns.nodes import Comprehension, SyntaxTree
from patcher.languages.python.syntax import dotted, module_of
from patcher.languages.python.visits import Visits
from patcher.languages.python_ast.code_patterns import dotted_text
from patcher.languages.python_ast.descent import all_nodes
from patcher.languages.python_ast.module_outline import aliases_in
from patcher.languages.python_ast.scopes import (
    definitions_in,
    dotted_name,
    name_bound_by,
    nodes_in_scope,
    scope_of,
)

ScopeOwner = cst.Module | cst.FunctionDef | cst.ClassDef | cst.Lambda | Comprehension
ImportStatement = cst.Import | cst.ImportFrom


class ImportedAlias(NamedTuple):
    statement: ImportStatement
    alias: cst.ImportAlias
    local_name: str
    stands_for: str  # what the local name is
    imports: str  # the same, but in `import a.b` that is a, and this is a.b
    scope: ScopeOwner

    @property
    def binds_only_a_root(self) -> bool:
        return self.stands_for != self.imports

    @property
    def spelling(self) -> str:
        """Of its uses. Those of `import a.b` are the ones that go through a.b."""
        return self.imports if self.binds_only_a_root else self.local_name


class Names:
    def __init__(self, syntax: SyntaxTree, visits: Visits) -> None:
        self._syntax = syntax
        self._visits = visits
        self._parsed = syntax.parsed
        self._assigned: dict[ScopeOwner, set[str]] = {}
        self._variables: dict[ScopeOwner, set[str]] = {}
        self._chains: dict[ScopeOwner, Counter[str]] = {}
        self.star_imports: dict[str, ImportStatement] = {}  # by their modules
        self.imports: list[ImportedAlias] = []
        self._by_name: dict[tuple[ScopeOwner, str], list[ImportedAlias]] = {}
        statements = sorted(syntax.of_kind(cst.Import, cst.ImportFrom), key=self._start)
        for statement in statements:
            assert isinstance(statement, ImportStatement)
            self._note_import(statement)

    def _start(self, node: cst.CSTNode) -> int:
        return self._syntax.span(node).start

    def _note_import(self, statement: ImportStatement) -> None:
        module = module_of(statement)
        if isinstance(statement.names, cst.ImportStar):
            self.star_imports[module] = statement
            return
        for alias in statement.names:
            name = local_name = alias.evaluated_name
            imports = stands_for = dotted_name(module, name) if module else name
            if alias.evaluated_alias:
                local_name = alias.evaluated_alias
            elif not module:
                local_name = stands_for = name.partition(".")[0]
            scope = self.scope_of(local_name, statement)
            found = ImportedAlias(statement, alias, local_name, stands_for, imports, scope)
            self.imports.append(found)
            self._by_name.setdefault((scope, local_name), []).append(found)

    # Scopes.

    def scopes_around(self, node: cst.CSTNode) -> Iterator[ScopeOwner]:
        """Those whose names it can see, the innermost first."""
        is_innermost = True
        for child, parent in self._syntax.upward(node):
            if isinstance(parent, cst.FunctionDef | cst.Lambda) and child is parent.body:
                yield parent
                is_innermost = False
            elif isinstance(parent, cst.ClassDef) and child is parent.body and is_innermost:
                yield parent
                is_innermost = False
            elif isinstance(parent, Comprehension):
                if not self._syntax.is_inside(node, parent.for_in.iter):
                    yield parent
                    is_innermost = False
        yield self._parsed.module

    def scope_of(self, name: str, node: cst.CSTNode) -> ScopeOwner:
        """The one that the name belongs to, where it is used at this node."""
        for owner in self.scopes_around(node):
            if isinstance(owner, cst.Module):
                break
            scope = self._parsed.scope(owner.for_in if isinstance(owner, Comprehension) else owner)
            if name in scope.declared_global:
                break
            if name in scope.bound:
                return owner
        return self._parsed.module

    def imports_of(self, name: str, node: cst.CSTNode) -> Sequence[ImportedAlias]:
        return self._by_name.get((self.scope_of(name, node), name), ())

    def is_assigned(self, name: str, node: cst.CSTNode) -> bool:
        """By anything but an import."""
        owner = self.scope_of(name, node)
        if not isinstance(owner, cst.Module | cst.FunctionDef | cst.ClassDef):
            return True
        if owner not in self._assigned:
            self._assigned[owner] = _assigned_in(self._whole(owner))
        return name in self._assigned[owner]

    def is_builtin(self, name: str, node: cst.CSTNode) -> bool:
        if not hasattr(builtins, name):
            return False
        return not self.is_assigned(name, node) and not self.imports_of(name, node)

    def _whole(self, owner: ScopeOwner) -> ast.Module | ast.stmt:
        if isinstance(owner, cst.FunctionDef | cst.ClassDef):
            return self._parsed.definition(owner)
        return self._parsed.whole

    # Uses, in all of the file. Those of a name that an inner scope hides count too.

    def chains_in(self, owner: ScopeOwner) -> Counter[str]:
        """How often each name is spelled, and each start of a name like a.b.c."""
        if owner not in self._chains:
            self._chains[owner] = Counter(_spelled(self._whole(owner)))
        return self._chains[owner]

    @cached_property
    def libraries(self) -> set[str]:
        """Those that the file imports anywhere."""
        roots: set[str] = set()
        for node in all_nodes(self._parsed.whole):
            if isinstance(node, ast.Import | ast.ImportFrom):
                roots.update(name.partition(".")[0] for _, name in aliases_in(node))
        return roots

    def spelled_around(self, node: cst.CSTNode) -> set[str]:
        """The variables of the outermost function around the node, or else of the file."""
        owner: ScopeOwner = self._parsed.module
        for child, parent in self._syntax.upward(node):
            if isinstance(parent, cst.FunctionDef) and child is parent.body:
                owner = parent
        if owner not in self._variables:
            self._variables[owner] = set(
                filter(None, map(_variable_in, all_nodes(self._whole(owner))))
            )
        return self._variables[owner]

    def is_exported(self, imported: ImportedAlias) -> bool:
        if not isinstance(imported.scope, cst.Module) or imported.binds_only_a_root:
            return False
        is_a_package = os.path.basename(self._parsed.source.path).lower() == "__init__.py"
        return is_a_package or imported.local_name in self._listed_in_all

    @cached_property
    def _listed_in_all(self) -> set[object]:
        listed: set[object] = set()
        if "__all__" not in self._parsed.source.text:
            return listed
        for statement in self._parsed.whole.body:
            nodes = list(all_nodes(statement))
            if any(dotted_text(node) == "__all__" for node in nodes):
                listed.update(node.value for node in nodes if isinstance(node, ast.Constant))
        return listed

    def is_only_for_its_uses(self, imported: ImportedAlias) -> bool:
        """Then the import can go, once they are all rewritten."""
        name, statement = imported.local_name, imported.statement
        namesakes = [each.spelling for each in self.imports_of(name, statement)]
        if namesakes.count(imported.spelling) > 1 or self.is_assigned(name, statement):
            return False
        is_used = bool(self.chains_in(imported.scope)[imported.spelling])
        return is_used and not self.is_exported(imported)

    # Full names.

    def full_names(self, node: cst.CSTNode) -> list[str]:
        """All that a name or an attribute may be. One that begins with ? is of unknown origin."""
        root = dotted(node).partition(".")[0]
        if root and not self.is_assigned(root, node):
            rest = dotted(node)[len(root) :]
            names = self._of_unassigned(root, node)
            if len(names) == 1 or not self.imports_of(root, node):
                return [self._through_the_project(name) + rest if rest else name for name in names]
        if isinstance(node, cst.Attribute):
            return [f"{name}.{node.attr.value}" for name in self._by_values(node.value)]
        return self._by_values(node) if root and self.imports_of(root, node) else []

    def _of_unassigned(self, name: str, node: cst.CSTNode) -> list[str]:
        imported = [each.stands_for for each in self.imports_of(name, node)]
        if imported:
            return list(dict.fromkeys(imported))
        if hasattr(builtins, name):
            return [f"builtins.{name}"]
        starred = [dotted_name(module, name) for module in self.star_imports]
        in_the_project = [each for each in starred if self._through_the_project(each) != each]
        return in_the_project[-1:] or starred or [f"?.{name}"]

    def _by_values(self, node: cst.CSTNode) -> list[str]:
        names: list[str] = []
        for value in self._visits.values(node):
            names += ways_to(value)
        return list(dict.fromkeys(names))

    def _through_the_project(self, name: str) -> str:
        """After `import kit` in the module `common`, `common.kit` is `kit`."""
        project = self._visits.project
        waiting = [(os.path.abspath(self._parsed.source.path), name)]
        for _ in range(limits.IMPORT_ROUNDS):
            if not project or not waiting:
                break
            located = project.locate(*waiting.pop(0))
            outline = project.outline(located.path) if located and located.name else None
            if not located or not outline:
                continue
            imported = outline.aliases.get(located.name, set())
            if located.name not in outline.names:
                for star in sorted(outline.aliases.get("*", ())):
                    waiting.append((located.path, star.removesuffix("*") + located.name))
            elif len(imported) == 1 and project.locate(located.path, min(imported)):
                waiting.append((located.path, min(imported)))
            elif len(imported) == 1:
                return min(imported)
        return name


def _assigned_in(owner: ast.Module | ast.stmt) -> set[str]:
    names = set()
    for node in nodes_in_scope(getattr(owner, "body", ())):
        if not isinstance(node, ast.alias):
            names.add(name_bound_by(node) or "")
    if isinstance(owner, ast.FunctionDef | ast.AsyncFunctionDef):
        names.update(node.arg for node in all_nodes(owner.args) if isinstance(node, ast.arg))
    if isinstance(owner, ast.Module):
        names |= _assigned_as_global(owner)
    return names


def _assigned_as_global(module: ast.Module) -> set[str]:
    declared: set[str] = set()
    for definition in definitions_in(module.body):
        declared.update(scope_of(definition).declared_global)
    assigned = set()
    for node in all_nodes(module) if declared else ():
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            assigned.add(node.id)
    return declared & assigned


def _variable_in(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name) | ast.arg(arg=name):
            return name
    return name_bound_by(node)


def _spelled(owner: ast.AST) -> Iterator[str]:
    for node in all_nodes(owner):
        if isinstance(node, ast.Name | ast.Attribute):
            yield dotted_text(node)
