"""A search of many files, in shares: in workers if the files are enough to pay for them."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from patcher.batch.workers import core_count, in_workers

# Searching is so quick that it takes this many files to pay for a process.
_WORTH_A_SEARCHER = 2000
SHARE = 250
_Found = TypeVar("_Found")


def searchers(paths: Sequence[str], jobs: int | None) -> int:
    return min(jobs or core_count(), len(paths) // _WORTH_A_SEARCHER)


def in_shares(
    search: Callable[[Sequence[str]], _Found], paths: Sequence[str], jobs: int | None
) -> Iterator[_Found]:
    shares = [paths[start : start + SHARE] for start in range(0, len(paths), SHARE)]
    if searchers(paths, jobs) > 1:
        return in_workers(search, shares, searchers(paths, jobs), died=search)
    return map(search, shares)
