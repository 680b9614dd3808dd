"""Makefiles. As make does, it first reads all the statements, and then expands each recipe."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from glob import escape

from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.exemptions import exemption
from patcher.languages.flow.control import Branch
from patcher.languages.hosts.make_conditions import arm_test
from patcher.languages.hosts.make_syntax import (
    Conditional,
    Directive,
    MakeAssignment,
    MakeStatement,
    RecipeLine,
    RuleHead,
    statements_of,
)
from patcher.languages.hosts.make_values import MakeVariables, unset_in_make
from patcher.languages.hosts.walk import HostWalk
from patcher.languages.shell.evaluation import evaluate
from patcher.languages.shell.process import Shell
from patcher.text.mapped import plain_lines
from patcher.text.source import Source, Span
from patcher.tree.guards import Guards
from patcher.tree.leaves import literals
from patcher.tree.nodes import Tree
from patcher.tree.release_guards import tested_arms
from patcher.tree.values import Origin, Unknown, Value, known_text

_RECIPE_PREFIXES = re.compile(r"(?:[ \t@+-]|\\\n)*")
_AUTOMATIC = {"@": "the target", "*": "the target's stem", "<": "a prerequisite"}


@dataclass(eq=False, repr=False)
class _MakeRule:
    head: RuleHead
    targets: list[str]  # as far as they are known
    prerequisites: list[str]
    known: Mapping[str, Value]  # the arguments of a template that makes the rule
    lines: list[tuple[Span, Guards]] = field(default_factory=list)


def analyse(source: Source, context: Context) -> Tree:
    walk = HostWalk(source, context, unset_in_make)
    make = _Make(walk)
    walk.flow.enter(source, Span(source, 0, 0), partial(make.read_file, source))
    make.run_recipes()
    return walk.tree


class _Make:
    def __init__(self, walk: HostWalk) -> None:
        self._walk = walk
        self._flow = walk.flow
        self._variables = MakeVariables(walk, self._read_text)
        self._rules: list[_MakeRule] = []
        self._exported: dict[str, Span] = {}
        self._assigned: dict[str, Span] = {}
        self._exports_all = False
        self._for_targets: list[tuple[list[str], MakeAssignment, Guards]] = []

    def read_file(self, source: Source) -> None:
        self._read_text(plain_lines(source))

    def _read_text(self, text: Source) -> None:
        self._read(statements_of(text))

    def _read(self, statements: Sequence[MakeStatement]) -> None:
        self._flow.spend(len(statements))
        for statement in statements:
            with self._flow.under(*exemption(statement.span)):
                self._read_one(statement)

    def _read_one(self, statement: MakeStatement) -> None:
        match statement:
            case MakeAssignment(targets=Span() as targets):
                self._for_targets.append((self._names(targets), statement, self._flow.guards))
            case MakeAssignment():
                self._assign(statement)
            case RuleHead():
                names = self._names(statement.targets), self._names(statement.prerequisites)
                self._rules.append(_MakeRule(statement, *names, self._variables.locals))
            case RecipeLine():
                rule = self._rules[-1]
                rule.lines.append((statement.span, self._flow.guards + exemption(rule.head.span)))
            case Conditional():
                self._branch(statement)
            case Directive():
                self._directive(statement)

    def _names(self, span: Span) -> list[str]:
        if "$" not in span.text:
            return span.text.split()
        self._variables.used_in(span)
        value = self._variables.value(span)
        return (known_text(value) or " ".join(each.text for each in literals(value))).split()

    def _assign(self, assignment: MakeAssignment) -> None:
        name = " ".join(self._names(assignment.name))
        self._variables.assign(name, assignment)
        self._assigned[name] = assignment.span
        if assignment.is_exported:
            self._exported[name] = assignment.span
        # To expand every variable here would run what make itself never does.
        if not self._flow.context.concerns or self._flow.context.concerns(name):
            value = self._variables.read(name, assignment.span)
            self._walk.bind(name, assignment.span, value, extends=assignment.operator == "+=")

    def _branch(self, conditional: Conditional) -> None:
        arms = list(conditional.arms)
        asked = [arm_test(self._variables, test) for test, _ in arms if test]
        if arms[-1][0]:
            arms.append((None, []))
        tests = [*(test for test, _ in asked), True]
        guards = tested_arms([arm for _, arm in asked])
        branches = []
        for test, guard, (_, body) in zip(tests, guards, arms, strict=False):
            branches.append(Branch(test, partial(self._read, body), (guard,)))
        self._flow.branch(branches, conditional.span)

    def _directive(self, directive: Directive) -> None:
        if directive.word == "export":
            self._exports_all |= not directive.rest.text
            self._exported.update(dict.fromkeys(self._names(directive.rest), directive.span))
        elif directive.word.endswith("include"):
            for name in self._names(directive.rest):
                self._include(name, directive.span)
        elif not directive.word:
            self._variables.value(directive.rest)
        elif directive.word == "?":
            self._walk.tree.unread += 1

    def _include(self, name: str, span: Span) -> None:
        """make is usually run in the folder of its file."""
        tree = self._walk.tree
        folders = [os.path.dirname(tree.sources[0].path), os.path.dirname(span.source.path)]
        for folder in folders:
            try:
                file = self._flow.context.load(os.path.join(folder, name.lstrip("/")))
            except PatcherError as error:
                tree.gaps.append((span, f"{error.path} cannot be read: {error.text.rstrip('.')}"))
                return
            if file:
                if file not in tree.sources:
                    self._flow.add_source(file)
                    tree.hosts.add(file)
                self._flow.enter(file, span, partial(self.read_file, file))
                return

    def run_recipes(self) -> None:
        with_recipes = [rule for rule in self._rules if rule.lines]
        arms = self._walk.arms(
            (each, each.head.span, each.head.targets.text) for each in with_recipes
        )
        for rule in with_recipes:
            with self._flow.under(*arms.get(rule, ())):
                self._flow.isolated(partial(self._run_recipe, rule))
        # Another Makefile may use these.
        for assignment in list(self._variables.unused_defines):
            if assignment in self._variables.unused_defines:
                self._walk.process(partial(self._run_define, assignment))

    def _run_define(self, assignment: MakeAssignment, shell: Shell) -> None:
        if self._flow.context.is_named(assignment.span.source.path):
            evaluate(
                shell, self._variables.read(assignment.name.text, assignment.span), assignment.value
            )

    def _run_recipe(self, rule: _MakeRule) -> None:
        self._assign_for(rule)
        automatic = dict(rule.known)
        for name, reason in _AUTOMATIC.items():
            automatic[name] = Unknown(f"${name}, {reason}", Origin.OUTSIDE).but(quotings=1)
        automatic["^"] = automatic["+"] = automatic["?"] = automatic["<"]
        with self._variables.with_locals(automatic):
            names = self._assigned if self._exports_all else self._exported
            environment = {name: self._variables.read(name, span) for name, span in names.items()}
            if any(".ONESHELL" in each.targets for each in self._rules):
                self._walk.process(partial(self._run_in_one_shell, rule), environment)
                return
            for span, guards in rule.lines:
                with self._flow.under(*guards):
                    self._walk.run_alone(self._variables.recipe_text(_command(span)), environment)

    def _run_in_one_shell(self, rule: _MakeRule, shell: Shell) -> None:
        first, last = rule.lines[0], rule.lines[-1]
        is_one_piece = all(guards == first[1] for _, guards in rule.lines)
        lines = [(first[0].up_to(last[0].end), first[1])] if is_one_piece else rule.lines
        for span, guards in lines:
            with self._flow.under(*guards):
                self._walk.run(shell, self._variables.recipe_text(_command(span)))

    def _assign_for(self, rule: _MakeRule) -> None:
        """A target's own variables also hold for all that it depends on, when it is the goal."""
        if not self._for_targets:
            return
        goals = self._goals_of(rule)
        for patterns, assignment, guards in self._for_targets:
            self._flow.spend(len(goals) // 20)
            with self._flow.under(*guards):
                if len(rule.targets) == 1 and rule.targets[0] in patterns and not guards:
                    self._assign(assignment)
                elif any(_may_be_the_same(pattern, goal) for pattern in patterns for goal in goals):
                    self._flow.maybe(partial(self._assign, assignment))

    def _goals_of(self, rule: _MakeRule) -> list[str]:
        goals = dict.fromkeys(rule.targets)
        count = 0
        while count < len(goals) and not self._flow.is_exhausted:
            count = len(goals)
            self._flow.spend(len(self._rules) * count // 100)
            for other in self._rules:
                if any(
                    _may_be_the_same(name, goal) for name in other.prerequisites for goal in goals
                ):
                    goals.update(dict.fromkeys(other.targets))
        return list(goals)


def _command(line: Span) -> Span:
    prefixes = _RECIPE_PREFIXES.match(line.source.text, line.start, line.end)
    assert prefixes
    return line._replace(start=prefixes.end())


def _may_be_the_same(one: str, other: str) -> bool:
    """Either may be a pattern."""
    if "%" not in one + other:
        return one == other
    return any(
        fnmatchcase(name, escape(pattern).replace("%", "*"))
        for name, pattern in ((one, other), (other, one))
    )
