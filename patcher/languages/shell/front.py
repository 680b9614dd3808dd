"""From a Bash script to its argument tree."""

import os
from functools import cached_property

from patcher.languages.context import Context
from patcher.languages.flow.control import Flow
from patcher.languages.shell.bashlex_loading import load_bashlex
from patcher.languages.shell.code import Code, parse_sourced_file
from patcher.languages.shell.function_calls import call_from_outside
from patcher.languages.shell.named_for_chips import note_block
from patcher.languages.shell.process import ShellFunction
from patcher.languages.shell.relevance import functions_that_matter, statements_that_matter
from patcher.languages.shell.shortening import Shortened, idle_stretches, shortened_code
from patcher.languages.shell.statement_texts import StatementText
from patcher.languages.shell.variables import ARGUMENTS, unset_value, worked_out_path
from patcher.languages.shell.walker import ShellWalker
from patcher.languages.uncalled import OutsideCall
from patcher.text.source import Source, Span
from patcher.tree.nodes import Tree
from patcher.tree.values import Origin, Unknown


def load_parsers() -> None:
    load_bashlex()


def analyse(source: Source, context: Context) -> Tree:
    if context.leads:  # any variable or folder may have a part in what another script gets
        return _ScriptWalk(Code(source), context, None).run()
    if context.revision:
        shortened = shortened_code(source, context.revision)
        tree = _walk_shortened(shortened, context) if shortened else None
        if tree:
            return tree

    code = Code(source)
    relevance = statements_that_matter(code, context)
    tree = _ScriptWalk(code, context, relevance.to_walk).run()
    # A sourced file may use any of the script's variables, which its text alone did not show.
    if relevance.to_walk is not None and len(tree.sources) > 1:
        return _ScriptWalk(code, context, None).run()
    if relevance.to_walk_again is not None and _is_self_contained(tree):
        tree.idle = idle_stretches(code, relevance.to_walk_again)
    return tree


def _walk_shortened(shortened: Shortened, context: Context) -> Tree | None:
    """None if what was left out may matter after all."""
    code = shortened.code
    wanted = statements_that_matter(code, context).to_walk
    if wanted is None:
        return None
    tree = _ScriptWalk(code, context, wanted).run()
    if not _is_self_contained(tree):
        return None
    tree.idle = shortened.stretches
    return tree


def _is_self_contained(tree: Tree) -> bool:
    return len(tree.sources) == 1 and not tree.gaps


class _ScriptWalk:
    def __init__(self, code: Code, context: Context, wanted: set[StatementText] | None) -> None:
        self._code = code
        self._wanted = wanted
        self._tree = Tree(code.source)
        self._flow = Flow(self._tree, context, unset_value)
        self._shell = ShellWalker(self._flow)

    def run(self) -> Tree:
        source, shell = self._code.source, self._shell
        start = Span(source, 0, 0)
        self._tree.inert += self._code.scanner.comments
        folder = os.path.dirname(os.path.abspath(source.path))
        shell.variables.write("PWD", worked_out_path(folder, start))
        arguments = Unknown("the script's arguments", Origin.OUTSIDE, many=True)
        shell.variables.write(ARGUMENTS, arguments)

        with shell.reading(self._code, source):
            self._flow.enter(source, start, self._walk_statements)
            if self._must_start_over():
                return self._tree
            for trap in list(shell.traps):
                trap()
            shell.uncalled.call_all(self._outside_call)
        return self._tree

    def _must_start_over(self) -> bool:
        return self._wanted is not None and len(self._tree.sources) > 1

    def _walk_statements(self) -> None:
        note_block(self._shell, self._code.statements)
        for index, each in enumerate(self._code.texts.statements):
            if self._wanted is not None and each not in self._wanted:
                self._tree.inert += each.spans
                continue
            self._shell.position = self._code, index
            self._shell.run([each.statement])
            self._flow.go_on()
            if self._must_start_over():
                return

    def _outside_call(self, function: ShellFunction) -> OutsideCall | None:
        if not self._flow.context.is_named(function.file.path):
            return None
        is_in_a_string = function.code.source is not function.file
        if self._wanted is None and not is_in_a_string:
            statement = function.code.texts.statement_at(function.definition.start)
            if statement.spans[0] in self._idle_statements:
                self._tree.inert += statement.spans
                return None
        return call_from_outside(self._shell, function)

    @cached_property
    def _idle_statements(self) -> set[Span]:
        """Those whose uncalled functions cannot matter, now that the sourced files are known."""
        codes = [self._code, *map(parse_sourced_file, self._tree.sourced)]
        wanted = functions_that_matter(codes, self._flow.context)
        if wanted is None:
            return set()
        idle: set[Span] = set()
        for code in codes:
            idle.update(each.spans[0] for each in code.texts.statements if each not in wanted)
        return idle
