"""Plans a run over many files: what to parse, and which files go together."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from patcher.batch import files, plain_text
from patcher.batch.readers import names_changed, readers_of
from patcher.batch.results import FileResult
from patcher.batch.runner import GroupResult, Progress, Runner
from patcher.batch.selection import RunOptions, Selection, select
from patcher.batch.shared_files import settle
from patcher.batch.skipping import SearchParty, Seeker, Skim, skim
from patcher.engine.callers import Way
from patcher.engine.findings import Finding, still_standing
from patcher.engine.mending import Engine, RunSetting
from patcher.errors import PatcherError
from patcher.languages.project.project import Project
from patcher.rules.index import RuleIndex
from patcher.text.file_kinds import STDIN, host_language, matches_glob


class Plan(NamedTuple):
    results: list[FileResult]  # in path order
    skipped: list[str]  # scripts that were searched, and not parsed
    passed_over: Counter[str]
    searched: int = 0  # of those, the files that were searched as plain text, and have no fault
    unlisted: Collection[str] = ()  # the paths of those that are passed over for their kind


def no_progress(doing: str, done: int, total: int) -> None:
    pass


def make_plan(
    engine: Engine, paths: Iterable[str], options: RunOptions, progress: Progress = no_progress
) -> Plan:
    """Works out every change, and writes nothing."""
    selection = select(engine.index.file_globs, paths, options)
    project = engine.project(files.read, files.list_folder)
    seeker = Seeker(engine.index, project, options.strict or engine.board.is_being_ported)
    kinds = sort_by_kind(selection, engine.index)
    party = SearchParty([seeker], engine.index.search_file, project)
    [skimmed] = skim(kinds.scripts, kinds.hosts, selection, party, options.jobs, progress)
    planner = Planner(engine, project, kinds, skimmed, options, progress)
    # Each script is tried alone, as only its analysis shows which other files it reads.
    return planner.finish(planner.run([[path] for path in sorted(planner.wanted)]))


class FilesByKind(NamedTuple):
    selection: Selection
    for_file_rules: set[str]
    scripts: list[str]  # that are parsed only if a search speaks for it
    hosts: set[str]  # with code or keys inside


def sort_by_kind(selection: Selection, index: RuleIndex) -> FilesByKind:
    for_file_rules = {path for path in selection.found if matches_glob(path, index.file_globs)}
    scripts = sorted(selection.found - selection.named - for_file_rules)
    configs = index.config_globs
    hosts = {
        path for path in selection.others if host_language(path) or matches_glob(path, configs)
    }
    hosts.update(filter(host_language, for_file_rules - selection.named))
    return FilesByKind(selection, for_file_rules, scripts, hosts)


class Planner:
    """One recipe's run, once the files have been searched."""

    def __init__(
        self,
        engine: Engine,
        project: Project,
        kinds: FilesByKind,
        skimmed: Skim,
        options: RunOptions,
        progress: Progress,
    ) -> None:
        self._project = project
        self._selection = selection = kinds.selection
        self._hosts = kinds.hosts
        self._skimmed = skimmed
        self._jobs = options.jobs
        self._progress = progress
        self.wanted = selection.named | kinds.for_file_rules | skimmed.wanted
        setting = RunSetting(selection.covers, kinds.for_file_rules & skimmed.faultless, project)
        self.runner = Runner(engine, selection, options.stdin, setting)

    def run(self, groups: Sequence[Sequence[str]]) -> list[GroupResult]:
        return self.runner.run(groups, self._jobs, self._progress)

    def finish(self, alone: Sequence[GroupResult]) -> Plan:
        """`alone` has a result for each of the wanted files."""
        selection, runner = self._selection, self.runner
        changed_names = names_changed(alone)
        runner.setting = runner.setting._replace(opened=changed_names)
        all_code = selection.named | selection.found | self._hosts
        readers = readers_of(changed_names, all_code, self._project)
        results = [FileResult.of(error) for error in selection.errors]
        results += _with_callers_counted(settle(alone, readers, self.run))

        # A file that a script sources has been analysed with that script.
        unread = selection.others.difference(result.path for result in results)
        unsearched = sorted(unread.difference(self._skimmed.faultless, self._skimmed.no_text))
        searched = plain_text.search_all(runner.engine, unsearched, self._jobs, self._progress)
        text_count = searched.text_count + len(unread & self._skimmed.faultless)
        by_path = _one_for_each_file(results + searched.results)
        skipped = sorted(selection.found.difference(by_path))
        unlisted = selection.others.difference(by_path)
        passed_over = selection.passed_over - Counter(other=len(selection.others) - len(unlisted))
        results = [by_path[path] for path in sorted(by_path)]
        return Plan(results, skipped, passed_over, text_count, unlisted)


def _with_callers_counted(groups: Sequence[GroupResult]) -> list[FileResult]:
    with_callers: set[Way] = set()
    results = []
    for group in groups:
        with_callers.update(group.with_callers)
        results += group.results
    for result in results:
        standing = still_standing(result.findings, with_callers)
        result.findings = [finding._replace(ways=()) for finding in standing]
    return results


def _one_for_each_file(results: Sequence[FileResult]) -> dict[str, FileResult]:
    by_path: dict[str, FileResult] = {}
    with_changes_first = sorted(results, key=lambda result: not result.changes)
    for result in with_changes_first:
        if result.path in by_path:
            by_path[result.path].absorb(result)
        else:
            by_path[result.path] = result
    for result in by_path.values():
        result.findings = in_reading_order(result.findings)
        if result.changes and result.path != STDIN:
            _refuse_if_read_only(result)
    return by_path


def in_reading_order(findings: Iterable[Finding]) -> list[Finding]:
    """Of one file, each once."""
    return sorted(set(findings), key=_reading_order)


def _reading_order(finding: Finding) -> tuple[int, int, str, str]:
    return finding.line or 0, finding.cell, finding.level, finding.text


def _refuse_if_read_only(result: FileResult) -> None:
    try:
        files.check_writable(result.path)
    except PatcherError as error:
        result.fail(error)
