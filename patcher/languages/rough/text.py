"""The text to read, and which places in it may be code."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from patcher.errors import CannotEdit
from patcher.text.file_kinds import extension
from patcher.text.source import Edit, Source, Span
from patcher.tree.values import Literal

_LONGEST_PREFIX = 500
_RECORDS = (".diff", ".patch", ".rej", ".orig", ".log")
_CHANGELOG = re.compile(r"(?i)(?:change_?log|changes|history|news|release[-_ ]?notes?)(?:[-_.]|\Z)")
_DOCUMENTS = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc")
_MAY_HOLD_PYTHON = (
    ".ipynb",
    ".pyi",
    ".pyw",
    ".pyx",
    ".in",
    ".j2",
    ".yml",
    ".yaml",
    "",
    *_DOCUMENTS,
)
_COMMENT = re.compile(r"(?i)(?:\A|[\s\"])(?:#+|//+)\s|\A[\s\"]*(?:#|//|::|@?rem\s)|<!--(?!.*-->)")
_IN_BLOCK_COMMENT = re.compile(r"\A\s*/?\*")
_PRINTS = re.compile(
    r"(?i)(?:\A[\s\"@!]*(?:run\s+)?(?:echo|printf|write-host)\s|\b(?:print\w*|message|puts)\(|cout\b)"
    r"[^;&|]*\Z"
)
_GOES_TO_A_FILE = re.compile(r"[^\n]{0,2000}?(?:\s>|\|)")
_EXEMPT = re.compile(r"patcher:[ \t]*ignore\b")
_JSON_STRING = r'"(?:[^"\\]++|\\.)*+"'
_CELL_SOURCE = rf'"source"\s*:\s*(\[(?:\s*{_JSON_STRING}\s*,?)*+\s*\]?|{_JSON_STRING})'
# Each with text of the same length, so that offsets hold.
_JSON_ESCAPES = {r"\\": " \\", r"\"": ' "', r"\n": " \n", r"\t": "  ", r"\r": "  "}


class TooManyMentions(Exception):
    """The text names what a rule looks for more often than it is worth reading."""


def stop_beyond(limit: int, count: int) -> None:
    if count > limit:
        raise TooManyMentions


class RoughText:
    """A whole file of a kind that is not parsed."""

    is_a_script = False
    is_python = False  # then a string that is only a dotted name may be looked up

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def text(self) -> str:
        """As long as the source's, with all that is no code blanked or unescaped."""
        path, text = self.source.path, self.source.text
        if extension(path) in _RECORDS or _CHANGELOG.match(os.path.basename(path)):
            return ""
        if extension(path) == ".toml" and re.search(r"(?m)^\[\[(?:rule|example)\]\]", text):
            return ""  # a recipe, whose examples are faulty on purpose
        if extension(path) == ".ipynb":
            return _cell_sources(text)
        return text

    def may_be_run(self, offset: int) -> bool:
        text = self.text
        earliest = max(offset - _LONGEST_PREFIX, 0)
        start = max(text.rfind("\n", earliest, offset) + 1, earliest)
        before = text[start:offset].removeprefix("\ufeff")
        if _COMMENT.search(before) or self._is_exempt(start, offset):
            return False
        if _IN_BLOCK_COMMENT.match(before) and extension(self.source.path) not in _DOCUMENTS:
            return False
        return not _PRINTS.search(before) or bool(_GOES_TO_A_FILE.match(text, offset))

    def may_be_python(self, offset: int) -> bool:
        return extension(self.source.path) in _MAY_HOLD_PYTHON and self.may_be_run(offset)

    def _is_exempt(self, line_start: int, offset: int) -> bool:
        """By a comment on this line, or on one of the two above, which leaves room for a fence."""
        above = self.text[max(line_start - _LONGEST_PREFIX, 0) : line_start].splitlines()[-2:]
        if len(above) == 2 and not above[1].lstrip().startswith(("```", "~~~")):
            del above[0]
        rest_of_line = self.text[offset : offset + _LONGEST_PREFIX].partition("\n")[0]
        return any(map(_EXEMPT.search, [*above, rest_of_line]))

    def span(self, start: int, end: int) -> Span:
        return Span(self.source, start, end)

    def literal(self, start: int, end: int) -> Literal:
        return Literal(self.text[start:end], self.span(start, end), _as_it_is)

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, self.text)


def _as_it_is(text: str, span: Span) -> str:
    return text


def no_edit(*wanted: object) -> list[Edit]:
    raise CannotEdit("this text is not parsed")


def _cell_sources(notebook: str) -> str:
    parts = []
    position = 0
    for cell in re.finditer(_CELL_SOURCE, notebook):
        start, end = cell.span(1)
        parts.append("\n".rjust(start - position))
        parts.append(re.sub(r'\\n",\s*"|\\.', _unescaped, cell[1]))
        position = end
    return "".join(parts)


def _unescaped(escape: re.Match[str]) -> str:
    """The end of one of a cell's lines takes the quotes and the comma around it too."""
    return _JSON_ESCAPES.get(escape[0][:2], escape[0]).ljust(len(escape[0]))
