"""Applies a recipe to files that belong together. It reads through `read`, and writes nothing."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from patcher.engine.blind_spots import report_blind_spots
from patcher.engine.callers import Way, ways_from_callers, ways_to_targets
from patcher.engine.conflicts import pass_without_conflicts
from patcher.engine.dropped_fixes import DroppedPlaces
from patcher.engine.findings import Finding, Report, still_standing
from patcher.engine.interest import RulesOnValues
from patcher.engine.ledger.review import review_plain_text, review_script
from patcher.engine.other_uses import report_other_uses
from patcher.engine.porting import PORT
from patcher.engine.rule_pass import RulePass
from patcher.engine.snapshot import Job, Snapshot
from patcher.engine.trial import TrialFailed
from patcher.engine.workspace import Workspace
from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.project.folders import Lister
from patcher.languages.project.links import ScriptsNamed
from patcher.languages.project.project import Project
from patcher.rules.index import RuleIndex
from patcher.rules.rule import Recipe, Rule
from patcher.rules.selectors.base import IsNamed
from patcher.rules.tools import KnownTool
from patcher.text.changes import Change, apply_changes
from patcher.text.documents import Document, Reader, decode
from patcher.text.notebooks import searchable
from patcher.text.source import Source
from patcher.tree.board import Board
from patcher.tree.nodes import Call

if TYPE_CHECKING:
    from patcher.engine.shared_analysis import SharedAnalysis


class Mended(NamedTuple):
    documents: dict[str, Document]  # every file that was read
    changes: dict[str, list[Change]]
    findings: list[Finding]
    right: set[str]  # files whose every value was followed to the end
    exempt: set[str]
    unparsed: Sequence[PatcherError] = ()  # of the files in which a rule on a key had to look
    with_callers: Collection[Way] = ()
    sourced: Collection[str] = ()  # files that were seen as a part of another


class RunSetting(NamedTuple):
    """The parts of a front end's context that depend on the run, and not on the recipe."""

    is_named: IsNamed
    as_text: Collection[str] = ()
    project: Project | None = None
    opened: Mapping[str, Collection[str]] = {}
    shared: SharedAnalysis | None = None  # with other recipes, where one script is mended alone


class Engine:
    def __init__(self, recipe: Recipe, branch: str | None = None, *, ports: bool = False) -> None:
        self.recipe = recipe
        self.index = RuleIndex(recipe.rules)
        written_values: list[str] = []
        for rule in recipe.rules:
            written_values += rule.action.written_values
        chips = recipe.chips
        selectors = [rule.selector for rule in recipe.rules]
        self.board = Board(
            chips.labels,
            chips.pattern,
            branch,
            written_values,
            is_several=chips.several_boards,
            is_being_ported=ports,
        )
        self.context = Context(
            board=self.board,
            holders=self.index.holders,
            watches=self.index.watches,
            is_a_tool=KnownTool.union(self.index.by_tool).is_program,
            concerns=self.index.concerns,
            concerns_in_python=self.index.concerns_in_python,
            config_formats=self.index.config_formats if self.index.config_globs else None,
            has_releases=any(rule.release for rule in recipe.rules),
            has_patterns=any(each.has_patterns for each in selectors),
            dotted_names=set().union(*(each.dotted_names for each in selectors)),
            asks_only_names=self._asks_only_names,
        )

    def _asks_only_names(self, text: str) -> bool:
        if not self.context.has_patterns:
            return False
        rules = self.index.rules_for(self.index.search_script(text))
        return all(rule.selector.asks_only_names for rule in rules)

    def project(
        self, read: Reader, list_folder: Lister, scripts_named: ScriptsNamed | None = None
    ) -> Project:
        """It remembers what it learns of each file, so one serves a whole run."""
        interest = RulesOnValues(self.recipe.rules, self.index)
        return Project(read, list_folder, interest, scripts_named=scripts_named)

    def mend(self, paths: Sequence[str], read: Reader, setting: RunSetting) -> Mended:
        """Raises PatcherError if one of the paths cannot be read or parsed."""
        context = self.context._replace(
            is_named=setting.is_named,
            as_text=setting.as_text,
            project=setting.project,
            opened=setting.opened,
        )
        mended = self._mend_with_others(paths, read, context, setting.shared)
        return mended or self._mend_alone(paths, read, context)

    def _mend_with_others(
        self, paths: Sequence[str], read: Reader, context: Context, shared: SharedAnalysis | None
    ) -> Mended | None:
        """None if the result may differ from that of an analysis for this recipe alone."""
        if not shared:
            return None
        try:
            start = self._first_snapshot(paths, read, context._replace(may_try_less=True), shared)
            mended = self._mend_from(start, read)
        except TrialFailed:
            return None
        if start.job.has_had_a_trial and mended.findings:
            return None
        # The others' code may have taken the walk to a limit that this recipe's would not reach.
        if shared.tree and shared.tree.gaps and (mended.findings or mended.changes):
            return None
        return mended

    def _mend_alone(self, paths: Sequence[str], read: Reader, context: Context) -> Mended:
        with suppress(TrialFailed):
            start = self._first_snapshot(paths, read, context._replace(may_try_less=True))
            mended = self._mend_from(start, read)
            # What a message says may depend on the code that was left out.
            if not start.job.has_had_a_trial or not mended.findings:
                return mended
        return self._mend_from(self._first_snapshot(paths, read, context), read)

    def search(self, source: Source) -> list[Finding]:
        """The faults in a file that is only read as plain text."""
        report = Report()
        rules = self.index.rules_for(self.index.search_script(searchable(source.path, source.text)))
        review_plain_text(source, rules, self.context.board, report)
        return report.findings()

    def spells_no_fault(self, program: Source) -> bool:
        """Of Python that does not parse. Only a library's names can be told without its values."""
        others = RuleIndex(
            [each for each in self.recipe.rules if not each.selector.is_on_python_names]
        )
        return not others.is_about(program.text) and not self.search(program)

    def _mend_from(self, start: Snapshot, read: Reader) -> Mended:
        documents = start.job.workspace.documents
        report = Report()
        ported = self._ported(start, report)
        usual = RulePass(self.recipe.rules, ported, DroppedPlaces(), shares=True)
        result = usual if usual.is_sound else self._around_conflicts(ported, read)
        if result is None:
            return Mended(documents, {}, _refusal(usual), set(), set())

        report.absorb(result.report)
        changes = result.snapshot.changes()
        _report_what_is_left(result.snapshot, report)
        if changes:
            report_other_uses(start, _to_values(changes, self.recipe.rules), report)
        with_callers = _ways_from_callers(result.snapshot)
        findings = still_standing(report.findings(), with_callers)
        with_findings = {finding.path for finding in findings}
        right = report.seen - report.unsure - report.exempt - with_findings
        sourced = {source.path for tree in start.trees for source in tree.sourced}
        exempt, unparsed = report.exempt, _unparsed(start)
        return Mended(documents, changes, findings, right, exempt, unparsed, with_callers, sourced)

    def _ported(self, start: Snapshot, report: Report) -> Snapshot:
        if not self.board.is_being_ported:
            return start
        from patcher.engine.porting.port import Port

        port = Port(start)
        report.absorb(port.report)
        return port.snapshot

    def _first_snapshot(
        self,
        paths: Sequence[str],
        read: Reader,
        context: Context,
        shared: SharedAnalysis | None = None,
    ) -> Snapshot:
        globs = [*self.index.file_globs, *self.index.config_globs]
        workspace = Workspace(read, globs, shared.decode if shared else decode)
        opened = {path: set(names) for path, names in context.opened.items()}
        return Snapshot(Job(paths, workspace, self.index, context, shared, opened=opened))

    def _around_conflicts(self, start: Snapshot, read: Reader) -> RulePass | None:
        """A second run will not know which fixes this one dropped. It must drop the same."""
        result = pass_without_conflicts(self.recipe.rules, start)
        if result is None or not result.snapshot.changes():
            return result
        read_result = _reader_after(result.snapshot, read)
        again = self._first_snapshot(start.job.paths, read_result, start.job.context)
        second_run = pass_without_conflicts(self.recipe.rules, again)
        if second_run and second_run.snapshot.changes():
            return None
        return result


