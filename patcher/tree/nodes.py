"""The argument tree: what a front end found in a script. It knows no language."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from patcher.recipe.constants import Constant
from patcher.text.source import Edit, Source, Span
from patcher.tree.board import Board
from patcher.tree.cursor import Cursor
from patcher.tree.guards import Guards, Ladder
from patcher.tree.values import EMPTY, Literal, Pieces, Value


@dataclass(frozen=True)
class Context:
    """What a front end needs besides the script."""

    load: Callable[[str], Source | None]  # another file, if it is there
    is_named: Callable[[str], bool] = lambda path: True
    board: Board = field(default_factory=Board)
    holders: frozenset[str] = frozenset()  # variables that usually hold a tool, in upper case
    watches: Callable[[Call | ApiUse], bool] = lambda call: True  # whether a rule is about it
    concerns: Callable[[str], bool] | None = None  # the same for a text; None: any may matter


class Program(NamedTuple):
    """One thing that a command may run: `sudo`, and also what `sudo` starts."""

    name: str | None  # its base name, if that is known
    holder: str | None
    arguments: Cursor
    wraps: bool = False  # it only starts another program, or code
    guess: bool = False  # one reading of words that are not all known
    direct: bool = False  # the command's own first word, which may name a function


class Preamble(Protocol):
    """The code that has run before a call, and the place where more can go."""

    def missing(self, lines: Sequence[str], params: Mapping[str, str]) -> list[str]: ...

    def insert(self, lines: Sequence[str], shell: str) -> Edit: ...


@dataclass(eq=False)
class Call:
    span: Span
    words: Value
    programs: list[Program]
    guards: Guards
    reads: Value = EMPTY  # redirections and input
    passive: bool = False  # it only prints its words, or hands them to code that was followed
    cut_short: tuple[Span, str] | None = None
    preamble: Preamble | None = None


@dataclass(eq=False)
class Binding:
    name: str
    span: Span
    value: Value
    guards: Guards


class Keyword(Protocol):
    """A keyword argument of an API call."""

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


@dataclass(eq=False)
class ApiUse:
    """A call of a library, or a use of an attribute of one of its objects."""

    span: Span
    names: tuple[str, ...]  # like pkg.Class().method; with a leading ? if the object is unknown
    guards: Guards
    keywords: Mapping[str, Keyword] = field(default_factory=dict)
    hidden: tuple[Value, ...] = ()  # arguments that cannot be told apart: *more, **options
    add: Callable[[str, Constant], list[Edit]] | None = None
    to_method: Callable[[str, Sequence[str]], list[Edit]] | None = None


class ModuleUse(NamedTuple):
    """An import or an attribute chain."""

    span: Span
    name: str  # in full, whatever alias is written
    guards: Guards
    move: Callable[[str, str], list[Edit]]
    imported: str = ""  # for a chain, the part of the name that its import stands for


def is_within(name: str, module: str) -> bool:
    return f"{name}.".startswith(f"{module}.")


@dataclass(eq=False)
class Tree:
    sources: list[Source]  # the script, then the files that it sources
    calls: list[Call] = field(default_factory=list)
    bindings: list[Binding] = field(default_factory=list)
    api_calls: list[ApiUse] = field(default_factory=list)
    api_attributes: list[ApiUse] = field(default_factory=list)
    module_uses: list[ModuleUse] = field(default_factory=list)
    ladders: list[Ladder] = field(default_factory=list)
    literals: list[Literal] = field(default_factory=list)  # every one that was evaluated
    inert: list[Span] = field(default_factory=list)  # comments and the like
    gaps: list[tuple[Span, str]] = field(default_factory=list)  # what was not followed, and why
    astray: list[tuple[Value, str]] = field(default_factory=list)  # values lost from sight, and how
    # Lines whose values are read after a sourced file that was not found, and that command.
    overridable: dict[tuple[Source, int], Span] = field(default_factory=dict)
