"""Going over the leaves of a value: listing them, searching them, and changing them.

The graph shares its nodes, so everything here visits a node once, however many paths lead to it.
"""

from collections.abc import Callable, Container, Iterator

from patcher.text.source import Span
from patcher.tree.guards import Guards
from patcher.tree.values import Compound, Literal, Unknown, Value


def leaves(*values: Value, deep: bool = False, seen: set[Value] | None = None) -> Iterator[Value]:
    """Each leaf once, in order. With `deep`, also what the unknowns were made from."""
    if seen is None:
        seen = set()
    stack = list(reversed(values))
    while stack:
        value = stack.pop()
        if value in seen:
            continue
        seen.add(value)
        if isinstance(value, Compound):
            stack += reversed(value.parts)
            continue
        yield value
        if deep and isinstance(value, Unknown):
            stack += reversed(value.inputs)


def literals(*values: Value, deep: bool = False) -> list[Literal]:
    return [leaf for leaf in leaves(*values, deep=deep) if isinstance(leaf, Literal)]


class LeafFinder:
    """A search for a wanted leaf, also among the inputs of unknowns. It remembers its answers."""

    def __init__(
        self, is_wanted: Callable[[Value], bool], sealed: Container[Span | None] = ()
    ) -> None:
        """It does not look at the inputs of an unknown that is made at a sealed place."""
        self._is_wanted = is_wanted
        self._sealed = sealed
        self._answers: dict[Value, Value | None] = {}

    def find(self, root: Value) -> Value | None:
        answers = self._answers
        stack = [root]
        opened = set()  # an object may hold itself
        while stack:
            value = stack[-1]
            if value in answers:
                stack.pop()
            elif value in opened:
                answers[value] = self._first_answer_below(value)
            elif not isinstance(value, Compound) and self._is_wanted(value):
                answers[value] = value
            elif below := self._below(value):
                opened.add(value)
                stack += [part for part in below if part not in opened]
            else:
                answers[value] = None
                stack.pop()
        return answers[root]

    def _first_answer_below(self, value: Value) -> Value | None:
        for part in self._below(value):
            answer = self._answers.get(part)
            if answer:
                return answer
        return None

    def _below(self, value: Value) -> tuple[Value, ...]:
        if isinstance(value, Compound):
            return value.parts
        if isinstance(value, Unknown) and value.span not in self._sealed:
            return value.inputs
        return ()


def text_finder(is_wanted: Callable[[str], object]) -> LeafFinder:
    """A search for a literal by its text."""
    return LeafFinder(lambda leaf: isinstance(leaf, Literal) and bool(is_wanted(leaf.text)))


def transform(
    value: Value, change: Callable[[Value], Value], done: dict[Value, Value] | None = None
) -> Value:
    """The same graph with `change` applied to each leaf. Parts that stay the same are shared."""
    if done is None:
        done = {}
    if value in done:
        return done[value]
    if isinstance(value, Compound):
        parts = tuple([transform(part, change, done) for part in value.parts])
        done[value] = value if parts == value.parts else type(value)(parts)
    else:
        done[value] = change(value)
    return done[value]


def marked(value: Value, **marks: object) -> Value:
    """The value with these attributes on each of its literals."""

    def mark(leaf: Value) -> Value:
        if isinstance(leaf, Literal):
            return leaf.but(**marks)
        return leaf

    return transform(value, mark)


def guarded(value: Value, guards: Guards) -> Value:
    def guard(leaf: Value) -> Value:
        if isinstance(leaf, Literal | Unknown):
            return leaf.but(guards=leaf.guards + guards)
        return leaf

    if not guards:
        return value
    return transform(value, guard)
