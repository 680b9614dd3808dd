"""Plans a run over many files: what to parse, and which files go together."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from patcher.batch import files, plain_text
from patcher.batch.readers import names_changed, readers_of
from patcher.batch.results import FileResult
from patcher.batch.runner import GroupResult, Progress, Runner
from patcher.batch.selection import Selection
from patcher.batch.shared_files import settle
from patcher.batch.skipping import skim
from patcher.engine.callers import Way
from patcher.engine.findings import Finding, still_standing
from patcher.engine.mending import Engine, RunSetting
from patcher.errors import PatcherError
from patcher.text.file_kinds import STDIN, host_language, matches_glob


class RunOptions(NamedTuple):
    excludes: Sequence[str] = ()
    honours_gitignore: bool = True
    strict: bool = False
    jobs: int | None = None
    stdin: bytes = b""
    as_folder: bool = False  # named files are treated like those found in a folder


class Plan(NamedTuple):
    results: list[FileResult]  # in path order
    skipped: list[str]  # scripts that were searched, and not parsed
    passed_over: Counter[str]
    searched: int = 0  # of those, the files that were searched as plain text, and have no fault
    unlisted: Collection[str] = ()  # the paths of those that are passed over for their kind


def _no_progress(doing: str, done: int, total: int) -> None:
    pass


def make_plan(
    engine: Engine, paths: Iterable[str], options: RunOptions, progress: Progress = _no_progress
) -> Plan:
    """Works out every change, and writes nothing."""
    globs = engine.index.file_globs
    selection = Selection(globs, options.excludes, honours_gitignore=options.honours_gitignore)
    for path in paths:
        selection.add(path, as_folder=options.as_folder)
    for_file_rules = {path for path in selection.found if matches_glob(path, globs)}
    wanted = selection.named | for_file_rules
    scripts = sorted(selection.found - wanted)
    configs = engine.index.config_globs
    hosts = {
        path for path in selection.others if host_language(path) or matches_glob(path, configs)
    }
    hosts.update(filter(host_language, for_file_rules - selection.named))
    project = engine.project(files.read, files.list_folder)
    skimmed = skim(
        scripts,
        hosts,
        selection,
        engine.index,
        project,
        options.strict or engine.board.is_being_ported,
        options.jobs,
        progress,
    )
    wanted |= skimmed.wanted

    # Each script is tried alone, as only its analysis shows which other files it reads.
    setting = RunSetting(selection.covers, for_file_rules & skimmed.faultless, project)
    runner = Runner(engine, selection, options.stdin, setting)
    run = partial(runner.run, jobs=options.jobs, progress=progress)
    alone = run([[path] for path in sorted(wanted)])
    changed_names = names_changed(alone)
    runner.setting = setting._replace(opened=changed_names)
    readers = readers_of(changed_names, selection.named | selection.found | hosts, project)
    results = [FileResult.of(error) for error in selection.errors]
    results += _with_callers_counted(settle(alone, readers, run))

    # A file that a script sources has been analysed with that script.
    unread = selection.others.difference(result.path for result in results)
    unsearched = sorted(unread - skimmed.faultless)
    searched = plain_text.search_all(engine, unsearched, options.jobs, progress)
    text_count = searched.text_count + len(unread & skimmed.faultless)
    by_path = _one_for_each_file(results + searched.results)
    skipped = sorted(selection.found.difference(by_path))
    passed_over = selection.passed_over - Counter(other=len(selection.others.intersection(by_path)))
    results = [by_path[path] for path in sorted(by_path)]
    return Plan(results, skipped, passed_over, text_count, selection.others.difference(by_path))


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
