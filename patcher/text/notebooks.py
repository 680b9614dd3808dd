"""Where a notebook's cells are written, and their text. Outputs are only skipped over."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from patcher.errors import PatcherError
from patcher.text.file_kinds import is_notebook
from patcher.text.mapped import MappedText, Run, made_up
from patcher.text.recursion import shallow_recursion
from patcher.text.source import BOM, Source, Span

_STRING = r'"(?:[^"\\]++|\\.)*+"'
# It also finds the cells of a notebook that is cut off.
_SOURCE = rf'"source"\s*:\s*(?P<value>\[(?:\s*{_STRING}\s*,?)*+(?:\s*"[^"]*\Z)?|{_STRING})'
_PLACED_KEY = "source@"


class Cell(NamedTuple):
    kind: str  # "code", "markdown" or "raw"
    start: int  # of its source's string, or list of strings
    end: int


class Notebook(NamedTuple):
    cells: list[Cell]
    language: str  # of its kernel, if it names one
    problem: str = ""  # why it could not be parsed. Its cells are then guessed.
    line: int | None = None  # of the problem


_read: WeakKeyDictionary[Source, Notebook] = WeakKeyDictionary()


def notebook_in(source: Source) -> Notebook:
    if source not in _read:
        _read[source] = _parse(source.text)
    return _read[source]


def _parse(text: str) -> Notebook:
    import json

    guessed: dict[str, Cell] = {}

    def with_its_place(found: re.Match[str]) -> str:
        """The parser does not say where a value stands, so each key is made to."""
        key = f"{_PLACED_KEY}{found.start()}"
        guessed[key] = Cell("", *found.span("value"))
        return f'"{key}"' + found[0].removeprefix('"source"')

    placed = re.sub(_SOURCE, with_its_place, text).removeprefix(BOM)
    try:
        with shallow_recursion():
            return _notebook_of(json.loads(placed), guessed)
    except json.JSONDecodeError as error:
        return Notebook(list(guessed.values()), "", f"it is not JSON ({error.msg})", error.lineno)
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return Notebook(list(guessed.values()), "", "it has no list of cells")


def _notebook_of(data: Any, guessed: dict[str, Cell]) -> Notebook:
    cells = []
    for cell in data["cells"]:
        for key in guessed.keys() & cell.keys():
            cells.append(guessed[key]._replace(kind=str(cell["cell_type"])))
    kernel = data.get("metadata", {}).get("kernelspec") or {}
    return Notebook(cells, str(kernel.get("language", "")).lower())


def failure_of(source: Source) -> PatcherError | None:
    notebook = notebook_in(source)
    if not notebook.problem:
        return None
    return PatcherError(
        f"this notebook cannot be read: {notebook.problem}.", source.path, notebook.line
    )


def cell_number(span: Span) -> int:
    """Counted from 1. It is 0 in any other kind of file."""
    if not is_notebook(span.source.path):
        return 0
    file, start, _ = span.in_file()
    return bisect_right(notebook_in(file).cells, start, key=lambda cell: cell.start)


def cell_text(source: Source, cell: Cell) -> MappedText:
    from patcher.text.json_strings import json_escaped, json_runs

    strings = [Span(source, *found) for found in _strings(source.text, cell.start, cell.end)]
    if not strings:
        return MappedText([made_up("", Span(source, cell.start, cell.end))])
    line_break = _line_break(source, cell, strings[0])

    def quote(text: str, span: Span) -> str:
        return line_break.join(map(json_escaped, text.split("\n")))

    runs: list[Run] = []
    for string in strings:
        runs += json_runs(string, quote)
    return MappedText([run for run in runs if run.text] or runs[:1])


def _strings(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for found in re.compile(rf'{_STRING}|"[^"]*\Z').finditer(text, start, end):
        yield found.span()


def _line_break(source: Source, cell: Cell, first_string: Span) -> str:
    """In a list, a new line is a new string."""
    if first_string.start == cell.start:
        return r"\n"
    before = source.text[cell.start + 1 : first_string.start]
    return rf'\n",{before or " "}"'


def without_outputs(source: Source) -> Source:
    """The text of all of a notebook's cells. Any other file is as it is."""
    if not is_notebook(source.path):
        return source
    runs = [made_up("", Span(source, 0, 0))]
    for cell in notebook_in(source).cells:
        runs += cell_text(source, cell).runs
        runs.append(made_up("\n\n\n", Span(source, cell.end, cell.end)))
    return MappedText(runs)


def searchable(path: str, text: str) -> str:
    """The same as plain text, and without parsing the file. It may have a little more."""
    if not is_notebook(path):
        return text
    from patcher.text.json_strings import json_text

    parts = []
    for found in re.finditer(_SOURCE, text):
        for start, end in _strings(text, *found.span("value")):
            parts.append(json_text(text[start:end]))
        parts.append("\n")
    return "".join(parts)


def searchable_bytes(path: str, data: bytes) -> bytes:
    if not is_notebook(path):
        return data
    return searchable(path, data.decode("latin-1")).encode("latin-1", "replace")
