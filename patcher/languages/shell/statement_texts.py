"""What the text of each top-level statement says, without a walk: its names, and what it may do.

Every answer here may be a false yes. None may be a false no.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property

from patcher.languages.shell.scan import Scanner
from patcher.languages.shell.sourced_files import command_may_follow
from patcher.languages.shell.syntax import Statement, Unread
from patcher.text.source import Span
from patcher.text.splitting import words_made_of
from patcher.tree.board import Board

_words_in = words_made_of("_")
_VARIABLE = re.compile(r"\$\{?#?([A-Za-z_]\w*)|(?<![\w-])([A-Za-z_]\w*+)(?:\+?=|\[)", re.ASCII)
_MAY_BE_SET = re.compile(r"(?<![\w$])(?<!\$\{)\w++|(?<=\$\{)\w++(?=:?=)", re.ASCII)
_MAY_DEFINE = re.compile(r"\([ \t]*\)|function|alias")
_DEFINED = r"(?a)\b(\w++)[^\s\w()]*+[ \t]*\([ \t]*\)|\bfunction[ \t]+\W*(\w+)"
_ALIAS_NAME = r"(?a)(?<![\w.-])(\w++)[\w.-]*+="
_SOURCES = re.compile(r"source[ \t]|\.[ \t]")
# These reach variables or commands without naming them.
_INDIRECT_COMMAND = re.compile(
    r"""alias\b|eval\b(?! "?\$\()"""
    r"""|(?:export|declare|local|typeset|readonly|unset|read|printf -v)[ \t]+"""
    r"""(?:-\w*n|(?:-\w+[ \t]+)*"?\w*\$)"""
)
# These may set a variable whose name is in no script.
_LOADS = re.compile(
    r"\$\{!\w+:?=|(?<![\w./-])(?:eval\s|printf[ \t]+-v[ \t]*\S*?[$`]"
    r"|(?:export|declare|local|typeset|readonly|unset|read|mapfile|readarray)\b"
    r"""(?:(?:[ \t]|\\\n)++(?:"[^"]*"|'[^']*'|[^\s;&|])++){0,40}?"""
    r"""(?:[ \t]|\\\n)++(?:-\w*n\b|[\w"']*[$`]))"""
)
_INDIRECT_VARIABLE = re.compile(r"\$\{!\w+\}")
_SETS_ARGUMENTS = r"""set[ \t]+(?:[-+]\w+[ \t]+)*(?:--|["'$`]|(?<!o )\w)"""
_READS_ARGUMENTS = r"\$\{?[#!]?[0-9@*]|\bgetopts\b|\bfor[ \t]+\w+\s*(?:;|do\b)"
_CHIP_LABEL = re.compile(r"(?:[\w*?.-]++|\[[\w-]++\])++")
_QUOTED_CHIP_LABEL = re.compile(r"""["']([\w. -]+)(?=["'])""")


class StatementText:
    def __init__(self, statement: Statement, span: Span, text: str) -> None:
        self.statement = statement
        self.spans = [span]
        self.text = text  # without its comments
        self.words = set(_words_in(text))

    def add_here_document(self, body: Span) -> None:
        self.spans.append(body)
        self.text += "\n" + body.text
        self.words.update(_words_in(body.text))

    @cached_property
    def variables(self) -> set[str]:
        """The words that are written as variables."""
        return {read or assigned for read, assigned in _VARIABLE.findall(self.text)}

    @cached_property
    def may_set(self) -> set[str]:
        """The words that it does more with than expand them."""
        return set(_MAY_BE_SET.findall(self.text))

    @cached_property
    def defines(self) -> set[str]:
        """Functions and aliases, by the first word of their names."""
        if not _MAY_DEFINE.search(self.text):
            return set()
        defined = {"".join(names) for names in re.findall(_DEFINED, self.text)}
        if self.has_any("alias"):  # one command may define several
            defined.update(re.findall(_ALIAS_NAME, self.text))
        return defined

    @cached_property
    def sources(self) -> bool:
        return self._runs(_SOURCES)

    @cached_property
    def is_indirect(self) -> bool:
        return self._runs(_INDIRECT_COMMAND) or bool(_INDIRECT_VARIABLE.search(self.text))

    @cached_property
    def loads(self) -> bool:
        return bool(_LOADS.search(self.text))

    @cached_property
    def sets_arguments(self) -> bool:
        return self._runs(re.compile(_SETS_ARGUMENTS))

    @property
    def reads_arguments(self) -> bool:
        return bool(re.search(_READS_ARGUMENTS, self.text))

    @property
    def sets_splitting(self) -> bool:
        return "IFS" in self.words and bool(re.search(r"\bIFS\b(?!=\S* read\b)", self.text))

    def has_any(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    def may_branch_by_chip(self, board: Board) -> bool:
        compares = "[" in self.text or self.has_any("case", "test", "grep")
        if not board.is_known or not compares:
            return False
        labels = {*_CHIP_LABEL.findall(self.text), *_QUOTED_CHIP_LABEL.findall(self.text)}
        return any(map(board.is_chip, labels))

    def _runs(self, command: re.Pattern[str]) -> bool:
        for found in command.finditer(self.text):
            if command_may_follow(self.text[max(found.start() - 40, 0) : found.start()]):
                return True
        return False


def _without_comments(scanner: Scanner) -> str:
    """They are blanked, so offsets hold."""
    parts = []
    position = 0
    for start, end in sorted((each.start, each.end) for each in scanner.comments):
        if start >= position:
            parts += [scanner.text[position:start], " " * (end - start)]
            position = end
    return "".join([*parts, scanner.text[position:]])


class FileTexts:
    """The top-level statements of one file."""

    def __init__(self, scanner: Scanner, statements: Sequence[Statement]) -> None:
        text = _without_comments(scanner)
        self._source = scanner.source
        self.statements: list[StatementText] = []
        for each in statements:
            span = Span(scanner.source, each.start, each.end)
            self.statements.append(StatementText(each, span, text[each.start : each.end]))
        self._starts = [each.start for each in statements]
        self._starting_points: dict[object, list[StatementText]] = {}
        # A here-document lies after the statement that reads it.
        for operator, body in scanner.heredocs.items():
            self.statement_at(operator).add_here_document(body.span)

        self.by_word: dict[str, list[StatementText]] = {}
        for statement_text in self.statements:
            for word in statement_text.words:
                self.by_word.setdefault(word, []).append(statement_text)

    def statement_at(self, offset: int) -> StatementText:
        return self.statements[bisect_right(self._starts, offset) - 1]

    def starting_points(self, concerns: Callable[[str], bool], board: Board) -> list[StatementText]:
        """Those that matter by their own text. It is remembered, for a file that many source."""
        if (concerns, board) not in self._starting_points:
            found = []
            may_have_siblings = board.names_several_chips(self._source.text)
            for each in self.statements:
                is_unread = isinstance(each.statement, Unread)
                if is_unread or concerns(each.text) or each.may_branch_by_chip(board):
                    found.append(each)
                elif may_have_siblings and board.chips_in(each.text):
                    found.append(each)
            self._starting_points[concerns, board] = found
        return self._starting_points[concerns, board]
