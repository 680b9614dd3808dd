"""Lists a run's folders in a second process, while the first is still importing its engine."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from patcher.batch.selection import Selection
from patcher.batch.workers import import_the_pool

Walked = Callable[[], Selection | None]  # None if the walk has to be done again, to show its error


@contextmanager
def walking_early(walk: Callable[[], Selection]) -> Iterator[Walked]:
    """What it gives waits for the result. If that is never asked for, the walk is ended."""
    import pickle

    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pickle.dump(walk(), pipe)
        finally:
            os._exit(0)
    os.close(writing)

    def walked() -> Selection | None:
        from select import select

        if not select([reading], [], [], 0)[0]:  # so the folder is large, and will need it
            import_the_pool()
        with suppress(EOFError, pickle.UnpicklingError), open(reading, "rb", closefd=False) as pipe:
            selection: Selection = pickle.load(pipe)
            return selection
        return None

    try:
        yield walked
    finally:
        os.close(reading)
        if child:
            with suppress(ProcessLookupError, ChildProcessError):  # where SIGCHLD is ignored
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
