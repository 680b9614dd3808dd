"""Bash syntax, as far as the analysis needs it. Offsets count characters of the scanned text."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from patcher.text.source import Edit, Span
from patcher.tree.values import Quoter
from patcher.tree.word_edits import WrittenWord, with_spacing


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


@dataclass(eq=False)
class Region:
    """A list of commands: a whole text, or the inside of a substitution."""

    start: int
    mask: bytes = b""
    starts: list[int] = field(default_factory=list)  # of its quotes and expansions, in order
    constructs: list[tuple[int, list[Part]]] = field(default_factory=list)  # their ends and parts
    outline: list[Statement] | None = None


class Word(WrittenWord):
    def __init__(self, span: Span, parts: list[Part]) -> None:
        self.span, self.parts = span, parts

    @property
    def static(self) -> str | None:
        """The word's text, if nothing in it is expanded."""
        texts = [part.text for part in self.parts if isinstance(part, Text)]
        return "".join(texts) if len(texts) == len(self.parts) else None

    def characters(self) -> Iterator[tuple[int, int, str]]:
        for part in self.parts:
            if not isinstance(part, Text):
                yield part.start, part.end, "\0"
            elif len(part.text) == part.end - part.start:
                yield from ((at, at + 1, c) for at, c in enumerate(part.text, part.start))
            elif part.text:
                yield part.start, part.end, part.text

    def element(self, words: Sequence[str]) -> str:
        return shlex.join(words)

    def remove_elements(self, last: WrittenWord) -> Edit:
        return Edit(with_spacing(self.span._replace(end=last.span.end)), "")

    def insert_after(self, words: Sequence[str]) -> Edit:
        return Edit(self.span._replace(start=self.span.end), " " + self.element(words))

    def join_next(self) -> Edit:
        return Edit(Span(self.span.source, self.span.end, self.sibling(1).span.start), "")


def as_elements(words: list[Word]) -> list[Word]:
    for index, word in enumerate(words):
        word.siblings, word.index = words, index
    return words


class Redirect(NamedTuple):
    operator: str  # with its descriptor, like 2>&
    target: Word  # for a here-document, its body


@dataclass(eq=False)
class Statement:
    start: int
    end: int


class CommandParts(NamedTuple):
    assignments: Sequence[Word] = ()
    words: Sequence[Word] = ()
    redirects: Sequence[Redirect] = ()


@dataclass(eq=False)
class Command(Statement):
    """Most commands matter to no rule, so one is split only when its parts are asked for."""

    split: Callable[[], CommandParts]

    @cached_property
    def parts(self) -> CommandParts:
        return self.split()

    @property
    def assignments(self) -> Sequence[Word]:
        return self.parts.assignments

    @property
    def words(self) -> Sequence[Word]:
        return self.parts.words

    @property
    def redirects(self) -> Sequence[Redirect]:
        return self.parts.redirects


@dataclass(eq=False)
class Block(Statement):
    body: list[Statement]
    redirects: Sequence[Redirect] = ()
    subshell: bool = False
    ignored: bool = False
    negated: bool = False


@dataclass(eq=False)
class Pipeline(Statement):
    stages: list[Statement]


@dataclass(eq=False)
class Chain(Statement):
    """Commands joined by && and ||. The first operator is empty."""

    links: list[tuple[str, Statement]]


@dataclass(eq=False)
class If(Statement):
    arms: list[tuple[list[Statement], list[Statement]]]
    otherwise: list[Statement]


class CaseArm(NamedTuple):
    patterns: list[Word]
    body: list[Statement]
    falls_through: bool


@dataclass(eq=False)
class Case(Statement):
    subject: Word
    arms: list[CaseArm]


@dataclass(eq=False)
class For(Statement):
    variable: Word
    words: list[Word] | None
    body: list[Statement]


@dataclass(eq=False)
class While(Statement):
    condition: list[Statement]
    body: list[Statement]


@dataclass(eq=False)
class Function(Statement):
    name: str
    body: Statement


class Unread(Statement):
    """Code that Bash accepts and the parsers do not."""
