"""The walk over a script: it runs nothing, and notes every call with the values that reach it."""

from collections.abc import Sequence

from patcher.languages.shell import control
from patcher.languages.shell.commands import run_command
from patcher.languages.shell.named_for_chips import note_block
from patcher.languages.shell.process import Shell
from patcher.languages.shell.syntax import (
    Block,
    Case,
    Chain,
    Command,
    For,
    FunctionDefinition,
    If,
    Pipeline,
    Statement,
    While,
)

NOT_PARSED = "it could not be parsed"


class ShellWalker(Shell):
    def run(self, statements: Sequence[Statement]) -> None:
        self.flow.spend(len(statements))
        note_block(self, statements)
        for statement in statements:
            if statement in self.sibling_arms:
                with self.flow.under(self.sibling_arms[statement]):
                    self._run_one(statement)
            else:
                self._run_one(statement)

    def _run_one(self, statement: Statement) -> None:
        match statement:
            case Command() if any(statement.parts):
                run_command(self, statement)
            case FunctionDefinition():
                self.define(statement)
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
            case _:
                self.flow.tree.gaps.append((self.span(statement), NOT_PARSED))
