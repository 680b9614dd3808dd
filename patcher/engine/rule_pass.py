"""One pass of a recipe's rules over the files, and the check of its result."""

from collections.abc import Sequence
from typing import NamedTuple

from patcher import limits
from patcher.engine.decision import Decision
from patcher.engine.dropped_fixes import DroppedPlaces, Places
from patcher.engine.findings import Line, Report, UncheckedValue
from patcher.engine.pending_edits import PendingEdits
from patcher.engine.snapshot import Place, Snapshot
from patcher.rules.rule import Rule


class MadeFix(NamedTuple):
    rule: Rule
    places: list[Place]


class RulePass:
    def __init__(
        self, rules: Sequence[Rule], start: Snapshot, dropped: DroppedPlaces, *, shares: bool
    ) -> None:
        """`shares`: rules share an analysis. Otherwise each rule's edits are made at once."""
        self.snapshot = start
        self.report = Report()
        self.made: list[MadeFix] = []
        self.breaking: Decision | None = None  # the last rule whose edits would break a file
        self.unfinished: list[Decision] = []  # of the rules that would change the result again
        self._dropped = dropped
        self._doubts: list[tuple[UncheckedValue, Place]] = []
        self._left_by_patterns: dict[Line, set[str]] = {}  # the names that they are about
        self._pending = PendingEdits(start)
        self._last_with_edits: Decision | None = None

        self._run(rules, shares=shares)
        if self.made and not self.breaking:
            self._check()
            self._forget_doubts_on_what_was_mended()

    @property
    def is_sound(self) -> bool:
        return not self.breaking and not self.unfinished

    def _run(self, rules: Sequence[Rule], *, shares: bool) -> None:
        for rule in rules:
            if not self._pending.may_apply(rule):
                continue
            decision = self._decide(rule)
            if self.breaking:
                return
            self._take(decision)
            self._take_the_rest(decision)
            if not shares:
                self._make_pending_edits()
        self._make_pending_edits()

    def _decide(self, rule: Rule) -> Decision:
        """As on the files with all the earlier rules' edits."""
        if not self._pending.surely_affect(rule):
            decision = Decision(rule, self.snapshot, self._dropped)
            if not self._pending.affect(decision):
                return decision
        self._make_pending_edits()
        return Decision(rule, self.snapshot, self._dropped)

    def _take_the_rest(self, decision: Decision) -> None:
        for _ in range(limits.NESTED_MATCHES):
            if not decision.has_more or self.breaking:
                return
            self._make_pending_edits()
            decision = Decision(decision.rule, self.snapshot, self._dropped)
            if not self.breaking:
                self._take(decision)

    def _take(self, decision: Decision) -> None:
        self._say_once(decision)
        self.report.absorb(decision.report)
        self._doubts += decision.doubts
        if not decision.fixes:
            return
        self._pending.add(decision)
        self._last_with_edits = decision
        for fix in decision.fixes:
            self.made.append(MadeFix(decision.rule, self.snapshot.places(fix)))

    def _say_once(self, decision: Decision) -> None:
        """Where a pattern has said why it left a name, a rule that only reports it adds nothing."""
        rule = decision.rule
        if rule.action.is_on_code:
            for line in decision.report.lines_with_work:
                self._left_by_patterns.setdefault(line, set()).update(rule.selector.names)
        elif not rule.action.edits:
            for line in self._left_by_patterns.keys() & decision.report.lines_with_work:
                if not self._left_by_patterns[line].isdisjoint(rule.selector.names):
                    decision.report.forget_line(line)

    def _make_pending_edits(self) -> None:
        if not self._pending.edits or self.breaking:
            return
        edited = self.snapshot.after(self._pending.edits)
        if edited is None:
            self.breaking = self._last_with_edits
            return
        self.snapshot = edited
        self._pending = PendingEdits(edited)

    def _forget_doubts_on_what_was_mended(self) -> None:
        mended = Places(place for fix in self.made for place in fix.places)
        for value, place in self._doubts:
            if mended.touch([place]):
                self.report.forget_doubt(value)

    def _check(self) -> None:
        for rule in self.snapshot.rules:
            if rule.action.edits:
                decision = Decision(rule, self.snapshot, self._dropped)
                if decision.fixes:
                    self.unfinished.append(decision)
