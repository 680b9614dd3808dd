"""The tree itself: what a front end found in a script."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from patcher.errors import PatcherError
from patcher.recipe.constants import Constant
from patcher.text.ranges import Range
from patcher.text.source import Edit, Source, Span
from patcher.tree.cursor import Cursor
from patcher.tree.entries import Config
from patcher.tree.guards import Guards
from patcher.tree.ladders import ChipLadder
from patcher.tree.reliance import KeySet, Lookup, PickedWord
from patcher.tree.values import EMPTY, Literal, Pieces, Value, options_of


class Program(NamedTuple):
    """One thing that a command may run: `sudo`, and also what `sudo` starts."""

    name: str | None  # its base name, if that is known
    holder: str | None  # the variable that it was read from, if that usually holds a tool
    arguments: Cursor
    wraps: bool = False  # it only starts another program, or code
    guess: bool = False  # one reading of words that are not all known
    direct: bool = False  # the command's own first word, which may name a function
    path: str = ""  # as it is written, with a NUL for what is not known


class Preamble(Protocol):
    """The code that has run before a call, and the place where more can go."""

    def missing(self, lines: Sequence[str], params: Mapping[str, str]) -> list[str]: ...

    def insert(self, lines: Sequence[str], shell: str) -> Edit: ...


@dataclass(eq=False, repr=False)
class Call:
    """A command or, without programs, any other use of some words."""

    span: Span
    words: Value
    programs: list[Program]
    guards: Guards
    reads: Value = EMPTY  # redirections and input
    passive: bool = False  # it only prints its words, or hands them to code that was followed
    is_followed: bool = False  # into a script of the project, where the uses of its words are seen
    cut_short: tuple[Span, str] | None = None  # a slip that ends it early, and the cause
    preamble: Preamble | None = None


@dataclass(eq=False, repr=False)
class Binding:
    """An assignment to a variable."""

    name: str
    span: Span
    value: Value
    guards: Guards


class Keyword(Protocol):
    """An argument of an API call."""

    span: Span
    value: Value

    def is_text(self, option: Value) -> bool:
        """Whether this option of the value is a string."""

    def spellings(self, option: Value) -> tuple[list[Pieces], bool]:
        """Its spellings, with a break between a list's items, and whether those are all."""

    def equals(self, option: Value, constant: Constant) -> bool: ...

    def assign(self, option: Value, constant: Constant) -> list[Edit]:
        """Rewrite the option as a whole."""

    def rename(self, name: str) -> Edit: ...

    def remove(self) -> Edit: ...


def keyword_spellings(keyword: Keyword) -> tuple[list[Pieces], bool]:
    """Of all the options of its value, and whether those are all."""
    spellings: list[Pieces] = []
    complete = True
    for option in options_of(keyword.value):
        found, are_all = keyword.spellings(option)
        spellings += found
        complete &= are_all
    return spellings, complete


@dataclass(eq=False, repr=False)
class ApiUse:
    """A call or an attribute of one object, which may be a library's."""

    span: Span
    names: tuple[str, ...]  # like pkg.Class().method; with a leading ? if the object is unknown
    guards: Guards
    keywords: Mapping[str, Keyword] = field(default_factory=dict)
    hidden: tuple[Value, ...] = ()  # arguments that cannot be told apart: *more, **options
    add: Callable[[str, Constant], list[Edit]] | None = None
    to_method: Callable[[str, Sequence[str]], list[Edit]] | None = None
    is_assigned: bool = False
    is_likely_own: bool = False  # an object of this file's class, or parsed options
    is_indirect: bool = False  # the callee's name is written at another place, or only handed on
    owner: Value | None = None  # the object, or the callee
    # The parts of `hidden`, for a rule that knows a parameter's position.
    positional: Sequence[Keyword] = ()  # as far as their positions are certain
    unplaced: tuple[Value, ...] = ()  # what may follow them: *more
    unnamed: tuple[Value, ...] = ()  # **options


class ModuleUse(NamedTuple):
    """An import or an attribute chain."""

    span: Span
    name: str  # in full, whatever alias is written
    guards: Guards
    move: Callable[[str, str], list[Edit]]
    imported: str = ""  # for a chain, the part of the name that its import stands for


def is_within(name: str, module: str) -> bool:
    return f"{name}.".startswith(f"{module}.")


class CodeRegion(NamedTuple):
    """Code inside other text, which was read."""

    text: Source
    is_python: bool
    is_nested: bool = False  # the text around it is code too


class Tree:
    """A node is listed once for each time that the walk came to it, with that visit's values."""

    def __init__(self, script: Source) -> None:
        self.sources = [script]  # then the files that it sources, runs or imports
        self.crossed: set[Source] = set()  # those that are run or imported, and what they source
        self.has_unread_imports = False  # of the project's own modules
        self.has_skipped_calls = False  # of a function, which only repeat the one before
        self.hosts: set[Source] = set()  # those of them that are no scripts, but have code inside
        self.regions: list[CodeRegion] = []
        self.unread = 0  # how many regions, hosts and configs did not parse. No edit may add one.
        self.failure: PatcherError | None = None  # why the file itself did not
        self.calls: list[Call] = []
        self.bindings: list[Binding] = []
        self.api_calls: list[ApiUse] = []
        self.api_attributes: list[ApiUse] = []
        # Of an inherited constructor, and of a function that is handed to code which is not seen.
        self.implied_calls: list[ApiUse] = []
        self.own_uses: set[Span] = set()  # calls and attributes that an object of this file reaches
        self.module_uses: list[ModuleUse] = []
        self.python: list[object] = []  # the walk of each program, if a rule has a pattern
        self.configs: list[Config] = []
        self.keyed: list[Span] = []  # the text that they were read from
        self.appended_to: set[str] = set()  # files that may get more keys than are seen
        self.dict_readers: set[Span] = set()  # calls that are given a whole dict
        self.ladders: list[ChipLadder] = []
        self.chip_lists: list[Value] = []  # that an option or a test may take a chip from
        self.literals: list[Literal] = []  # every one that was evaluated
        self.inert: list[Span] = []  # comments, and code that cannot matter to a rule
        self.idle: list[Range] = []  # what an analysis after a small edit need not read again
        # Set if code was left out on trial: a value written outside these may lack some options.
        self.only_sure_in: list[Range] | None = None
        self.gaps: list[tuple[Span, str]] = []  # what was not followed, and why
        self.astray: list[tuple[Value, str]] = []  # values lost from sight, and how
        self.lookups: list[Lookup] = []
        self.key_sets: list[KeySet] = []
        self.picked_words: list[PickedWord] = []
        # Keys, indexes, paths and the like. With other text in one, the walk may go another way.
        self.steering: list[Value] = []
        # Lines whose values are read after code that may replace them; that code, with a warning.
        self.overridable: dict[tuple[Source, int], dict[Span, str]] = {}

    @property
    def sourced(self) -> list[Source]:
        """The files that are a part of the script itself."""
        return [source for source in self.sources[1:] if source not in self.crossed]

    def note_failure(self, error: PatcherError) -> None:
        self.failure = error
        self.unread += 1
