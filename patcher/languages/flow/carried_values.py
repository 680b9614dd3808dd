"""Whether a loop needs another turn: whether one turn leaves a value that the next may use."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from patcher.languages.flow.journal import Writes
from patcher.text.source import Span
from patcher.tree.leaves import leaves
from patcher.tree.values import Literal, Unknown, Value


class LogMark(NamedTuple):
    reads: int
    selectors: int


class LoopLog:
    """What was read since the outermost loop began."""

    def __init__(self) -> None:
        self.reads: list[tuple[Hashable, Value | None]] = []
        self.selectors: list[Value] = []  # values that decide which other one is used
        self.partly_set: set[tuple[Hashable, Value | None]] = set()  # on only some of the paths

    def mark(self) -> LogMark:
        return LogMark(len(self.reads), len(self.selectors))

    def carried(self, since: LogMark, before: Writes, after: Writes) -> Writes:
        """What a turn found in the keys that it may have read before it changed them."""
        carried: Writes = {}
        for key, read in dict.fromkeys(self.reads[since.reads :]):
            is_changed = key in before and before[key] is not after[key]
            if is_changed and (read is before[key] or (key, read) in self.partly_set):
                carried[key] = before[key]
        return carried

    def selects_by(self, since: LogMark, carried: Writes) -> bool:
        selecting = written_places(self.selectors[since.selectors :])
        return not selecting.isdisjoint(written_places(carried.values()))


def written_places(values: Iterable[Value | None]) -> set[Span]:
    """Where the known parts of these values were written."""
    places = set()
    for leaf in leaves(*filter(None, values)):
        if leaf.is_followed and isinstance(leaf, Literal | Unknown) and leaf.span:
            places.add(leaf.span)
    return places


def is_copied(carried: Writes, written: Writes) -> bool:
    """Whether a loop may put a value that it carries into another variable, as it is."""
    owners: dict[Span, Hashable] = {}
    for key, old in carried.items():
        # A key that the loop gives its first value has no old one to trace.
        if old is None and written_places([written[key]]):
            return True
        owners.update(dict.fromkeys(written_places([old]), key))
    if not owners:
        return False
    for key, value in written.items():
        for place in written_places([value]):
            if owners.get(place, key) != key:
                return True
    return False
