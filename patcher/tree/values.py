"""Values: a shared graph of what a word may hold, and where each piece of it was written.

The graph is immutable, and its nodes are compared by identity. Combinations are never listed here:
forty optional flags are forty nodes, not 2**40 lists.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from enum import Enum, auto
from itertools import count
from typing import Self

from patcher import limits
from patcher.errors import CannotEdit
from patcher.text.source import Edit, Quoter, Span
from patcher.tree.guards import Guards
from patcher.tree.written_words import WrittenWord

WORKED_OUT = "it is worked out by the script, not written in it"
_clock = count()


class Value:
    size = 1  # its leaves, counting repeats
    has_breaks = False
    is_followed = False  # a leaf whose contents are known
    guards: Guards = ()
    quotings = 0  # how often the script quotes this leaf for a shell that has yet to read it

    def __init__(self) -> None:
        self.age = next(_clock)

    def but(self, **changes: object) -> Self:
        """A copy of this leaf, with other attributes."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, age=next(_clock), **changes)
        return other

    def cells(self) -> dict[str | None, Hashable]:
        """Where the walk keeps the parts of this leaf that can change, by their names."""
        return {}


class Break(Value):
    """The end of a word. If that word is written somewhere, another can be written after it."""

    has_breaks = True

    def __init__(self, word: WrittenWord | None = None) -> None:
        super().__init__()
        self.word = word


class Literal(Value):
    """Known text. Without a quoter it was worked out, not written, and cannot be edited."""

    is_followed = True
    # What has happened to it on its way. `but` sets these.
    split = False  # its string was parted into words
    embedded: tuple[WrittenWord, ...] = ()  # the words that hold it in strings that run as code
    pinned = False  # it was picked by its position among several words
    solid = False  # a path that we worked out, which is never parted into words
    doubtful = False  # another word may have been picked instead
    as_element: Quoter | None = None  # spells a new word for its list, which is joined into code
    moved = False  # its position in its list is no longer known

    def __init__(
        self,
        text: str,
        span: Span,
        quote: Quoter | None = None,
        word: WrittenWord | None = None,
        guards: Guards = (),
    ) -> None:
        super().__init__()
        self.text = text
        self.span = span
        self.quote = quote
        self.word = word
        self.guards = guards

    @property
    def words_around(self) -> tuple[WrittenWord | None, ...]:
        """Pieces that have the same words around them always go together."""
        return self.word, *self.embedded

    @property
    def is_among_words(self) -> bool:
        """Whether the string that it is written in may hold other words too."""
        return self.split or bool(self.embedded)

    def slice(self, start: int, end: int | None = None) -> Literal:
        text = self.text[start:end]
        if len(text) == len(self.text):
            return self
        source, first, last = self.span
        is_written_plainly = self.quote and last - first == len(self.text)
        if is_written_plainly:
            return self.but(text=text, span=Span(source, first + start, first + start + len(text)))
        if text:
            return self.but(text=text, quote=None)
        edge = last if start else first
        return self.but(text="", span=Span(source, edge, edge))

    def rewrite(self, text: str) -> Edit:
        if self.quote is None:
            raise CannotEdit(WORKED_OUT)
        if self.split and self.word:
            self.word.check_survives_splitting(self.text, text)
        return Edit(self.span, self.quote(text, self.span))

    def erase(self) -> Edit:
        return Edit(self.rewrite("").span, "")


class Holder(Literal):
    """An empty mark after a value that was read from a variable that usually holds a tool."""

    def __init__(self, variable: str, span: Span) -> None:
        super().__init__("", span)
        self.variable = variable


class Origin(Enum):
    OUTSIDE = auto()  # an argument or the environment
    OUTPUT = auto()  # a program or a function that is not followed
    TRANSFORMED = auto()  # worked out from other values
    CAPPED = auto()  # the analysis reached a limit
    NEVER = auto()  # on a path that cannot be taken


class Unknown(Value):
    """What the analysis cannot know, with the reason that a message will give."""

    split = False
    is_placeholder = False  # a reader of the text fills it in, so there is nothing to check

    def __init__(
        self,
        reason: str,
        origin: Origin,
        span: Span | None = None,
        inputs: tuple[Value, ...] = (),
        guards: Guards = (),
        many: bool = False,
    ) -> None:
        super().__init__()
        self.reason = reason
        self.origin = origin
        self.span = span
        self.inputs = inputs  # what it may be made from
        self.guards = guards
        self.many = many  # it is any number of words


