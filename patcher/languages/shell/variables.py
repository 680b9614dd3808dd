"""The variables and positional parameters of one shell process.

All that a script can change is kept in the flow, under a `VariableKey`: also whether a variable is
exported or refers to another. Names that no script can spell hold the shell's own state.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from patcher.languages.branches import NOT_THIS_CALL
from patcher.languages.flow.control import Flow
from patcher.languages.flow.journal import Writes
from patcher.languages.shell.loadings import LONG_AGO, MAY_SET, UNKNOWN_NAME, Loadings, WrittenAt
from patcher.text.source import Span
from patcher.tree.argument_lists import NOT_GIVEN
from patcher.tree.leaves import transform
from patcher.tree.reliance import PickedWord
from patcher.tree.values import EMPTY, Literal, Origin, Unknown, Value, either, options_of
from patcher.tree.words import word_at, words_after

ARGUMENTS = "@"
ALIAS = "<alias>"  # before the alias's name
OUTPUT = "<output>"
OPEN_LINE = "<open line>"  # the output, while its last line has no end
SOURCED = "<sourced>"
LAST_FOLDER = "<last folder>"  # as the latest `cd` names it
OPTION = "<option>"  # the word that a loop over the arguments has come to
OPERANDS = "<operands>"  # the arguments that `getopts` has left
EXPORTS_ALL = "<allexport>"
LAST_PIPE = "<lastpipe>"
_TRAPPED = "<trapped>"  # before the name of a variable that a signal's handler sets
_EXPORT = "<export>"  # before the variable's name
_REFERENCE = "<reference>"  # the same; it holds the name that `declare -n` gave

# Marks for what holds on some of the paths to a point.
IS_ON = Value()
IS_OFF = Value()  # also for a function that is not defined
_IS_EXPORTED = Value()
_NOT_LOCAL = Value()
_NO_REFERENCE = Value()
NO_TARGET_YET = Value()  # after `declare -n R`, an assignment gives the name


class VariableKey(NamedTuple):
    owner: Variables
    name: str
    frame: object = None  # of the function that it is local to


_Places = list[tuple[VariableKey, Value | None]]  # each with what it holds


class FunctionKey(NamedTuple):
    function: str | None


def unset_value(key: Hashable) -> Value | None:
    """What a variable holds on a path where the script does not set it."""
    if isinstance(key, WrittenAt):
        return LONG_AGO
    if isinstance(key, FunctionKey):
        return IS_OFF
    if not isinstance(key, VariableKey):
        return None
    if key.name == LAST_PIPE:
        return IS_OFF
    if key.frame:
        return _NOT_LOCAL
    if key.name.isidentifier():
        return key.owner.inherited(key.name)
    if key.name.startswith(_REFERENCE):
        return _NO_REFERENCE
    return None


def worked_out_path(path: str, span: Span) -> Literal:
    return Literal(os.path.normpath(path), span).but(solid=True)


class _FunctionFrame:
    def __init__(self) -> None:
        self.locals: dict[str, VariableKey] = {}
        self.outer_references: dict[VariableKey, Value | None] = {}


class Variables:
    def __init__(
        self,
        flow: Flow,
        parent: Variables | None = None,
        passed: Collection[str] = (),
        *,
        fresh: bool = False,
    ) -> None:
        """A child gets the variables that are `passed` and, unless it is `fresh`, the exported."""
        self._flow = flow
        self._parent = parent
        self._passed = passed
        self.is_fresh = fresh
        self._environment: dict[str, Value] = {}
        self._frames: list[_FunctionFrame] = []
        self._may_refer: set[str] = set()  # only to spare other names the look-up
        self._hidden: list[dict[str, Value | None]] = []  # by assignments before a command
        self._outlasting: set[str] = set()
        self._trapped: set[str] = set()  # only to spare other names the look-up
        self._looked_up: set[tuple[VariableKey, Value | None]] | None = None
        self.loadings = Loadings(flow)
        self.ruled_out = False
        self.is_run = False  # by another file, so its arguments are that caller's words

    # Reading and writing.

    def peek(self, name: str) -> Value | None:
        """None if the script has not set it."""
        return self._held_in(self._places(name), name)

    def _held_in(self, places: _Places, name: str) -> Value | None:
        value = places[0][1]
        if len(places) > 1:
            value = either(each or self.inherited(key.name) for key, each in places)
        if name in self._trapped:
            by_handler = self._flow.get(VariableKey(self, _TRAPPED + name))
            if by_handler:
                value = either([value or self.inherited(name), by_handler])
        if value and self.ruled_out:
            return transform(value, _without_arguments)
        return value

    def read(self, name: str) -> Value:
        places = self._places(name)
        if self._looked_up is not None:
            self._looked_up.update(places)
        target = places[0][0].name
        value = self._held_in(places, name) or self.inherited(target)
        if target.isidentifier():
            self.loadings.note_read(target, (key for key, _ in places), value)
        return value

    def write(self, name: str, value: Value | None) -> None:
        if name in self._may_refer and self._write_to_reference(name, value):
            return
        places = self._places(name)
        is_one_variable = len({key.name for key, _ in places}) == 1
        if is_one_variable and name.isidentifier():
            for key, _ in places:
                self.loadings.note_write(key)
        if len(places) == 1 or value is None:
            self._flow.set(places[-1][0], value)
            return
        # It is not certain which of them is meant, so each may also keep what it had.
        for key, old in places:
            if is_one_variable and key is not places[-1][0]:
                self._flow.set(key, either([value, _NOT_LOCAL]))
            else:
                self._flow.set(key, either([old or self.inherited(key.name), value]))

    def assign(self, name: str, value: Value, span: Span, *, extends: bool = False) -> None:
        """Write it, as an assignment that a rule on a variable may select."""
        self.write(name, value)
        if self._flow.context.leads and self.peek(EXPORTS_ALL):  # then no statement is passed over
            self.export(name)
        if not value.has_breaks:
            self._flow.bind(VariableKey(self, name), name, span, value, extends=extends)

    @contextmanager
    def noting_reads(self) -> Iterator[set[tuple[VariableKey, Value | None]]]:
        """Each variable that is read meanwhile, with what it then holds."""
        outer = self._looked_up
        looked_up = self._looked_up = set()
        yield looked_up
        self._looked_up = outer
        if outer is not None:
            outer.update(looked_up)

    @contextmanager
    def at_top_level(self) -> Iterator[None]:
        """For `declare -g`, which passes over the locals of every function."""
        frames = self._frames
        self._frames = []
        yield
        self._frames = frames

    def unset(self, name: str, span: Span) -> None:
        """That uncovers what a caller's local has hidden, and may uncover what it was passed."""
        hidden = list(filter(None, [scope.get(name) for scope in self._hidden]))
        places = self._places(name)
        innermost = places[0][0]
        is_a_callers = innermost.frame and innermost not in self._frames[-1].locals.values()
        if is_a_callers and len(places) == 1:
            self._flow.set(innermost, None)
        else:
            if any(name in frame.locals for frame in self._frames[:-1]) and len(places) > 1:
                hidden += filter(None, [value for _, value in places[1:]])
                hidden += filter(None, [self._flow.get(VariableKey(self, name))])
            self.write(name, either([Literal("", span), *hidden]))
        self._may_outlast(name)

    def may_become(self, name: str, value: Value) -> None:
        """From here on, whatever else is assigned to it."""
        self._trapped.add(name)
        key = VariableKey(self, _TRAPPED + name)
        self._flow.set(key, either(filter(None, [self._flow.get(key), value])))

    def among(self, writes: Writes) -> dict[str, Value]:
        """The variables of this shell that were written."""
        variables = {}
        for key, value in writes.items():
            if not isinstance(key, VariableKey) or key.owner is not self:
                continue
            if key.name.isidentifier() and value:
                variables[key.name] = _where_local(value)
        return variables

    def _places(self, name: str) -> _Places:
        """Where the name may lead, and what each place holds."""
        if name not in self._may_refer:
            return self._scopes_of(name)
        places: _Places = []
        names, seen = [name], {name}
        for each in names:  # a reference may lead to another
            targets = self._targets(each)
            further = [target.text for target in targets if isinstance(target, Literal)]
            if len(further) < len(targets) or each in further:
                places += self._scopes_of(each)
            names += [target for target in dict.fromkeys(further) if target not in seen]
            seen.update(further)
        return places or self._scopes_of(name)

    def _scopes_of(self, name: str) -> _Places:
        """The innermost first: several, if only some paths make the variable local."""
        places: _Places = []
        for frame in reversed(self._frames):
            key = frame.locals.get(name)
            value = self._flow.get(key) if key else None
            if not key or not value:
                continue
            if _NOT_LOCAL not in options_of(value):
                return [*places, (key, value)]
            places.append((key, _where_local(value)))
        key = VariableKey(self, name)
        places.append((key, self._flow.get(key)))
        return places

    # The environment.

    def inherited(self, name: str) -> Value:
        if self._parent and self._comes_from_parent(name):
            return self._parent.read(name)
        if name not in self._environment:
            self._environment[name] = Unknown(f"${name}, which is set elsewhere", Origin.OUTSIDE)
        return self._environment[name]

    def _comes_from_parent(self, name: str) -> bool:
        if name in self._passed:
            return True
        return bool(self._parent and not self.is_fresh and self._parent.may_be_exported(name))

    def may_be_exported(self, name: str) -> bool:
        if name in ("PWD", LAST_FOLDER) or self._flow.get(self._export_key(name)):
            return True
        return self._comes_from_parent(name)

    def export(self, name: str) -> None:
        self._flow.set(self._export_key(name), _IS_EXPORTED)
        self._may_outlast(name)

    def _export_key(self, name: str) -> VariableKey:
        return VariableKey(self, _EXPORT + name)

    @contextmanager
    def passing(self, names: Collection[str]) -> Iterator[None]:
        """For one command, these variables are exported and may have other values."""
        unexported = [name for name in names if not self.may_be_exported(name)]
        self._hidden.append({name: self.peek(name) for name in names})
        for name in unexported:
            self._flow.set(self._export_key(name), _IS_EXPORTED)
        yield
        for name in unexported:
            self._flow.set(self._export_key(name), None)
        for name, value in self._hidden.pop().items():
            if name in self._outlasting:
                value = either([value or self.inherited(name), self.read(name)])
            self.write(name, value)
        if not self._hidden:
            self._outlasting.clear()

    def _may_outlast(self, name: str) -> None:
        """After `export` or `unset` in a function, a value can outlast the command it was for."""
        if any(name in scope for scope in self._hidden):
            self._outlasting.add(name)

    # Name references.

    def refer(self, name: str, target: Value | None) -> None:
        """From here to the end of the function, the name stands for the target, or for itself."""
        key = self._reference_key(name)
        if self._frames:
            self._frames[-1].outer_references.setdefault(key, self._flow.get(key))
        self._may_refer.add(name)
        self._flow.set(key, target)

    def _targets(self, name: str) -> tuple[Value, ...]:
        return options_of(self._flow.get(self._reference_key(name)) or _NO_REFERENCE)

    def _write_to_reference(self, name: str, value: Value | None) -> bool:
        """True if the value only says what the name is to stand for."""
        targets = self._targets(name)
        if value and targets == (NO_TARGET_YET,):
            self._flow.steer_by(value)
            self._flow.set(self._reference_key(name), value)
            return True
        for target in targets:
            if value and isinstance(target, Unknown) and target.span:
                self.loadings.add(target.span, MAY_SET)
                self._flow.tree.astray.append((value, UNKNOWN_NAME))
        return False

    def _reference_key(self, name: str) -> VariableKey:
        return VariableKey(self, _REFERENCE + name)

    # Functions and their arguments.

    def in_frame(self, arguments: Value, walk: Callable[[], object]) -> None:
        """Walk a function's body. Its locals are visible to what it calls, as in Bash."""
        frame = _FunctionFrame()
        self._frames.append(frame)
        self.make_local(ARGUMENTS)
        self.write(ARGUMENTS, arguments)
        walk()
        self._frames.pop()
        for key in frame.locals.values():
            self._flow.set(key, None)
            self.loadings.forget(key)
        for key, outer in frame.outer_references.items():
            self._flow.set(key, outer)

    def make_local(self, name: str) -> bool:
        """False if it may be local already."""
        if not self._frames:
            return False
        key = self._frames[-1].locals.setdefault(name, VariableKey(self, name, object()))
        old = self._flow.get(key)
        self._flow.set(key, _where_local(old or EMPTY))
        return old is None

    def argument(self, number: int, span: Span) -> Value:
        arguments = self.read(ARGUMENTS)
        if isinstance(arguments, Unknown):
            reason = f"${number}, one of {arguments.reason}"
            return arguments.but(reason=reason, span=span, many=False)
        if self.ruled_out:
            return NOT_THIS_CALL
        self._flow.tree.picked_words.append(PickedWord(span, arguments, number - 1))
        # A script that is run without it shows its usage. A function would go on.
        missing = NOT_GIVEN if self.is_run and not self._frames else Literal("", span)
        return word_at(arguments, number - 1, missing)

    def arguments_after(self, count: int) -> Value:
        arguments = self.read(ARGUMENTS)
        if isinstance(arguments, Unknown):
            return arguments
        return words_after(arguments, count)

    def blur_arguments(self) -> None:
        """After an unknown number of shifts, any argument may be at any position."""
        arguments = self.read(ARGUMENTS)
        if not isinstance(arguments, Unknown):
            reason = "the arguments that a loop shifts through"
            blurred = Unknown(reason, Origin.TRANSFORMED, inputs=(arguments,), many=True)
            self.write(ARGUMENTS, blurred)


def _where_local(value: Value) -> Value:
    return either(option for option in options_of(value) if option is not _NOT_LOCAL)


def _without_arguments(leaf: Value) -> Value:
    if isinstance(leaf, Literal) and leaf.pinned:
        return NOT_THIS_CALL
    return leaf
