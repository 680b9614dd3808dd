"""Which files lead to a rule's call: by their own text, or through what they run and import."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Protocol

from patcher import limits
from patcher.errors import PatcherError
from patcher.languages.project import mentions
from patcher.languages.project.folders import Folders, Lister
from patcher.languages.project.module_paths import Located, ModulePaths
from patcher.text.documents import Reader, decode
from patcher.text.file_kinds import script_language

if TYPE_CHECKING:
    from patcher.languages.python_ast.module_outline import ModuleOutline, TopStatement


class Interest(Protocol):
    """What the rules look for, as far as another file may give it a value."""

    @property
    def libraries(self) -> Collection[str]: ...

    def search(self, data: bytes) -> int:
        """A bit for each text that is found, so that files' answers can be joined."""

    def takes_values(self, data: bytes) -> bool:
        """Whether a file has a call, or the like, whose values a rule reads."""

    def spells_a_target(self, data: bytes) -> bool:
        """More than a tool's name alone, which may be a plain word."""

    def spells_a_flag(self, data: bytes) -> bool: ...

    def waits_for_a_flag(self, data: bytes) -> bool:
        """Of a file that takes values: it only names a tool that is for general use."""

    def is_enough(self, found: int) -> bool:
        """Whether files that have these texts between them may hold a fault."""

    def concerns_in(self, text: str) -> Callable[[str], bool]:
        """For the statements of this file."""


class ProjectFile:
    def __init__(self, path: str, *, is_python: bool) -> None:
        self.path = path
        self.is_python = is_python
        self.scripts: list[ProjectFile] = []  # that it may run
        self.modules: list[ProjectFile] = []  # that it may import
        self.takes_values = False
        self.leads_to_rules = False
        self.waits_for_a_flag = True  # it matters only to a caller that has a rule's flag
        self.leads: list[ProjectFile] = []  # those of the above through which it does
        self.found = 0  # in itself and, if it leads to the rules, in the files on the way
        self.leading_names: set[str] = set()  # of a module: those whose code leads to the rules
        self.tied_statements = 0  # of Python: those that a walk on the way to the rules may visit

    def answer(self) -> tuple[object, ...]:
        """All that the files which use it go by."""
        return self.leads_to_rules, self.waits_for_a_flag, self.found, len(self.leading_names)

    def with_all_leads(self, *, only_modules: bool) -> Iterator[ProjectFile]:
        waiting, seen = [self], {self}
        while waiting:
            file = waiting.pop()
            yield file
            new = set(file.leads) - seen
            if only_modules:
                new.intersection_update(file.modules)
            seen |= new
            waiting += new

    def has_more_tied_statements(self, limit: int) -> bool:
        """With those of the modules on the way. A script that it runs is walked by itself."""
        count = 0
        for file in self.with_all_leads(only_modules=True):
            count += file.tied_statements
            if count > limit:
                return True
        return False


