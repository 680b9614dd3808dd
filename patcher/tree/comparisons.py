"""What a branch tests, as far as that is a comparison with names or numbers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from patcher.text.source import Edit, Span
from patcher.tree.values import Value

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class WrittenComparison(ABC):
    """How a comparison with a label is written. `old` is its glob. Methods may raise CannotEdit."""

    span: Span
    label: Span  # with its quotes
    is_written_out = True  # False for a label that is the name of a constant

    @abstractmethod
    def subject(self) -> Value | None:
        """Walks it once more."""

    @abstractmethod
    def alone(self, old: str, new: str) -> str:
        """The text of one that holds for the new label, and for no other."""

    @abstractmethod
    def join(self, old: str, new: str) -> Edit:
        """After this, it gives the new label the answer that it gives the old."""


class Is(NamedTuple):
    """The subject, as it is written, matches a glob. `known` is its text, if that is certain."""

    subject: str
    label: str
    known: str | None = None
    written: WrittenComparison | None = None


class Ordered(NamedTuple):
    """The subject is compared with a number, or with a version that has several."""

    written: str  # the whole comparison
    subject: str
    reads: tuple[Value, ...]  # what the subject's value is
    operator: str  # as in Python, with the subject on its left
    numbers: tuple[int, ...]
    is_one_part: bool  # the subject is a whole number, such as a major version


class Not:
    def __init__(self, test: "Test") -> None:
        self.test = test


class AnyOf:
    def __init__(self, tests: "Sequence[Test]") -> None:
        self.tests = tests


class AllOf:
    def __init__(self, tests: "Sequence[Test]") -> None:
        self.tests = tests


# True is an `else`; None is a test of any other kind.
Test = Is | Ordered | Not | AnyOf | AllOf | bool | None


def _no_answer(comparison: Is | Ordered) -> None:
    return None


def holds(
    test: Test,
    answer: Callable[[Is], bool | None] = _no_answer,
    on_order: Callable[[Ordered], bool | None] = _no_answer,
) -> bool | None:
    """None where the answers do not settle it."""
    if isinstance(test, Is):
        return answer(test)
    if isinstance(test, Ordered):
        return on_order(test)
    if isinstance(test, Not):
        result = holds(test.test, answer, on_order)
        return None if result is None else not result
    if isinstance(test, AnyOf | AllOf):
        results = [holds(part, answer, on_order) for part in test.tests]
        decisive = isinstance(test, AnyOf)  # one true part settles an `or`, one false an `and`
        if decisive in results:
            return decisive
        if None in results:
            return None
        return not decisive
    return test


def comparisons(test: Test) -> list[Is]:
    return [part for part in _parts(test) if isinstance(part, Is)]


def orderings(test: Test) -> list[Ordered]:
    return [part for part in _parts(test) if isinstance(part, Ordered)]


def _parts(test: Test) -> Iterator[Test]:
    if isinstance(test, Not):
        yield from _parts(test.test)
    elif isinstance(test, AnyOf | AllOf):
        for part in test.tests:
            yield from _parts(part)
    else:
        yield test
