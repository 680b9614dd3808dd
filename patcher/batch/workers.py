"""Work spread over processes, where one that dies costs only the item that it was on."""

import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import get_context
from typing import Any, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_LARGEST_BATCH = 16
_work: Callable[[Any], Any]


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    # On Ctrl-C a worker just ends. The main process has the last word.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _run(batch: Sequence[Any]) -> list[Any]:
    return [_work(item) for item in batch]


def in_workers(
    work: Callable[[Item], Answer], items: Sequence[Item], jobs: int, died: Callable[[Item], Answer]
) -> Iterator[Answer]:
    """Answers, in no fixed order. Workers are forked, so they start with the parsers loaded."""
    size = max(1, min(_LARGEST_BATCH, len(items) // (8 * jobs)))
    waiting: list[Sequence[Item]] = [
        items[start : start + size] for start in range(0, len(items), size)
    ]
    while waiting:
        waiting = yield from _until_broken(work, waiting, jobs)
        # The item at fault is in one of the batches that were running. Alone, it shows itself.
        suspects: list[Sequence[Item]] = [[item] for batch in waiting[:jobs] for item in batch]
        del waiting[:jobs]
        while suspects := (yield from _until_broken(work, suspects, 1)):
            yield died(suspects.pop(0)[0])


def _until_broken(
    work: Callable[[Item], Answer], batches: Sequence[Sequence[Item]], jobs: int
) -> Generator[Answer, None, list[Sequence[Item]]]:
    """Yields answers, and returns the batches that have none."""
    pool = ProcessPoolExecutor(jobs, get_context("fork"), _start, (work,))
    futures = []
    unanswered = []
    try:
        with suppress(BrokenProcessPool):
            for batch in batches:
                futures.append(pool.submit(_run, batch))
        for batch, future in zip(batches, futures, strict=False):
            try:
                yield from future.result()
            except BrokenProcessPool:
                unanswered.append(batch)
    finally:
        pool.shutdown(cancel_futures=True)
    return [*unanswered, *batches[len(futures) :]]
