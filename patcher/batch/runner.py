"""Running the engine on scripts, here or in workers. A failure costs only its own scripts."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from patcher.batch import files, garbage
from patcher.batch.results import FileResult
from patcher.batch.selection import Selection
from patcher.batch.workers import core_count, in_workers
from patcher.engine.callers import Way
from patcher.engine.findings import Finding
from patcher.engine.mending import Engine, Mended, RunSetting
from patcher.errors import NotPython, PatcherError
from patcher.languages.front_ends import load_parsers
from patcher.text.documents import Reader
from patcher.text.file_kinds import STDIN, language_by_name, script_language
from patcher.text.source import Source

Progress = Callable[[str, int, int], None]  # what is being done, to how many, of how many
# Starting workers costs about as much as analysing this many small shell scripts.
_WORTH_WORKERS = 24
_PYTHON_WEIGHT = 7
_Job = TypeVar("_Job")
_Done = TypeVar("_Done")


class GroupResult(NamedTuple):
    scripts: Sequence[str]
    results: list[FileResult]
    writable: list[str]  # the files among those read that the run may write
    with_callers: Collection[Way] = ()
    sourced: Collection[str] = ()


def spread(
    do_job: Callable[[_Job], _Done],
    jobs: Sequence[_Job],
    languages: Sequence[str],
    processes: int | None,
    died: Callable[[_Job], _Done],
) -> Iterator[_Done]:
    """In workers, if that pays. `languages` has one for each file to analyse."""
    if processes is None:
        weights = [_PYTHON_WEIGHT if each in ("python", "notebook") else 1 for each in languages]
        processes = core_count() if sum(weights) >= _WORTH_WORKERS else 1
    processes = min(processes, len(jobs))
    tidily = _Tidy(do_job)
    if processes <= 1:
        return map(tidily, jobs)

    for language in set(languages):
        load_parsers(language)
    garbage.keep_all_so_far()
    return in_workers(tidily, jobs, processes, died)


class _Tidy(Generic[_Job, _Done]):
    """Collects each job's garbage before the next."""

    def __init__(self, do_job: Callable[[_Job], _Done]) -> None:
        self._do_job = do_job
        self._collector = garbage.Collector()
        self._has_done_a_job = False  # in this process

    def __call__(self, job: _Job) -> _Done:
        if self._has_done_a_job:
            self._collector.collect_after_job()
        self._has_done_a_job = True
        return self._do_job(job)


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
        languages: list[str] = []
        for group in groups:
            languages += map(self.language_of, group)
        results = []
        for result in spread(self.mend, groups, languages, jobs, died):
            results.append(result)
            progress("reading", len(results), len(groups))
        return results

    def language_of(self, path: str) -> str:
        return "text" if path in self.setting.as_text else language_by_name(path)

    def _read(self, path: str) -> tuple[str, bytes] | None:
        if path == STDIN:
            return path, self._stdin
        return files.read(path)

    @cached_property
    def _mend_python(self) -> Callable[[Sequence[str], Reader, RunSetting], Mended]:
        from patcher.engine.copies import Copies  # a run on shell scripts starts without it

        return Copies(self.engine).mend

    def mend(self, scripts: Sequence[str]) -> GroupResult:
        mend = self._mend_python if script_language(scripts[0]) == "python" else self.engine.mend
        try:
            mended = mend(scripts, self._read, self.setting)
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


def died(scripts: Sequence[str]) -> GroupResult:
    text = "the process that read this file died. Check the free memory, or mend it by hand."
    return _failed(scripts, PatcherError(text))
