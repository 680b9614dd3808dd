"""Jupyter notebooks. Their code cells are one program; outputs and other cells are not code."""

import re
from collections.abc import Sequence
from functools import partial

from patcher.languages.context import Context
from patcher.languages.hosts.cells import CellProgram
from patcher.languages.hosts.walk import HostWalk
from patcher.languages.python import inside
from patcher.languages.shell.process import Shell
from patcher.languages.shell.written_files import read_config
from patcher.text.file_kinds import script_language
from patcher.text.mapped import excerpt
from patcher.text.notebooks import cell_text, failure_of, notebook_in
from patcher.text.source import Source, Span, whole
from patcher.tree.nodes import Tree
from patcher.tree.values import EMPTY, Value

_CELL_MAGIC = re.compile(r"\s*%%(?:script[ \t]+(?:\S*/)?)?(?P<name>\w+|!)(?P<words>.*)\n?")
_SHELLS = ("bash", "sh", "shell", "sx", "system", "!")
_RUN_IN_THE_KERNEL = ("capture", "prun", "time", "timeit")
_WRITE_A_FILE = ("file", "writefile")


def analyse(source: Source, context: Context) -> Tree:
    walk = HostWalk(source, context)
    failure = failure_of(source)
    if failure:
        walk.tree.note_failure(failure)
        return walk.tree
    notebook = notebook_in(source)
    cells = [cell_text(source, cell) for cell in notebook.cells if cell.kind == "code"]
    # The walk may take as long as the code is, whatever the outputs are.
    walk.flow.spend(len(source.text) - sum(len(cell.text) for cell in cells))
    if notebook.language in _SHELLS:
        walk.process(partial(_run_shell_cells, walk, cells))
        return walk.tree
    program = CellProgram(walk)
    for cell in cells:
        _add(walk, program, cell)
    walk.process(program.run)
    return walk.tree


def _run_shell_cells(walk: HostWalk, cells: Sequence[Source], shell: Shell) -> None:
    for cell in cells:
        walk.run(shell, cell, takes_lines=True)


def _add(walk: HostWalk, program: CellProgram, cell: Source) -> None:
    magic = _CELL_MAGIC.match(cell.text)
    while magic and magic["name"] in _RUN_IN_THE_KERNEL:
        cell = excerpt(Span(cell, magic.end(), len(cell.text)))
        magic = _CELL_MAGIC.match(cell.text)
    if not magic:
        if not program.add(cell):
            walk.tree.unread += 1
        return
    body = excerpt(Span(cell, magic.end(), len(cell.text)))
    language: str | None = None
    if magic["name"] in _SHELLS:
        language = "shell"
    elif magic["name"].startswith("python"):
        language = "python"
    elif magic["name"] in _WRITE_A_FILE:
        file = magic["words"].strip(" \"'")
        language = script_language(file)
        if not file.startswith("-"):
            read_config(walk.flow, body, file, whole(cell))
    if language:
        program.add_insert(partial(_run_on_its_own, walk, body, language), whole(cell))


def _run_on_its_own(
    walk: HostWalk, code: Source, language: str, shell: Shell, texts: Sequence[Value | None]
) -> Value:
    if language == "python":
        walk.process(lambda child: inside.follow(code, child, inserts={}), parent=shell)
    else:
        walk.process(partial(walk.run, text=code, takes_lines=True), parent=shell)
    return EMPTY
