"""One shell process, as the walk sees it: its variables, its functions, and where output goes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial

from patcher.languages.flow.control import Flow, Walk
from patcher.languages.shell.code import Code, Position
from patcher.languages.shell.repeated_calls import RepeatedCalls
from patcher.languages.shell.syntax import FunctionDefinition, Statement, Substitution, Word
from patcher.languages.shell.variables import (
    IS_OFF,
    OPEN_LINE,
    OPTION,
    OUTPUT,
    FunctionKey,
    VariableKey,
    Variables,
)
from patcher.languages.uncalled import Uncalled
from patcher.text.source import Source, Span
from patcher.tree.guards import Arm
from patcher.tree.nodes import Call
from patcher.tree.values import EMPTY, Literal, Value, concat, options_of


class Sink(Enum):
    """Where a descriptor leads, unless that is a pipe or a substitution."""

    FILE = auto()
    UNKNOWN = auto()


class ShellFunction(Value):
    """A function, as it was defined. It is a value so that a branch merges it like any other."""

    def __init__(self, definition: FunctionDefinition, shell: Shell) -> None:
        super().__init__()
        self.definition = definition
        self.code = shell.code
        self.file = shell.file
        self.position = shell.position
        self.guards = shell.flow.guards


class Shell(ABC):
    code: Code  # that is being walked

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.variables = Variables(flow)
        self.uncalled: Uncalled[ShellFunction] = Uncalled(flow)
        self.repeated_calls = RepeatedCalls(flow, self.variables)
        self.searched_for_siblings: set[Hashable] = set()
        self.sibling_arms: dict[Hashable, Arm] = {}  # by statement or word
        self.traps: list[Walk] = []
        self.script = flow.tree.sources[0]  # that the process was started with
        self.file = flow.tree.sources[0]  # in which that code is written
        self.position: Position | None = None  # None if no line of the script reaches this shell
        self.input: Value = EMPTY
        # By descriptor: a Sink, or the token of a capture. Those that are left out are only shown.
        self.sinks: dict[str, object] = {}
        self.output_file: tuple[Value, bool] | None = (
            None  # its name, and whether it is appended to
        )
        self.written: list[tuple[Value, Value]] = []  # each file that gets text, and that text
        self._capture: object = None  # the innermost
        self.split_values: dict[str, dict[Value, Value]] = {}  # by separators, so as to split once

    @abstractmethod
    def run(self, statements: Sequence[Statement]) -> None:
        """Walk the statements."""

    def child(self, passed: Collection[str], *, fresh: bool, reads: Value) -> Shell:
        """A new process. A fresh one gets only the variables that are passed."""
        child = type(self)(self.flow)
        child.variables = Variables(self.flow, self.variables, passed, fresh=fresh)
        child.repeated_calls = RepeatedCalls(self.flow, child.variables)
        child.uncalled = self.uncalled
        child.searched_for_siblings = self.searched_for_siblings
        child.sibling_arms = self.sibling_arms
        child.script, child.file = self.script, self.file
        child.input = reads
        child.sinks, child._capture = dict(self.sinks), self._capture
        if not fresh:
            child.position = self.position
        return child

    @contextmanager
    def reading(self, code: Code, file: Source) -> Iterator[None]:
        outer = getattr(self, "code", code), self.file
        self.code, self.file = code, file
        yield
        self.code, self.file = outer

    def span(self, statement: Statement) -> Span:
        return self.code.span(statement.start, statement.end)

    def word_span(self, word: Word) -> Span:
        return self.code.span(word.span.start, word.span.end)

    def record_reader(self, words: Value, span: Span, *, passive: bool = False) -> None:
        """Words that are used, though not by a program."""
        passive |= bool(self.variables.peek(OPTION))  # a test that sorts an option reads its name
        self.flow.tree.calls.append(Call(span, words, [], self.flow.guards, passive=passive))

    # Functions. A child is taken to have its parent's, as they may have been exported.

    def define(self, definition: FunctionDefinition) -> None:
        function = ShellFunction(definition, self)
        self.flow.set(FunctionKey(definition.name), function)
        self.uncalled.note_definition(definition, function)

    def undefine(self, name: str | None) -> None:
        if self.flow.get(FunctionKey(name)):
            self.flow.set(FunctionKey(name), IS_OFF)

    def may_be_undefined(self, name: str | None) -> bool:
        return IS_OFF in options_of(self.flow.get(FunctionKey(name)) or IS_OFF)

    def functions(self, name: str | None) -> list[ShellFunction]:
        """Each definition that may hold here."""
        defined = self.flow.get(FunctionKey(name))
        if not defined:
            return []
        # A loop, or a function that is called twice, walks one definition several times.
        latest = {}
        for function in options_of(defined):
            if isinstance(function, ShellFunction):
                latest[function.definition] = function
        return list(latest.values())

    # Output.

    @property
    def to_file(self) -> bool:
        return isinstance(self.sinks.get("1"), Sink)

    @property
    def captured(self) -> bool:
        """Whether its output may be read by a pipe or a substitution."""
        return bool(self._capture) and self.sinks.get("1") not in (None, Sink.FILE)

    def capture(self, statements: Sequence[Statement]) -> Value:
        """Walk statements in a subshell, and give what they print."""

        def walk() -> None:
            self.variables.write(OUTPUT, EMPTY)
            self.flow.land("exit", partial(self.run, statements))

        outer = self.sinks, self._capture
        self._capture = object()
        self.sinks = {**self.sinks, "1": self._capture}
        output = self._output_of(walk)
        self.sinks, self._capture = outer
        return output or EMPTY

    def subshell(self, walk: Walk) -> None:
        output = self._output_of(walk)
        if output:
            self.variables.write(OUTPUT, output)

    def _output_of(self, walk: Walk) -> Value | None:
        """All else that a subshell changes is lost with it."""
        return self.flow.isolated(walk).writes.get(VariableKey(self.variables, OUTPUT))

    def substitute(self, part: Substitution) -> Value:
        output = self.capture(self.code.outline(part.region))
        if output is EMPTY:
            return Literal("", self.code.span(part.start, part.end))
        return output

    def prints(self, value: Value, span: Span, *, ends_line: bool = True) -> None:
        if not self.captured or value is EMPTY:
            return
        if self.sinks["1"] is not self._capture:
            self.flow.tree.astray.append((value, "output through another descriptor"))
            return
        earlier = self.variables.peek(OUTPUT) or EMPTY
        is_on_a_new_line = earlier is not EMPTY and self.variables.peek(OPEN_LINE) is not earlier
        if is_on_a_new_line:
            output = concat([earlier, Literal("\n", span), value])
        else:
            output = concat([earlier, value])
        self.variables.write(OUTPUT, output)
        self.variables.write(OPEN_LINE, None if ends_line else output)
