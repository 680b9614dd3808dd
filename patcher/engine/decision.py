"""What one rule does with one snapshot: from its targets to edits and messages."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from patcher.engine.dropped_fixes import DroppedPlaces
from patcher.engine.findings import Report, UncheckedValue
from patcher.engine.objections import objections
from patcher.engine.other_scripts import due_to_a_caller
from patcher.engine.shared_fixes import is_set_again, shared_with_other_chips
from patcher.engine.snapshot import Place, RuleEdit, Snapshot
from patcher.engine.verdicts import Verdicts
from patcher.rules.actions.proposals import Fix, Proposal, Unseen
from patcher.rules.dead_arms import without_dead_arms
from patcher.rules.rule import Rule
from patcher.rules.targets import Target
from patcher.text.source import Edit, Span
from patcher.tree.guards import IGNORED, is_live


class Decision:
    def __init__(self, rule: Rule, snapshot: Snapshot, dropped: DroppedPlaces) -> None:
        self.rule = rule
        self.snapshot = snapshot
        self.report = Report()
        self.selected: list[Target] = []  # before guards and conditions have sifted them
        self.fixes: list[Fix] = []  # those that are to be made
        self.doubts: list[tuple[UncheckedValue, Place]] = []
        self._held_back: list[Proposal] = []
        self.may_change_imports = False
        self.has_more = False  # matches that hold these ones, and have to wait for them

        proposals = list(self._proposals())
        if not proposals:
            return
        verdicts = Verdicts(rule, self.report, snapshot.job.context)
        self._held_back = rule.action.refusals_to_hold_back(proposals)
        fixes = verdicts.judge([each for each in proposals if each not in self._held_back])
        self.doubts = [(value, snapshot.place(span)) for value, span in verdicts.doubts]
        if dropped:
            fixes = self._without_dropped(fixes, dropped)
        if any(tree.crossed for tree in snapshot.trees):
            for fix in due_to_a_caller(fixes):
                verdicts.refuse(fix, "that depends on what this script is given")
            fixes = verdicts.not_refused(fixes)
        shared = shared_with_other_chips(rule, self.selected, fixes, snapshot.job.context.board)
        if shared and snapshot.job.context.board.is_being_ported:
            fixes = self._only_for_this_board(fixes, shared, verdicts)
        self._choose(fixes, verdicts)
        for fix in self.fixes:
            verdicts.warn_of_side_effects(fix, reaches_other_chips=fix.place in shared)

    @property
    def edits(self) -> list[RuleEdit]:
        return edits_of(self.rule, self.fixes)

    def _proposals(self) -> Iterator[Proposal]:
        targets = []
        for tree in self.snapshot.trees:
            selected = self.snapshot.targets(self.rule, tree)
            self.selected += selected
            for target in selected:
                if IGNORED in target.guards:
                    self.report.exempt.add(target.span.source.path)

            board = self.snapshot.job.context.board
            live = without_dead_arms([each for each in selected if is_live(each.guards)], board)
            sifted = self.rule.conditions.sift(live, board)
            targets += sifted.targets
            if sifted.targets:
                self.report.seen.update(source.path for source in tree.sources)
            advice = self.rule.action.right_value or ""
            for target, unknown in sifted.doubts:
                yield Unseen(target, target.guards_with([unknown]), unknown, advice)
        if targets:
            yield from self.rule.action.propose(targets)

    def _choose(self, fixes: list[Fix], verdicts: Verdicts) -> None:
        action = self.rule.action
        first = action.first_round(fixes)
        made = self._without_clashes(first)
        if not action.is_on_code:  # it is values that other code counts on
            made = self._without_objections(made, verdicts)
        if not made:
            if self._held_back:
                verdicts.judge(self._held_back)
            return
        self.fixes = action.with_imports(made)
        self.may_change_imports = action.may_change_imports(self.fixes)
        self.has_more = len(first) < len(fixes) or bool(self._held_back)

    def _without_objections(self, fixes: list[Fix], verdicts: Verdicts) -> list[Fix]:
        """A key that stays as it is may in turn let down a lookup whose own key changes."""
        while fixes:
            problems = objections(self.rule, fixes, self.snapshot.trees)
            if not problems:
                break
            for fix in fixes:
                if fix.place in problems:
                    verdicts.refuse(fix, problems[fix.place])
            fixes = verdicts.not_refused(fixes)
        return fixes

    def _only_for_this_board(
        self, fixes: Sequence[Fix], shared: set[Span], verdicts: Verdicts
    ) -> list[Fix]:
        kept = []
        for fix in fixes:
            if fix.place not in shared:
                kept.append(fix)
            elif not is_set_again(fix):
                verdicts.refuse(fix, "other chips use this too, so it has to move into the arms")
        return verdicts.not_refused(kept)

    def _without_dropped(self, fixes: Sequence[Fix], dropped: DroppedPlaces) -> list[Fix]:
        """The fixes of one target count on each other, so they are dropped together."""
        reasons = {}
        for fix in fixes:
            reason = dropped.reason_against(self.snapshot.places(fix))
            if reason:
                reasons[fix.target.span] = reason
        kept = []
        for fix in fixes:
            if fix.target.span in reasons:
                self.report.add(fix.span, "unresolved", reasons[fix.target.span])
            else:
                kept.append(fix)
        return kept

    def _without_clashes(self, fixes: Sequence[Fix]) -> list[Fix]:
        """Fixes that want different texts in one place are not made."""
        clashing: set[Edit] = set()
        for one, other in pairwise(_in_order(fixes)):
            if _clash(one, other):
                clashing.update((one, other))
        kept = []
        for fix in fixes:
            if clashing.isdisjoint(fix.edits_in_file):
                kept.append(fix)
            else:
                problem = "but other uses of that text need another change. Change it by hand."
                self.report.add(fix.span, "unresolved", f"{fix.aim}, {problem}")
        return kept


def edits_of(rule: Rule, fixes: Sequence[Fix]) -> list[RuleEdit]:
    """Equal edits are one, and deletions that overlap join up."""
    edits: list[Edit] = []
    for edit in _in_order(fixes):
        if edits and _overlap(edits[-1], edit):
            last = edits.pop().span
            edit = Edit(last.up_to(max(last.end, edit.span.end)), "")
        edits.append(edit)
    return [RuleEdit(rule, edit) for edit in edits]


def _in_order(fixes: Sequence[Fix]) -> list[Edit]:
    edits: dict[Edit, None] = {}
    for fix in fixes:
        edits.update(dict.fromkeys(fix.edits_in_file))
    return sorted(edits, key=lambda edit: (edit.span.source.path, edit.span.start, edit.span.end))


def _overlap(one: Edit, later: Edit) -> bool:
    return one.span.source is later.span.source and later.span.start < one.span.end


def _clash(one: Edit, later: Edit) -> bool:
    are_deletions = not one.text and not later.text
    return not are_deletions and (one.span == later.span or _overlap(one, later))
