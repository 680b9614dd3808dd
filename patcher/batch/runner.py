"""Running the engine on scripts, here or in workers. A failure costs only its own scripts."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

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


class GroupResult(NamedTuple):
    scripts: Sequence[str]
    results: list[FileResult]
    writable: list[str]  # the files among those read that the run may write
    with_callers: Collection[Way] = ()
    sourced: Collection[str] = ()


class Runner:
    def __init__(
        self, engine: Engine, selection: Selection, stdin: bytes, setting: RunSetting
    ) -> None:
        self._engine = engine
        self._selection = selection
        self._stdin = stdin
        self.setting = setting
        self._collector = garbage.Collector()
        self._has_done_a_job = False  # in this process

    def run(
        self, groups: Sequence[Sequence[str]], jobs: int | None, progress: Progress
    ) -> list[GroupResult]:
        """The scripts of one group are mended together."""
        results = []
        for result in self._results(groups, jobs):
            results.append(result)
            progress("reading", len(results), len(groups))
        return results

    def _results(self, groups: Sequence[Sequence[str]], jobs: int | None) -> Iterator[GroupResult]:
        languages = set()
        weight = 0
        for group in groups:
            for path in group:
                language = "text" if path in self.setting.as_text else language_by_name(path)
                languages.add(language)
                weight += _PYTHON_WEIGHT if language in ("python", "notebook") else 1
        if jobs is None:
            jobs = core_count() if weight >= _WORTH_WORKERS else 1
        jobs = min(jobs, len(groups))
        if jobs <= 1:
            return map(self._do_job, groups)

        for language in languages:
            load_parsers(language)
        garbage.keep_all_so_far()
        return in_workers(self._do_job, groups, jobs, _died)

    def _do_job(self, scripts: Sequence[str]) -> GroupResult:
        if self._has_done_a_job:
            self._collector.collect_after_job()
        self._has_done_a_job = True
        return self._mend(scripts)

    def _read(self, path: str) -> tuple[str, bytes] | None:
        if path == STDIN:
            return path, self._stdin
        return files.read(path)

    @cached_property
    def _mend_python(self) -> Callable[[Sequence[str], Reader, RunSetting], Mended]:
        from patcher.engine.copies import Copies  # a run on shell scripts starts without it

        return Copies(self._engine).mend

    def _mend(self, scripts: Sequence[str]) -> GroupResult:
        mend = self._mend_python if script_language(scripts[0]) == "python" else self._engine.mend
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
        if len(scripts) > 1 or not self._engine.spells_no_fault(Source(path, text)):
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


def _died(scripts: Sequence[str]) -> GroupResult:
    text = "the process that read this file died. Check the free memory, or mend it by hand."
    return _failed(scripts, PatcherError(text))
