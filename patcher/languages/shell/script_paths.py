"""Which script of the project a command starts."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from patcher.languages.project.folders import Folders
from patcher.languages.project.links import files_of_module
from patcher.languages.shell.process import Shell
from patcher.languages.shell.variables import LAST_FOLDER
from patcher.text.file_kinds import script_language
from patcher.text.source import Span
from patcher.tree.nodes import Program
from patcher.tree.spellings import spellings
from patcher.tree.values import known_text, text_of

_MODULE = re.compile(r"\w+(?:\.\w+)*")


def scripts_started(shell: Shell, folders: Folders, program: Program, span: Span) -> list[str]:
    """Their absolute paths: one for each folder that the command may be run in."""
    tail = program.path.rpartition("\0")[2]
    is_computed = "\0" in program.path
    if is_computed and not tail.startswith("/"):
        return []
    if program.direct and not script_language(tail):  # it is looked up in PATH
        return []

    found = _by_its_path(shell, folders, tail, span, is_computed=is_computed)
    # A host has its own ways to change the folder, and an image has its own root.
    if not found and (shell.script in shell.flow.tree.hosts or os.path.isabs(tail)):
        return _by_its_name(shell, tail)
    return found


def _by_its_name(shell: Shell, path: str) -> list[str]:
    """The one script that matters, is near, and ends as the path does."""
    steps = PurePath(path).parts[-2:]
    if len(steps) == 2 and steps[0] in (os.sep, os.pardir):
        steps = steps[1:]
    leads = [lead.path for lead in shell.flow.context.leads]
    fitting = [lead for lead in leads if PurePath(lead).parts[-len(steps) :] == steps]
    return fitting if len(fitting) == 1 else []


def _by_its_path(
    shell: Shell, folders: Folders, tail: str, span: Span, *, is_computed: bool
) -> list[str]:
    around = []
    for file in dict.fromkeys([span.source.path, shell.script.path]):
        around += folders.around(os.path.dirname(os.path.abspath(file)))
    if is_computed:
        return _first_there(folders, around, tail.lstrip("/"))

    current = known_text(shell.variables.read("PWD"))
    found = _first_there(folders, [current], tail) if current else []
    if found:
        return found
    last_folder = shell.variables.read(LAST_FOLDER)
    for pieces in spellings(last_folder):
        found += _first_there(folders, list(_guesses(around, text_of(pieces))), tail)
    return list(dict.fromkeys(found))


def _guesses(around: Sequence[str], changed_to: str) -> Iterator[str]:
    """Where a `cd` may have led, if the script was not started from its own folder."""
    steps = PurePath(changed_to.rpartition("\0")[2].lstrip("/")).parts
    if not steps or steps[-1] == os.pardir:
        yield from around
        return
    for first in range(len(steps)):
        for folder in around:
            yield os.path.join(folder, *steps[first:])
    yield from (folder for folder in around if os.path.basename(folder) == steps[-1])


def _first_there(folders: Folders, starts: Sequence[str], path: str) -> list[str]:
    for start in starts:
        candidates = [os.path.normpath(os.path.join(start, path))]
        if _MODULE.fullmatch(path) and not script_language(path):
            candidates += files_of_module(start, path)
        for candidate in candidates:
            if folders.has_file(candidate):
                return [candidate]
    return []
