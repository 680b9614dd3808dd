"""Whether a loop needs another turn: whether one turn leaves a value that the next may use."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from patcher.languages.flow.journal import Writes
from patcher.text.source import Span
from patcher.tree.leaves import leaves
from patcher.tree.values import Literal, Unknown, Value

Lookup = Callable[[Hashable], Value | None]
# A leaf of a value, by what stays the same from turn to turn: its place, and if it is followed.
Part = tuple[Span, bool]
_HAS_A_PLACE = Literal | Unknown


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
        return not selecting.isdisjoint(HeldParts(lookup).places(*carried.values()))


def written_places(values: Iterable[Value | None]) -> set[Span]:
    """Where the known parts of these values were written, and their objects were made."""
    places = set()
    for leaf in leaves(*filter(None, values)):
        is_known = leaf.is_followed or bool(leaf.cells())
        if is_known and isinstance(leaf, _HAS_A_PLACE) and leaf.span:
            places.add(leaf.span.in_file())
    return places


class _Contents(NamedTuple):
    parts: set[Part]
    objects: list[Value]  # the leaves that have cells


class HeldParts:
    """The parts of values. Many variables, and many turns, hold the same ones."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._contents: dict[Value, _Contents] = {}

    def by_row(self, *values: Value | None) -> Iterator[tuple[str | None, set[Part]]]:
        """Also those now inside lists and records, each with the key of the nearest record."""
        waiting: list[tuple[str | None, Value | None]] = [(None, value) for value in values]
        opened = set()  # an object may hold itself
        while waiting:
            row, value = waiting.pop()
            if not value:
                continue
            if value not in self._contents:
                self._contents[value] = _contents(value)
            parts, objects = self._contents[value]
            yield row, parts
            for each in objects:
                for name, cell in each.cells().items():
                    if cell not in opened:
                        opened.add(cell)
                        waiting.append((name or row, self._lookup(cell)))

    def places(self, *values: Value | None) -> set[Span]:
        found: set[Span] = set()
        for _, parts in self.by_row(*values):
            found.update(place for place, _ in parts)
        return found


def _contents(value: Value) -> _Contents:
    parts = set()
    objects: dict[Hashable, Value] = {}  # the copies of an object share its cells
    for leaf in leaves(value):
        if isinstance(leaf, _HAS_A_PLACE) and leaf.span:
            parts.add((leaf.span.in_file(), leaf.is_followed))
        cells = leaf.cells()
        if cells:
            objects.setdefault(cells[None], leaf)
    return _Contents(parts, list(objects.values()))


class ReachedParts:
    """Each turn may make new objects, so these count as part of whatever has them."""

    def __init__(self, lookup: Lookup) -> None:
        self._held = HeldParts(lookup)
        self._parts: dict[tuple[Hashable, str | None], set[Part]] = {}  # by owner and row

    def add(self, owners: Iterable[tuple[Hashable, Value | None]]) -> bool:
        """Whether any owner now holds a part that it has not held before."""
        has_gained = False
        for owner, value in owners:
            for row, parts in self._held.by_row(value):
                known = self._parts.setdefault((owner, row), set())
                if not parts <= known:
                    known |= parts
                    has_gained = True
        return has_gained


def is_copied(carried: Writes, written: Writes, lookup: Lookup) -> bool:
    """Whether a loop may put a value that it carries into another variable, as it is."""
    owners: dict[Span, Hashable] = {}
    held_parts = HeldParts(lookup)
    for key, old in carried.items():
        # A key that the loop gives its first value has no old one to trace.
        if old is None and written_places([written[key]]):
            return True
        owners.update(dict.fromkeys(held_parts.places(old), key))
    if not owners:
        return False
    for key, value in written.items():
        for place in written_places([value]):
            if owners.get(place, key) != key:
                return True
    return False
