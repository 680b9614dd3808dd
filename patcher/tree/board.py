"""Which arm of a branch this board takes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase, translate
from functools import cached_property

from patcher.text.source import Span
from patcher.tree.guards import Arm, Fate, Ladder

_COMPARES = re.compile(r"\[|\b(?:case|test|grep)\b")
_BARE_LABEL = re.compile(r"(?:[\w*?.-]|\[[\w-]+\])+")
_QUOTED_LABEL = re.compile(r"""(?<=["'])[\w. -]+(?=["'])""")


@dataclass(frozen=True)
class Is:
    """The subject, as it is written, matches a glob. `known` is its text, if that is certain."""

    subject: str
    label: str
    known: str | None = None


@dataclass(frozen=True)
class Not:
    test: Test


@dataclass(frozen=True)
class Joined:
    tests: tuple[Test, ...]
    need_all: bool


# True is an `else`; None is a test that says nothing about a chip.
Test = Is | Not | Joined | bool | None


def holds(test: Test, answer: Callable[[Is], bool | None]) -> bool | None:
    match test:
        case Is():
            return answer(test)
        case Not():
            result = holds(test.test, answer)
            return None if result is None else not result
        case Joined():
            results = [holds(part, answer) for part in test.tests]
            decisive = not test.need_all
            return decisive if decisive in results else None if None in results else not decisive
    return test


def comparisons(test: Test) -> Iterator[Is]:
    if isinstance(test, Is):
        yield test
    elif isinstance(test, Not):
        yield from comparisons(test.test)
    elif isinstance(test, Joined):
        for part in test.tests:
            yield from comparisons(part)


def _name(label: str) -> str:
    return label.strip("*").strip().lower()


@dataclass(frozen=True)
class Board:
    labels: tuple[str, ...] = ()
    pattern: str = ""
    branch: str | None = None

    @cached_property
    def _named(self) -> re.Pattern[str]:
        return re.compile("|".join(translate(own.lower()) for own in self.labels) or "(?!)")

    @cached_property
    def _any_chip(self) -> re.Pattern[str]:
        return re.compile(self.pattern or "(?!)", re.IGNORECASE)

    def is_named(self, label: str) -> bool:
        return bool(self._named.match(_name(label)))

    def _is_chip(self, label: str) -> bool:
        name = _name(label)
        is_asked_for = self.branch and name == _name(self.branch)
        return bool(is_asked_for or self._named.match(name) or self._any_chip.fullmatch(name))

    def may_be_in(self, code: str) -> bool:
        """Whether a piece of code may hold a branch between chips."""
        if not (self.labels or self.branch) or not _COMPARES.search(code):
            return False
        return any(map(self._is_chip, {*_BARE_LABEL.findall(code), *_QUOTED_LABEL.findall(code)}))

    def _own(self, labels: list[str]) -> tuple[list[str], bool]:
        """The labels that stand for this board, and whether they stand for it alone."""

        def covering(names: Sequence[str]) -> list[str]:
            globs = [label for label in labels if _name(label)]
            return [g for g in globs if any(fnmatchcase(_name(n), g.lower()) for n in names)][:1]

        if self.branch:
            if picked := [label for label in labels if _name(label) == _name(self.branch)]:
                return picked, True
            if picked := covering([self.branch]):
                return picked, False
        if named := [label for label in labels if self.is_named(label)]:
            return named, True
        return covering(self.labels), False

    def arms(self, tests: Sequence[Test], span: Span) -> list[Arm] | None:
        """The fate of each arm, or None if the branch is not one between chips."""
        if not (self.labels or self.branch):
            return None
        compared = [comparison for test in tests for comparison in comparisons(test)]
        subjects = {each.subject for each in compared if self._is_chip(each.label)}
        if not subjects:
            return None
        labels = list(dict.fromkeys(each.label for each in compared if each.subject in subjects))
        own, alone = self._own(labels)

        def taken_by(chip: str | None) -> set[int]:
            def answer(comparison: Is) -> bool | None:
                return comparison.label == chip if comparison.subject in subjects else None

            taken = set()
            for index, test in enumerate(tests):
                result = holds(test, answer)
                if result is not False:
                    taken.add(index)
                if result:
                    break
            return taken

        def is_shared(index: int) -> bool:
            if index in by_strangers or not alone:
                return True
            named = {each.label for each in comparisons(tests[index]) if each.subject in subjects}
            return any(index in taken_by(label) for label in named.difference(own))

        by_strangers = taken_by(None)
        ours = set().union(*map(taken_by, own)) if own else by_strangers
        ladder = Ladder(span, tuple(labels))
        not_ours = Fate.OTHER if own else Fate.UNDECIDED
        return [
            Arm(ladder, not_ours if i not in ours else Fate.SHARED if is_shared(i) else Fate.OWN)
            for i in range(len(tests))
        ]
