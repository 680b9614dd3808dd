"""The walk over a script: it runs nothing, and notes every call with the values that reach it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from patcher.languages.flow import Action, Flow
from patcher.languages.shell import control, follow
from patcher.languages.shell.code import Code
from patcher.languages.shell.commands import run_command
from patcher.languages.shell.expand import Expander
from patcher.languages.shell.syntax import (
    Block,
    Case,
    Chain,
    Command,
    For,
    Function,
    If,
    Pipeline,
    Redirect,
    Statement,
    Substitution,
    While,
)
from patcher.languages.shell.variables import OPEN_LINE, OUTPUT, Key, Variables
from patcher.text.source import Source, Span
from patcher.tree.guards import Guards
from patcher.tree.nodes import Call
from patcher.tree.values import BREAK, EMPTY, Literal, Origin, Unknown, Value, concat, known_text

_TERMINAL = re.compile(r"/dev/(null|stdout|stderr|tty)|[0-9-]")


class Shell:
    """One shell process."""

    def __init__(
        self, flow: Flow, parent: Shell | None = None, passed: Collection[str] = ()
    ) -> None:
        self.flow = flow
        self.variables: Variables = Variables(flow, parent.variables if parent else None, passed)
        self.expand = Expander(self)
        self.functions: dict[str, list[follow.Definition]] = (
            dict(parent.functions) if parent else {}
        )
        self.uncalled: dict[Function, follow.Definition | None] = parent.uncalled if parent else {}
        self.traps: list[tuple[Action, Guards]] = []
        self.file: Source = parent.file if parent else flow.tree.sources[0]
        self.code: Code
        # The script and its running top-level statement, if lines put there reach this shell.
        self.position: tuple[Code, int] | None = None
        self.input: Value = EMPTY
        self.captured = False  # its output is read by a pipe or a substitution
        self.to_file = False

    def span(self, statement: Statement) -> Span:
        return self.code.span(statement.start, statement.end)

    def run(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            self.flow.steps -= 1
            match statement:
                case Command() if any(statement.parts):
                    run_command(self, statement)
                case Chain():
                    control.run_chain(self, statement)
                case If():
                    control.run_if(self, statement)
                case Block():
                    control.run_block(self, statement)
                case Pipeline():
                    control.run_pipeline(self, statement)
                case Case():
                    control.run_case(self, statement)
                case For():
                    control.run_for(self, statement)
                case While():
                    control.run_while(self, statement)
                case Function():
                    follow.define(self, statement)
                case _:
                    self.flow.tree.gaps.append((self.span(statement), "it could not be parsed"))

    @contextmanager
    def reading(self, code: Code, file: Source) -> Iterator[None]:
        outer = getattr(self, "code", code), self.file
        self.code, self.file = code, file
        yield
        self.code, self.file = outer

    def capture(self, statements: Sequence[Statement]) -> Value:
        """Run statements in a subshell, and give what they print."""

        def body() -> None:
            self.variables.write(OUTPUT, EMPTY)
            self.flow.land("exit", partial(self.run, statements))

        outer = self.captured, self.to_file
        self.captured, self.to_file = True, False
        output = self._apart(body)
        self.captured, self.to_file = outer
        return output or EMPTY

    def subshell(self, run: Action) -> None:
        if output := self._apart(run):
            self.variables.write(OUTPUT, output)

    def _apart(self, run: Action) -> Value | None:
        return self.flow.isolated(run).changes.get(Key(self.variables, OUTPUT))

    def substitute(self, part: Substitution) -> Value:
        output = self.capture(self.code.outline(part.region))
        return Literal("", self.code.span(part.start, part.end)) if output is EMPTY else output

    def prints(self, value: Value, span: Span, *, ends_line: bool = True) -> None:
        if self.captured and not self.to_file and value is not EMPTY:
            earlier = self.variables.peek(OUTPUT) or EMPTY
            is_apart = earlier is not EMPTY and self.variables.peek(OPEN_LINE) is not earlier
            output = concat([earlier, Literal("\n", span) if is_apart else EMPTY, value])
            self.variables.write(OUTPUT, output)
            self.variables.write(OPEN_LINE, None if ends_line else output)

    @contextmanager
    def redirected(self, redirects: Sequence[Redirect], statement: Statement) -> Iterator[None]:
        outer = self.input, self.to_file, self.captured
        for operator, target in redirects:
            value, span = self.expand.text(target), self.span(statement)
            if "<<" in operator:
                self.input = value
                continue
            if target.static is None:
                self.record_reader(concat([value, BREAK]), span)
            if "<" in operator:
                self.input = Unknown("a file's contents", Origin.OUTPUT, span, (value,))
            elif operator[0] in "1&>" and _TERMINAL.fullmatch(known_text(value) or ""):
                self.captured = False
            elif operator[0] in "1&>":
                self.to_file = True
        yield
        self.input, self.to_file, self.captured = outer

    def record_reader(self, words: Value, span: Span, *, passive: bool = False) -> None:
        """Words that are used, though not by a program."""
        self.flow.tree.calls.append(Call(span, words, [], self.flow.guards, passive=passive))
