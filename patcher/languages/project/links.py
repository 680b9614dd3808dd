"""The files that a file may run or import, going by its text."""

import os
from collections.abc import Iterator

from patcher.languages.project import mentions
from patcher.languages.project.folders import Folders
from patcher.languages.project.module_paths import ModulePaths

# By a file's path and the hash of its bytes. No recipe has a part in them, so recipes can share it.
ScriptsNamed = dict[tuple[str, int], set[str]]


class Links:
    def __init__(self, folders: Folders, module_paths: ModulePaths, known: ScriptsNamed) -> None:
        self._folders = folders
        self._known = known
        self._module_paths = module_paths

    def of(self, path: str, data: bytes) -> tuple[list[str], list[str]]:
        """The scripts, and the modules. `path` is absolute."""
        key = path, hash(data)
        if key not in self._known:
            self._known[key] = set(self._scripts_named(path, data))
        scripts = self._known[key]
        modules: set[str] = set()
        added = mentions.added_to_path(data)
        for name in mentions.imported_names(data):
            located = self._module_paths.locate(path, name, added)
            if located:
                modules.update(self._with_its_package(located.path))
        return sorted(scripts - {path}), sorted(modules - {path})

    def _with_its_package(self, module: str) -> Iterator[str]:
        """A name may be reached through the package, or be one that the package gives it."""
        for path in (module, os.path.join(os.path.dirname(module), "__init__.py")):
            if self._folders.has_file(path):
                yield path

    def _scripts_named(self, path: str, data: bytes) -> Iterator[str]:
        names = mentions.script_names(data)
        if not any(names):
            return
        words = mentions.words_in(data)
        pieces = set(mentions.pieces_of(" ".join(words))) if names.endings else set()
        for folder in self._folders.named_by(os.path.dirname(path), words):
            for name in self._folders.listing(folder).files.intersection(names.whole):
                yield os.path.join(folder, name)
            if names.endings:
                yield from self._put_together(folder, tuple(names.endings), pieces)
            for module in names.modules:
                yield from filter(self._folders.has_file, files_of_module(folder, module))

    def _put_together(
        self, folder: str, endings: tuple[str, ...], pieces: set[str]
    ) -> Iterator[str]:
        """The scripts whose names can be made of these pieces."""
        for name in self._folders.listing(folder).files:
            if name.endswith(endings) and pieces.issuperset(mentions.pieces_of(name)):
                yield os.path.join(folder, name)


def files_of_module(folder: str, module: str) -> tuple[str, str]:
    """What `python -m` runs."""
    path = os.path.join(folder, *module.split("."))
    return f"{path}.py", os.path.join(path, "__main__.py")
