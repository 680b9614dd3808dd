"""Branches, jumps, loops and calls."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from patcher import limits
from patcher.languages.arm_text import WrittenRow
from patcher.languages.context import Context
from patcher.languages.flow.call_stack import CallStack
from patcher.languages.flow.carried_values import LoopLog, ReachedParts, is_copied
from patcher.languages.flow.journal import Journal, Writes
from patcher.text.source import Source, Span
from patcher.tree.comparisons import Test
from patcher.tree.crossings import Crossing, crossings
from patcher.tree.guards import Arm, Fate, Guard, Guards
from patcher.tree.ladders import ArmWriter, ChipLadder
from patcher.tree.leaves import literals
from patcher.tree.nodes import Binding, Tree
from patcher.tree.release_guards import ReleaseGuard
from patcher.tree.reliance import KeySet
from patcher.tree.values import Holder, Literal, Value, concat, either, known_text

Walk = Callable[[], object]  # walks some code
_EARLY_RETURNS = 64  # tests of them that are kept, so that guards stay short


class Ending(Enum):
    DONE = auto()  # return, break, or a clean exit
    FAILED = auto()


class Effect(NamedTuple):
    """What one path through some code wrote, and whether it goes on from there."""

    writes: Writes
    ending: Ending | None = None


NO_EFFECT = Effect({})


class Branch(NamedTuple):
    test: Test
    walk: Walk
    guards: Guards = ()
    is_ruled_out: bool = False  # by the arguments of the call at hand
    is_written: bool = True  # False for the `else` that a ladder lacks


class _Landing(NamedTuple):
    """Where a `return`, a `break` or a `continue` goes."""

    kind: str
    mark: int
    arrivals: list[Effect]


class _CallMark(NamedTuple):
    calls: int
    api_calls: int


class Flow:
    """The state of the walk. It changes only through the methods here."""

    def __init__(
        self, tree: Tree, context: Context, unset: Callable[[Hashable], Value | None]
    ) -> None:
        """`unset` gives what a key holds on a path that does not set it, if that counts."""
        self.tree = tree
        self.context = context
        self._unset = unset
        self._journal = Journal()
        self._guards: Guards = ()
        # Code past an exit is still walked, since it may be mended, but its values go nowhere.
        self._ending: Ending | None = None
        self._landings: list[_Landing] = []
        self._loop_log: LoopLog | None = None
        self._is_repeating = False
        self._calls = CallStack()
        self._last_bindings: dict[Hashable, tuple[Binding, int]] = {}
        self._paid_for: set[Span] = set()
        self._known_sources = set(tree.sources)
        self.programs: dict[Source, object] = {}  # what a front end keeps of each file that is run
        self.rows: dict[tuple[Span, str], WrittenRow] = {}  # of tables, by their keys
        self.steps_taken = 0
        self._steps = limits.BASE_STEPS + limits.STEPS_PER_CHARACTER * len(tree.sources[0].text)

    # Values.

    def get(self, key: Hashable) -> Value | None:
        value = self._journal.get(key)
        if self._loop_log:
            self._loop_log.reads.append((key, value))
        return value

    def set(self, key: Hashable, value: Value | None) -> None:
        self._journal.set(key, value)

    def steer_by(self, value: Value) -> None:
        """Note that the walk depends on a value's text."""
        self.tree.steering.append(value)

    def select_by(self, value: Value) -> Value:
        """Note that a value, such as an index, decides which other one is used."""
        self.steer_by(value)
        if self._loop_log:
            self._loop_log.selectors.append(value)
        return value

    def bind(self, key: Hashable, name: str, span: Span, value: Value, *, extends: bool) -> None:
        """Note an assignment. One that only builds on the last takes its place."""
        calls = len(self.tree.calls)
        if extends and key in self._last_bindings:
            last, calls_then = self._last_bindings[key]
            if last.guards == self._guards and calls_then == calls:
                last.span = span
                last.value = value
                return
        binding = Binding(name, span, value, self._guards)
        self.tree.bindings.append(binding)
        self._last_bindings[key] = binding, calls

    def held(self, name: str, value: Value, span: Span) -> Value:
        """A variable's value, marked if the variable is one that usually holds a tool."""
        if name.upper() not in self.context.holders:
            return value
        is_several_words = value.has_breaks or any(" " in each.text for each in literals(value))
        if is_several_words or known_text(value) == "":
            return value
        return concat([value, Holder(name.upper(), span)])

    @contextmanager
    def in_another_language(self, unset: Callable[[Hashable], Value | None]) -> Iterator[None]:
        outer = self._unset
        self._unset = lambda key: unset(key) or outer(key)
        yield
        self._unset = outer

    # The budget.

    def spend(self, steps: int) -> None:
        self._steps -= steps
        self.steps_taken += steps

    @property
    def is_exhausted(self) -> bool:
        return self._steps < 0

    @contextmanager
    def on_its_own_budget(self, command: Span) -> Iterator[None]:
        """The first run of a script by each of the file's own commands costs the file nothing."""
        is_own = len(crossings(self._guards)) == 1 and command.anchor not in self._paid_for
        self._paid_for.add(command.anchor)
        steps = self._steps
        yield
        if is_own:
            self._steps = steps

    def add_source(self, source: Source) -> bool:
        """False if the walk has been there before."""
        if source in self._known_sources:
            return False
        self._known_sources.add(source)
        self.tree.sources.append(source)
        if crossings(self._guards):
            self.tree.crossed.add(source)
        self._steps += limits.STEPS_PER_CHARACTER * len(source.text)
        return True

    # Guards and endings.

    @property
    def guards(self) -> Guards:
        return self._guards

    @property
    def has_ended(self) -> bool:
        return self._ending is not None

    @contextmanager
    def under(self, *guards: Guard) -> Iterator[None]:
        """Guards that hold already are not repeated."""
        outer = self._guards
        self._guards += tuple(guard for guard in guards if guard not in outer)
        yield
        self._guards = outer

    def go_on(self) -> None:
        """Walk what follows as if the script had not ended, so that it is mended too."""
        self._ending = None

    def start_afresh(self) -> None:
        """For code that is entered from elsewhere, whatever the script did before."""
        self._ending = None
        while self._guards and not isinstance(self._guards[-1], Crossing):
            self._guards = self._guards[:-1]

    def without_ending(self, walk: Walk) -> None:
        """Walk code whose ending does not reach the code around it."""
        outer = self._ending, self._guards
        self._ending = None
        walk()
        self._ending, self._guards = outer

    def in_any_case(self, walk: Walk) -> None:
        """Walk code that runs even where the code before it has ended."""
        earlier = self._ending
        self._ending = None
        walk()
        self._ending = self._ending or earlier

    # Branches.

    def attempt(self, walk: Walk, guards: Guards = ()) -> Effect:
        """Walk some code, then take its changes back."""
        mark = self._journal.mark()
        outer = self._ending, self._guards
        self._ending = None
        self._guards += guards
        walk()
        effect = Effect(self._journal.written_since(mark), self._ending)
        self._journal.roll_back(mark)
        self._ending, self._guards = outer
        return effect

    def isolated(self, walk: Walk, guards: Guards = ()) -> Effect:
        """The same, for code whose jumps stay inside it: a subshell, or an arm that is dead."""
        landings = self._landings
        self._landings = []
        effect = self.attempt(walk, guards)
        self._landings = landings
        return effect

    def once_for_all_paths(self, walk: Walk, guards: Guards) -> None:
        """For a module's code. What it defines stays, also once the arm around it is taken back."""
        outer, self._guards = self._guards, ()
        effect = self.isolated(walk, guards)
        self._guards = outer
        for key, value in effect.writes.items():
            self._journal.set_for_good(key, value)

    def overwritten(self, walk: Walk) -> list[Effect]:
        """Walk some code, and give each string that it sets and then replaces, for a handler."""
        mark = self._journal.mark()
        walk()
        written = set()
        halfway = []
        for key, old in self._journal.replaced_since(mark):
            if key in written and isinstance(old, Literal):
                halfway.append(Effect({key: old}))
            written.add(key)
        return halfway

    def changes_by(self, walk: Walk) -> tuple[Writes, Writes]:
        """Walk some code. Gives what the keys that it used held before it, and what it wrote."""
        mark = self._journal.mark()
        used = self.keys_used_by(walk)
        return used | self._journal.held_at(mark), self._journal.written_since(mark)

    def keys_used_by(self, walk: Walk) -> Writes:
        """Walk some code, and give each key that it read or wrote, with what that holds now."""
        outer_log, mark = self._loop_log, self._journal.mark()
        log = self._loop_log = outer_log or LoopLog()
        first_read = len(log.reads)
        walk()
        self._loop_log = outer_log
        used = {key: self._journal.get(key) for key, _ in log.reads[first_read:]}
        return used | self._journal.written_since(mark)

    def merge(self, effects: Sequence[Effect]) -> None:
        """Go on from whichever of these paths flow onward."""
        flowing = [effect for effect in effects if effect.ending is None]
        if effects and not flowing:
            all_failed = all(effect.ending is Ending.FAILED for effect in effects)
            self._ending = self._ending or (Ending.FAILED if all_failed else Ending.DONE)
            flowing = list(effects)
        options: dict[Hashable, list[Value | None]] = {}
        for effect in flowing:
            for key, value in effect.writes.items():
                options.setdefault(key, []).append(value)
        for key, values in options.items():
            self._merge_key(key, values, is_partly_set=len(values) < len(flowing))

    def _merge_key(self, key: Hashable, values: list[Value | None], *, is_partly_set: bool) -> None:
        if is_partly_set:
            values.insert(0, self._journal.get(key))
        merged = values[0]
        if len(values) > 1 and any(values):
            present = []
            for value in values:
                option = value or self._unset(key)
                if option:
                    present.append(option)
            # Most keys are the variables and lists of one call, which no other path has.
            merged = either(present) if len(present) > 1 else present[0]
        self._journal.set(key, merged)

        log = self._loop_log
        if log and is_partly_set:
            log.partly_set.add((key, merged))
        elif log and len(values) > 1:
            if any((key, value) in log.partly_set for value in values):
                log.partly_set.add((key, merged))

    def maybe(self, walk: Walk) -> None:
        self.merge([NO_EFFECT, self.attempt(walk)])

    def any_of(self, walks: Sequence[Walk]) -> None:
        self.merge([self.attempt(walk) for walk in walks])

    def branch(
        self, branches: Sequence[Branch], span: Span, writer: ArmWriter | None = None
    ) -> None:
        """Take one of several arms. The last one's test is True."""
        ladder = self.context.board.ladder([branch.test for branch in branches], span)
        arms = ladder.arms if ladder else None
        if ladder:
            self.note_ladder(ladder, self._subject_of(ladder), writer)
            ladder.has_default = branches[-1].is_written
        was_reachable = not self.has_ended
        effects = self._walk_arms(branches, arms)
        self.merge([effect for _, effect in effects])
        if ladder:
            ending = {id(branch) for branch, effect in effects if effect.ending}
            ladder.ending = {index for index, each in enumerate(branches) if id(each) in ending}

        # After an arm that returns, the rest of the block is the other arm.
        if arms and was_reachable and self._ending is Ending.DONE:
            if any(arm.fate is Fate.OTHER for arm in arms):
                self._guards += (Arm(arms[0].ladder, Fate.OTHER),)
            return
        for branch, effect in effects:
            if effect.ending is Ending.DONE and not self.has_ended:
                self._go_on_without(branch)

    def note_turns(self, items: Sequence[Value], span: Span) -> None:
        """A loop over several chips builds for each, so they have to stay apart."""
        chips = {known_text(item): item for item in items}
        if len(chips) > 1 and all(text and self.context.board.is_chip(text) for text in chips):
            self.tree.key_sets.append(KeySet(span, chips))

    def note_ladder(
        self, ladder: ChipLadder, subject: Value | None, writer: ArmWriter | None
    ) -> None:
        ladder.guards, ladder.subject, ladder.writer = self._guards, subject, writer
        self.tree.ladders.append(ladder)

    def _subject_of(self, ladder: ChipLadder) -> Value | None:
        """It has been walked with its test, so what this walk notes is dropped."""
        compared = [
            each for index in range(len(ladder.tests)) for each in ladder.compared_in(index)
        ]
        written = next((each.written for each in compared if each.written), None)
        found: list[Value | None] = []
        calls, ladders = len(self.tree.calls), len(self.tree.ladders)
        self.isolated(lambda: found.append(written.subject() if written else None))
        del self.tree.calls[calls:], self.tree.ladders[ladders:]
        return found[0]

    def _go_on_without(self, returning: Branch) -> None:
        for guard in returning.guards:
            rest = guard.afterwards() if isinstance(guard, ReleaseGuard) else None
            if rest and len(self._guards) < _EARLY_RETURNS:
                self._guards += (rest,)

    def _walk_arms(
        self, branches: Sequence[Branch], arms: list[Arm] | None
    ) -> list[tuple[Branch, Effect]]:
        """Every arm is walked. Those of other chips have no effect."""
        effects = []
        for index, branch in enumerate(branches):
            guards = branch.guards
            if arms:
                guards += (arms[index],)
            if arms and arms[index].fate is Fate.OTHER:
                self.isolated(branch.walk, guards)
            elif self.has_ended:
                effects.append((branch, self.isolated(branch.walk, guards)))
            else:
                effects.append((branch, self.attempt(branch.walk, guards)))
        return effects

    # Jumps.

    def land(self, kind: str, walk: Walk) -> None:
        """Walk code that a jump of this kind may leave early."""
        landing = _Landing(kind, self._journal.mark(), [])
        self._landings.append(landing)
        effect = self.attempt(walk)
        self._landings.pop()
        self.merge([*landing.arrivals, effect])

    def jump(self, kind: str, ending: Ending = Ending.DONE, levels: int = 1) -> None:
        if self.has_ended:
            return
        landings = [landing for landing in self._landings if landing.kind == kind]
        if landings:
            target = landings[-levels:][0]
            target.arrivals.append(Effect(self._journal.written_since(target.mark)))
        self._ending = ending

    # Loops.

    def loop(self, body: Walk, span: Span, *, at_least_once: bool) -> None:
        turn = partial(self.land, "continue", body)
        self.land("break", partial(self._turns, turn, span, at_least_once))

    def _turns(self, turn: Walk, span: Span, at_least_once: bool) -> None:
        outer_log = self._loop_log
        log = self._loop_log = outer_log or LoopLog()
        mark, log_mark = self._journal.mark(), log.mark()
        call_mark = self._call_mark()
        if at_least_once:
            turn()
        else:
            self.maybe(turn)

        # A value that one turn leaves for the next needs a further turn to reach its use:
        # a call that a rule is about, another variable, or a selector.
        written = self._journal.written_since(mark)
        carried = log.carried(log_mark, self._journal.held_at(mark), written)
        if carried and not self._is_repeating:
            if (
                self._watched_arguments(call_mark)
                or is_copied(carried, written, self._journal.get)
                or log.selects_by(log_mark, carried, self._journal.get)
            ):
                self._repeat(turn, list(written), call_mark, span)
        self._loop_log = outer_log

    def _repeat(
        self, turn: Walk, keys: Sequence[Hashable], first_turn: _CallMark, span: Span
    ) -> None:
        """Until a turn brings no value to a variable or a call that did not have it."""
        self._is_repeating = True
        reached = ReachedParts(self._journal.get)
        reached.add(self._owners(keys, first_turn))
        while not self.is_exhausted:
            this_turn = self._call_mark()
            self.maybe(turn)
            # A value that reaches a cap loses its places, so only gains are counted.
            if not reached.add(self._owners(keys, this_turn)):
                break
        else:
            self.tree.gaps.append((span, "there is too much code to follow this loop's turns"))
        self._is_repeating = False

    def _owners(
        self, keys: Sequence[Hashable], turn: _CallMark
    ) -> list[tuple[Hashable, Value | None]]:
        """These variables, and the arguments of the turn's calls that a rule is about."""
        variables = [(key, self._journal.get(key)) for key in keys]
        return [*variables, *self._watched_arguments(turn)]

    def _call_mark(self) -> _CallMark:
        return _CallMark(len(self.tree.calls), len(self.tree.api_calls))

    def _watched_arguments(self, since: _CallMark) -> list[tuple[Span, Value]]:
        arguments = []
        for call in filter(self.context.watches, self.tree.calls[since.calls :]):
            arguments.append((call.span.in_file(), call.words))
        for use in filter(self.context.watches, self.tree.api_calls[since.api_calls :]):
            for keyword in use.keywords.values():
                arguments.append((keyword.span.in_file(), keyword.value))
        return arguments

    # Calls.

    def enter(self, what: Hashable, span: Span, walk: Walk, *, repeats: int = 1) -> bool:
        """Follow a call into a function, a file or a string. False where that has to stop."""
        calls = self._calls
        if calls.count(what) >= repeats:
            return False
        if calls and (self.is_exhausted or calls.is_too_costly(span)):
            if not calls.has_given_up:
                self.tree.gaps.append((span, "the calls here are too many or too deep to follow"))
            calls.has_given_up = True
            return False
        calls.push(what, span)
        walk()
        calls.pop()
        return True

    @property
    def has_given_up(self) -> bool:
        """Whether a gap already says that calls around here were not followed."""
        return self._calls.has_given_up
