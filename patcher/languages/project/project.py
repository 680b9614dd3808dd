"""Which files lead to a rule's call: by their own text, or through what they run and import."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from patcher import limits
from patcher.errors import PatcherError
from patcher.languages.project import mentions
from patcher.languages.project.folders import Folders, Lister
from patcher.languages.project.interest import Interest
from patcher.languages.project.links import Links, ScriptsNamed
from patcher.languages.project.module_paths import Located, ModulePaths
from patcher.languages.project.project_file import ProjectFile, names_one_of
from patcher.text.documents import Reader, decode
from patcher.text.file_kinds import script_language

if TYPE_CHECKING:
    from patcher.languages.python_ast.module_outline import ModuleOutline, TopStatement


class Project:
    def __init__(
        self,
        read: Reader,
        list_folder: Lister,
        interest: Interest,
        tied_statements: int = limits.TIED_STATEMENTS,
        scripts_named: ScriptsNamed | None = None,
    ) -> None:
        self._scripts_named = {} if scripts_named is None else scripts_named
        self._read = read
        self._is_over = cache(partial(ProjectFile.has_more_tied_statements, limit=tied_statements))
        self.interest = interest
        self.folders = Folders(list_folder)
        self._files: dict[str, ProjectFile] = {}
        self._ruled_out: Collection[str] = ()
        self._spells_a_flag = cache(lambda file: interest.spells_a_flag(self._data(file.path)))
        self._has_a_flag = lru_cache(256)(
            lambda text: interest.spells_a_flag(text.encode(errors="replace"))
        )
        self._added_to_path = cache(lambda path: mentions.added_to_path(self._data(path)))
        self._imports = cache(lambda path: mentions.imported_names(self._data(path)))

    @cached_property
    def module_paths(self) -> ModulePaths:
        return ModulePaths(self.folders, self.interest.libraries)

    @cached_property
    def _links(self) -> Links:
        return Links(self.folders, self.module_paths, self._scripts_named)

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
        scripts, modules = self._links.of(start.path, data)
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
        scripts, modules = self._links.of(os.path.abspath(path), data)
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
                links[file] = self._links.of(path, data)
                waiting += [*links[file][0], *links[file][1]]
        for file, (scripts, modules) in links.items():
            file.scripts = [self._files[each] for each in scripts]
            file.modules = [self._files[each] for each in modules]
        return list(links)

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
        waits_itself = self.interest.waits_for_a_flag(data)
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
