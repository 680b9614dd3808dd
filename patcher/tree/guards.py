"""Guards: the circumstances in which code runs, as far as they decide whether it may be edited."""

from enum import Enum, auto

from patcher.text.source import Span


class Guard:
    """One circumstance. Guards are compared by identity: each stands for one run of one test."""


Guards = tuple[Guard, ...]
IGNORED = Guard()  # under a `# patcher: ignore` comment


class Ladder:
    """A branch, or a table, that is keyed by chip."""

    def __init__(self, span: Span, labels: tuple[str, ...]) -> None:
        self.span = span
        self.labels = labels
        # Its arms are functions, calls or rows that stand side by side, each named for a chip.
        self.is_of_siblings = False


class Fate(Enum):
    OWN = auto()  # only this board takes the arm
    SHARED = auto()  # this board takes it, and so do others
    OTHER = auto()  # this board takes another arm
    UNDECIDED = auto()  # another chip's arm, in a ladder that has none for this board


class Arm(Guard):
    def __init__(self, ladder: Ladder, fate: Fate, index: int = -1) -> None:
        self.index = index
        self.ladder = ladder
        self.fate = fate


def arms(guards: Guards, *fates: Fate) -> list[Arm]:
    return [guard for guard in guards if isinstance(guard, Arm) and guard.fate in fates]


def is_live(guards: Guards) -> bool:
    """It is neither exempt nor another chip's."""
    return IGNORED not in guards and not arms(guards, Fate.OTHER)


def is_for_board(guards: Guards) -> bool:
    """It is live, and not in an arm that only --branch could pick."""
    return IGNORED not in guards and not arms(guards, Fate.OTHER, Fate.UNDECIDED)
