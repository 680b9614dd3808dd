"""Ladders that have no arm for this board: whether something else serves it.

Where the default arm, or code outside the ladder, gives the board its value, the other chips' arms
are dead. Otherwise only those arms are kept, so that a fault in them leads to a question.
"""

from collections.abc import Hashable, Sequence

from patcher.rules.targets import Target
from patcher.tree.board import Board
from patcher.tree.guards import Fate, Guards, Ladder, arms, is_for_board
from patcher.tree.values import Literal, Pieces


def without_dead_arms(targets: Sequence[Target], board: Board) -> list[Target]:
    if not any(target.tree.ladders for target in targets):
        return list(targets)
    by_owner: dict[Hashable, list[Target]] = {}
    with_default: set[Ladder] = set()  # whose default arm has a target of its own
    for target in targets:
        by_owner.setdefault(target.owner, []).append(target)
        with_default |= _ladders(target.guards, Fate.SHARED)
    has_own_arm = any(arms(target.guards, Fate.OWN) for target in targets)
    # Where the tool is told the chip's name, a call outside the arms builds for any chip.
    has_own_arm |= board.is_set_by_rules and any(is_for_board(each.guards) for each in targets)

    with_own_sibling = _siblings_with_own_arm(targets)

    kept = []
    for group in by_owner.values():
        served, unserved = _served_and_unserved(group)
        for target in group:
            around = _ladders(target.guards, Fate.UNDECIDED)
            if around and (has_own_arm or around & with_default):
                continue
            spellings = []
            for pieces in _live_spellings(target, served, unserved):
                if with_own_sibling.isdisjoint(_ladders(target.guards_with(pieces), Fate.OTHER)):
                    spellings.append(pieces)
            if spellings and target.value.spellings:
                kept.append(target.with_spellings(spellings))
            elif spellings:
                kept.append(target)
    return kept


def _ladders(guards: Guards, fate: Fate) -> set[Ladder]:
    return {arm.ladder for arm in arms(guards, fate)}


def _siblings_with_own_arm(targets: Sequence[Target]) -> set[Ladder]:
    """Unlike a branch's, the values of another chip's sibling do flow on, to be dropped here."""
    ladders: set[Ladder] = set()
    for target in targets:
        for pieces in target.each_spelling():
            ladders |= _ladders(target.guards_with(pieces), Fate.OWN)
    return {ladder for ladder in ladders if ladder.is_of_siblings}


def _undecided(target: Target, pieces: Pieces) -> set[Ladder]:
    return _ladders(target.guards_with(pieces), Fate.UNDECIDED)


def _served_and_unserved(group: Sequence[Target]) -> tuple[set[Ladder], set[Ladder]]:
    """A ladder is served if a value reaches the board without one of its undecided arms."""
    ladders: set[Ladder] = set()
    supplies = []  # for each real value, the ladders that it depends on
    for target in group:
        for pieces in target.each_spelling():
            undecided = _undecided(target, pieces)
            ladders |= undecided
            if _is_real_value(target, pieces):
                supplies.append(undecided)
    unserved = ladders.intersection(*supplies)
    return ladders - unserved, unserved


def _is_real_value(target: Target, pieces: Pieces) -> bool:
    """It is more than a variable that was never set."""
    if arms(target.guards_with(pieces), Fate.SHARED, Fate.OWN):
        return True
    return bool(pieces) and all(isinstance(piece, Literal) and piece.text for piece in pieces)


def _live_spellings(target: Target, served: set[Ladder], unserved: set[Ladder]) -> list[Pieces]:
    live = []
    for pieces in target.each_spelling():
        undecided = _undecided(target, pieces)
        if undecided & served:
            continue
        if undecided or not unserved:
            live.append(pieces)
    return live
