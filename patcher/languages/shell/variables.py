"""The variables and positional parameters of one shell process."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from patcher.languages.flow import Flow
from patcher.text.source import Span
from patcher.tree.values import (
    EMPTY,
    Literal,
    Origin,
    Unknown,
    Value,
    either,
    literals,
    options_of,
    transform,
)
from patcher.tree.words import first_word, word_at

ARGUMENTS = "@"
ALIAS = "<alias>"
OUTPUT = "<output>"
OPEN_LINE = "<open line>"  # the output, while its last line has no end
SOURCED = "<sourced>"
NOT_THIS_CALL = Unknown("an argument of another call", Origin.NEVER)


_NOT_LOCAL = Value()


class Key(NamedTuple):
    owner: Variables
    name: str
    frame: object = None  # of the function that it is local to


def unset_value(key: Hashable) -> Value | None:
    """What a variable holds on a path where the script does not set it."""
    if not isinstance(key, Key):
        return None
    if key.frame:
        return _NOT_LOCAL
    return key.owner.inherited(key.name) if key.name.isidentifier() else None


def worked_out_path(path: str, span: Span) -> Literal:
    return Literal(os.path.normpath(path), span, solid=True)


class Variables:
    def __init__(self, flow: Flow, parent: Variables | None, passed: Collection[str]) -> None:
        self._flow, self._parent, self._passed = flow, parent, passed
        self._environment: dict[str, Value] = {}
        self._frames: list[dict[str, Key]] = []
        self._hidden: list[dict[str, Value | None]] = []  # by assignments before a command
        self._outlasting: set[str] = set()
        self._written: set[str] = set()  # since the last sourced file that was not found
        self._overridable: dict[str, Span] = {}
        self.exported: set[str] = {"PWD", *passed}
        self.references: dict[str, str] = {}
        # Set inside an arm that a function's arguments rule out for the call at hand.
        self.ruled_out = False

    def inherited(self, name: str) -> Value:
        if self._parent and name in self._passed:
            return self._parent.read(name)
        if name not in self._environment:
            self._environment[name] = Unknown(f"${name}, which is set elsewhere", Origin.OUTSIDE)
        return self._environment[name]

    def _places(self, name: str) -> list[tuple[Key, Value | None]]:
        """Where the name may lead, innermost first: several, if only some paths make it local."""
        name = self.references.get(name, name)
        places: list[tuple[Key, Value | None]] = []
        for frame in reversed(self._frames):
            if name in frame and (value := self._flow.get(frame[name])):
                if _NOT_LOCAL not in (options := options_of(value)):
                    return [*places, (frame[name], value)]
                places.append((frame[name], either(o for o in options if o is not _NOT_LOCAL)))
        return [*places, (key := Key(self, name), self._flow.get(key))]

    def peek(self, name: str) -> Value | None:
        places = self._places(name)
        value = places[0][1]
        if len(places) > 1:
            value = either(each or self.inherited(name) for _, each in places)
        if value and self.ruled_out:
            return transform(value, lambda v: NOT_THIS_CALL if _is_pinned(v) else v)
        return value

    def read(self, name: str) -> Value:
        value = self.peek(name)
        if value and (sourcing := self._overridable.pop(name, None)):
            for literal in literals(value):
                self._flow.tree.overridable[literal.span.source, literal.span.line] = sourcing
        return value or self.inherited(name)

    def may_be_overridden(self, sourcing: Span) -> None:
        """A sourced file that was not found may set any variable."""
        self._overridable |= dict.fromkeys(filter(str.isidentifier, self._written), sourcing)
        self._written.clear()

    def write(self, name: str, value: Value | None) -> None:
        self._written.add(name)
        self._overridable.pop(name, None)
        *unsure, (key, old) = self._places(name)
        if unsure and value:
            for local, _ in unsure:
                self._flow.set(local, either([value, _NOT_LOCAL]))
            value = either([old or self.inherited(name), value])
        self._flow.set(key, value)

    def assign(self, name: str, value: Value, span: Span, *, extends: bool = False) -> None:
        self.write(name, value)
        if not value.has_breaks:
            self._flow.bind(Key(self, name), name, span, value, extends=extends)

    def argument(self, number: int, span: Span) -> Value:
        arguments = self.read(ARGUMENTS)
        if isinstance(arguments, Unknown):
            reason = f"${number}, one of {arguments.reason}"
            return arguments.but(reason=reason, span=span, many=False)
        word = word_at(arguments, number - 1, Literal("", span))
        if self.ruled_out:
            return NOT_THIS_CALL
        return word

    def arguments_after(self, count: int) -> Value:
        arguments = self.read(ARGUMENTS)
        for _ in range(0 if isinstance(arguments, Unknown) else count):
            arguments = first_word(arguments)[1]
        return arguments

    def blur_arguments(self) -> None:
        """After an unknown number of shifts, any argument may be at any position."""
        arguments = self.read(ARGUMENTS)
        if not isinstance(arguments, Unknown):
            reason = "the arguments that a loop shifts through"
            self.write(
                ARGUMENTS, Unknown(reason, Origin.TRANSFORMED, None, (arguments,), many=True)
            )

    @contextmanager
    def passing(self, names: Collection[str]) -> Iterator[None]:
        """For one command, these variables are exported and may have other values."""
        unexported = set(names) - self.exported
        self._hidden.append({name: self.peek(name) for name in names})
        self.exported |= unexported
        yield
        self.exported -= unexported
        for name, value in self._hidden.pop().items():
            if name in self._outlasting:
                value = either([value or self.inherited(name), self.read(name)])
            self.write(name, value)
        if not self._hidden:
            self._outlasting.clear()

    def export(self, name: str) -> None:
        self.exported.add(name)
        self._may_outlast(name)

    def _may_outlast(self, name: str) -> None:
        """After `export` or `unset` in a function, a value can outlast the command it was for."""
        if any(name in scope for scope in self._hidden):
            self._outlasting.add(name)

    def unset(self, name: str, span: Span) -> None:
        """That may uncover the value which a caller's own has hidden."""
        hidden = [scope.get(name) for scope in self._hidden]
        if any(name in frame for frame in self._frames[:-1]):
            hidden.append(self._flow.get(Key(self, name)))
        self.write(name, either([Literal("", span), *filter(None, hidden)]))
        self._may_outlast(name)

    def make_local(self, name: str) -> bool:
        """False if it may be local already."""
        if not self._frames:
            return False
        key = self._frames[-1].setdefault(name, Key(self, name, object()))
        old = self._flow.get(key)
        self._flow.set(key, either(o for o in options_of(old or EMPTY) if o is not _NOT_LOCAL))
        return not old

    def in_frame(self, arguments: Value, run: Callable[[], object]) -> None:
        """Run a function's body. Its locals are visible to what it calls, as in Bash."""
        references = dict(self.references)
        self._frames.append({})
        self.make_local(ARGUMENTS)
        self.write(ARGUMENTS, arguments)
        run()
        self.references = references
        for key in self._frames.pop().values():
            self._flow.set(key, None)


def _is_pinned(leaf: Value) -> bool:
    return isinstance(leaf, Literal) and leaf.pinned
