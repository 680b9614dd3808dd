"""Control flow for both front ends: which assignments reach a point.

A script is walked once, down every branch. A journal undoes each arm, so a branch costs only as
much as its arms change.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from patcher import limits
from patcher.text.source import Source, Span
from patcher.tree.board import Test
from patcher.tree.guards import Arm, Fate, Guard, Guards, Probed, Tested
from patcher.tree.nodes import Binding, Context, Tree
from patcher.tree.values import (
    Holder,
    Literal,
    Value,
    concat,
    either,
    known_text,
    leaves,
)

Changes = dict[Hashable, Value | None]
Action = Callable[[], object]
EARLY_RETURNS = 64  # tests of them that are kept, so that guards stay short


class Ending(Enum):
    DONE = auto()  # return, break, or a clean exit
    FAILED = auto()


class Outcome(NamedTuple):
    changes: Changes
    ending: Ending | None


class Branch(NamedTuple):
    test: Test
    run: Action
    guards: Guards = ()


@dataclass
class _Landing:
    """Where a `return`, a `break` or a `continue` goes."""

    kind: str
    mark: int
    arrivals: list[Outcome] = field(default_factory=list)


class Flow:
    def __init__(
        self, tree: Tree, context: Context, unset: Callable[[Hashable], Value | None]
    ) -> None:
        """`unset` gives what a key holds on a path that does not set it, if that counts."""
        self.tree, self.context, self.unset = tree, context, unset
        self.guards: Guards = ()
        # Code past an exit is still walked, since it may be mended, but its values go nowhere.
        self.ending: Ending | None = None
        self._state: Changes = {}
        self._journal: list[tuple[Hashable, Value | None]] = []
        self._landings: list[_Landing] = []
        self._reads: list[tuple[Hashable, Value | None]] = []
        self._partly_set: set[tuple[Hashable, Value | None]] = set()  # by a branch in a loop
        self._selectors: list[Value] = []
        self._loops = 0
        self._repeating = False
        self._running: list[Hashable] = []
        self._bound: dict[Hashable, tuple[Binding, int]] = {}
        self.steps = limits.BASE_STEPS + limits.STEPS_PER_CHARACTER * len(tree.sources[0].text)

    def add_source(self, source: Source) -> None:
        self.tree.sources.append(source)
        self.steps += limits.STEPS_PER_CHARACTER * len(source.text)

    def get(self, key: Hashable) -> Value | None:
        value = self._state.get(key)
        if self._loops:
            self._reads.append((key, value))
        return value

    def select_by(self, value: Value) -> Value:
        """Note that a value, such as an index, decides which other one is used."""
        if self._loops:
            self._selectors.append(value)
        return value

    def set(self, key: Hashable, value: Value | None) -> None:
        self._journal.append((key, self._state.get(key)))
        self._state[key] = value

    def bind(self, key: Hashable, name: str, span: Span, value: Value, *, extends: bool) -> None:
        """Note an assignment. One that only builds on the last takes its place."""
        earlier, calls = self._bound.get(key, (None, 0))
        if extends and earlier and (earlier.guards, calls) == (self.guards, len(self.tree.calls)):
            earlier.span, earlier.value = span, value
            return
        self.tree.bindings.append(Binding(name, span, value, self.guards))
        self._bound[key] = self.tree.bindings[-1], len(self.tree.calls)

    def held(self, name: str, value: Value, span: Span) -> Value:
        """A variable's value, marked if the variable is one that usually holds a tool."""
        if name.upper() not in self.context.holders or value.has_breaks:
            return value
        if any(isinstance(leaf, Literal) and " " in leaf.text for leaf in leaves(value)):
            return value
        if known_text(value) == "":
            return value
        return concat([value, Holder("", span, variable=name.upper())])

    @contextmanager
    def under(self, *guards: Guard) -> Iterator[None]:
        outer = self.guards
        self.guards += guards
        yield
        self.guards = outer

    def _since(self, mark: int) -> Changes:
        return {key: self._state[key] for key, _ in self._journal[mark:]}

    def attempt(self, run: Action, guards: Guards = ()) -> Outcome:
        """Run something, then take its changes back."""
        mark, outer, self.ending = len(self._journal), (self.ending, self.guards), None
        self.guards += guards
        run()
        outcome = Outcome(self._since(mark), self.ending)
        for key, old in reversed(self._journal[mark:]):
            self._state[key] = old
        del self._journal[mark:]
        self.ending, self.guards = outer
        return outcome

    def overwritten(self, run: Action) -> list[Outcome]:
        """Run something, and give each string that it sets and then replaces, for a handler."""
        mark = len(self._journal)
        run()
        seen, found = set(), []
        for key, old in self._journal[mark:]:
            if key in seen and isinstance(old, Literal):
                found.append(Outcome({key: old}, None))
            seen.add(key)
        return found

    def isolated(self, run: Action, guards: Guards = ()) -> Outcome:
        """The same, for code whose jumps stay inside it: a subshell, or an arm that is dead."""
        landings, self._landings = self._landings, []
        outcome = self.attempt(run, guards)
        self._landings = landings
        return outcome

    def merge(self, outcomes: Sequence[Outcome]) -> None:
        """Go on from whichever of these outcomes flow onward."""
        flowing = [outcome for outcome in outcomes if outcome.ending is None]
        if outcomes and not flowing:
            failed = all(outcome.ending is Ending.FAILED for outcome in outcomes)
            self.ending = self.ending or (Ending.FAILED if failed else Ending.DONE)
        flowing = flowing or list(outcomes)
        options: dict[Hashable, list[Value | None]] = {}
        for outcome in flowing:
            for key, value in outcome.changes.items():
                options.setdefault(key, []).append(value)
        for key, values in options.items():
            is_partly_set = len(values) < len(flowing)
            if is_partly_set:
                values.insert(0, self._state.get(key))
            if len(values) == 1:
                self.set(key, values[0])
            elif any(values):
                present = (value or self.unset(key) for value in values)
                self.set(key, either(value for value in present if value))
            else:
                self.set(key, None)
            if self._loops and (is_partly_set or any((key, v) in self._partly_set for v in values)):
                self._partly_set.add((key, self._state[key]))

    def branch(self, branches: Sequence[Branch], span: Span) -> None:
        """Take one of several arms. The last one's test is True."""
        fates = self.context.board.arms([branch.test for branch in branches], span)
        if fates:
            self.tree.ladders.append(fates[0].ladder)
        outcomes = []
        for index, branch in enumerate(branches):
            guards = (*branch.guards, fates[index]) if fates else branch.guards
            if fates and fates[index].fate is Fate.OTHER:
                self.isolated(branch.run, guards)
            elif not self.ending:
                outcomes.append(self.attempt(branch.run, guards))
            else:
                outcomes.append(self.isolated(branch.run, guards))
        reachable = self.ending is None
        self.merge(outcomes)
        # After an arm that returns, the rest of the block is the other arm.
        if fates and reachable and self.ending is Ending.DONE:
            if any(arm.fate is Fate.OTHER for arm in fates):
                self.guards += (Arm(fates[0].ladder, Fate.OTHER),)
        elif not self.ending and any(outcome.ending is Ending.DONE for outcome in outcomes):
            tests = [g for g in branches[-1].guards if isinstance(g, Tested | Probed)]
            self.guards += tuple(tests) if len(self.guards) < EARLY_RETURNS else ()

    def maybe(self, run: Action, guards: Guards = ()) -> None:
        self.merge([Outcome({}, None), self.attempt(run, guards)])

    def land(self, kind: str, run: Action) -> None:
        """Run something that a jump of this kind may leave early."""
        landing = _Landing(kind, len(self._journal))
        self._landings.append(landing)
        outcome = self.attempt(run)
        self._landings.pop()
        self.merge([*landing.arrivals, outcome])

    def jump(self, kind: str, ending: Ending = Ending.DONE, levels: int = 1) -> None:
        landings = [landing for landing in self._landings if landing.kind == kind][-levels:]
        if landings and self.ending is None:
            landings[0].arrivals.append(Outcome(self._since(landings[0].mark), None))
        self.ending = self.ending or ending

    def loop(self, body: Action, span: Span, *, at_least_once: bool) -> None:
        def turn() -> None:
            self.land("continue", body)

        def turns() -> None:
            mark, first_read = len(self._journal), len(self._reads)
            calls, uses = len(self.tree.calls), len(self.tree.api_calls)
            first_selector = len(self._selectors)
            self._loops += 1
            if at_least_once:
                turn()
            else:
                self.maybe(turn)
            # A value that one turn leaves for the next needs a further turn to reach its use:
            # a call that a rule is about, another variable, or a selector.
            written, carried = self._since(mark), self._carried(mark, first_read)
            if (carried and not self._repeating) and (
                any(map(self.context.watches, self.tree.calls[calls:]))
                or any(map(self.context.watches, self.tree.api_calls[uses:]))
                or _is_copied(carried, written)
                or _places(*carried.values()) & _places(*self._selectors[first_selector:])
            ):
                self._repeat(turn, mark, span)
            self._loops -= 1
            if not self._loops:
                self._reads.clear()
                self._selectors.clear()
                self._partly_set.clear()

        self.land("break", turns)

    def _carried(self, mark: int, first_read: int) -> Changes:
        """What a turn found in the keys that it may have read before it changed them."""
        found = dict(reversed(self._journal[mark:]))
        carried: Changes = {}
        for key, read in dict.fromkeys(self._reads[first_read:]):
            is_changed = key in found and found[key] is not self._state[key]
            if is_changed and (read is found[key] or (key, read) in self._partly_set):
                carried[key] = found[key]
        return carried

    def _repeat(self, turn: Action, mark: int, span: Span) -> None:
        """Until a turn brings no written value to a variable that did not have it."""
        keys = list(self._since(mark))

        def held() -> set[tuple[Hashable, Span]]:
            return {(key, place) for key in keys for place in _places(self._state[key])}

        reached, self._repeating = held(), True
        while self.steps > 0:
            self.maybe(turn)
            # A value that reaches a cap loses its places, so only gains are counted.
            if not (gained := held() - reached):
                break
            reached |= gained
        else:
            self.tree.gaps.append((span, "there is too much code to follow this loop's turns"))
        self._repeating = False

    def enter(self, what: Hashable, span: Span, run: Action, *, repeats: int = 1) -> bool:
        """Follow a call into a function, a file or a string. False where that has to stop."""
        if self._running.count(what) >= repeats:
            return False
        if self._running and (self.steps < 0 or len(self._running) >= limits.CALL_DEPTH):
            self.tree.gaps.append((span, "the calls here are too many or too deep to follow"))
            return False
        self._running.append(what)
        run()
        self._running.pop()
        return True


def _places(*values: Value | None) -> set[Span]:
    """Where the known parts of these values were written."""
    found = leaves(*filter(None, values))
    return {span for leaf in found if leaf.is_followed and (span := getattr(leaf, "span", None))}


def _is_copied(carried: Changes, written: Changes) -> bool:
    """Whether a loop may put a value that it carries into another variable, as it is."""
    # A key that the loop gives its first value has no old one to trace.
    if any(old is None and _places(written[key]) for key, old in carried.items()):
        return True
    owners = {place: key for key, old in carried.items() for place in _places(old)}
    return bool(owners) and any(
        owners.get(place, key) != key for key, value in written.items() for place in _places(value)
    )
