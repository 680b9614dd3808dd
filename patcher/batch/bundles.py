"""The copies of a Python program go to one process, where one analysis may do for them all."""

import os
from collections import Counter
from collections.abc import Hashable, Sequence

from patcher.batch import files
from patcher.errors import PatcherError
from patcher.languages.project.project import Project
from patcher.text.file_kinds import script_language

Bundle = list[Sequence[str]]  # of groups of scripts


def bundled(groups: Sequence[Sequence[str]], project: Project | None) -> list[Bundle]:
    """This is only a guess. `engine/copies.py` decides what is a copy."""
    names = Counter(os.path.basename(group[0]) for group in groups)
    by_text: dict[Hashable, Bundle] = {}
    for number, group in enumerate(groups):
        name = os.path.basename(group[0])
        may_be_a_copy = len(group) == 1 and names[name] > 1 and script_language(name) == "python"
        key = (name, hash(_bytes_of(group[0]))) if may_be_a_copy else number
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
