"""The history of runs, from which they can be taken back."""

import fcntl
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import rmtree
from typing import NamedTuple

from platformdirs import user_state_path

from patcher.batch import files, records
from patcher.batch.records import RecordedRun
from patcher.batch.results import FileResult
from patcher.errors import PatcherError

KEPT_RUNS = 50


class UndoStep(NamedTuple):
    """What undoing a run means for one file."""

    path: str
    old: bytes
    current: bytes | None  # None: it was edited, moved or removed since


def _folder() -> Path:
    return user_state_path("patcher") / "undo"


@contextmanager
def locked() -> Iterator[None]:
    """One run writes at a time, so the order of the history is the order of the writes."""
    try:
        _folder().mkdir(0o700, parents=True, exist_ok=True)
        lock = files.private(str(_folder() / "lock"), os.O_CREAT | os.O_RDWR)
    except OSError as error:
        raise _no_history(error) from None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


def _no_history(error: OSError) -> PatcherError:
    return PatcherError(
        f"cannot keep the old contents for undo: {error.strerror}. Nothing was changed. "
        "Make room there, or point XDG_STATE_HOME at another folder.",
        str(_folder()),
    )


def write_all(results: Sequence[FileResult], recipe: str) -> None:
    """Record the old contents, then write. A file that cannot be written fails on its own."""
    with locked():
        # A file that another run or an editor got to first is not this run's to take back.
        pending = [result for result in results if _contents(result.path) == result.old]
        record = _record(pending, recipe)
        for result in results:
            try:
                files.write(result.path, result.old, result.new)
            except PatcherError as error:
                result.fail(error)
        if not any(result.changes for result in pending):
            record.unlink()
        _forget_the_oldest()


def _forget_the_oldest() -> None:
    for record in _records()[KEPT_RUNS:]:
        files.discard(str(record))
    for copies in sorted(_folder().glob("*.left"), reverse=True)[KEPT_RUNS:]:
        rmtree(copies, ignore_errors=True)


def _contents(path: str) -> bytes | None:
    try:
        return files.read_bytes(path)
    except PatcherError:
        return None


def _records() -> list[Path]:
    """The latest first."""
    return sorted(filter(Path.is_file, _folder().glob("[0-9]*.run")), reverse=True)


def _record(results: Sequence[FileResult], recipe: str) -> Path:
    parts = records.encoded(results, recipe)
    # Numbered, not dated: a board's clock may jump back.
    taken = [path.stem for path in _folder().iterdir() if path.stem.isdecimal()]
    record = _folder() / f"{max(map(int, taken), default=0) + 1:010}.run"
    temporary = str(_folder() / "next.tmp")
    try:
        with open(temporary, "wb", opener=files.private) as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, record)
    except OSError as error:
        files.discard(temporary)
        raise _no_history(error) from None
    return record


def records_here() -> Iterator[tuple[Path, bool]]:
    """The records that may be the current folder's, latest first, and whether each surely is."""
    for record in _records():
        folder = records.folder_of(record)
        if folder in (None, os.getcwd()):
            yield record, folder is not None


def steps(run: RecordedRun) -> Iterator[UndoStep]:
    """One for each file that does not hold its old contents."""
    for entry in run.entries:
        current = _contents(entry.path)
        if current == entry.old:
            continue
        is_as_written = current is not None and records.digest(current) == entry.written
        yield UndoStep(entry.path, entry.old, current if is_as_written else None)


def keep_copy(run: RecordedRun, step: UndoStep) -> Path:
    """The old contents of a file that is left alone, so that they are not lost with the record."""
    copy = run.record.with_suffix(".left") / os.path.abspath(step.path).lstrip(os.sep)
    try:
        copy.parent.mkdir(0o700, parents=True, exist_ok=True)
        with open(copy, "wb", opener=files.private) as file:
            file.write(step.old)
    except OSError as error:
        raise files.failed("write", error, str(copy)) from None
    return copy


def forget(run: RecordedRun) -> None:
    for entry in run.entries:
        files.discard(files.temporary_path(entry.path))
    run.record.unlink()
