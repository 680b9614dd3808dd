"""Values: a shared graph of what a word may hold, and where each piece of it was written.

The graph is immutable. Combinations are never listed here: forty optional flags are forty nodes.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count
from typing import TYPE_CHECKING

from patcher import limits
from patcher.errors import CannotEdit
from patcher.text.source import Edit, Span

if TYPE_CHECKING:
    from patcher.tree.guards import Guards
    from patcher.tree.word_edits import WrittenWord

# Spells a text so that it stays text at a place, or raises CannotEdit.
Quoter = Callable[[str, Span], str]
_clock = count()


@dataclass(eq=False)
class Value:
    size = 1
    has_breaks = False
    is_followed = False  # a leaf whose contents are known
    age: int = field(default_factory=_clock.__next__, init=False, repr=False)


@dataclass(eq=False)
class Break(Value):
    """The end of a word. With a home, it is a place where another word can be written."""

    word: WrittenWord | None = None
    has_breaks = True


@dataclass(eq=False)
class Literal(Value):
    """Known text. Without a quoter it was worked out, not written, and cannot be edited."""

    text: str
    span: Span
    quote: Quoter | None = None
    word: WrittenWord | None = None
    guards: Guards = ()
    split: bool = False  # it went through word splitting
    embedded: tuple[
        WrittenWord, ...
    ] = ()  # the words that hold it, in strings that are run as code
    pinned: bool = False  # it was picked by its position among several words
    solid: bool = False  # a path that we worked out, which word splitting leaves whole
    doubtful: bool = False  # another word may have been picked instead
    moved: bool = False  # its position in its list is no longer known
    is_followed = True

    @property
    def homes(self) -> tuple[WrittenWord | None, ...]:
        """Pieces that have the same homes always go together."""
        return self.word, *self.embedded

    def but(self, **changes: object) -> Literal:
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, age=next(_clock), **changes)
        return other

    def slice(self, start: int, end: int | None = None) -> Literal:
        text = self.text[start:end]
        if len(text) == len(self.text):
            return self
        source, first, last = self.span
        if last - first == len(self.text) and self.quote:
            span = Span(source, first + start, first + start + len(text))
            return self.but(text=text, span=span)
        if not text:
            edge = last if start else first
            return self.but(text="", span=Span(source, edge, edge))
        return self.but(text=text, quote=None)

    def rewrite(self, text: str) -> Edit:
        if self.quote is None:
            raise CannotEdit("it is worked out by the script, not written in it")
        if self.split and any(c in text and c not in self.text for c in " \t\n*?["):
            raise CannotEdit(f"{text!r} would be split or expanded there: put the use in quotes")
        return Edit(self.span, self.quote(text, self.span))

    def erase(self) -> Edit:
        return Edit(self.rewrite("").span, "")


@dataclass(eq=False)
class Holder(Literal):
    """An empty mark after a value that was read from a variable that usually holds a tool."""

    variable: str = ""


class Origin(Enum):
    OUTSIDE = auto()  # an argument or the environment
    OUTPUT = auto()  # a program or a function that is not followed
    TRANSFORMED = auto()  # worked out from other values
    CAPPED = auto()  # the analysis reached a limit
    NEVER = auto()  # on a path that cannot be taken


@dataclass(eq=False)
class Unknown(Value):
    reason: str
    origin: Origin
    span: Span | None = None
    inputs: tuple[Value, ...] = ()  # what it may be made from
    guards: Guards = ()
    many: bool = False  # any number of words, like "$@"
    split: bool = False

    def but(self, **changes: object) -> Unknown:
        other = copy(self)
        other.__dict__.update(age=next(_clock), **changes)
        return other


@dataclass(eq=False)
class Compound(Value):
    parts: tuple[Value, ...]

    def __post_init__(self) -> None:
        self.size = sum([part.size for part in self.parts]) or 1
        self.has_breaks = any([part.has_breaks for part in self.parts])  # noqa: C419


class Concat(Compound):
    """Its parts, one after another."""


class Choice(Compound):
    """One of its parts."""


BREAK = Break()
EMPTY = Concat(())
Pieces = tuple[Value, ...]  # one spelling of a value: only leaves


def capped(*inputs: Value) -> Unknown:
    return Unknown("a value that is too large to follow", Origin.CAPPED, inputs=inputs)


def concat(parts: Iterable[Value]) -> Value:
    kept = [part for part in parts if part is not EMPTY]
    if len(kept) < 2:
        return kept[0] if kept else EMPTY
    value = Concat(tuple(kept))
    # What is written out in one place cannot blow up, however long it is.
    if value.size > limits.VALUE_PIECES + 4 * len(kept):
        return concat([capped(part) if part.size > 4 else part for part in kept])
    return value


def either(options: Iterable[Value]) -> Value:
    """A choice. A start or an end that all options share is kept outside it, and so only once."""
    distinct = list(dict.fromkeys(options))
    if len(distinct) < 2:
        return distinct[0] if distinct else EMPTY
    stacks = [[option] for option in distinct]
    prefix = _pop_shared(stacks, -1)
    stacks = [stack[::-1] for stack in stacks]
    suffix = _pop_shared(stacks, 1)
    if prefix or suffix:
        distinct = [concat(stack) for stack in stacks]
    flat = tuple(dict.fromkeys(part for option in distinct for part in options_of(option)))
    choice: Value = Choice(flat) if len(flat) > 1 else flat[0]
    if choice.size > limits.VALUE_PIECES:
        choice = capped(choice)
    return concat([*prefix, choice, *suffix[::-1]])


def _pop_shared(stacks: list[list[Value]], direction: int) -> list[Value]:
    shared = []
    while all(stacks):
        ends = {stack[-1] for stack in stacks}
        if sum([not isinstance(end, Concat) for end in ends]) > 1:
            break
        # Only a newer node can contain an older one, so the newest is the one to open.
        newest = max(ends, key=lambda value: value.age)
        if len(ends) == 1:
            shared.append(newest)
            for stack in stacks:
                stack.pop()
        elif isinstance(newest, Concat) and newest.parts:
            for stack in stacks:
                if stack[-1] is newest:
                    stack[-1:] = newest.parts[::direction]
        else:
            break
    return shared


def options_of(value: Value) -> tuple[Value, ...]:
    return value.parts if isinstance(value, Choice) else (value,)


def transform(
    value: Value, change: Callable[[Value], Value], memo: dict[Value, Value] | None = None
) -> Value:
    """The same graph with `change` applied to each leaf."""
    memo = {} if memo is None else memo
    if value not in memo:
        if isinstance(value, Compound):
            parts = tuple([transform(part, change, memo) for part in value.parts])
            memo[value] = value if parts == value.parts else type(value)(parts)
        else:
            memo[value] = change(value)
    return memo[value]


def marked(value: Value, **marks: object) -> Value:
    return transform(value, lambda leaf: leaf.but(**marks) if isinstance(leaf, Literal) else leaf)


def guarded(value: Value, guards: Guards) -> Value:
    def guard(leaf: Value) -> Value:
        if isinstance(leaf, Literal | Unknown):
            return leaf.but(guards=leaf.guards + guards)
        return leaf

    return transform(value, guard) if guards else value


def leaves(*values: Value, deep: bool = False, seen: set[Value] | None = None) -> Iterator[Value]:
    """Each leaf once, in order. With `deep`, also what the unknowns were made from."""
    seen = set() if seen is None else seen
    stack = list(values[::-1])
    while stack:
        value = stack.pop()
        if value in seen:
            continue
        seen.add(value)
        if isinstance(value, Compound):
            stack += value.parts[::-1]
        else:
            yield value
            if deep and isinstance(value, Unknown):
                stack += value.inputs[::-1]


def literals(*values: Value, deep: bool = False) -> list[Literal]:
    return [leaf for leaf in leaves(*values, deep=deep) if isinstance(leaf, Literal)]


def finder(
    wanted: Callable[[Value], bool], sealed: Container[Span | None] = ()
) -> Callable[[Value], Value | None]:
    """A search for a wanted leaf, also among inputs, that visits a shared node only once.

    It does not look at the inputs of an unknown that is made at a sealed place.
    """
    memo: dict[Value, Value | None] = {}

    def below(value: Value) -> tuple[Value, ...]:
        if isinstance(value, Compound):
            return value.parts
        return value.inputs if isinstance(value, Unknown) and value.span not in sealed else ()

    def find(root: Value) -> Value | None:
        stack, opened = [root], set()  # an object may hold itself
        while stack:
            value = stack[-1]
            if value in memo:
                stack.pop()
            elif value in opened:
                memo[value] = next(filter(None, map(memo.get, below(value))), None)
            elif not isinstance(value, Compound) and wanted(value):
                memo[value] = value
            else:
                opened.add(value)
                stack += [part for part in below(value) if part not in opened]
        return memo[root]

    return find


def known_text(value: Value) -> str | None:
    """The text of a value that has one spelling and nothing unknown in it."""
    if isinstance(value, Literal):
        return value.text
    if not isinstance(value, Concat):
        return None
    texts = []
    for part in value.parts:
        if (text := known_text(part)) is None:
            return None
        texts.append(text)
    return "".join(texts)


def text_of(pieces: Sequence[Value], unknown: str = "\0") -> str:
    """A spelling as text, with a stand-in for each unknown and a space between words."""
    return "".join(
        [
            piece.text if isinstance(piece, Literal) else " " if piece.has_breaks else unknown
            for piece in pieces
        ]
    )


def unknowns(pieces: Iterable[Value]) -> list[Unknown]:
    return [piece for piece in pieces if isinstance(piece, Unknown)]
