"""The walk over a Python file: it runs nothing, and notes each call with its values."""

from collections.abc import Sequence
from functools import partial

import libcst as cst

from patcher.languages.context import Context
from patcher.languages.flow.control import Flow
from patcher.languages.python import (
    assignments,
    dicts,
    expressions,
    named_for_chips,
    processes,
    statements,
)
from patcher.languages.python.heap import absent_value
from patcher.languages.python.inserts import Inserts
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.outside_calls import call_from_outside
from patcher.languages.python.process import PythonProcess
from patcher.languages.python.syntax import Parsed
from patcher.languages.python.visits import Visits
from patcher.languages.shell.process import Shell
from patcher.languages.shell.variables import unset_value
from patcher.languages.shell.walker import ShellWalker
from patcher.text.source import Span
from patcher.tree.nodes import Tree
from patcher.tree.values import Value


class PythonWalker(Interpreter):
    def run(self, body: Sequence[cst.CSTNode]) -> None:
        statements.run(self, body)

    def evaluate(self, node: cst.BaseExpression) -> Value:
        value = expressions.evaluate(self, node)
        self.note_visit(node, value)
        return value

    def assign(self, target: cst.BaseExpression, value: Value) -> None:
        assignments.assign(self, target, value)


def walk(parsed: Parsed, context: Context) -> Tree:
    tree = Tree(parsed.source)
    walk_from(ShellWalker(Flow(tree, context, unset_value)), parsed, inserts={})
    return tree


def walk_from(
    shell: Shell, parsed: Parsed, inserts: Inserts, arguments: Value | None = None
) -> None:
    """The program has this shell's environment. It has `arguments` if another file runs it."""
    flow = shell.flow
    flow.tree.inert += [*parsed.comments, *parsed.left_out]
    process = PythonProcess(flow, Span(parsed.source, 0, 0), arguments)
    py = PythonWalker(parsed, shell, inserts, process)
    if flow.context.has_patterns and arguments is None:
        py.visits = Visits(parsed, flow.context.project)
        flow.tree.python.append(py.visits)
    with flow.in_another_language(absent_value):
        if arguments is None:
            flow.enter(parsed.source, py.start, partial(_run_module, py))
        else:
            _run_module(py)
        if arguments is None or flow.context.is_named(parsed.source.path):
            py.uncalled.call_all(partial(call_from_outside, py))
        if arguments is None:
            _note_exports(py)
        for module in (py, *py.modules.values()):
            dicts.note_configs(module)


def _run_module(py: Interpreter) -> None:
    named_for_chips.note_block(py, py.parsed.module.body)
    for statement in py.parsed.module.body:
        py.run([statement])
        py.flow.go_on()


def _note_exports(py: Interpreter) -> None:
    """What a module defines and never reads is there for those that import it."""
    for name, span in py.globals.items():
        value = py.flow.get((py.module, name))
        is_followed = name in py.flow.context.opened.get(py.path, ())
        if value and name not in py.read_globals and not is_followed:
            processes.note_reader(py, [value], span, "other modules")
