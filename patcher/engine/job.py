"""Applies a recipe to files that belong together. It reads through `read`, and writes nothing."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from patcher import limits
from patcher.engine.blind_spots import report_blind_spots
from patcher.engine.findings import Change, Finding
from patcher.engine.leftover_faults import Net
from patcher.engine.other_uses import warn_of_readers
from patcher.engine.verdicts import Policy, Report
from patcher.engine.workspace import Reader, Workspace
from patcher.errors import PatcherError
from patcher.recipe.model import Recipe, Rule
from patcher.rules.actions import ACTIONS
from patcher.rules.actions.proposals import Unseen, guards_of
from patcher.rules.conditions import Conditions
from patcher.rules.dead_arms import without_dead_arms
from patcher.rules.flags import is_tool
from patcher.rules.index import Needles
from patcher.rules.targets import Target, select
from patcher.text.documents import Document, matches_glob
from patcher.text.source import Edit, Source, Span
from patcher.tree.board import Board
from patcher.tree.guards import IGNORED, is_live
from patcher.tree.nodes import ApiUse, Call, Context, Tree


@dataclass
class Result:
    documents: dict[str, Document]  # every file that was read
    changes: dict[str, list[Change]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    right: set[str] = field(default_factory=set)  # files whose every value was followed to the end
    exempt: set[str] = field(default_factory=set)


def analyse(source: Source, language: str, context: Context) -> Tree:
    """A parser is imported only when a file needs it."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.RECURSION))
    if language == "python":
        from patcher.languages.python.front import analyse as analyse_python

        return analyse_python(source, context)
    if language == "shell":
        from patcher.languages.shell.front import analyse as analyse_shell

        return analyse_shell(source, context)
    return Tree([source])


class Engine:
    def __init__(self, recipe: Recipe, branch: str | None = None) -> None:
        self.recipe = recipe
        self.board = Board(recipe.chips.labels, recipe.chips.pattern, branch)
        self.needles = Needles(recipe)
        self.text_globs = [glob for rule in recipe.rules for glob in rule.files]
        self.holders = frozenset(name.upper() for r in recipe.rules for name in r.tool.variables)

    def watches(self, call: Call | ApiUse) -> bool:
        if isinstance(call, ApiUse):
            return any(rule.keyword in call.keywords for rule in self.recipe.rules)
        return any(is_tool(p, rule.tool) for p in call.programs for rule in self.recipe.rules)

    def mend(self, paths: Sequence[str], read: Reader, is_named: Callable[[str], bool]) -> Result:
        """Raises PatcherError if one of the paths cannot be read or parsed."""
        return _Job(self, paths, Workspace(read, self.text_globs), is_named).run()


