"""Lines that must run before a command: whether they have, and where they go."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from patcher.errors import CannotEdit
from patcher.languages.shell.code import Code
from patcher.languages.shell.pieces import ScanError
from patcher.languages.shell.scan import Scanner
from patcher.languages.shell.syntax import Parameter, Region, Statement, Substitution, Text, Word
from patcher.recipe.templates import PLACEHOLDER, fill
from patcher.text.source import BOM, Edit, Source, Span
from patcher.tree.guards import Tested
from patcher.tree.values import Choice, Compound, Literal, Quoter, Value

_SHEBANG = re.compile(rf"{BOM}?#![ \t]*(\S+)((?:[ \t]+\S+)*)")
_FILE_TEST = re.compile(r"-[efrs]\s")


@dataclass
class ShellPreamble:
    # The script and its running top-level statement, unless the command has its own environment.
    position: tuple[Code, int] | None
    sourced: Value

    def missing(self, lines: Sequence[str], params: Mapping[str, str]) -> list[str]:
        """The lines that have not run. Once one file is missing, those after it load again."""
        filled = [_with_parameters(line, params) for line in lines]
        files = [_sourced_file(line) for line in filled]
        if not any(files):
            script, index = self._position()
            above = script.source.text[: script.statements[index].end]
            present = {line.strip() for line in above.splitlines()}
            return [] if all(line.strip() in present for line in filled) else filled
        loaded = _surely_sourced(self.sourced)
        absent = [index for index, file in enumerate(files) if file and file not in loaded]
        if not absent:
            return []
        return [line for i, line in enumerate(filled) if i >= absent[0] or not files[i]]

    def insert(self, lines: Sequence[str], shell: str) -> Edit:
        script, index = self._position()
        source = script.source
        if shell and (actual := _interpreter(source.text)) not in (None, shell):
            raise CannotEdit(f"they need {shell}, and the #! line asks for {actual}")
        start = _line_above(script.statements, index, source)
        text = "".join(line + source.newline for line in lines)
        return Edit(Span(source, start, start), text)

    def _position(self) -> tuple[Code, int]:
        if not self.position:
            raise CannotEdit("lines of this script would not reach the command's environment")
        return self.position


def _interpreter(text: str) -> str | None:
    found = _SHEBANG.match(text)
    if not found:
        return None
    words = [found[1], *found[2].split()]
    names = (os.path.basename(word) for word in words if word[0] != "-" and "=" not in word)
    return next((name for name in names if name != "env"), None)


def _line_above(statements: Sequence[Statement], index: int, source: Source) -> int:
    """The start of the statement's line, or of the comment that belongs to it."""
    start = source.line_start(statements[index].start)
    while index and statements[index - 1].end > start:
        index -= 1
        start = source.line_start(statements[index].start)
    floor = statements[index - 1].end if index else 0
    top = start
    while top > source.line_start(0):
        above = source.line_start(top - 1)
        line = source.text[above:top].lstrip()
        if above < floor or not line.startswith("#") or line.startswith("#!"):
            break
        top = above
    is_header = not index and source.text.count("\n", 0, top) <= 1
    return start if is_header and "patcher:" not in source.text[top:start] else top


def _surely_sourced(sourced: Value) -> set[str]:
    if isinstance(sourced, Literal):
        return {sourced.text}
    if not isinstance(sourced, Compound):
        return set()
    each = [_surely_sourced(part) for part in sourced.parts]
    if not isinstance(sourced, Choice):
        return set().union(*each)
    # A file that is sourced if it exists is as loaded as it can be.
    tested = {name for part in sourced.parts for name in _sourced_if_present(part)}
    return set.intersection(*each) | tested


def _sourced_if_present(sourced: Value) -> list[str]:
    if isinstance(sourced, Compound):
        return [name for part in sourced.parts for name in _sourced_if_present(part)]
    if not isinstance(sourced, Literal):
        return []
    tests = [test for g in sourced.guards if isinstance(g, Tested) for test in g.tests]
    return [sourced.text] if tests and all(_FILE_TEST.search(t.text) for t in tests) else []


def _scan(line: str) -> tuple[Scanner, Region]:
    scanner = Scanner(Source("", line))
    try:
        return scanner, scanner.region(0, len(line))[0]
    except ScanError:
        raise CannotEdit(f"the recipe's line {line!r} leaves a quote or bracket open") from None


def _sourced_file(line: str) -> str | None:
    scanner, region = _scan(line)
    words = scanner.words(region, 0, len(line))
    if len(words) < 2 or words[0].static not in ("source", "."):
        return None
    return os.path.basename("".join(part.text for part in words[1].parts if isinstance(part, Text)))


def _with_parameters(line: str, params: Mapping[str, str]) -> str:
    """The line with each parameter quoted for the place where it stands."""
    scanner, region = _scan(line)

    def quoter(word: Word, offset: int) -> Quoter:
        part = next((part for part in word.parts if part.start <= offset < part.end), None)
        if isinstance(part, Text):
            return part.quote
        if isinstance(part, Parameter) and part.operand:
            return quoter(part.operand, offset)
        if isinstance(part, Substitution):
            return quoter(scanner.word(part.region, part.region.start, part.end - 1), offset)
        raise CannotEdit(f"a parameter cannot be quoted where it stands in {line!r}")

    def quoted(found: re.Match[str]) -> str:
        if not found["name"]:
            return fill(found[0], params)
        if "\n" in params[found["name"]]:
            raise CannotEdit(f"the parameter {found['name']} holds a line break")
        quote = quoter(scanner.word(region, 0, len(line)), found.start())
        return quote(params[found["name"]], Span(scanner.source, *found.span()))

    return PLACEHOLDER.sub(quoted, line)
