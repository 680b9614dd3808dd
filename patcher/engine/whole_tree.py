"""The tree of a file where there is no recipe to narrow the work: for `inspect` and `learn`."""

import os
from collections.abc import Callable

from patcher import limits
from patcher.engine.workspace import Workspace
from patcher.languages.context import Context
from patcher.languages.front_ends import analyse
from patcher.languages.project.folders import Lister
from patcher.languages.project.project import Project
from patcher.recipe.catalogue import described_tools
from patcher.rules.tools import KnownTool
from patcher.text.documents import Document, Reader
from patcher.text.file_kinds import CONFIG_EXTENSIONS, extension
from patcher.text.notebooks import searchable_bytes
from patcher.text.source import Source
from patcher.tree.nodes import Tree


class _Everything:
    """With no recipe, any file and any statement may matter."""

    libraries = ()

    def search(self, data: bytes) -> int:
        return 1

    def takes_values(self, data: bytes) -> bool:
        return True

    def spells_a_target(self, data: bytes) -> bool:
        return True

    def spells_a_flag(self, data: bytes) -> bool:
        return True

    def waits_for_a_flag(self, data: bytes) -> bool:
        return False

    def is_enough(self, found: int) -> bool:
        return True

    def concerns_in(self, text: str) -> Callable[[str], bool]:
        return lambda code: True


def config_formats(path: str) -> list[str]:
    return [CONFIG_EXTENSIONS[extension(path)]] if extension(path) in CONFIG_EXTENSIONS else []


class WholeAnalysis:
    def __init__(self, script: Document, read: Reader) -> None:
        self._script = script
        self._read = read
        self._workspace = Workspace(read)
        self.context = Context(
            self._load,
            is_named=script.source.path.__eq__,
            holders=KnownTool(list(described_tools().values())).holders,
            config_formats=config_formats,
        )

    def _load(self, path: str) -> Source | None:
        document = self._workspace.sourced(path)
        if document and document.source.path == self._script.source.path:
            document = self._script
        return document.source if document else None

    def enter_other_files(self, list_folder: Lister) -> bool:
        """Those that it runs or imports. False if it is a program that is too large for that."""
        path = self._script.source.path
        project = Project(self._read, list_folder, _Everything(), limits.INSPECTED_STATEMENTS)
        leads = project.leads(path, searchable_bytes(path, self._script.data))
        is_python = self._script.language == "python"
        is_too_large = bool(leads) and is_python and project.is_too_large(os.path.abspath(path))
        self.context = self.context._replace(project=project, leads=[] if is_too_large else leads)
        return not is_too_large

    def tree(self) -> Tree:
        return analyse(self._script.source, self._script.language, self.context)
