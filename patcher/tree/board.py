"""Which arm of a branch this board takes."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from itertools import chain

from patcher.text.file_kinds import any_glob
from patcher.text.source import Span
from patcher.text.splitting import words_made_of
from patcher.tree.comparisons import Is, Test, comparisons
from patcher.tree.ladders import ChipLadder, bare_label
from patcher.tree.letter_case import in_case_of

_names_in = words_made_of("_-")
# A word, also inside a_name or aName, with any number that follows it.
_NAME_PART = re.compile(
    r"([A-Z]+(?![a-z])|[A-Z]?[a-z]+)([-_]?[0-9]+[A-Za-z]?(?![a-z0-9])|[-_]?[0-9]+)?"
)


def _name(label: str) -> str:
    return bare_label(label).lower()


class Board:
    def __init__(
        self,
        labels: Sequence[str] = (),
        pattern: str = "",
        branch: str | None = None,
        written_values: Iterable[str] = (),
        *,
        is_several: bool = False,
        is_being_ported: bool = False,
    ) -> None:
        """`labels` are this board's, `pattern` matches any chip's, and `branch` is the user's.

        `written_values` are those that the rules write. `is_several`: the labels are those of a
        family of boards. In a port, `branch` only names the arm to copy.
        """
        self._labels = labels
        self._pattern = pattern
        self.branch = branch
        self.is_known = bool(labels or branch)
        self.is_one_board = bool(labels) and not is_several
        self.is_being_ported = is_being_ported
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
        by_name = map(self._chips_in_name, dict.fromkeys(_names_in(text)))
        return list(dict.fromkeys(chain.from_iterable(by_name)))

    def _find_chips_in_name(self, name: str) -> tuple[str, ...]:
        chips = []
        for word, number in _NAME_PART.findall(name):
            if self.is_chip(word):
                chips.append(word.lower())
            elif number and self.is_chip(word + number):
                chips.append((word + number).lower())
        return tuple(chips)

    def is_named(self, label: str) -> bool:
        return bool(self._own_label.match(_name(label)))

    def _is_chip(self, label: str) -> bool:
        name = _name(label)
        if self.branch and name == _name(self.branch):
            return True
        return bool(self._any_chip.fullmatch(name) or self._own_label.match(name))

    def label_like(self, other: str) -> str:
        """This board's label, in the style in which a script writes another chip's."""
        other = bare_label(other)
        plain = [label for label in self._labels if not re.search(r"[*?\[]", label)]
        plain = plain or [bare_label(label) for label in self._labels]
        chips = self.chips_in(other)
        if len(chips) == 1 and chips[0] != other.lower():  # as in `kit-small`, for the chip `small`
            inner = in_case_of(other, self.label_like(chips[0]))
            whole = re.sub(re.escape(chips[0]), lambda _: inner, other, flags=re.IGNORECASE)
            if self.is_named(whole):
                return whole

        from difflib import SequenceMatcher  # few runs need it

        def likeness(label: str) -> tuple[bool, float]:
            ratio = SequenceMatcher(None, _shape(label), _shape(other)).ratio()
            return (" " in label) == (" " in other), ratio

        return in_case_of(other, max(plain, key=likeness))

    def ladder(self, tests: Sequence[Test], span: Span) -> ChipLadder | None:
        """With the fate of each arm. None if the branch is not one between chips."""
        if not self.is_known:
            return None
        compared: list[Is] = []
        for test in tests:
            compared += comparisons(test)
        subjects = {each.subject for each in compared if self.is_chip(each.label)}
        if not subjects:
            return None
        ladder = ChipLadder(span, tests, subjects)
        own, is_alone = self._own_labels(list(ladder.labels))
        ladder.set_fates(own, is_alone=is_alone)
        return ladder

    def _own_labels(self, labels: list[str]) -> tuple[list[str], bool]:
        """The labels that stand for this board, and whether they stand for it alone."""
        if self.branch and not self.is_being_ported:
            picked = [label for label in labels if _name(label) == _name(self.branch)]
            if picked:
                return picked, True
            covering = _first_that_covers(labels, [self.branch])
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


def _shape(label: str) -> str:
    return re.sub(r"[0-9]+", "0", label.lower())
