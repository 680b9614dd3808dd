"""Bash syntax, as far as the analysis needs it. Offsets count characters of the scanned text."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.languages.shell import quoting
from patcher.languages.shell.words_in_strings import ShellString
from patcher.text.mapped import Run
from patcher.text.source import Edit, Quoter, Span
from patcher.text.spacing import with_spacing
from patcher.tree.written_words import WrittenWord

# The name, any subscript, and the + of +=.
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:\[(.*?)\])?(\+?)=", re.ASCII)
DECLARATIONS = ("export", "readonly", "local", "declare", "typeset")
_PRINTF_FIELD = re.compile("%[sqbdi]")


class Word(ShellString):
    def __init__(self, span: Span, parts: "list[Part]") -> None:
        self.span = span
        self.parts = parts

    @property
    def written(self) -> str:
        return self.span.text

    @property
    def static(self) -> str | None:
        """The word's text, if nothing in it is expanded."""
        texts = [part.text for part in self.parts if isinstance(part, Text)]
        if len(texts) < len(self.parts):
            return None
        return "".join(texts)

    def runs(self) -> list[Run]:
        runs = []
        for part in self.parts:
            span = Span(self.span.source, part.start, part.end)
            if isinstance(part, Text):
                runs.append(Run(part.text, span, part.quote))
            else:
                runs.append(Run("\0", span))
        return runs

    def append(self, text: str) -> Edit:
        last = self.parts[-1]
        if isinstance(last, Text):
            return super().append(text)
        place = Span(self.span.source, last.end, last.end)
        quote = quoting.bare if last.end == self.span.end else quoting.double
        return Edit(place, quote(text, place))

    def element(self, words: Sequence[str]) -> str:
        return shlex.join(words)

    def replace_text(self, span: Span, text: str) -> Edit:
        if _PRINTF_FIELD.search(span.text):
            raise CannotEdit("a value may be filled in there, which would have to go too")
        return Edit(span, text)

    def remove_elements(self, last: WrittenWord) -> Edit:
        return Edit(with_spacing(self.span.up_to(last.span.end)), "")

    def insert_after(self, words: Sequence[str]) -> Edit:
        return Edit(self.span.at_end(), " " + self.element(words))

    def join_next(self) -> Edit:
        return Edit(self.span.at_end().up_to(self.sibling(1).span.start), "")


class HereText(Word):
    """The body of a here-document."""

    strips_tabs = False

    def line_break(self, place: Span) -> str:
        source = place.source
        line = source.text[source.line_start(place.start) : place.start]
        tabs = len(line) - len(line.lstrip("\t")) if self.strips_tabs else 0
        return source.newline + "\t" * tabs


class Region:
    """A list of commands: a whole text, or the inside of a substitution."""

    def __init__(self, start: int, mask: bytes = b"") -> None:
        self.start = start
        self.mask = mask
        self.starts: list[int] = []  # of its quotes and expansions, in order
        # Their ends, and their parts unless those are left to be read with the word.
        self.constructs: list[tuple[int, list[Part] | None]] = []
        self.outline: list[Statement] | None = None
        self.is_in_backticks = False


class Text(NamedTuple):
    """A run of plain characters, or one escape."""

    start: int
    end: int
    text: str
    quote: Quoter
    quoted: bool


class Parameter(NamedTuple):
    start: int
    end: int
    name: str
    quoted: bool
    prefix: str = ""  # ! or #
    subscript: Word | None = None
    operator: str = ""
    operand: Word | None = None


class Substitution(NamedTuple):
    start: int
    end: int
    region: Region
    quoted: bool


class Arithmetic(NamedTuple):
    start: int
    end: int
    inside: Word


class WordList(NamedTuple):
    """The inside of an array's `( )`, or of `[[ ]]`."""

    start: int
    end: int
    words: list[Word]


Part = Text | Parameter | Substitution | Arithmetic | WordList


class Redirect(NamedTuple):
    operator: str  # with its descriptor, like 2>&
    target: Word  # for a here-document, its body


class CommandParts(NamedTuple):
    assignments: Sequence[Word] = ()
    words: Sequence[Word] = ()
    redirects: Sequence[Redirect] = ()


@dataclass(eq=False, repr=False)
class Statement:
    start: int
    end: int


@dataclass(eq=False, repr=False)
class Command(Statement):
    """Most commands matter to no rule, so one is split only when its parts are asked for."""

    split: Callable[[int, int], CommandParts]

    @cached_property
    def parts(self) -> CommandParts:
        return self.split(self.start, self.end)

    @property
    def assignments(self) -> Sequence[Word]:
        return self.parts.assignments

    @property
    def words(self) -> Sequence[Word]:
        return self.parts.words

    @property
    def redirects(self) -> Sequence[Redirect]:
        return self.parts.redirects


@dataclass(eq=False, repr=False)
class Block(Statement):
    body: list[Statement]
    redirects: Sequence[Redirect] = ()
    subshell: bool = False
    ignored: bool = False
    negated: bool = False


@dataclass(eq=False, repr=False)
class Pipeline(Statement):
    stages: list[Statement]


class Link(NamedTuple):
    operator: str  # && or ||; empty for the first
    statement: Statement


@dataclass(eq=False, repr=False)
class Chain(Statement):
    links: list[Link]


class IfArm(NamedTuple):
    condition: list[Statement]
    body: list[Statement]
    start: int = 0  # of its `if` or `elif`
    body_start: int = 0  # after its `then`


@dataclass(eq=False, repr=False)
class If(Statement):
    arms: list[IfArm]
    otherwise: list[Statement]
    otherwise_start: int = 0  # of its `else`
    chain: Chain | None = None  # if it is written as one


class CaseArm(NamedTuple):
    patterns: list[Word]
    body: list[Statement]
    falls_through: bool
    start: int
    body_start: int  # after its `)`
    end: int  # after any `;;`


@dataclass(eq=False, repr=False)
class Case(Statement):
    subject: Word
    arms: list[CaseArm]


@dataclass(eq=False, repr=False)
class For(Statement):
    variable: Word
    words: list[Word] | None
    body: list[Statement]


@dataclass(eq=False, repr=False)
class While(Statement):
    condition: list[Statement]
    body: list[Statement]


@dataclass(eq=False, repr=False)
class FunctionDefinition(Statement):
    name: str
    body: Statement


class Unread(Statement):
    """Code that Bash accepts and the parsers do not."""