class _Job:
    def __init__(
        self,
        engine: Engine,
        paths: Sequence[str],
        workspace: Workspace,
        is_named: Callable[[str], bool],
    ) -> None:
        self._engine, self._rules = engine, engine.recipe.rules
        self._paths, self._workspace, self._is_named = paths, workspace, is_named
        # A test of a version may stand anywhere, and guard all that follows it.
        concerns = None if any(rule.release for rule in self._rules) else engine.needles.concern
        self._context = Context(
            workspace.load, is_named, engine.board, engine.holders, engine.watches, concerns
        )
        self._selected: dict[tuple[str, Tree], list[Target]] = {}

    def run(self) -> Result:
        report = Report()
        first = self._analyse(self._paths)
        try:
            trees = self._apply_rules(first, report)
        except _Unsafe as unsafe:
            self._workspace.discard_edits()
            report, trees = Report(), []
            report.findings[unsafe.args[0]] = None
        drafts = self._workspace.drafts
        changes = {path: draft.changes for path, draft in drafts.items() if draft.changes}
        for tree in trees:
            self._cast_net(tree, report)
        for tree in first if changes else ():
            targets = [target for rule in self._rules for target in self._select(rule, tree)]
            warn_of_readers(tree, targets, changes, report)
        findings = report.all_findings()
        right = report.seen - report.unsure - report.exempt - {each.path for each in findings}
        return Result(self._workspace.documents, changes, findings, right, report.exempt)

    def _analyse(self, paths: Sequence[str]) -> list[Tree]:
        """A file that another one sources is seen through that one, with its values."""
        trees: dict[Source, Tree] = {}
        seen: set[Source] = set()
        for path in paths:
            source = self._workspace.load(path)
            if source is None:
                raise PatcherError("there is no such file. Check the path.", path)
            if source not in seen:
                language = self._workspace.documents[source.path].language
                trees[source] = analyse(source, language, self._context)
                seen.update(trees[source].sources)
                for sourced in trees[source].sources[1:]:
                    trees.pop(sourced, None)
        return list(trees.values())

    def _apply_rules(self, trees: list[Tree], report: Report) -> list[Tree]:
        """Each rule sees the files as those before it left them. A second pass must be idle."""
        edited = None
        for rule in self._rules:
            if edits := self._edits(rule, trees, report):
                edited = rule
                trees = self._edit(rule, edits, trees)
        for rule in self._rules if edited else ():
            for source, (edit, *_) in self._edits(rule, trees, Report()).items():
                text = (
                    f"the rule '{rule.id}' would change this again on a second run, so nothing was "
                    "changed. Two rules, or two uses of one value, may disagree: change it by hand."
                )
                raise _Unsafe(Finding(source.path, edit.span.line, "unresolved", text))
        return trees

    def _edit(self, rule: Rule, edits: dict[Source, list[Edit]], trees: list[Tree]) -> list[Tree]:
        for source, made in edits.items():
            self._workspace.drafts[source.path].edit(made, rule.id)
        where = made[0].span
        try:
            after = self._analyse([tree.sources[0].path for tree in trees])
            if sum(len(tree.gaps) for tree in after) <= sum(len(tree.gaps) for tree in trees):
                for path, draft in self._workspace.drafts.items():
                    self._workspace.documents[path].encode(draft.current.text)
                return after
        except (PatcherError, UnicodeError):
            pass
        text = (
            f"the rule '{rule.id}' would break this file, so nothing was changed. "
            "Change it by hand."
        )
        raise _Unsafe(Finding(where.source.path, where.line, "unresolved", text))

    def _select(self, rule: Rule, tree: Tree) -> list[Target]:
        if (rule.id, tree) not in self._selected:
            self._selected[rule.id, tree] = [*select(rule, tree), *self._text_targets(rule, tree)]
        return self._selected[rule.id, tree]

    def _text_targets(self, rule: Rule, tree: Tree) -> Iterator[Target]:
        for source in tree.sources:
            if matches_glob(source.path, rule.files) and self._is_named(source.path):
                yield Target("this file", Span(source, 0, 0), ())

    def _edits(self, rule: Rule, trees: list[Tree], report: Report) -> dict[Source, list[Edit]]:
        conditions = Conditions(self._engine.recipe, rule, self._engine.board)
        targets = []
        for tree in trees:
            found = self._select(rule, tree)
            live = list(
                conditions.filter(without_dead_arms([t for t in found if is_live(t.guards)]))
            )
            paths = {source.path for source in tree.sources}
            report.seen |= paths if live else set()
            report.exempt |= {t.span.source.path for t in found if IGNORED in t.guards}
            targets += live
        doubts = [
            Unseen(t, guards_of(t, [unknown]), unknown, "") for t, unknown in conditions.doubts
        ]
        if not targets and not doubts:
            return {}
        policy = Policy(rule, report, self._is_named)
        return policy.settle(chain(ACTIONS[rule.action](rule, targets), doubts))

    def _cast_net(self, tree: Tree, report: Report) -> None:
        source = tree.sources[0]
        document = self._workspace.documents[source.path]
        if document.language == "text":
            is_covered = matches_glob(source.path, self._engine.text_globs)
            if not is_covered and self._engine.needles.found_in(document.data):
                text = (
                    "this is not a shell or Python script by its name or #! line, so it was not "
                    "read."
                )
                report.add(Span(source, 0, 0), "warning", text)
            return
        report_blind_spots(self._rules, tree, self._engine.needles, report)
        for rule in self._rules:
            if rule.flag and rule.action != "add":
                Net(rule, tree, self._select(rule, tree), report).cast()


class _Unsafe(Exception):
    """The edits did not pass the checks. It holds the finding that says so."""
