"""Cells of Python, as one program, with IPython's `!` and `%` lines among them."""

import re
from collections.abc import Sequence
from functools import partial

from patcher.errors import CannotEdit
from patcher.languages.embedded import ValueText
from patcher.languages.hosts.walk import HostWalk, with_holes
from patcher.languages.python import inside
from patcher.languages.python.inserts import Insert
from patcher.languages.python_ast import parsing
from patcher.languages.shell.process import Shell
from patcher.languages.shell.regions import run_as_a_string
from patcher.text.mapped import MappedText, Run, made_up, plain_run
from patcher.text.source import Source, Span, whole
from patcher.tree.values import EMPTY, Origin, Unknown, Value

_MAGIC_LINE = re.compile(
    r"^[ \t]*(?:[\w., ]+=[ \t]*)?(?P<magic>(?:!!?(?!=)|%(?P<name>[A-Za-z_]\w*))[ \t]*)"
    r"(?P<rest>(?:[^\\\n]++|\\\n|\\)*+)",
    re.MULTILINE,
)
# What IPython fills in before a line goes to the shell.
_FILLED = re.compile(r"\{\{|\}\}|\$\$|\$\{[^{}\n]*\}|\{[^{}\n]+\}|\$[A-Za-z_]\w*")
_SETTING = re.compile(r"(?P<name>\w+)(?P<sign>[ \t]*[= \t])[ \t]*(?P<value>.*?)[ \t]*\Z")
_RUN_THEIR_REST = ("", "sx", "system", "run")
_ARE_PROGRAMS = ("pip", "conda", "mamba", "uv")
_TAKE_A_STATEMENT = ("time", "timeit", "prun")


class CellProgram:
    def __init__(self, walk: HostWalk) -> None:
        self._walk = walk
        self._runs: list[Run] = []
        self._inserts: dict[str, Insert] = {}

    def add(self, cell: Source) -> bool:
        """False if it does not parse."""
        runs = [plain_run(whole(cell))]
        if not parsing.is_valid(cell.text):
            runs = self._without_magics(cell)
            if not parsing.is_valid(MappedText(runs).text):
                return False
        self._append(runs, whole(cell))
        return True

    def add_insert(self, insert: Insert, place: Span) -> None:
        """For a cell that is not Python."""
        self._append(self._call_of(insert, place, ()), place)

    def run(self, shell: Shell) -> None:
        if self._runs:
            inside.follow(MappedText(self._runs), shell, self._inserts)

    def _append(self, runs: list[Run], cell: Span) -> None:
        runs = [run for run in runs if run.text]
        if runs:
            self._runs += [runs[0]._replace(is_apart=True), *runs[1:]]
            self._runs.append(made_up("\n", cell.at_end()))

    def _without_magics(self, cell: Source) -> list[Run]:
        runs = []
        position = 0
        for line in _MAGIC_LINE.finditer(cell.text):
            runs.append(plain_run(Span(cell, position, line.start("magic")), is_apart=True))
            runs += self._magic(cell, line)
            position = line.end()
        return [*runs, plain_run(Span(cell, position, len(cell.text)), is_apart=True)]

    def _magic(self, cell: Source, line: re.Match[str]) -> list[Run]:
        name = line["name"] or ""
        rest = Span(cell, *line.span("rest"))
        if name in _TAKE_A_STATEMENT and parsing.is_valid(rest.text):
            return [plain_run(rest, is_apart=True)]
        if name in _ARE_PROGRAMS:
            rest = Span(cell, line.start("name"), line.end())
        if name in (*_RUN_THEIR_REST, *_ARE_PROGRAMS):
            action = self._run_line
        elif name in ("env", "set_env"):
            action = self._set_variable
        else:
            return [made_up("None", rest)]
        expressions = _expressions(rest)
        return self._call_of(partial(action, rest, expressions), rest, list(expressions.values()))

    def _call_of(self, insert: Insert, place: Span, arguments: Sequence[Span]) -> list[Run]:
        name = f"{inside.INSERT_PREFIX}{len(self._inserts)}"
        self._inserts[name] = insert
        runs = [made_up(f"{name}(", place)]
        for argument in arguments:
            runs += [plain_run(argument, is_apart=True), made_up(", ", argument)]
        # A `$` ties the statement to those that set the environment.
        return [*runs, made_up("'$')", place.at_end())]

    def _run_line(
        self, line: Span, expressions: dict[Span, Span], shell: Shell, texts: Sequence[Value | None]
    ) -> Value:
        text = ValueText(with_holes(line, _FILLED, _filler(expressions, texts), _on_a_magic_line))
        self._walk.process(partial(run_as_a_string, text=text), parent=shell)
        return Unknown("the output of a command", Origin.OUTPUT, line)

    def _set_variable(
        self, line: Span, expressions: dict[Span, Span], shell: Shell, texts: Sequence[Value | None]
    ) -> Value:
        setting = _SETTING.match(line.source.text, line.start, line.end)
        if setting:
            written = Span(line.source, *setting.span("value"))
            quote = _on_a_magic_line if "=" in setting["sign"] else _not_empty
            parts = with_holes(written, _FILLED, _filler(expressions, texts), quote)
            shell.variables.assign(setting["name"], self._walk.value(parts), line)
            shell.variables.export(setting["name"])
        return EMPTY


def _expressions(line: Span) -> dict[Span, Span]:
    """The Python in `{x}` and `$x`, by the whole of what it replaces."""
    source, start, end = line
    expressions = {}
    for found in _FILLED.finditer(source.text, start, end):
        low, high = found.span()
        if found[0] in ("{{", "}}", "$$") or found[0].startswith("${"):
            continue
        has_braces = found[0].startswith("{")
        code = Span(source, low + 1, high - 1 if has_braces else high)
        is_in_single_quotes = not has_braces and source.text.count("'", high, end) % 2
        if not is_in_single_quotes and _is_one_expression(code.text):
            expressions[Span(source, low, high)] = code
    return expressions


def _is_one_expression(code: str) -> bool:
    return parsing.is_valid(f"[{code} for _ in _]") and "#" not in code


def _filler(
    expressions: dict[Span, Span], texts: Sequence[Value | None]
) -> partial[Value | str | None]:
    return partial(_filling, dict(zip(expressions, texts, strict=False)))


def _filling(texts: dict[Span, Value | None], written: Span) -> Value | str | None:
    """A `$name` that Python does not know is left to the shell."""
    if written.text in ("{{", "}}", "$$"):
        return written.text[0]
    if texts.get(written) or written not in texts or written.text.startswith("$"):
        return texts.get(written)
    return Unknown(f"{written.text[1:-1]}, which is set elsewhere", Origin.OUTSIDE)


def _on_a_magic_line(text: str, span: Span) -> str:
    if "\n" in text:
        raise CannotEdit("a `!` or `%` line cannot hold another line")
    if re.search("[{}$]", text):
        raise CannotEdit(f"IPython would fill something into {text!r}")
    return text


def _not_empty(text: str, span: Span) -> str:
    if not text:
        raise CannotEdit("without a value, `%env NAME` only prints the variable")
    return _on_a_magic_line(text, span)
