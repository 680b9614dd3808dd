"""Running the engine on scripts, here or in workers. A failure costs only its own scripts."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from patcher.batch import files, garbage
from patcher.batch.results import FileResult
from patcher.batch.selection import Selection
from patcher.batch.workers import core_count, in_workers
from patcher.engine.callers import Way
from patcher.engine.findings import Finding
from patcher.engine.mending import Engine, Mended, RunSetting
from patcher.errors import NotPython, PatcherError
from patcher.languages.front_ends import load_parsers
from patcher.languages.project.project import Project
from patcher.text.file_kinds import STDIN, language_by_name, script_language
from patcher.text.source import Source

if TYPE_CHECKING:
    from patcher.batch.bundles import Bundle
    from patcher.engine.copies import Copies
    from patcher.engine.shared_analysis import SharedAnalysis

Progress = Callable[[str, int, int], None]  # what is being done, to how many, of how many
# Starting workers costs about as much as analysing this many small shell scripts.
_WORTH_WORKERS = 24
_PYTHON_WEIGHT = 7
_Done = TypeVar("_Done", covariant=True)


class GroupResult(NamedTuple):
    scripts: Sequence[str]
    results: list[FileResult]
    writable: list[str]  # the files among those read that the run may write
    with_callers: Collection[Way] = ()
    sourced: Collection[str] = ()


class Worker(Protocol[_Done]):
    """What is done to each group of scripts, in whichever process gets it."""

    def mend(self, scripts: Sequence[str]) -> _Done: ...

    def died(self, scripts: Sequence[str]) -> _Done: ...

    def needs_no_analysis(self, scripts: Sequence[str]) -> bool:
        """Whether this process has mended a copy of them."""

    def languages_of(self, scripts: Sequence[str]) -> list[str]:
        """One for each analysis that it takes."""


def mend_all(
    worker: Worker[_Done],
    groups: Sequence[Sequence[str]],
    project: Project | None,
    jobs: int | None,
    progress: Progress,
) -> list[_Done]:
    """In no fixed order."""
    bundles = [[group] for group in groups]
    if len(groups) > 1:
        from patcher.batch.bundles import bundled  # a run on one script starts without it

        bundles = bundled(groups, project)
    results: dict[tuple[str, ...], _Done] = {}
    while bundles:
        for answers in _spread(worker, bundles, jobs):
            results.update(answers)
            progress("reading", len(results), len(groups))
        bundles = [[group] for group in groups if tuple(group) not in results]
    return list(results.values())


def _spread(
    worker: Worker[_Done], bundles: Sequence[Bundle], jobs: int | None
) -> Iterator[dict[tuple[str, ...], _Done]]:
    """In other processes, if that pays."""
    languages = []
    for group in chain.from_iterable(bundles):
        languages += worker.languages_of(group)
    if jobs is None:
        weights = [_PYTHON_WEIGHT if each in ("python", "notebook") else 1 for each in languages]
        jobs = core_count() if sum(weights) >= _WORTH_WORKERS else 1
    jobs = min(jobs, len(bundles))
    shift = _Shift(worker)
    if jobs <= 1:
        return map(shift.mend, bundles)

    for language in set(languages):
        load_parsers(language)
    garbage.keep_all_so_far()
    return in_workers(shift.mend, bundles, jobs, shift.died)


class _Shift(Generic[_Done]):
    """One process's work. It collects each job's garbage before the next."""

    def __init__(self, worker: Worker[_Done]) -> None:
        self._worker = worker
        self._collector = garbage.Collector()
        self._has_done_a_job = False

    def mend(self, bundle: Bundle) -> dict[tuple[str, ...], _Done]:
        """Copies that need their own analysis after all are left, to be spread anew."""
        if self._has_done_a_job:
            self._collector.collect_after_job()
        self._has_done_a_job = True
        results = {tuple(bundle[0]): self._worker.mend(bundle[0])}
        for group in bundle[1:]:
            if self._worker.needs_no_analysis(group):
                results[tuple(group)] = self._worker.mend(group)
        return results

    def died(self, bundle: Bundle) -> dict[tuple[str, ...], _Done]:
        return {tuple(bundle[0]): self._worker.died(bundle[0])}


class Runner:
    def __init__(
        self, engine: Engine, selection: Selection, stdin: bytes, setting: RunSetting
    ) -> None:
        self.engine = engine
        self._selection = selection
        self._stdin = stdin
        self.setting = setting

    def run(
        self, groups: Sequence[Sequence[str]], jobs: int | None, progress: Progress
    ) -> list[GroupResult]:
        """The scripts of one group are mended together."""
        return mend_all(self, groups, self.setting.project, jobs, progress)

    def languages_of(self, scripts: Sequence[str]) -> list[str]:
        as_text = self.setting.as_text
        return ["text" if path in as_text else language_by_name(path) for path in scripts]

    def needs_no_analysis(self, scripts: Sequence[str]) -> bool:
        return self._copies.needs_no_analysis(scripts, self._read, self.setting)

    def died(self, scripts: Sequence[str]) -> GroupResult:
        text = "the process that read this file died. Check the free memory, or mend it by hand."
        return _failed(scripts, PatcherError(text))

    def _read(self, path: str) -> tuple[str, bytes] | None:
        if path == STDIN:
            return path, self._stdin
        return files.read(path)

    @cached_property
    def _copies(self) -> Copies:
        from patcher.engine.copies import Copies  # a run on shell scripts starts without it

        return Copies(self.engine)

    def mend(self, scripts: Sequence[str], shared: SharedAnalysis | None = None) -> GroupResult:
        mend = self._copies.mend if script_language(scripts[0]) == "python" else self.engine.mend
        try:
            mended = mend(scripts, self._read, self.setting._replace(shared=shared))
        except PatcherError as error:
            return self._unreadable(scripts, error)
        except (RecursionError, MemoryError):
            text = "this is too deep or too large to analyse. Split it, or mend it by hand."
            return _failed(scripts, PatcherError(text))
        except Exception as error:
            text = f"patcher failed on this file ({error!r}). Please report that; mend it by hand."
            return _failed(scripts, PatcherError(text))
        writable = list(filter(self._selection.covers, mended.documents))
        results = results_of(mended, writable)
        for failure in mended.unparsed:
            if failure.path in self._selection.named:
                results = [each for each in results if each.path != failure.path]
                text = f"{failure.text} Mend that first, or change the key by hand."
                results.append(FileResult.of(PatcherError(text, failure.path, failure.line)))
        return GroupResult(scripts, results, writable, mended.with_callers, mended.sourced)

    def _unreadable(self, scripts: Sequence[str], error: PatcherError) -> GroupResult:
        """A folder's Python file that only imports the library does not fail the run."""
        path = scripts[0]
        is_found_python = script_language(path) == "python" and path in self._selection.found
        if not isinstance(error, NotPython) or not is_found_python or path in self._selection.named:
            return _failed(scripts, error)
        text = (files.read_bytes(path) or b"").decode("utf-8", "surrogateescape")
        if len(scripts) > 1 or not self.engine.spells_no_fault(Source(path, text)):
            return _failed(scripts, error)
        warning = f"{error.text} Until then it is only searched as text, which shows no fault."
        return GroupResult(
            scripts, [FileResult(path, [Finding(path, error.line, "warning", warning)])], []
        )


def results_of(mended: Mended, paths: Sequence[str]) -> list[FileResult]:
    """One for each of these paths, and for any other file that has a finding."""
    results = {}
    for path in paths:
        results[path] = FileResult(path, right=path in mended.right, exempt=path in mended.exempt)
    for path, changes in mended.changes.items():
        result, document = results[path], mended.documents[path]
        result.changes = changes
        result.text = document.source.text
        result.encoding = document.encoding
        result.language = document.language
    for finding in mended.findings:
        results.setdefault(finding.path, FileResult(finding.path)).findings.append(finding)
    return list(results.values())


def _failed(scripts: Sequence[str], error: PatcherError) -> GroupResult:
    return GroupResult(scripts, [FileResult.of(error, path) for path in scripts], [])
