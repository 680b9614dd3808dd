"""A dotted path of keys, and the entries of a config that it leads to."""

from collections.abc import Hashable, Iterator, Set
from fnmatch import fnmatchcase
from typing import NamedTuple

from patcher import limits
from patcher.tree.entries import Config, Entry, Section
from patcher.tree.guards import Guards
from patcher.tree.values import Value


class Reached(NamedTuple):
    section: Section
    guards: Guards  # of the entries on the way there
    by: Entry | None  # the last of those
    entry: Entry | None  # None where only the section was asked for


class TooManyEntries(Exception):
    """Merged sections repeat their entries more often than is worth reading."""


class KeySearch:
    """Of one path in one config. A section is searched once, however many aliases lead to it."""

    def __init__(self, steps: list[str], config: Config) -> None:
        self._steps = steps
        self._config = config
        self._ways: set[Hashable] = set()  # that the path has taken
        self._found: dict[Entry, Reached] = {}
        self._is_shared: dict[int, bool] = {}
        self._allowance = limits.KEY_VISITS

    def entries(self) -> list[Reached]:
        found = self._found
        for place, depth in self._sections():
            for entry, step_count in self._matches(place.section, depth):
                if depth + step_count == len(self._steps):
                    self._ways.add(entry.way)
                    found.setdefault(entry, place._replace(entry=entry))
        return list(found.values())

    def parents(self) -> list[Reached]:
        """The mappings that the last step would be a key of."""
        sections = [place for place, depth in self._sections() if depth == len(self._steps) - 1]
        return [place for place in sections if not place.section.is_list]

    def is_read_elsewhere(self, ways: Set[Hashable]) -> bool:
        """Whether one of these aliases is on no way that the path takes."""
        if ways and id(ways) not in self._is_shared:
            self._is_shared[id(ways)] = not ways <= self._ways
        return bool(ways) and self._is_shared[id(ways)]

    def elsewhere(self) -> tuple[list[Value], set[Section]]:
        """The values and the sections that lie off the path. Asked after the search."""
        values: list[Value] = []
        waiting = [(self._config.root, False)]
        seen = set(waiting)
        for section, is_off in waiting:
            for entry in section.entries():
                is_off_here = is_off or entry.way not in self._ways
                inner = {(each, is_off_here) for each in entry.sections()}
                if is_off_here and not inner:
                    values.append(entry.value)
                if entry not in self._found or is_off:
                    waiting += inner - seen
                    seen |= inner
        return values, {section for section, is_off in waiting if is_off}

    def _sections(self) -> list[tuple[Reached, int]]:
        """Each with the number of steps that lead to it."""
        places = [(Reached(self._config.root, self._config.guards, None, None), 0)]
        seen = {(self._config.root, 0)}
        for place, depth in places:
            self._ways.update(place.section.merges())
            for entry, step_count in self._matches(place.section, depth):
                if depth + step_count == len(self._steps):
                    continue
                self._ways.add(entry.way)
                for section in entry.sections():
                    if (section, depth + step_count) not in seen:
                        seen.add((section, depth + step_count))
                        inner = Reached(section, place.guards + entry.guards, entry, None)
                        places.append((inner, depth + step_count))
        return places

    def _matches(self, section: Section, depth: int) -> Iterator[tuple[Entry, int]]:
        """A key that has dots in its own name may take several steps."""
        entries = section.entries()
        self._allowance -= len(entries)
        if self._allowance < 0:
            raise TooManyEntries
        for entry in entries:
            name = entry.name.lower() if section.ignores_case else entry.name
            for step_count in dict.fromkeys([1, name.count(".") + 1]):
                steps = self._steps[depth : depth + step_count]
                glob = ".".join(steps).lower() if section.ignores_case else ".".join(steps)
                is_whole = len(steps) == step_count and (step_count == 1 or "*" not in steps)
                if is_whole and fnmatchcase(name, glob):
                    yield entry, step_count
