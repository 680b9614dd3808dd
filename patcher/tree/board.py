"""Which arm of a branch this board takes."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from patcher.text.file_kinds import any_glob
from patcher.text.source import Span
from patcher.tree.comparisons import Is, Test, comparisons, holds
from patcher.tree.guards import Arm, Fate, Ladder

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
# A word, also inside a_name or aName, with any number that follows it.
_NAME_PART = re.compile(
    r"([A-Z]+(?![a-z])|[A-Z]?[a-z]+)([-_]?[0-9]+[A-Za-z]?(?![a-z0-9])|[-_]?[0-9]+)?"
)


def _name(label: str) -> str:
    return label.strip("*").strip().lower()


class Board:
    def __init__(
        self,
        labels: Sequence[str] = (),
        pattern: str = "",
        branch: str | None = None,
        written_values: Iterable[str] = (),
    ) -> None:
        """`labels` are this board's, `pattern` matches any chip's, and `branch` is the user's.

        `written_values` are those that the rules write.
        """
        self._labels = labels
        self._pattern = pattern
        self._branch = branch
        self.is_known = bool(labels or branch)
        self._written_values = written_values
        self.names_several_chips = lru_cache(maxsize=4)(self._names_several_chips)
        self._chips_in_name = lru_cache(maxsize=20_000)(self._find_chips_in_name)
        self.is_chip = lru_cache(maxsize=50_000)(self._is_chip)

    @cached_property
    def _own_label(self) -> re.Pattern[str]:
        return any_glob(label.lower() for label in self._labels)

    @cached_property
    def _any_chip(self) -> re.Pattern[str]:
        return re.compile(self._pattern or "(?!)", re.IGNORECASE)

    @cached_property
    def is_set_by_rules(self) -> bool:
        """Whether its name is itself a value that the recipe writes."""
        return any(map(self.is_named, self._written_values))

    def _names_several_chips(self, text: str) -> bool:
        return len(self.chips_in(text)) > 1

    def chips_in(self, text: str) -> list[str]:
        """Those that it names, also as a part of a longer name."""
        if not self.is_known:
            return []
        chips: list[str] = []
        for name in dict.fromkeys(_NAME.findall(text)):
            chips += self._chips_in_name(name)
        return list(dict.fromkeys(chips))

    def _find_chips_in_name(self, name: str) -> tuple[str, ...]:
        chips = []
        for word, number in _NAME_PART.findall(name):
            for label in (word, word + number):
                if self.is_chip(label):
                    chips.append(label.lower())
                    break
        return tuple(chips)

    def is_named(self, label: str) -> bool:
        return bool(self._own_label.match(_name(label)))

    def _is_chip(self, label: str) -> bool:
        if self._branch and _name(label) == _name(self._branch):
            return True
        return bool(self._any_chip.fullmatch(_name(label))) or self.is_named(label)

    def arms(self, tests: Sequence[Test], span: Span) -> list[Arm] | None:
        """The fate of each arm, or None if the branch is not one between chips."""
        if not self.is_known:
            return None
        compared: list[Is] = []
        for test in tests:
            compared += comparisons(test)
        subjects = {each.subject for each in compared if self.is_chip(each.label)}
        if not subjects:
            return None

        labels = list(dict.fromkeys(each.label for each in compared if each.subject in subjects))
        own, is_alone = self._own_labels(labels)
        fates = _ChipTests(tests, subjects).fates(own, is_alone=is_alone)
        ladder = Ladder(span, tuple(labels))
        return [Arm(ladder, fate) for fate in fates]

    def _own_labels(self, labels: list[str]) -> tuple[list[str], bool]:
        """The labels that stand for this board, and whether they stand for it alone."""
        if self._branch:
            picked = [label for label in labels if _name(label) == _name(self._branch)]
            if picked:
                return picked, True
            covering = _first_that_covers(labels, [self._branch])
            if covering:
                return covering, False
        named = [label for label in labels if self.is_named(label)]
        if named:
            return named, True
        return _first_that_covers(labels, self._labels), False


def _first_that_covers(globs: Sequence[str], names: Sequence[str]) -> list[str]:
    for glob in globs:
        if _name(glob) and any(fnmatchcase(_name(name), glob.lower()) for name in names):
            return [glob]
    return []


class _ChipTests:
    """The tests of one ladder, and the subjects that they compare with chips."""

    def __init__(self, tests: Sequence[Test], subjects: set[str]) -> None:
        self._tests = tests
        self._subjects = subjects

    def fates(self, own: Sequence[str], *, is_alone: bool) -> list[Fate]:
        by_strangers = self._taken_by(None)
        ours = set() if own else by_strangers
        for label in own:
            ours |= self._taken_by(label)

        fates = []
        for index in range(len(self._tests)):
            if index not in ours:
                fates.append(Fate.OTHER if own else Fate.UNDECIDED)
            elif index in by_strangers or not is_alone or self._serves_another_chip(index, own):
                fates.append(Fate.SHARED)
            else:
                fates.append(Fate.OWN)
        return fates

    def _taken_by(self, chip: str | None) -> set[int]:
        """The arms that a chip may take. None is a chip that no test names."""

        def answer(comparison: Is) -> bool | None:
            if comparison.subject not in self._subjects:
                return None
            return comparison.label == chip

        taken = set()
        for index, test in enumerate(self._tests):
            result = holds(test, answer)
            if result is not False:
                taken.add(index)
            if result:
                break
        return taken

    def _serves_another_chip(self, index: int, own: Sequence[str]) -> bool:
        for comparison in comparisons(self._tests[index]):
            is_other = comparison.subject in self._subjects and comparison.label not in own
            if is_other and index in self._taken_by(comparison.label):
                return True
        return False
