"""Fixes that other chips would get too, in a script that picks its settings by chip."""

from collections.abc import Sequence

from patcher.engine.fix_index import FixIndex
from patcher.engine.values_read import values_read
from patcher.rules.actions.proposals import Fix
from patcher.rules.rule import Rule
from patcher.rules.targets import Target, VariableTarget
from patcher.text.source import Span
from patcher.tree.board import Board
from patcher.tree.crossings import Crossing, crossings
from patcher.tree.guards import Fate, Guards, arms
from patcher.tree.nodes import Tree
from patcher.tree.values import concat


def shared_with_other_chips(
    rule: Rule, selected: Sequence[Target], fixes: Sequence[Fix], board: Board
) -> set[Span]:
    """Their places. A fix to the selector itself only picks the board, as a user might."""
    trees = dict.fromkeys(fix.target.tree for fix in fixes if fix.target.tree.ladders)
    if not trees:
        return set()
    shared = set()
    places = {tree: _places_with_ladders(tree) for tree in trees}
    for fix in fixes:
        around = {_process(fix.target.guards), fix.span.source.path}
        if around.isdisjoint(places.get(fix.target.tree, ())) or _picks(fix, board):
            continue
        if not arms(fix.guards, Fate.OWN) or arms(fix.guards, Fate.SHARED):
            shared.add(fix.place)

    index = FixIndex(fixes)
    theirs = [each for each in selected if arms(each.guards, Fate.OTHER, Fate.UNDECIDED)]
    shared.update(fix.place for fix in index.among(concat(values_read(rule, theirs))))
    subjects = [ladder.subject for tree in trees for ladder in tree.ladders if ladder.subject]
    return shared.difference(fix.place for fix in index.among(concat(subjects)))


def _places_with_ladders(tree: Tree) -> set[object]:
    """Their processes and files. Another script of the same driver may know nothing of chips."""
    places: set[object] = set()
    for ladder in tree.ladders:
        if not ladder.is_of_siblings:
            places.update((_process(ladder.guards), ladder.span.source.path))
    return places


def _process(guards: Guards) -> Crossing | None:
    runs = [crossing for crossing in crossings(guards) if crossing.is_run]
    return runs[-1] if runs else None


def _picks(fix: Fix, board: Board) -> bool:
    """Whether it only puts the board's name in the place of another chip's, outside any arm."""
    are_names = all(board.is_named(edit.text) for edit in fix.edits)
    return are_names and not arms(fix.guards, Fate.SHARED)


def is_set_again(fix: Fix) -> bool:
    """Whether it is to a variable that the board's own arm gives another value."""
    if not isinstance(fix.target, VariableTarget):
        return False
    named = [each for each in fix.target.tree.bindings if each.name == fix.target.label]
    return any(arms(binding.guards, Fate.OWN) for binding in named)
