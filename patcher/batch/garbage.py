"""When Python's collector runs. Left to itself, it takes a quarter of a run's time.

An analysis makes many small objects that refer to each other and all live to its end. Collecting
during it is waste, and collecting right after it is cheap, as they are still in the CPU's cache.
"""

import atexit
import gc
from functools import cache

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_JOBS_BETWEEN_FULL_COLLECTIONS = 100


@cache  # once is enough
def collect_rarely() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 20, 20)
    # Python would go over all that is left, only to end. That is a tenth of a small run.
    atexit.register(keep_all_so_far)


def keep_all_so_far() -> None:
    """Later collections pass over it, and so do not copy the pages that workers share."""
    gc.freeze()


def collect_after_job(jobs_done: int) -> None:
    if jobs_done % _JOBS_BETWEEN_FULL_COLLECTIONS == 0:
        gc.collect()
    else:
        gc.collect(generation=0)
