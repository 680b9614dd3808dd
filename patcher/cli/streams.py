"""Standard streams that are closed or full. One that fails must not cost what the other carries."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO


class _Outlet(io.BufferedIOBase):
    """Passes bytes on to a stream. It keeps the first failure, and from then on drops them."""

    def __init__(self, stream: TextIO) -> None:
        self._target = stream.buffer
        self.failure: OSError | None = None

    def write(self, data: Any) -> int:
        rest = memoryview(data)
        try:
            while rest:  # with PYTHONUNBUFFERED, a write may take only a part
                taken: int | None = self._target.write(rest)
                if taken is None:
                    raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
                rest = rest[taken:]
        except OSError as error:
            self._give_up(error)
        return len(data)

    def flush(self) -> None:
        try:
            self._target.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self.failure = error
        # Python would otherwise fail again, as it flushes the stream on its way out.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self.fileno())

    def close(self) -> None:
        """The stream is not ours to close, and may be gone by the time this is collected."""

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._target.isatty()

    def fileno(self) -> int:
        return self._target.fileno()


@contextmanager
def guarded() -> Iterator[None]:
    """In here, a write to stdout or stderr never raises. `failure` tells if one did not arrive."""
    _fill_closed()
    real = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = map(_through_outlet, real)
    try:
        yield
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        sys.stdout, sys.stderr = real


def failure(stream: TextIO) -> OSError | None:
    stream.flush()
    outlet = getattr(stream, "buffer", None)
    return outlet.failure if isinstance(outlet, _Outlet) else None


def is_closed_pipe(stream: TextIO) -> bool:
    return isinstance(failure(stream), BrokenPipeError)


def _through_outlet(stream: TextIO) -> TextIO:
    if not hasattr(stream, "buffer"):  # a caller of `main` may collect --help in a StringIO
        return stream
    outlet: Any = _Outlet(stream)
    stream.flush()
    return io.TextIOWrapper(outlet, stream.encoding, stream.errors, write_through=True)


def _fill_closed() -> None:
    """The next file to be opened would take a closed stream's number, and get its output.

    Each stand-in is opened the wrong way round, so that using it fails as the closed one would.
    """
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY))
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", errors="backslashreplace")
