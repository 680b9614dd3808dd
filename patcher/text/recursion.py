"""Keeping a parser that recurses in C from overflowing the stack."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from patcher import limits


@contextmanager
def shallow_recursion() -> Iterator[None]:
    """Input that is nested too deeply then raises RecursionError."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limits.C_RECURSION)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
