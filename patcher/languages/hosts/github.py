"""GitHub Actions: each step's `run`, with `env`, `matrix` and the defaults of `inputs`."""

import os
import re
from collections.abc import Sequence
from functools import partial

from patcher.languages.config.nodes import ConfigNode, Group, Member, Setting
from patcher.languages.embedded import ValueText
from patcher.languages.exemptions import exemption
from patcher.languages.hosts.ci_nodes import (
    arms_by_name,
    arms_by_text,
    at,
    filled,
    members,
    other_settings,
    settings_in,
    text_at,
)
from patcher.languages.hosts.walk import HostWalk
from patcher.languages.python import inside
from patcher.languages.shell.process import Shell
from patcher.text.mapped import as_it_is
from patcher.text.source import Span
from patcher.tree.leaves import leaves
from patcher.tree.reliance import Lookup
from patcher.tree.spellings import cut, spellings
from patcher.tree.values import (
    Literal,
    Origin,
    Unknown,
    Value,
    concat,
    either,
    known_text,
    options_of,
    text_of,
    unknowns,
)
from patcher.tree.words import split

_EXPRESSION = re.compile(r"\$\{\{(?:[^}]|\}(?!\})){0,2000}+\}\}")
_OPERAND = re.compile(r"'(?P<string>[^']*)'|(?:github\.event\.)?(?P<name>[\w.-]+)")
_POSIX_SHELL = re.compile(r"(?:\S*/)?(?:ba|z)?sh\b|msys2")
_WINDOWS = re.compile(r"win(?:dows|\d)", re.IGNORECASE)
_DEEPEST_MATRIX_VALUE = 3


