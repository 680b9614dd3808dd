"""Whether a loop needs another turn: whether one turn leaves a value that the next may use."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from patcher.languages.flow.journal import Writes
from patcher.text.source import Span
from patcher.tree.leaves import leaves
from patcher.tree.values import Literal, Unknown, Value

Lookup = Callable[[Hashable], Value | None]


class Part(NamedTuple):
    """A leaf of a value, by what stays the same from turn to turn."""

    place: Span
    row: str | None  # of the nearest record that holds it
    is_followed: bool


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

    def selects_by(self, since: LogMark, carried: Writes, lookup: Lookup) -> bool:
        selecting = written_places(self.selectors[since.selectors :])
        return any(part.place in selecting for part in HeldParts(lookup).of(*carried.values()))


def written_places(values: Iterable[Value | None]) -> set[Span]:
    """Where the known parts of these values were written, and their objects were made."""
    places = set()
    for leaf in leaves(*filter(None, values)):
        is_known = leaf.is_followed or bool(leaf.cells())
        if is_known and isinstance(leaf, Literal | Unknown) and leaf.span:
            places.add(leaf.span.in_file())
    return places


class _Contents(NamedTuple):
    places: set[tuple[Span, bool]]  # and whether what is written there is followed
    cells: dict[Hashable, str | None]  # and their names


class HeldParts:
    """The parts of values, at one point of the walk. Many variables hold the same objects."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._contents: dict[Value, _Contents] = {}

    def of(self, *values: Value | None) -> Iterator[Part]:
        """Also those inside lists and records."""
        waiting: list[tuple[str | None, Value | None]] = [(None, value) for value in values]
        opened = set()  # an object may hold itself
        while waiting:
            row, value = waiting.pop()
            if not value:
                continue
            if value not in self._contents:
                self._contents[value] = _contents(value)
            contents = self._contents[value]
            for place, is_followed in contents.places:
                yield Part(place, row, is_followed)
            for cell, name in contents.cells.items():
                if cell not in opened:
                    opened.add(cell)
                    waiting.append((name or row, self._lookup(cell)))


def _contents(value: Value) -> _Contents:
    contents = _Contents(set(), {})
    for leaf in leaves(value):
        if isinstance(leaf, Literal | Unknown) and leaf.span:
            contents.places.add((leaf.span.in_file(), leaf.is_followed))
        for name, cell in leaf.cells().items():
            contents.cells.setdefault(cell, name)
    return contents


def is_copied(carried: Writes, written: Writes, lookup: Lookup) -> bool:
    """Whether a loop may put a value that it carries into another variable, as it is."""
    owners: dict[Span, Hashable] = {}
    held_parts = HeldParts(lookup)
    for key, old in carried.items():
        # A key that the loop gives its first value has no old one to trace.
        if old is None and written_places([written[key]]):
            return True
        for part in held_parts.of(old):
            owners[part.place] = key
    if not owners:
        return False
    for key, value in written.items():
        for place in written_places([value]):
            if owners.get(place, key) != key:
                return True
    return False
