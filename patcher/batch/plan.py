"""Plans a run over many files: what to parse, and which files go together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from patcher.batch import files, plain_text
from patcher.batch.results import FileResult
from patcher.batch.runner import GroupResult, Progress, Runner
from patcher.batch.selection import Selection
from patcher.batch.skipping import skim
from patcher.engine.findings import Finding
from patcher.engine.mending import Engine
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
    skimmed = skim(
        scripts, hosts, selection.others, engine.index, options.strict, options.jobs, progress
    )
    wanted |= skimmed.wanted

    # Each script is tried alone, as only its analysis shows which files it sources.
    runner = Runner(engine, selection, options.stdin, as_text=for_file_rules & skimmed.faultless)
    alone = runner.run([[path] for path in sorted(wanted)], options.jobs, progress)
    groups = _entangled(alone)
    in_groups = set().union(*groups)
    results = [FileResult.of(error) for error in selection.errors]
    for each in alone:
        if each.scripts[0] not in in_groups:
            results += each.results
    for each in runner.run(groups, options.jobs, progress):
        results += each.results

    # A file that a script sources has been analysed with that script.
    unread = selection.others.difference(result.path for result in results)
    unsearched = sorted(unread - skimmed.faultless)
    searched = plain_text.search_all(engine, unsearched, options.jobs, progress)
    text_count = searched.text_count + len(unread & skimmed.faultless)
    by_path = _one_for_each_file(results + searched.results)
    skipped = sorted(selection.found.difference(by_path))
    passed_over = selection.passed_over - Counter(other=len(selection.others.intersection(by_path)))
    return Plan([by_path[path] for path in sorted(by_path)], skipped, passed_over, text_count)


def _entangled(alone: Sequence[GroupResult]) -> list[list[str]]:
    """Scripts that share a file with something to change or to say, and so must go together."""
    touched: set[str] = set()
    for each in alone:
        touched.update(result.path for result in each.results if result.changes or result.findings)
    files_of: dict[str, set[str]] = {}
    scripts_of: dict[str, list[str]] = {}
    for each in alone:
        [script] = each.scripts
        files_of[script] = touched.intersection(each.writable)
        for path in files_of[script]:
            scripts_of.setdefault(path, []).append(script)

    groups = []
    while files_of:
        script, waiting = files_of.popitem()
        group = [script]
        while waiting:
            for other in scripts_of.pop(waiting.pop(), ()):
                if other in files_of:
                    group.append(other)
                    waiting |= files_of.pop(other)
        if len(group) > 1:
            groups.append(sorted(group))
    return groups


def _one_for_each_file(results: Sequence[FileResult]) -> dict[str, FileResult]:
    by_path: dict[str, FileResult] = {}
    with_changes_first = sorted(results, key=lambda result: not result.changes)
    for result in with_changes_first:
        if result.path in by_path:
            by_path[result.path].absorb(result)
        else:
            by_path[result.path] = result
    for result in by_path.values():
        result.findings = sorted(set(result.findings), key=_reading_order)
        if result.changes and result.path != STDIN:
            _refuse_if_read_only(result)
    return by_path


def _reading_order(finding: Finding) -> tuple[int, int, str, str]:
    return finding.line or 0, finding.cell, finding.level, finding.text


def _refuse_if_read_only(result: FileResult) -> None:
    try:
        files.check_writable(result.path)
    except PatcherError as error:
        result.fail(error)
