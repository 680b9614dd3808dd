"""When Python's collector runs. Left to itself, it takes a quarter of a run's time.

An analysis makes many small objects that refer to each other and all live to its end. Collecting
during it is waste, and collecting right after it is cheap, as they are still in the CPU's cache.
"""

import atexit
import gc
import sys
from functools import cache

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_BLOCKS_BETWEEN_FULL_COLLECTIONS = 600_000  # about 45 MB


@cache  # once is enough
def collect_rarely() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 20, 20)
    # Python would go over all that is left, only to end. That is a tenth of a small run.
    atexit.register(keep_all_so_far)


def keep_all_so_far() -> None:
    """Later collections pass over it, and so do not copy the pages that workers share."""
    gc.freeze()


class Collector:
    def __init__(self) -> None:
        self._blocks_in_use = sys.getallocatedblocks()

    def collect_after_job(self) -> None:
        gc.collect(generation=0)
        # What outlived a collection, in a long job or in a cache, is freed only by a full one.
        if sys.getallocatedblocks() > self._blocks_in_use + _BLOCKS_BETWEEN_FULL_COLLECTIONS:
            gc.collect()
            self._blocks_in_use = sys.getallocatedblocks()