class Project:
    def __init__(
        self,
        read: Reader,
        list_folder: Lister,
        interest: Interest,
        tied_statements: int = limits.TIED_STATEMENTS,
    ) -> None:
        self._read = read
        self._is_over = cache(lambda file: file.has_more_tied_statements(tied_statements))
        self.interest = interest
        self.folders = Folders(list_folder)
        self._files: dict[str, ProjectFile] = {}
        self._ruled_out: Collection[str] = ()
        self._spells_a_flag = cache(lambda file: interest.spells_a_flag(self._data(file.path)))
        self._has_a_flag = lru_cache(256)(lambda text: interest.spells_a_flag(os.fsencode(text)))
        self._added_to_path = cache(lambda path: mentions.added_to_path(self._data(path)))
        self._imports = cache(lambda path: mentions.imported_names(self._data(path)))

    @cached_property
    def module_paths(self) -> ModulePaths:
        return ModulePaths(self.folders, self.interest.libraries)

    def rule_out(self, paths: set[str]) -> None:
        """Files that are known to lead nowhere, by their paths from the current folder."""
        self._ruled_out = paths

    def file(self, path: str) -> ProjectFile:
        """A script or a module, by its absolute path."""
        if path not in self._files:
            self._settle(self._explore([path]))
        return self._files[path]

    def is_too_large(self, path: str) -> bool:
        """No walk goes into such Python code from another file, or from it into another."""
        return self._is_over(self.file(path))

    def leads_to_a_target(self, file: ProjectFile) -> bool:
        on_the_way = file.with_all_leads(only_modules=False)
        return any(self.interest.spells_a_target(self._data(each.path)) for each in on_the_way)

    def leads(self, path: str, data: bytes) -> list[ProjectFile]:
        """The files that this one may run or import, to the effect that a rule gets a value."""
        start = ProjectFile(os.path.abspath(path), is_python=False)
        scripts, modules = self._links(start.path, data)
        self._settle(self._explore([*scripts, *modules]))
        start.scripts = [self._files[each] for each in scripts]
        start.modules = [self._files[each] for each in modules]
        leads = [each for each in self._leads_of(start, data) if not self._is_over(each)]
        if not self._may_have_a_flag(data, leads):
            leads = [each for each in leads if not each.waits_for_a_flag]
        if not leads:
            return []
        found = self.interest.search(data)
        for lead in leads:
            found |= lead.found
        return leads if self.interest.is_enough(found) else []

    def _may_have_a_flag(self, data: bytes, leads: list[ProjectFile]) -> bool:
        """Of its own, or from a file that it sources or imports."""
        return self.interest.spells_a_flag(data) or any(map(self._spells_a_flag, leads))

    def is_worth_entering(self, path: str, texts_so_far: Iterable[str]) -> bool:
        file = self.file(path)
        if not file.leads_to_rules or self._is_over(file):
            return False
        return not file.waits_for_a_flag or any(map(self._has_a_flag, texts_so_far))

    def linked_files(self, path: str, data: bytes) -> list[str]:
        """The scripts that it may run, and the modules that it may import."""
        scripts, modules = self._links(os.path.abspath(path), data)
        return [*scripts, *modules]

    def locate(self, importer: str, name: str) -> Located | None:
        """`importer` is an absolute path."""
        located = self.module_paths.locate(importer, name, self._added_to_path(importer))
        return self._unless_hidden(located) if located else None

    def member(self, module: str, name: str) -> Located | None:
        if os.path.basename(module) != "__init__.py":
            return Located(module, name)
        return self.locate(module, f".{name}")

    def _unless_hidden(self, located: Located) -> Located:
        """After `from .part import part` in a package, that name is no longer the module."""
        folder, file_name = os.path.split(located.path)
        package = os.path.join(folder, "__init__.py")
        stem = file_name.removesuffix(".py")
        if not located.name and self.folders.is_package(folder):
            if any(each.endswith(f".{stem}.{stem}") for each in self._imports(package)):
                return Located(package, stem)
        return located

    def outline(self, path: str) -> ModuleOutline | None:
        """None if it is not there, or does not parse."""
        from patcher.languages.python_ast.module_outline import outline_of

        try:
            return outline_of(decode(path, self._data(path)).source.text)
        except PatcherError:
            return None

    def names_with(self, module: str, name: str) -> set[str]:
        """A name of a module, with those of the functions that may change its value."""
        outline = self.outline(module)
        names = {name}
        for statement in outline.statements_for(names) if outline else ():
            if name in statement.changes and statement.is_definition:
                names |= statement.binds
        return names

    def _data(self, path: str) -> bytes:
        """What cannot be read leads nowhere. If it was named, its own analysis says why."""
        try:
            found = self._read(path)
        except PatcherError:
            return b""
        return found[1] if found else b""

    # The links between files.

    def _explore(self, paths: list[str]) -> list[ProjectFile]:
        """Gives the files that are new, with those that they lead to."""
        links: dict[ProjectFile, tuple[list[str], list[str]]] = {}
        waiting = list(paths)
        while waiting:
            path = waiting.pop()
            if path in self._files:
                continue
            is_ruled_out = bool(self._ruled_out) and os.path.relpath(path) in self._ruled_out
            data = b"" if is_ruled_out else self._data(path)
            language = script_language(path, data)
            file = self._files[path] = ProjectFile(path, is_python=language == "python")
            if language and data:
                file.takes_values = self.interest.takes_values(data)
                links[file] = self._links(path, data)
                waiting += [*links[file][0], *links[file][1]]
        for file, (scripts, modules) in links.items():
            file.scripts = [self._files[each] for each in scripts]
            file.modules = [self._files[each] for each in modules]
        return list(links)

    def _links(self, path: str, data: bytes) -> tuple[list[str], list[str]]:
        scripts = set(self._scripts_named(path, data))
        modules: set[str] = set()
        added = mentions.added_to_path(data)
        for name in mentions.imported_names(data):
            located = self.module_paths.locate(path, name, added)
            if located:
                modules.update(self._with_its_package(located.path))
        return sorted(scripts - {path}), sorted(modules - {path})

    def _with_its_package(self, module: str) -> Iterator[str]:
        """A name may be reached through the package, or be one that the package gives it."""
        for path in (module, os.path.join(os.path.dirname(module), "__init__.py")):
            if self.folders.has_file(path):
                yield path

    def _scripts_named(self, path: str, data: bytes) -> Iterator[str]:
        names = mentions.script_names(data)
        if not any(names):
            return
        words = mentions.words_in(data)
        pieces = set(mentions.pieces_of(" ".join(words))) if names.endings else set()
        for folder in self.folders.named_by(os.path.dirname(path), words):
            for name in self.folders.listing(folder).files.intersection(names.whole):
                yield os.path.join(folder, name)
            if names.endings:
                yield from self._put_together(folder, tuple(names.endings), pieces)
            for module in names.modules:
                yield from filter(self.folders.has_file, files_of_module(folder, module))

    def _put_together(
        self, folder: str, endings: tuple[str, ...], pieces: set[str]
    ) -> Iterator[str]:
        """The scripts whose names can be made of these pieces."""
        for name in self.folders.listing(folder).files:
            if name.endswith(endings) and pieces.issuperset(mentions.pieces_of(name)):
                yield os.path.join(folder, name)

    # What each file leads to.

    def _settle(self, new: list[ProjectFile]) -> None:
        """A file's answer only ever grows, so this ends also where files lead to each other."""
        users: dict[ProjectFile, list[ProjectFile]] = {}
        for file in new:
            for linked in (*file.scripts, *file.modules):
                users.setdefault(linked, []).append(file)
        waiting = deque(reversed(new))
        is_waiting = set(new)
        while waiting:
            file = waiting.popleft()
            is_waiting.remove(file)
            before = file.answer()
            self._update(file)
            if file.answer() != before:
                for user in users.get(file, ()):
                    if user not in is_waiting:
                        is_waiting.add(user)
                        waiting.append(user)

    def _update(self, file: ProjectFile) -> None:
        linked = (*file.scripts, *file.modules)
        if not file.takes_values and not any(each.leads_to_rules for each in linked):
            return
        data = self._data(file.path)
        leads = self._leads_of(file, data)
        if not file.takes_values and not leads:
            return
        file.leads_to_rules = True
        file.leads = leads
        waits_itself = not file.takes_values or self.interest.waits_for_a_flag(data)
        file.waits_for_a_flag = waits_itself and all(each.waits_for_a_flag for each in leads)
        file.found |= self.interest.search(data)
        for lead in leads:
            file.found |= lead.found
        outline = self.outline(file.path) if file.is_python else None
        if outline:
            concerns = self.interest.concerns_in(os.fsdecode(data)) if file.takes_values else None
            code = [each for each in outline.statements if not each.is_import]
            goals = list(filter(partial(self._is_goal, file, concerns), code))
            imported = self._leading_imports(file, concerns, outline)
            file.leading_names |= outline.names_leading_to(goals, imported)
            file.tied_statements = outline.count_tied_to(goals, file.leading_names)
            for star in outline.aliases.get("*", ()):
                file.leading_names |= self._leading_names_of(file.path, star.removesuffix("*"))

    def _leads_of(self, file: ProjectFile, data: bytes) -> list[ProjectFile]:
        leads = [script for script in file.scripts if script.leads_to_rules]
        for module in file.modules:
            if any(os.fsencode(name) in data for name in module.leading_names):
                leads.append(module)
            elif module.leading_names and b"import *" in data:
                leads.append(module)
        return leads

    def _leading_imports(
        self, file: ProjectFile, concerns: Callable[[str], bool] | None, outline: ModuleOutline
    ) -> set[str]:
        """Name by name, as one statement may bring many that have nothing to do with the rules."""
        aliases = set()
        for statement in outline.statements:
            for alias, name in statement.imports if statement.is_import else ():
                if (concerns and concerns(name)) or self.is_leading(self.locate(file.path, name)):
                    aliases.add(alias)
        return aliases

    def _is_goal(
        self, file: ProjectFile, concerns: Callable[[str], bool] | None, statement: TopStatement
    ) -> bool:
        if concerns and concerns(statement.text):
            return True
        if names_one_of(statement.text, [each for each in file.scripts if each.leads_to_rules]):
            return True
        if not any(module.leading_names for module in file.modules):
            return False
        outline = self.outline(file.path)
        assert outline
        names = [name for _, name in statement.imports]
        for root, rest in statement.chains:
            names += [name + rest for name in outline.aliases.get(root, ())]
            names += [star.removesuffix("*") + root for star in outline.aliases.get("*", ())]
        return any(self.is_leading(self.locate(file.path, name)) for name in names)

    def is_leading(self, located: Located | None) -> bool:
        """Whether a module's name is known to have code that leads to the rules."""
        module = self._files.get(located.path) if located else None
        return bool(located and module and located.name in module.leading_names)

    def _leading_names_of(self, importer: str, module: str) -> set[str]:
        located = self.locate(importer, module.removesuffix(".") or ".")
        if not located or located.path not in self._files:
            return set()
        return self._files[located.path].leading_names


def files_of_module(folder: str, module: str) -> tuple[str, str]:
    """What `python -m` runs."""
    path = os.path.join(folder, *module.split("."))
    return f"{path}.py", os.path.join(path, "__main__.py")


def names_one_of(code: str, scripts: Collection[ProjectFile]) -> bool:
    """Whether a statement's text may name one of these."""
    if not scripts:
        return False
    names = mentions.script_names(code.replace("\n", " \n").encode(errors="replace"))
    for script in scripts:
        folder, name = os.path.split(script.path)
        stem = os.path.basename(folder) if name == "__main__.py" else name.removesuffix(".py")
        if name in code or name.endswith(tuple(names.endings)):
            return True
        if "-m" in code and stem in code:
            return True
    return False
