"""Sets of places in one text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

Range = tuple[int, int]  # a start and an end


class Ranges:
    """Ranges that meet are joined, so that a look-up is one binary search."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(ranges):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)

    def hold(self, offset: int) -> bool:
        """Whether the character at this offset lies in one of them."""
        index = bisect_right(self._starts, offset) - 1
        return index >= 0 and offset < self._ends[index]

    def touch(self, start: int, end: int) -> bool:
        """Whether one of them overlaps this range, or only meets it."""
        index = bisect_left(self._ends, start)
        return index < len(self._starts) and self._starts[index] <= end
