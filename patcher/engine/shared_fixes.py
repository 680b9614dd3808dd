"""Fixes that other chips would get too, in a script that picks its settings by chip."""

from collections.abc import Sequence

from patcher.engine.fix_index import FixIndex
from patcher.engine.values_read import values_read
from patcher.rules.actions.proposals import Fix
from patcher.rules.rule import Rule
from patcher.rules.targets import Target, VariableTarget
from patcher.text.source import Span
from patcher.tree.guards import Fate, arms
from patcher.tree.values import concat


def shared_with_other_chips(
    rule: Rule, selected: Sequence[Target], fixes: Sequence[Fix]
) -> set[Span]:
    """Their places. A fix to the selector itself only picks the board, as a user might."""
    trees = dict.fromkeys(fix.target.tree for fix in fixes if fix.target.tree.ladders)
    if not trees:
        return set()
    shared = set()
    by_chip = {tree for tree in trees if not all(each.is_of_siblings for each in tree.ladders)}
    for fix in fixes:
        is_for_this_board_alone = arms(fix.guards, Fate.OWN) and not arms(fix.guards, Fate.SHARED)
        if fix.target.tree in by_chip and not is_for_this_board_alone:
            shared.add(fix.place)

    index = FixIndex(fixes)
    theirs = [each for each in selected if arms(each.guards, Fate.OTHER, Fate.UNDECIDED)]
    shared.update(fix.place for fix in index.among(concat(values_read(rule, theirs))))
    subjects = [ladder.subject for tree in trees for ladder in tree.ladders if ladder.subject]
    return shared.difference(fix.place for fix in index.among(concat(subjects)))


def is_set_again(fix: Fix) -> bool:
    """Whether it is to a variable that the board's own arm gives another value."""
    if not isinstance(fix.target, VariableTarget):
        return False
    named = [each for each in fix.target.tree.bindings if each.name == fix.target.label]
    return any(arms(binding.guards, Fate.OWN) for binding in named)
