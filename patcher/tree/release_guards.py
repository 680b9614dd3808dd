"""Guards that may keep code for an older release of a tool.

A front end only records them. Whether one is about a rule's tool is for that rule to say.
"""

from collections.abc import Sequence
from typing import NamedTuple

from patcher.text.source import Span
from patcher.tree.comparisons import AllOf, Not, Test
from patcher.tree.guards import Guard
from patcher.tree.nodes import Call
from patcher.tree.values import Value


class ReleaseGuard(Guard):
    def __init__(self, span: Span) -> None:
        self.span = span

    def afterwards(self) -> "ReleaseGuard | None":
        """The guard on the rest of a block, once the arm that has this one has returned."""
        return None


class ArmTest(NamedTuple):
    """The condition of one arm."""

    spans: Sequence[Span]
    reads: Sequence[Value]
    test: Test


class Tested(ReleaseGuard):
    """In an arm that these conditions lead to. One may be about a tool's version."""

    is_afterwards = False  # not in the arm, but in what follows one that has returned

    def __init__(self, conditions: Sequence[ArmTest], reached: Test) -> None:
        super().__init__(conditions[0].spans[0])
        self.conditions = conditions
        self.reached = reached

    def afterwards(self) -> "Tested":
        rest = Tested(self.conditions, Not(self.reached))
        rest.is_afterwards = True
        return rest


def tested_arms(conditions: Sequence[ArmTest]) -> list[Tested]:
    """A guard for the arm of each condition, and one for the `else`."""
    guards = []
    failed: list[Test] = []
    for count, condition in enumerate(conditions, 1):
        guards.append(Tested(conditions[:count], AllOf([*failed, condition.test])))
        failed.append(Not(condition.test))
    return [*guards, Tested(conditions, AllOf(failed))]


class Probed(ReleaseGuard):
    """Under a probe for a feature."""

    def afterwards(self) -> "Probed":
        return self


class Attempt(ReleaseGuard):
    """On one side of `first || second`, or in the body or the handlers of a `try`."""

    other: "Attempt"
    calls: Sequence[Call] = ()  # that are made on this side
    code = ""  # of this side
    # Whether the shape of the code shows that its sides use a library in two ways, to one end.
    is_alternative = False


def attempts(span: Span) -> tuple[Attempt, Attempt]:
    first, second = Attempt(span), Attempt(span)
    first.other, second.other = second, first
    return first, second
