"""Plans a run over many files: what to parse, in which process, and which files go together."""

import gc
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from patcher.batch import files
from patcher.batch.results import Outcome
from patcher.batch.selection import Selection
from patcher.batch.skipping import Glance, Sieve
from patcher.engine.job import Engine
from patcher.errors import PatcherError
from patcher.text.documents import STDIN, extension, matches_glob

Progress = Callable[[str, int, int], None]  # what is being done, to how many, of how many
# Starting workers costs about as much as analysing this many small shell scripts.
_WORTH_WORKERS = 24
_PYTHON_WEIGHT = 6
# Searching is so quick that it takes this many files to pay for a process.
_WORTH_A_SEARCHER = 2000
_SHARE = 250


@dataclass(frozen=True)
class Options:
    excludes: Sequence[str] = ()
    ignores: bool = True
    strict: bool = False
    jobs: int | None = None
    stdin: bytes = b""


class Plan(NamedTuple):
    outcomes: list[Outcome]  # in path order
    skipped: list[str]  # scripts that were searched, and not parsed
    passed_over: Counter[str]


class _Answer(NamedTuple):
    scripts: Sequence[str]
    outcomes: list[Outcome]
    read: list[str]  # the files among those read that the run may write


def plan(
    engine: Engine, paths: Iterable[str], options: Options, progress: Progress = lambda *_: None
) -> Plan:
    """Works out every change, and writes nothing."""
    selection = Selection(engine.text_globs, options.excludes, ignores=options.ignores)
    for path in paths:
        selection.add(path)
    wanted = sorted(_sift(engine, selection, options, progress))
    runner = _Runner(engine, selection, options, progress)
    answers = list(runner.run([[path] for path in wanted]))
    groups = _entangled(answers)
    again = {path for group in groups for path in group}
    answers = [each for each in answers if each.scripts[0] not in again] + [*runner.run(groups)]

    merged: dict[str, Outcome] = {}
    outcomes = [outcome for answer in answers for outcome in answer.outcomes]
    for outcome in [*map(Outcome.of, selection.errors), *outcomes]:
        _merge(merged, outcome)
    for outcome in merged.values():
        outcome.findings = sorted(set(outcome.findings), key=lambda f: (f.line or 0, *f[2:]))
        try:
            if outcome.changes and outcome.path != STDIN:
                files.check_writable(outcome.path)
        except PatcherError as error:
            outcome.fail(error)
    skipped = sorted(selection.found.difference(merged))
    return Plan([merged[path] for path in sorted(merged)], skipped, selection.passed_over)


def _sift(engine: Engine, selection: Selection, options: Options, progress: Progress) -> set[str]:
    sieve, wanted = Sieve(engine.needles, strict=options.strict), set(selection.named)
    if engine.text_globs:
        wanted |= {path for path in selection.found if matches_glob(path, engine.text_globs)}
    found = sorted(selection.found - wanted)
    shares = [found[start : start + _SHARE] for start in range(0, len(found), _SHARE)]
    glances: Iterator[list[Glance]] = map(sieve.glance_at, shares)
    if (jobs := min(options.jobs or _cores(), len(found) // _WORTH_A_SEARCHER)) > 1:
        from patcher.batch.workers import in_workers

        glances = in_workers(sieve.glance_at, shares, jobs, died=sieve.glance_at)
    for count, share in enumerate(glances):
        progress("searching", count * _SHARE, len(found))
        for glance in share:
            sieve.add(glance)
    return wanted | sieve.wanted()


def _merge(merged: dict[str, Outcome], outcome: Outcome) -> None:
    if earlier := merged.get(outcome.path):
        outcome, other = (earlier, outcome) if earlier.changes else (outcome, earlier)
        outcome.findings += other.findings
        outcome.right |= other.right
        outcome.exempt |= other.exempt
    merged[outcome.path] = outcome


def _entangled(answers: Sequence[_Answer]) -> list[list[str]]:
    """Scripts that share a file with something to change or to say, and so must go together."""
    touched = {o.path for answer in answers for o in answer.outcomes if o.changes or o.findings}
    readers: dict[str, list[str]] = {}
    for answer in answers:
        for path in touched.intersection(answer.read):
            readers.setdefault(path, []).append(answer.scripts[0])
    shared = {answer.scripts[0]: touched.intersection(answer.read) for answer in answers}
    groups = []
    while shared:
        script, waiting = shared.popitem()
        group = [script]
        while waiting:
            for reader in readers.pop(waiting.pop(), ()):
                if reader in shared:
                    group.append(reader)
                    waiting |= shared.pop(reader)
        groups.append(sorted(group))
    return [group for group in groups if len(group) > 1]


class _Runner:
    def __init__(
        self, engine: Engine, selection: Selection, options: Options, progress: Progress
    ) -> None:
        self._engine, self._selection = engine, selection
        self._options, self._progress = options, progress

    def run(self, groups: Sequence[Sequence[str]]) -> Iterator[_Answer]:
        scripts = [path for group in groups for path in group]
        python = sum(extension(path) == ".py" for path in scripts)
        jobs = min(self._options.jobs or _cores(), len(groups))
        is_worth_it = len(scripts) + _PYTHON_WEIGHT * python >= _WORTH_WORKERS
        answers: Iterator[_Answer] = map(self._mend, groups)
        if jobs > 1 and (is_worth_it or self._options.jobs):
            from patcher.batch.workers import in_workers

            import_module(
                "patcher.languages.python.front" if python else "patcher.languages.shell.front"
            )
            gc.freeze()  # so that collections in the workers do not copy the shared pages
            answers = in_workers(self._mend, groups, jobs, _died)
        for count, answer in enumerate(answers, 1):
            self._progress("reading", count, len(groups))
            yield answer

    def _read(self, path: str) -> tuple[str, bytes] | None:
        return (path, self._options.stdin) if path == STDIN else files.read(path)

    def _mend(self, scripts: Sequence[str]) -> _Answer:
        covers = self._selection.covers
        try:
            result = self._engine.mend(scripts, self._read, covers)
        except PatcherError as error:
            return _failed(scripts, error)
        except (RecursionError, MemoryError):
            text = "this is too deep or too large to analyse. Split it, or mend it by hand."
            return _failed(scripts, PatcherError(text))
        except Exception as error:
            text = f"patcher failed on this file ({error!r}). Please report that; mend it by hand."
            return _failed(scripts, PatcherError(text))
        outcomes = {
            path: Outcome(path, right=path in result.right, exempt=path in result.exempt)
            for path in filter(covers, result.documents)
        }
        read = list(outcomes)
        for path, changes in result.changes.items():
            outcome, document = outcomes[path], result.documents[path]
            outcome.changes, outcome.text = changes, document.source.text
            outcome.encoding, outcome.language = document.encoding, document.language
        for finding in result.findings:
            outcomes.setdefault(finding.path, Outcome(finding.path)).findings.append(finding)
        return _Answer(scripts, list(outcomes.values()), read)


def _failed(scripts: Sequence[str], error: PatcherError) -> _Answer:
    return _Answer(scripts, [Outcome.of(error, path) for path in scripts], [])


def _died(scripts: Sequence[str]) -> _Answer:
    text = "the process that read this file died. Check the free memory, or mend it by hand."
    return _failed(scripts, PatcherError(text))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
