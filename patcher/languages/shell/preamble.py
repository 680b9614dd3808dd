"""Lines that must run before a command: whether they have, and where they go."""

import os
import re
from collections.abc import Mapping, Sequence

from patcher.errors import CannotEdit
from patcher.languages.shell.code import Position
from patcher.languages.shell.pieces import ScanError
from patcher.languages.shell.scan import Scanner
from patcher.languages.shell.syntax import Parameter, Region, Statement, Substitution, Text, Word
from patcher.recipe.templates import PLACEHOLDER, fill
from patcher.text.source import BOM, Edit, Quoter, Source, Span
from patcher.tree.leaves import literals
from patcher.tree.release_guards import Tested
from patcher.tree.values import Choice, Concat, Literal, Value

_SHEBANG = rf"{BOM}?#![ \t]*(\S+(?:[ \t]+\S+)*)"
_FILE_TEST = r"-[efrs]\s"


class ShellPreamble:
    def __init__(self, position: Position | None, sourced: Value) -> None:
        """Without a position, the command has an environment of its own."""
        self._position = position
        self._sourced = sourced

    def missing(self, lines: Sequence[str], params: Mapping[str, str]) -> list[str]:
        """The lines that have not run. Once one file is missing, those after it load again."""
        filled = [_with_parameters(line, params) for line in lines]
        files = [_sourced_file(line) for line in filled]
        if not any(files):
            return [] if self._are_written_above(filled) else filled

        loaded = _surely_sourced(self._sourced)
        wanted = []
        is_a_file_missing = False
        for line, file in zip(filled, files, strict=True):
            if file and file not in loaded:
                is_a_file_missing = True
            if is_a_file_missing or not file:
                wanted.append(line)
        return wanted if is_a_file_missing else []

    def insert(self, lines: Sequence[str], shell: str) -> Edit:
        script, index = self._reachable_position()
        source = script.source
        actual = _interpreter(source.text)
        if shell and actual and actual != shell:
            raise CannotEdit(f"they need {shell}, and the #! line asks for {actual}")
        start = _line_above(script.statements, index, source)
        text = "".join(line + source.newline for line in lines)
        return Edit(Span(source, start, start), text)

    def _are_written_above(self, lines: Sequence[str]) -> bool:
        script, index = self._reachable_position()
        above = script.source.text[: script.statements[index].end]
        present = {line.strip() for line in above.splitlines()}
        return all(line.strip() in present for line in lines)

    def _reachable_position(self) -> Position:
        if not self._position:
            raise CannotEdit("lines of this script would not reach the command's environment")
        return self._position


def _interpreter(text: str) -> str | None:
    shebang = re.match(_SHEBANG, text)
    if not shebang:
        return None
    for word in shebang[1].split():
        name = os.path.basename(word)
        if name != "env" and not word.startswith("-") and "=" not in word:
            return name
    return None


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

    is_the_files_header = index == 0 and source.text.count("\n", 0, top) <= 1
    if is_the_files_header and "patcher:" not in source.text[top:start]:
        return start
    return top


def _surely_sourced(sourced: Value) -> set[str]:
    if isinstance(sourced, Literal):
        return {sourced.text}
    if isinstance(sourced, Concat):
        return set().union(*map(_surely_sourced, sourced.parts))
    if not isinstance(sourced, Choice):
        return set()
    on_every_path = set.intersection(*map(_surely_sourced, sourced.parts))
    # A file that is sourced if it exists is as loaded as it can be.
    if_present = {name.text for name in literals(sourced) if _is_only_tested_for(name)}
    return on_every_path | if_present


def _is_only_tested_for(name: Literal) -> bool:
    tests: list[Span] = []
    for guard in name.guards:
        if isinstance(guard, Tested):
            for condition in guard.conditions:
                tests += condition.spans
    return bool(tests) and all(re.search(_FILE_TEST, test.text) for test in tests)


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

    def quoted(placeholder: re.Match[str]) -> str:
        name = placeholder["name"]
        if not name:
            return fill(placeholder[0], params)
        if "\n" in params[name]:
            raise CannotEdit(f"the parameter {name} holds a line break")
        quote = _quoter_at(scanner, scanner.word(region, 0, len(line)), placeholder.start())
        return quote(params[name], Span(scanner.source, *placeholder.span()))

    return PLACEHOLDER.sub(quoted, line)


def _quoter_at(scanner: Scanner, word: Word, offset: int) -> Quoter:
    for part in word.parts:
        if not part.start <= offset < part.end:
            continue
        if isinstance(part, Text):
            return part.quote
        if isinstance(part, Parameter) and part.operand:
            return _quoter_at(scanner, part.operand, offset)
        if isinstance(part, Substitution):
            inside = scanner.word(part.region, part.region.start, part.end - 1)
            return _quoter_at(scanner, inside, offset)
    raise CannotEdit(f"a parameter cannot be quoted where it stands in {scanner.text!r}")
