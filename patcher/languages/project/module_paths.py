"""Which file of the project an import leads to."""

import os
import sys
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from patcher.languages.project.folders import Folders


class Located(NamedTuple):
    """A module of the project, or a name in one."""

    path: str  # the module's file; a package without `__init__.py` has none, but has this path
    name: str = ""


class ModulePaths:
    def __init__(self, folders: Folders, libraries: Collection[str]) -> None:
        """A rule knows a library by its name, so a copy of one in the project is not looked at."""
        self._folders = folders
        self._libraries = libraries
        self._roots = cache(self._find_roots)

    def locate(self, importer: str, name: str, added: Sequence[str] = ()) -> Located | None:
        """`added`: folders that the importer puts on `sys.path`."""
        folder = os.path.dirname(importer)
        steps = name.lstrip(".").split(".")
        if name.startswith("."):
            for _ in range(len(name) - len(name.lstrip(".")) - 1):
                folder = os.path.dirname(folder)
            return self._below(folder, list(filter(None, steps)))

        if steps[0] in self._libraries or steps[0] in sys.stdlib_module_names:
            return None
        for root in self._roots(folder, tuple(added)):
            if self._has_module(root, steps[0]):
                located = self._below(root, steps)
                if located and located.path != importer:
                    return located
        return None

    def _find_roots(self, folder: str, added: tuple[str, ...]) -> list[str]:
        """A package's own folder comes last: it counts only for a file that is run as a script."""
        folders = self._folders
        roots = []
        for each in folders.around(folder):
            roots += [os.path.normpath(os.path.join(each, extra)) for extra in added]
            if not folders.is_package(each):
                roots.append(each)
                if "src" in folders.listing(each).folders:
                    roots.append(os.path.join(each, "src"))
        return list(dict.fromkeys([*roots, folder]))

    def _has_module(self, folder: str, name: str) -> bool:
        listing = self._folders.listing(folder)
        return f"{name}.py" in listing.files or name in listing.folders

    def _below(self, folder: str, steps: Sequence[str]) -> Located | None:
        folders = self._folders
        for index, step in enumerate(steps):
            inner = os.path.join(folder, step)
            is_folder = folders.has_folder(inner)
            if folders.has_file(f"{inner}.py") and not (is_folder and folders.is_package(inner)):
                return Located(f"{inner}.py", "".join(steps[index + 1 : index + 2]))
            if not is_folder:
                return Located(_init(folder), step) if folders.is_package(folder) else None
            folder = inner
        return Located(_init(folder))


def _init(folder: str) -> str:
    return os.path.join(folder, "__init__.py")