class Compound(Value):
    def __init__(self, parts: tuple[Value, ...]) -> None:
        super().__init__()
        self.parts = parts
        size = 0
        for part in parts:
            size += part.size
            if part.has_breaks:
                self.has_breaks = True
        self.size = size or 1


class Concat(Compound):
    """Its parts, one after another."""


class Choice(Compound):
    """One of its parts."""


BREAK = Break()
EMPTY = Concat(())
Pieces = tuple[Value, ...]  # one spelling of a value: only leaves


def capped(*inputs: Value) -> Unknown:
    return Unknown("a value that is too large to follow", Origin.CAPPED, inputs=inputs)


def is_many(value: Value) -> bool:
    return isinstance(value, Unknown) and value.many


def concat(parts: Iterable[Value]) -> Value:
    kept = [part for part in parts if part is not EMPTY]
    if not kept:
        return EMPTY
    if len(kept) == 1:
        return kept[0]
    value = Concat(tuple(kept))
    # What is written out in one place cannot blow up, however long it is.
    if value.size > limits.VALUE_PIECES + 4 * len(kept):
        return concat([capped(part) if part.size > 4 else part for part in kept])
    return value


def either(options: Iterable[Value]) -> Value:
    """A choice. A start or an end that all options share is kept outside it, and so only once."""
    distinct = list(dict.fromkeys(options))
    if not distinct:
        return EMPTY
    if len(distinct) == 1:
        return distinct[0]

    stacks = [[option] for option in distinct]
    prefix = _pop_shared(stacks, from_start=True)
    stacks = [stack[::-1] for stack in stacks]
    suffix = _pop_shared(stacks, from_start=False)
    if prefix or suffix:
        distinct = [concat(stack) for stack in stacks]

    flat: dict[Value, None] = {}
    for option in distinct:
        flat.update(dict.fromkeys(options_of(option)))
    choice = Choice(tuple(flat)) if len(flat) > 1 else next(iter(flat))
    if choice.size > limits.VALUE_PIECES:
        choice = capped(choice)
    return concat([*prefix, choice, *reversed(suffix)])


def _pop_shared(stacks: list[list[Value]], *, from_start: bool) -> list[Value]:
    """Take off what lies on top of all the stacks, opening concatenations to find it."""
    shared = []
    while all(stacks):
        tops = {stack[-1] for stack in stacks}
        if len(tops) == 1:
            shared.append(stacks[0][-1])
            for stack in stacks:
                stack.pop()
            continue
        sequences = [top for top in tops if isinstance(top, Concat)]
        if len(tops) - len(sequences) > 1:
            break
        # Only a newer node can contain an older one, so the newest is the one to open.
        newest = max(tops, key=lambda value: value.age)
        if not isinstance(newest, Concat) or not newest.parts:
            break
        opened = newest.parts[::-1] if from_start else newest.parts
        for stack in stacks:
            if stack[-1] is newest:
                stack[-1:] = opened
    return shared


def options_of(value: Value) -> tuple[Value, ...]:
    return value.parts if isinstance(value, Choice) else (value,)


def known_text(value: Value | None) -> str | None:
    """The text of a value that has one spelling and nothing unknown in it."""
    if isinstance(value, Literal):
        return value.text
    if not isinstance(value, Concat):
        return None
    texts = []
    for part in value.parts:
        text = known_text(part)
        if text is None:
            return None
        texts.append(text)
    return "".join(texts)


def text_of(pieces: Sequence[Value], unknown: str = "\0") -> str:
    """A spelling as text, with a stand-in for each unknown and a space between words."""
    texts = []
    for piece in pieces:
        if isinstance(piece, Literal):
            texts.append(piece.text)
        elif piece.has_breaks:
            texts.append(" ")
        else:
            texts.append(unknown)
    return "".join(texts)


def unknowns(pieces: Iterable[Value]) -> list[Unknown]:
    return [piece for piece in pieces if isinstance(piece, Unknown)]
