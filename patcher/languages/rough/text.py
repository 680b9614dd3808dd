"""The text to read, and which places in it may be code."""

import re
from collections.abc import Iterator
from functools import cached_property

from patcher.errors import CannotEdit
from patcher.text.file_kinds import extension, host_language, is_a_record
from patcher.text.mapped import as_it_is
from patcher.text.source import Edit, Source, Span
from patcher.tree.values import Literal

_LONGEST_PREFIX = 500
_DOCUMENTS = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc")
_MAY_HOLD_PYTHON = (".pyi", ".pyw", ".pyx", ".in", ".j2", "", *_DOCUMENTS)
_COMMENT = re.compile(r"(?i)(?:\A|[\s\"])(?:#+|//+)\s|\A[\s\"]*(?:#|//|::|@?rem\s)|<!--(?!.*-->)")
_IN_BLOCK_COMMENT = re.compile(r"\A\s*/?\*")
_PRINTS = re.compile(
    r"(?i)(?:\A[\s\"@!]*(?:run\s+)?(?:echo|printf|write-host)\s|\b(?:print\w*|message|puts)\(|cout\b)"
    r"[^;&|]*\Z"
)
_GOES_TO_A_FILE = re.compile(r"[^\n]{0,2000}?(?:\s>|\|)")
_EXEMPT = re.compile(r"patcher:[ \t]*ignore\b")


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
        """Empty if nothing in this kind of file is a fault."""
        path, text = self.source.path, self.source.text
        if is_a_record(path):
            return ""
        if extension(path) == ".toml" and re.search(r"(?m)^\[\[(?:rule|example)\]\]", text):
            return ""  # a recipe, whose examples are faulty on purpose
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
        path = self.source.path
        may_hold_it = extension(path) in _MAY_HOLD_PYTHON or host_language(path)
        return bool(may_hold_it) and self.may_be_run(offset)

    def may_have_key(self, offset: int) -> bool:
        return not self.keyed(offset) and self.may_be_run(offset)

    def is_open_value(self, offset: int) -> bool:
        """Whether it is a value in live Python code that the rule has not looked at."""
        return False

    def keyed(self, offset: int) -> bool:
        """Whether the text there was parsed as a config."""
        return False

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
        return Literal(self.text[start:end], self.span(start, end), as_it_is)

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, self.text)


class RoughPython(RoughText):
    """A Python file that does not parse."""

    is_python = True

    def may_be_python(self, offset: int) -> bool:
        return self.may_be_run(offset)


def no_edit(*wanted: object) -> list[Edit]:
    raise CannotEdit("this text is not parsed")
