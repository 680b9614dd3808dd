"""The variables and positional parameters of one shell process."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from patcher.flow import Flow
from patcher.source import Span
from patcher.values import Literal, Origin, Unknown, Value, either, transform
from patcher.words import first_word, word_at

ARGUMENTS = "@"
ALIAS = "<alias>"
OUTPUT = "<output>"
SOURCED = "<sourced>"
NOT_THIS_CALL = Unknown("an argument of another call", Origin.NEVER)


class Key(NamedTuple):
    owner: Variables
    name: str


def unset_value(key: Hashable) -> Value | None:
    """What a variable holds on a path where the script does not set it."""
    if isinstance(key, Key) and key.name.isidentifier():
        return key.owner.inherited(key.name)
    return None


def worked_out_path(path: str, span: Span) -> Literal:
    return Literal(os.path.normpath(path), span, solid=True)


class Variables:
    def __init__(self, flow: Flow, parent: Variables | None, passed: Collection[str]) -> None:
        self._flow, self._parent, self._passed = flow, parent, passed
        self._environment: dict[str, Value] = {}
        self._frames: list[dict[str, Value | None]] = []
        self._hidden: list[dict[str, Value | None]] = []  # by assignments before a command
        self._outlasting: set[str] = set()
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

    def peek(self, name: str) -> Value | None:
        value = self._flow.get(Key(self, self.references.get(name, name)))
        if value and self.ruled_out:
            return transform(value, lambda v: NOT_THIS_CALL if _is_pinned(v) else v)
        return value

    def read(self, name: str) -> Value:
        return self.peek(name) or self.inherited(name)

    def write(self, name: str, value: Value | None) -> None:
        self._flow.set(Key(self, self.references.get(name, name)), value)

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
        hidden = (scope.get(name) for scope in (*self._frames[:-1], *self._hidden))
        self.write(name, either([Literal("", span), *filter(None, hidden)]))
        self._may_outlast(name)

    @contextmanager
    def in_subshell(self) -> Iterator[None]:
        """A `local` inside a subshell ends with it."""
        frame = dict(self._frames[-1]) if self._frames else None
        yield
        if frame is not None:
            self._frames[-1] = frame

    def make_local(self, name: str) -> bool:
        """False if it is local already."""
        if not self._frames or name in self._frames[-1]:
            return False
        self._frames[-1][name] = self._flow.get(Key(self, name))
        return True

    def in_frame(self, arguments: Value, run: Callable[[], object]) -> None:
        """Run a function's body. Its locals are visible to what it calls, as in Bash."""
        references = dict(self.references)
        self._frames.append({})
        self.make_local(ARGUMENTS)
        self.write(ARGUMENTS, arguments)
        run()
        self.references = references
        for name, value in self._frames.pop().items():
            self._flow.set(Key(self, name), value)


def _is_pinned(leaf: Value) -> bool:
    return isinstance(leaf, Literal) and leaf.pinned