class Workflow:
    def __init__(self, walk: HostWalk, root: Group) -> None:
        self._walk = walk
        self._root = root
        self._context: dict[str, Value] = {}  # by names like matrix.chip
        self._environment: dict[str, Value] = {}
        checkout, found, _ = walk.folder.rpartition(f"{os.sep}.github")
        if found:
            walk.folder = checkout

    def run(self) -> None:
        root = self._root
        inputs = members(at(root, "inputs"))
        for event in members(at(root, "on")):
            inputs += members(at(event.node, "inputs"))
        for each in inputs:
            written = settings_in(at(each.node, "default")) + settings_in(at(each.node, "options"))
            for setting in written:
                self._add_option(f"inputs.{each.name}", self._value(setting))
        self._set_variables(at(root, "env"))
        jobs = members(at(root, "jobs")) + [each for each in members(root) if each.name == "runs"]
        arms = arms_by_name(self._walk, jobs)
        for job in jobs:
            outer = dict(self._context), dict(self._environment)
            with self._walk.flow.under(*arms.get(job, ()), *exemption(job.span)):
                self._job(job.node)
            self._context, self._environment = outer

    def _job(self, job: ConfigNode) -> None:
        self._read_matrix(at(job, "strategy", "matrix"))
        self._set_variables(at(job, "env"))
        shell = text_at(job, "defaults", "run", "shell") or text_at(
            self._root, "defaults", "run", "shell"
        )
        if not shell:
            labels = [each.text for each in settings_in(at(job, "runs-on"))]
            shell = "pwsh" if any(map(_WINDOWS.match, labels)) else "bash"
        self._note_uses(other_settings(job, read=("env", "name", "steps", "strategy")))
        steps = members(at(job, "steps"))
        self._walk.flow.spend(len(steps))
        arms = self._walk.arms((step, step.span, text_at(step.node, "name")) for step in steps)
        for step in steps:
            if self._walk.flow.is_exhausted:
                self._walk.give_up(step.span)
                return
            with self._walk.flow.under(*arms.get(step, ()), *exemption(step.span)):
                self._step(step.node, text_at(step.node, "shell") or shell)

    def _step(self, step: ConfigNode, shell: str) -> None:
        outer = self._environment
        self._environment = dict(outer)
        self._set_variables(at(step, "env"))
        script = at(step, "run")
        unread = other_settings(step, read=("env", "name"))
        is_read = shell.startswith("python") or _POSIX_SHELL.match(shell)
        self._note_uses([each for each in unread if not (each is script and is_read)])
        if isinstance(script, Setting) and script.holder:
            text = ValueText(filled(script, _EXPRESSION, self._expression))
            with self._walk.flow.under(*exemption(script.holder.span)):
                if shell.startswith("python"):
                    self._walk.process(partial(inside.follow, text, inserts={}), self._environment)
                elif _POSIX_SHELL.match(shell):
                    self._walk.process(partial(self._script, text, outer), self._environment)
        self._environment = outer

    def _script(self, text: ValueText, later_steps: dict[str, Value], shell: Shell) -> None:
        """What it writes to $GITHUB_ENV, the later steps have in their environment."""
        self._walk.run(shell, text, takes_lines=True)
        for file, line in shell.written:
            if not any("$GITHUB_ENV" in each.reason for each in unknowns(leaves(file))):
                continue
            for pieces in spellings(line):
                name, equals, rest = text_of(pieces).partition("=")
                if equals and name.isidentifier() and "\n" not in rest:
                    value = concat(cut(pieces, len(name) + 1))
                    later_steps[name] = either([later_steps.get(name, value), value])

    def _note_uses(self, settings: Sequence[Setting]) -> None:
        """In a test, an action's input, or a script for another shell."""
        self._walk.flow.spend(len(settings))
        for setting in settings:
            is_a_test = bool(setting.holder and setting.holder.name == "if")
            if is_a_test:
                names = [each["name"] or "" for each in _OPERAND.finditer(setting.text)]
                self._walk.note_reader(filter(None, map(self._known, names)), setting.span)
            elif "${{" in setting.text and setting.holder:
                reader = f"whatever reads the key {setting.holder.name}"
                self._walk.note_reader([split(self._value(setting))], setting.span, reader)

    def _known(self, name: str) -> Value | None:
        if name.startswith("env."):
            return self._environment.get(name.removeprefix("env."))
        return self._context.get(name)

    def _set_variables(self, mapping: ConfigNode | None) -> None:
        values = {}
        for member in members(mapping):
            if isinstance(member.node, Setting):
                with self._walk.flow.under(*exemption(member.span)):
                    values[member.name] = self._value(member.node)
                    self._walk.bind(member.name, member.span, values[member.name])
        self._environment.update(values)

    def _read_matrix(self, matrix: ConfigNode | None) -> None:
        for axis in members(matrix):
            if axis.name != "exclude":
                name = "matrix" if axis.name == "include" else f"matrix.{axis.name}"
                self._read_rows(name, members(axis.node))
                if name in self._context:
                    self._walk.note_alternatives(options_of(self._context[name]), axis.span)
        # A row that is left out has to go on naming its value.
        for row in members(at(matrix, "exclude")):
            for member in members(row.node):
                options = leaves(self._context.get(f"matrix.{member.name}", concat([])))
                if isinstance(member.node, Setting):
                    key = Literal(member.node.text, member.node.span)
                    keys = {known_text(each): each for each in options}
                    self._walk.tree.lookups.append(Lookup(member.span, key, keys))

    def _read_rows(self, name: str, rows: Sequence[Member]) -> None:
        arms = arms_by_text(self._walk, rows)
        for row in rows:
            with self._walk.flow.under(*arms.get(row, ()), *exemption(row.span)):
                self._read_row(name, row.node)

    def _read_row(self, name: str, node: ConfigNode) -> None:
        self._walk.flow.spend(1)
        if isinstance(node, Setting):
            self._add_option(name, self._value(node))
        elif name.count(".") < _DEEPEST_MATRIX_VALUE and not self._walk.flow.is_exhausted:
            for member in members(node):
                self._read_row(f"{name}.{member.name}", member.node)

    def _add_option(self, name: str, value: Value) -> None:
        self._context[name] = either([self._context.get(name, value), value])

    def _value(self, setting: Setting) -> Value:
        return self._walk.value(filled(setting, _EXPRESSION, self._expression))

    def _expression(self, written: Span) -> Value:
        source, start, end = written
        values: list[Value] = []
        for operand in _OPERAND.finditer(source.text, start + len("${{"), end):
            name = operand["name"] or ""
            known = self._known(name)
            if known and operand[0] == written.text[len("${{") : -len("}}")].strip():
                return known
            if known:
                values.append(known)
            elif not name:
                values.append(
                    Literal(operand["string"], Span(source, *operand.span("string")), as_it_is)
                )
        return Unknown(" ".join(written.text.split())[:60], Origin.OUTSIDE, written, tuple(values))
