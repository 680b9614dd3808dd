"""How a library's name is written at one place: with the file's own alias, or with a new import."""

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.patterns.effects import statement_of
from patcher.languages.python.patterns.finding import Match
from patcher.languages.python.patterns.names import ImportedAlias
from patcher.languages.python.patterns.pieces import Pieces
from patcher.languages.python.patterns.statements import statements_in
from patcher.languages.python.syntax import dotted, small_statements
from patcher.text.mapped import MappedText
from patcher.tree.nodes import is_within


class NewImport(NamedTuple):
    module: str  # empty for a plain `import`
    name: str
    local_name: str
    beside: cst.CSTNode  # an import that it follows, or else a statement that it goes before

    @property
    def written_name(self) -> str:
        return self.name if self.local_name == self.name else f"{self.name} as {self.local_name}"

    @property
    def code(self) -> str:
        start = f"from {self.module} " if self.module else ""
        return f"{start}import {self.written_name}"


class Speller:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._program = match.program
        self._syntax = match.program.syntax
        self._names = match.program.names
        self.new_imports: list[NewImport] = []
        self.reused: set[str] = set()  # what is written through a name that the file has

        self.old_imports: list[ImportedAlias] = []  # of the names that the pattern spells
        self._old_modules: set[str] = set()  # those among them that are more than the library
        for node, name in match.shape.named:
            for imported in self._names.imports_of(_root_of(node), node):
                self.old_imports.append(imported)
                if "." in imported.imports and is_within(name, imported.imports):
                    self._old_modules.add(imported.imports)

    def builtin(self, name: str) -> str:
        node = self._match.node
        hiding = self._names.imports_of(name, node)
        goes = all(each in self.old_imports and each.imports in self._old_names for each in hiding)
        if self._names.is_assigned(name, node) or not goes:
            raise CannotEdit(f"the name `{name}` means something else here")
        return name

    def variable(self, name: str) -> str:
        node = self._match.node
        if not self._names.is_assigned(name, node) and not self._names.imports_of(name, node):
            raise CannotEdit(f"there is no `{name}` here")
        self.reused.add(name)
        return name

    def library_name(self, name: str) -> Pieces:
        for node, start in self._old_starts():
            if self._leads_to(start, name):
                self.reused.add(dotted(node) + name[len(start) :])
                return [self._syntax.outer_span(node), name[len(start) :]]
        usable = [each for each in self._usable_imports() if self._leads_to(each.stands_for, name)]
        if usable:
            nearest = max(usable, key=lambda each: len(each.stands_for))
            written = nearest.local_name + name[len(nearest.stands_for) :]
            self.reused.add(written)
            return [written]
        return [self._with_new_import(name)]

    @property
    def _old_names(self) -> list[str]:
        return [name for _, name in self._match.shape.named]

    def _old_starts(self) -> Iterator[tuple[cst.CSTNode, str]]:
        """The names that the match spells, and each start of those, the longest first."""
        for node, name in self._match.shape.named:
            yield node, name
            while isinstance(node, cst.Attribute) and "." in name:
                node, name = node.value, name.rpartition(".")[0]
                yield node, name

    def _leads_to(self, start: str, name: str) -> bool:
        """A library whose parts the file has to import one by one may not load the new part."""
        if not is_within(name, start):
            return False
        *on_the_way, _ = name.removeprefix(start).lstrip(".").split(".")
        may_be_a_submodule = bool(on_the_way) and not on_the_way[0][0].isupper()
        if not may_be_a_submodule or not self._old_modules:
            return True
        submodule = f"{start}.{on_the_way[0]}"
        return any(is_within(each.imports, submodule) for each in self._usable_imports())

    def _usable_imports(self) -> list[ImportedAlias]:
        """Those that have surely run when the match does, and whose name means nothing else."""
        node = self._match.node
        usable = []
        for imported in self._names.imports:
            namesakes = self._names.imports_of(imported.local_name, node)
            is_alone = {each.stands_for for each in namesakes} == {imported.stands_for}
            if imported in namesakes and is_alone and self._has_run(imported):
                if not self._names.is_assigned(imported.local_name, node):
                    usable.append(imported)
        return usable

    def _has_run(self, imported: ImportedAlias) -> bool:
        node = self._match.node
        for child, parent in self._syntax.upward(imported.statement):
            if parent is imported.scope:
                break
            is_in_an_arm = isinstance(parent, cst.If | cst.For | cst.While | cst.MatchCase)
            if is_in_an_arm or isinstance(parent, cst.ExceptHandler):
                if not self._syntax.is_inside(node, child):
                    return False
        is_earlier = self._syntax.span(imported.statement).start < self._match.span.start
        return is_earlier or self._function() not in (None, imported.scope)

    def _function(self) -> cst.FunctionDef | None:
        around = self._names.scopes_around(self._match.node)
        return next((each for each in around if isinstance(each, cst.FunctionDef)), None)

    # A new import.

    def _with_new_import(self, name: str) -> str:
        choices = self._names_to_import(name)
        free = [each for each in choices if self._is_free(each.rpartition(".")[2], each)]
        imported = (free or choices)[0]
        module, _, last = imported.rpartition(".")
        local_name = last
        if not free:
            local_name = f"{module.rpartition('.')[2]}_{last}".lstrip("_")
        while not self._is_free(local_name, imported):
            local_name += "_"
        self._program.claimed_names[local_name] = imported
        self.new_imports.append(NewImport(module, last, local_name, self._place_for(name)))
        return local_name + name[len(imported) :]

    def _names_to_import(self, name: str) -> list[str]:
        """The best first. `from a import b` serves a submodule and an attribute alike."""
        holder = _holder_of(name)
        choices = [holder]
        outer, _, last = holder.rpartition(".")
        if last[0].isupper() and outer:
            choices.append(outer)
        parent = name.rpartition(".")[0]
        for node, old_name in self._match.shape.named:
            if isinstance(node, cst.Name) and old_name.rpartition(".")[0] == parent:
                return [name, *choices]
        return choices

    def _is_free(self, local_name: str, imported: str) -> bool:
        if self._program.claimed_names.get(local_name, imported) != imported:
            return False
        namesakes = [each for each in self._names.imports if each.local_name == local_name]
        if namesakes:
            is_the_same = all(each.stands_for == imported for each in namesakes)
            return is_the_same and not self._names.is_assigned(local_name, self._match.node)
        is_used = self._names.chains_in(self._program.parsed.module)[local_name]
        return not is_used and local_name not in self._program.parsed.bound_names

    def _place_for(self, name: str) -> cst.CSTNode:
        """Where the library is imported already, so that it is not needed any sooner."""
        library = name.partition(".")[0]
        usable = self._usable_imports()
        of_the_library = [each for each in usable if is_within(each.imports, library)]
        beside = [*filter(self._has_run, self.old_imports), *of_the_library]
        if beside:
            return beside[0].statement
        for module, statement in self._names.star_imports.items():
            if is_within(module, library):
                return statement
        if library in self._names.libraries:
            function = self._function()
            if function:
                return _first_statement(function.body)
            return statement_of(self._syntax, self._match.node)
        at_the_top = [each.statement for each in usable if self._is_at_the_top(each)]
        if at_the_top:
            return at_the_top[-1]
        if isinstance(self._program.source, MappedText):  # its first line may be no Python
            return self._outermost_statement()
        return _first_statement(self._program.parsed.module)

    def _outermost_statement(self) -> cst.CSTNode:
        *_, (line, _) = self._syntax.upward(self._match.node)
        return small_statements(line)[0]

    def _is_at_the_top(self, imported: ImportedAlias) -> bool:
        line = self._syntax.parents[imported.statement]
        is_earlier = self._syntax.span(line).start < self._match.span.start
        return is_earlier and isinstance(self._syntax.parents[line], cst.Module)


def _root_of(node: cst.CSTNode) -> str:
    return dotted(node).partition(".")[0]


def _holder_of(name: str) -> str:
    """The module or the class that has it. By Python's custom, only a class has a capital first."""
    steps = name.split(".")[:-1]
    for index, step in enumerate(steps):
        if index and step[0].isupper():
            return ".".join(steps[: index + 1])
    return ".".join(steps)


def _first_statement(block: cst.Module | cst.BaseSuite) -> cst.CSTNode:
    """After a docstring."""
    statements = statements_in(block)
    match statements:
        case [cst.Expr(value=cst.SimpleString()), second, *_]:
            return second
    return statements[0]
