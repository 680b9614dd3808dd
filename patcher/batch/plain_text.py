"""The files in a folder that are no scripts. Each that holds text is searched for faults."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from patcher.batch import files
from patcher.batch.results import FileResult
from patcher.batch.runner import Progress
from patcher.batch.shares import SHARE, in_shares
from patcher.engine.mending import Engine
from patcher.errors import PatcherError
from patcher.text.file_kinds import with_implied_text
from patcher.text.notebooks import searchable_bytes
from patcher.text.source import Source

_HEAD_BYTES = 8000  # as git does, it looks no further for the NUL that makes a file binary
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")


class Searched(NamedTuple):
    results: list[FileResult]  # only of the files with something to say
    text_count: int  # of the others that hold text


def search_all(
    engine: Engine, paths: Sequence[str], jobs: int | None, progress: Progress
) -> Searched:
    results = []
    text_count = 0
    for number, share in enumerate(in_shares(partial(_search_share, engine), paths, jobs)):
        progress("searching", number * SHARE, len(paths))
        results += share.results
        text_count += share.text_count
    return Searched(results, text_count)


def _search_share(engine: Engine, paths: Sequence[str]) -> Searched:
    results = list(_results(engine, paths))
    with_findings = [result for result in results if result.findings]
    return Searched(with_findings, len(results) - len(with_findings))


def _results(engine: Engine, paths: Sequence[str]) -> Iterator[FileResult]:
    for path in paths:
        data = text_in(path)
        if data is None:
            continue
        result = FileResult(path)
        if engine.index.may_have_fault(engine.index.search_file(to_search(path, data))):
            result.findings = engine.search(Source(path, data.decode("utf-8", "surrogateescape")))
        yield result


def to_search(path: str, data: bytes) -> bytes:
    return with_implied_text(path, searchable_bytes(path, data))


def text_in(path: str) -> bytes | None:
    """None for a file that is binary, too large, or not the user's to read."""
    try:
        head = files.read_bytes(path, _HEAD_BYTES) or b""
        is_utf_16 = head.startswith(_UTF_16_MARKS)  # as PowerShell saves its scripts
        if b"\0" in head and not is_utf_16:
            return None
        data = head if len(head) < _HEAD_BYTES else files.read_bytes(path) or b""
    except PatcherError:
        return None
    return data.decode("utf-16", "replace").encode() if is_utf_16 else data
