"""When Python's collector runs. Left to itself, it takes a quarter of a run's time.

An analysis makes many small objects that refer to each other and all live to its end. Collecting
during it is waste, and collecting right after it is cheap, as they are still in the CPU's cache.
"""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_JOBS_BETWEEN_FULL_COLLECTIONS = 100


def collect_rarely() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 20, 20)


def keep_all_so_far() -> None:
    """Later collections pass over it, and so do not copy the pages that workers share."""
    gc.freeze()


def collect_after_job(jobs_done: int) -> None:
    if jobs_done % _JOBS_BETWEEN_FULL_COLLECTIONS == 0:
        gc.collect()
    else:
        gc.collect(generation=0)
