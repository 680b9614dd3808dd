"""The Python files that import a value which the run changes. An edit may let one of them down."""

import os
import re
from collections.abc import Collection, Mapping, Sequence

from patcher.batch import files
from patcher.batch.results import FileResult
from patcher.batch.runner import GroupResult
from patcher.errors import PatcherError
from patcher.languages.project.mentions import imported_names
from patcher.languages.project.project import Project
from patcher.text.file_kinds import STDIN, is_notebook, script_language
from patcher.text.notebooks import searchable_bytes
from patcher.text.source import Source


def names_changed(groups: Sequence[GroupResult]) -> dict[str, set[str]]:
    """The top-level names whose data changes, by the absolute paths of their modules."""
    names: dict[str, set[str]] = {}
    for group in groups:
        for result in group.results:
            if result.changes and result.language == "python" and result.path != STDIN:
                changed = _names_in(result)
                if changed:
                    names.setdefault(os.path.abspath(result.path), set()).update(changed)
    return names


def _names_in(result: FileResult) -> set[str]:
    from patcher.languages.python_ast.module_outline import outline_of

    outline = outline_of(result.text)
    source = Source(result.path, result.text)
    lines = {source.line(change.start) for change in result.changes}
    return outline.data_written_on(lines) if outline else set()


def readers_of(
    names: Mapping[str, Collection[str]], paths: Collection[str], project: Project
) -> dict[str, list[str]]:
    """For each file that may read one of the names, the modules that it has them from."""
    readers: dict[str, list[str]] = {}
    if not names:
        return readers
    all_names = sorted(set().union(*names.values()))
    spells_one = re.compile(rb"\b(?:%b)\b" % b"|".join(name.encode() for name in all_names))
    for path in sorted(paths):
        if script_language(path) != "python" and not is_notebook(path):
            continue
        try:
            data = searchable_bytes(path, files.read_bytes(path) or b"")
        except PatcherError:  # if it matters, that has been said
            continue
        if not spells_one.search(data):
            continue
        for name in imported_names(data):
            located = project.locate(os.path.abspath(path), name)
            if located and located.path in names:
                module = files.real_path(located.path)
                readers.setdefault(path, []).append(module)
                readers.setdefault(module, []).append(module)
    return readers
