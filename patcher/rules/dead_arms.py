"""Ladders that have no arm for this board: whether something else serves it."""

from collections.abc import Sequence
from dataclasses import replace

from patcher.rules.actions.proposals import guards_of
from patcher.rules.targets import Target
from patcher.tree.guards import Fate, Ladder, arms
from patcher.tree.values import Literal, Pieces


def _undecided(target: Target, pieces: Pieces) -> set[Ladder]:
    return {arm.ladder for arm in arms(guards_of(target, pieces), Fate.UNDECIDED)}


def _supplies(target: Target, pieces: Pieces) -> bool:
    """Whether the board gets a real value this way, not just one that was never set."""
    if arms(guards_of(target, pieces), Fate.SHARED, Fate.OWN):
        return True
    return bool(pieces) and all(isinstance(piece, Literal) and piece.text for piece in pieces)


def without_dead_arms(targets: Sequence[Target]) -> list[Target]:
    """Where the default arm, or code outside the ladder, serves the board, the other arms are dead.

    Otherwise only those arms are kept, so that a fault in them leads to a question.
    """
    if not any(target.tree and target.tree.ladders for target in targets):
        return list(targets)
    groups: dict[object, list[Target]] = {}
    for target in targets:
        groups.setdefault(target.call or target.use or (target.tree, target.label), []).append(
            target
        )
    with_default = {arm.ladder for t in targets for arm in arms(t.guards, Fate.SHARED)}
    has_own_arm = any(arms(target.guards, Fate.OWN) for target in targets)
    kept = []
    for group in groups.values():
        ways = [(t, pieces, _undecided(t, pieces)) for t in group for pieces in t.spellings or [()]]
        ladders = set().union(*(undecided for *_, undecided in ways))
        served = {
            ladder
            for ladder in ladders
            if any(ladder not in undecided and _supplies(t, p) for t, p, undecided in ways)
        }
        for target in group:
            around = {arm.ladder for arm in arms(target.guards, Fate.UNDECIDED)}
            if around and (has_own_arm or around & with_default):
                continue
            spellings = [
                pieces
                for t, pieces, undecided in ways
                if t is target and not undecided & served and (undecided or ladders == served)
            ]
            if spellings:
                kept.append(replace(target, spellings=spellings if target.spellings else []))
    return kept
