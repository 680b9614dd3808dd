"""A branch or a table that is keyed by chip, with all that is needed to give it another arm."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from patcher.text.source import Edit, Span
from patcher.tree.comparisons import Is, Test, comparisons, holds
from patcher.tree.guards import Arm, Fate, Guards, Ladder
from patcher.tree.values import Value


def bare_label(label: str) -> str:
    return label.strip("*").strip()


def relabelled(text: str, old: str, new: str) -> str:
    """`old` is a glob. The stars around it stay, unless they stand for the rest of a name."""
    if old in text and fnmatchcase(new.lower(), old.lower()) and bare_label(old) != new:
        return text.replace(old, new, 1)
    return text.replace(bare_label(old), new, 1)


class NewArm(NamedTuple):
    label: str
    model: Is  # its test is this one, with the new label
    body: str
    like: int  # the arm that it is a copy of
    before: int  # the first arm that must come after it


class ArmWriter(ABC):
    """How one ladder is written. Each method may raise CannotEdit."""

    takes_statements = False  # its arms are blocks, and not values

    @abstractmethod
    def body(self, index: int) -> Span:
        """What a copy of that arm takes over, short of its test."""

    @abstractmethod
    def insert(self, arm: NewArm) -> Edit: ...


class ChipLadder(Ladder):
    """Its last test is True: that is the default arm, whether one is written or not."""

    def __init__(self, span: Span, tests: Sequence[Test], subjects: set[str]) -> None:
        self.tests = tests
        self._subjects = subjects
        labels = [each.label for index in range(len(tests)) for each in self.compared_in(index)]
        super().__init__(span, tuple(dict.fromkeys(labels)))
        self.arms: list[Arm] = []
        self.own: Sequence[str] = ()  # the labels that stand for this board

        # The walk fills these in.
        self.guards: Guards = ()
        self.subject: Value | None = None  # what is compared with the labels
        self.writer: ArmWriter | None = None
        self.home = span  # where its arms are, which for a table is not where it is read
        self.has_default = False
        self.ending: set[int] = set()  # the arms that leave the function or the script
        self.is_in_a_test = False  # it is only a part of another ladder's condition

    def compared_in(self, index: int) -> list[Is]:
        return [each for each in comparisons(self.tests[index]) if each.subject in self._subjects]

    def holds_for(self, index: int, label: str | None) -> bool | None:
        """None is a chip that no test names."""

        def answer(comparison: Is) -> bool | None:
            if comparison.subject not in self._subjects:
                return None
            return comparison.label == label

        return holds(self.tests[index], answer)

    def taken_by(self, label: str | None) -> set[int]:
        """The arms that a chip may take."""
        taken = set()
        for index in range(len(self.tests)):
            result = self.holds_for(index, label)
            if result is not False:
                taken.add(index)
            if result:
                break
        return taken

    def label_for(self, chip: str) -> str | None:
        """The one that names the chip, or else the first glob that covers it."""
        name = bare_label(chip).lower()
        for label in self.labels:
            if bare_label(label).lower() == name:
                return label
        for label in self.labels:
            if bare_label(label) and fnmatchcase(name, label.lower()):
                return label
        return None

    def with_fate(self, *fates: Fate) -> set[int]:
        return {arm.index for arm in self.arms if arm.fate in fates}

    def set_fates(self, own: Sequence[str], *, is_alone: bool) -> None:
        """`is_alone`: those labels stand for no other chip."""
        self.own = own
        by_strangers = self.taken_by(None)
        ours = set() if own else by_strangers
        for label in own:
            ours |= self.taken_by(label)

        for index in range(len(self.tests)):
            if index not in ours:
                fate = Fate.OTHER if own else Fate.UNDECIDED
            elif index in by_strangers or not is_alone or self._serves_another_chip(index):
                fate = Fate.SHARED
            else:
                fate = Fate.OWN
            self.arms.append(Arm(self, fate, index))

    def _serves_another_chip(self, index: int) -> bool:
        others = [each.label for each in self.compared_in(index) if each.label not in self.own]
        return any(index in self.taken_by(label) for label in others)
