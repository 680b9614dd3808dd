"""Work spread over processes, where one that dies costs only the item that it was on."""

import os
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

_Work = TypeVar("_Work")
_Done = TypeVar("_Done")
_LARGEST_BATCH = 16
_work: Callable[[Any], Any]  # in a worker


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def import_the_pool() -> None:
    """For a process that would otherwise only wait."""
    import_module("concurrent.futures.process")
    import_module("multiprocessing.popen_fork")
    import_module("multiprocessing.synchronize")


def in_workers(
    work: Callable[[_Work], _Done],
    items: Sequence[_Work],
    jobs: int,
    died: Callable[[_Work], _Done],
) -> Iterator[_Done]:
    """Answers, in no fixed order. Workers are forked, so they start with the parsers loaded."""
    size = max(1, min(_LARGEST_BATCH, len(items) // (8 * jobs)))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    while batches:
        unanswered = yield from _until_broken(work, batches, jobs)
        # The item at fault is in one of the batches that were running. Alone, it shows itself.
        suspects: list[Sequence[_Work]] = []
        for batch in unanswered[:jobs]:
            suspects += [[item] for item in batch]
        while suspects:
            suspects = yield from _until_broken(work, suspects, 1)
            if suspects:
                yield died(suspects.pop(0)[0])
        batches = unanswered[jobs:]


def _until_broken(
    work: Callable[[_Work], _Done], batches: Sequence[Sequence[_Work]], jobs: int
) -> Generator[_Done, None, list[Sequence[_Work]]]:
    """Yields answers, and returns the batches that have none."""
    # These take long to import, and a small run does not need them.
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(jobs, get_context("fork"), _start_worker, (work,))
    futures = []
    unanswered = []
    try:
        with suppress(BrokenProcessPool):
            for batch in batches:
                futures.append(pool.submit(_run_batch, batch))
        for batch, future in zip(batches, futures, strict=False):
            try:
                yield from future.result()
            except BrokenProcessPool:
                unanswered.append(batch)
    finally:
        pool.shutdown(cancel_futures=True)
    return [*unanswered, *batches[len(futures) :]]


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    # On Ctrl-C a worker just ends. The main process has the last word.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The main process may load parsers meanwhile. The run waits for that, so it gets a core first.
    with suppress(OSError):
        os.nice(1)


def _run_batch(batch: Sequence[Any]) -> list[Any]:
    return [_work(item) for item in batch]
