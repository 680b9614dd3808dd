"""What a branch tests, as far as that is a comparison with names. Both front ends give these."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple


class Is(NamedTuple):
    """The subject, as it is written, matches a glob. `known` is its text, if that is certain."""

    subject: str
    label: str
    known: str | None = None


class Not:
    def __init__(self, test: "Test") -> None:
        self.test = test


class AnyOf:
    def __init__(self, tests: "Sequence[Test]") -> None:
        self.tests = tests


class AllOf:
    def __init__(self, tests: "Sequence[Test]") -> None:
        self.tests = tests


# True is an `else`; None is a test that says nothing about a chip.
Test = Is | Not | AnyOf | AllOf | bool | None


def holds(test: Test, answer: Callable[[Is], bool | None]) -> bool | None:
    """None where the answers do not settle it."""
    if isinstance(test, Is):
        return answer(test)
    if isinstance(test, Not):
        result = holds(test.test, answer)
        return None if result is None else not result
    if isinstance(test, AnyOf | AllOf):
        results = [holds(part, answer) for part in test.tests]
        decisive = isinstance(test, AnyOf)  # one true part settles an `or`, one false an `and`
        if decisive in results:
            return decisive
        if None in results:
            return None
        return not decisive
    return test


def comparisons(test: Test) -> Iterator[Is]:
    if isinstance(test, Is):
        yield test
    elif isinstance(test, Not):
        yield from comparisons(test.test)
    elif isinstance(test, AnyOf | AllOf):
        for part in test.tests:
            yield from comparisons(part)