def _reader_after(snapshot: Snapshot, read: Reader) -> Reader:
    """Reads the files as if the snapshot's changes had been written."""
    changes = snapshot.changes()

    def read_changed(path: str) -> tuple[str, bytes] | None:
        found = read(path)
        if not found or found[0] not in changes:
            return found
        document = snapshot.job.workspace.documents[found[0]]
        return found[0], document.encode(apply_changes(document.source.text, changes[found[0]]))

    return read_changed


def _to_values(
    changes: Mapping[str, list[Change]], rules: Sequence[Rule]
) -> dict[str, list[Change]]:
    """What a port writes is meant for all that reads it, and a pattern only moves values."""
    on_code = {rule.id for rule in rules if rule.action.is_on_code}
    found: dict[str, list[Change]] = {}
    for path, made in changes.items():
        found[path] = [
            each for each in made if PORT not in each.rules and not on_code.issuperset(each.rules)
        ]
    return found


def _ways_from_callers(snapshot: Snapshot) -> set[Way]:
    ways: set[Way] = set()
    for tree in snapshot.trees:
        if not tree.crossed:
            continue
        with_targets: set[Call] = set()
        for rule in snapshot.rules:
            targets = snapshot.targets(rule, tree)
            ways.update(ways_to_targets(targets))
            with_targets.update(
                target.on.call for target in targets if target.on and target.has_value
            )
        for call in filter(snapshot.job.context.watches, tree.calls):
            if call not in with_targets:
                ways.update(ways_from_callers(call.span, call.guards))
    return ways


def _unparsed(start: Snapshot) -> list[PatcherError]:
    if not any(rule.selector.config_globs for rule in start.rules):
        return []
    return [tree.failure for tree in start.trees if tree.failure]


def _refusal(unsound: RulePass) -> list[Finding]:
    decision = unsound.breaking or unsound.unfinished[0]
    span = decision.fixes[0].span
    text = (
        f"the rule '{decision.rule.id}' conflicts here with so many other fixes that nothing was "
        "changed. Change this by hand, and run again."
    )
    return [Finding.at(span, "unresolved", text)]


def _report_what_is_left(snapshot: Snapshot, report: Report) -> None:
    if any(tree.ladders for tree in snapshot.trees):
        from patcher.engine.porting.defaults import warn_of_other_chips

        warn_of_other_chips(snapshot, report)
    for tree in snapshot.trees:
        document = snapshot.job.workspace.documents[tree.sources[0].path]
        if document.language == "text" and not tree.keyed and not tree.failure:
            board = snapshot.job.context.board
            review_plain_text(tree.sources[0], snapshot.rules, board, report)
        else:
            report_blind_spots(tree, snapshot, report)
            review_script(tree, snapshot, document.language, report)
        if document.source.path in snapshot.job.leads_left:
            from patcher.engine.leads_left import report_leads_left

            leads = snapshot.job.leads_left[document.source.path]
            report_leads_left(tree.sources[0], leads, report)
