"""The copies of a Python program go to one process, where one analysis may do for them all."""

import os
from collections.abc import Hashable, Sequence

from patcher.batch import files
from patcher.errors import PatcherError
from patcher.languages.project.project import Project
from patcher.text.file_kinds import script_language

Bundle = list[Sequence[str]]  # of groups of scripts
_WORTH_A_BUNDLE = 4000  # bytes. Each process may as well analyse a smaller program itself.


def bundled(groups: Sequence[Sequence[str]], project: Project | None) -> list[Bundle]:
    """This is only a guess. `engine/copies.py` decides what is a copy."""
    by_text: dict[Hashable, Bundle] = {}
    for number, group in enumerate(groups):
        is_a_program = len(group) == 1 and script_language(group[0]) == "python"
        data = _bytes_of(group[0]) if is_a_program else b""
        key = (len(data), hash(data)) if len(data) >= _WORTH_A_BUNDLE else number
        by_text.setdefault(key, []).append(group)

    bundles = []
    for alike in by_text.values():
        bundles += _by_neighbours(alike, project) if project and len(alike) > 1 else [alike]
    return bundles


def _by_neighbours(alike: Bundle, project: Project) -> list[Bundle]:
    bundles: dict[tuple[str, ...], Bundle] = {}
    for group in alike:
        folder = os.path.dirname(os.path.abspath(group[0]))
        linked = project.linked_files(group[0], _bytes_of(group[0]))
        neighbours = tuple(os.path.relpath(each, folder) for each in linked)
        bundles.setdefault(neighbours, []).append(group)
    return list(bundles.values())


def _bytes_of(path: str) -> bytes:
    """If it cannot be read, its own analysis says why."""
    try:
        return files.read_bytes(path) or b""
    except PatcherError:
        return b""
