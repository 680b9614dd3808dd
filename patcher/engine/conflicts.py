"""Finding the fixes that keep a pass from being sound, so that all the others can be made.

A pass is unsound if a fix breaks a file, or if a rule would change the result again. The places of
the fixes to blame are dropped, and the pass is run anew.
"""

from collections.abc import Sequence

from patcher import limits
from patcher.engine.decision import Decision, edits_of
from patcher.engine.dropped_fixes import DroppedPlaces, Places
from patcher.engine.rule_pass import MadeFix, RulePass
from patcher.engine.snapshot import Place, Snapshot
from patcher.engine.values_read import spans_read
from patcher.rules.actions.proposals import Fix
from patcher.rules.rule import Rule

Blame = dict[Place, str]  # with the reason that the user is given
_MOST_TRIALS = 32  # analyses, to find the fixes of one rule that break a file


def pass_without_conflicts(rules: Sequence[Rule], start: Snapshot) -> RulePass | None:
    """None if the rounds run out first."""
    dropped = DroppedPlaces()
    for _ in range(limits.CONFLICT_ROUNDS):
        attempt = RulePass(rules, start, dropped, shares=False)
        if attempt.is_sound:
            return attempt
        if attempt.breaking:
            dropped = dropped.including(_blame_for_break(attempt.breaking))
        for decision in attempt.unfinished:
            blame = _blame_in_place(decision, attempt.made)
            blame = blame or _blame_elsewhere(decision, attempt.made, rules, start, dropped)
            dropped = dropped.including(blame)
    return None


def _blame_for_break(decision: Decision) -> Blame:
    """Halves the rule's fixes, for as long as that tells the harmless ones from the others."""
    suspects = [decision.fixes]
    guilty: list[Fix] = []
    trials = 0
    while suspects:
        fixes = suspects.pop()
        if len(fixes) == 1 or trials >= _MOST_TRIALS:
            guilty += fixes
            continue
        halves = [fixes[: len(fixes) // 2], fixes[len(fixes) // 2 :]]
        trials += len(halves)
        breaking = [half for half in halves if _breaks(decision, half)]
        if breaking:
            suspects += breaking
        else:  # only together
            guilty += fixes

    reason = f"the rule '{decision.rule.id}' would break the file here. Change it by hand."
    blame: Blame = {}
    for fix in guilty:
        blame.update(dict.fromkeys(decision.snapshot.places(fix), reason))
    return blame


def _breaks(decision: Decision, fixes: Sequence[Fix]) -> bool:
    return decision.snapshot.after(edits_of(decision.rule, fixes)) is None


def _blame_in_place(again: Decision, made: Sequence[MadeFix]) -> Blame:
    """Where a rule would change what the pass has just written."""
    reason = (
        f"the rule '{again.rule.id}' would change this again on a second run, so it was left. "
        "Two rules, or two uses of one value, may disagree: change it by hand."
    )
    written = Places(_places_of(made))
    blame: Blame = {}
    for fix in again.fixes:
        places = again.snapshot.places(fix)
        if written.touch(places):
            blame.update(dict.fromkeys(places, reason))
    return blame


def _blame_elsewhere(
    again: Decision,
    made: Sequence[MadeFix],
    rules: Sequence[Rule],
    start: Snapshot,
    dropped: DroppedPlaces,
) -> Blame:
    """Where a fix has given work to a rule that had already run, somewhere else."""
    reason = (
        f"after this change, the rule '{again.rule.id}' would find more to do on a second run, so "
        "it was left. Put that rule later in the recipe, or change this by hand."
    )
    later_rules = set(rules[rules.index(again.rule) :])
    suspects = [fix for fix in made if fix.rule in later_rules] or list(made)
    spans = spans_read(again.rule, [fix.target for fix in again.fixes])
    read = Places(map(again.snapshot.place, spans))
    suspects = [fix for fix in suspects if read.touch(fix.places)] or suspects

    by_rule: dict[Rule, list[MadeFix]] = {}
    for fix in suspects:
        by_rule.setdefault(fix.rule, []).append(fix)
    if len(by_rule) > 1:
        for fixes in by_rule.values():
            blame = dict.fromkeys(_places_of(fixes), reason)
            trial = RulePass(rules, start, dropped.including(blame), shares=False)
            if all(each.rule is not again.rule for each in trial.unfinished):
                return blame
    return dict.fromkeys(_places_of(suspects), reason)


def _places_of(fixes: Sequence[MadeFix]) -> list[Place]:
    places = []
    for fix in fixes:
        places += fix.places
    return places
