"""Guards: the circumstances in which code runs, as far as they decide whether it may be edited."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from patcher.text.source import Span
from patcher.tree.values import Value

if TYPE_CHECKING:
    from patcher.tree.nodes import Call


class Ignored:
    """Under a `# patcher: ignore` comment."""


@dataclass(eq=False)
class Ladder:
    """A branch, or a table, that is keyed by chip."""

    span: Span
    labels: tuple[str, ...]


class Fate(Enum):
    OWN = auto()  # only this board takes the arm
    SHARED = auto()  # this board takes it, and so do others
    OTHER = auto()  # this board takes another arm
    UNDECIDED = auto()  # another chip's arm, in a ladder that has none for this board


@dataclass(eq=False)
class Arm:
    ladder: Ladder
    fate: Fate


@dataclass(eq=False)
class Tested:
    """Under a test, which may be one of a tool's version."""

    span: Span
    tests: tuple[Span, ...]
    reads: tuple[Value, ...]


@dataclass(eq=False)
class Probed:
    """Under a probe for a feature, or on one side of a `try` that has a fallback."""

    span: Span


@dataclass(eq=False)
class Retried:
    """On one side of `first || second`. It holds the calls of the other side."""

    span: Span
    other_side: list[Call] = field(default_factory=list)


Guard = Ignored | Arm | Tested | Probed | Retried
Guards = tuple[Guard, ...]
IGNORED = Ignored()


def arms(guards: Guards, *fates: Fate) -> list[Arm]:
    return [guard for guard in guards if isinstance(guard, Arm) and guard.fate in fates]


def is_live(guards: Guards) -> bool:
    return IGNORED not in guards and not arms(guards, Fate.OTHER)


def is_for_board(guards: Guards) -> bool:
    """It is live, and not in an arm that only --branch could pick."""
    return is_live(guards) and not arms(guards, Fate.UNDECIDED)
