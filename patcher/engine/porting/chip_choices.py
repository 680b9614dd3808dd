"""Which ladders go by the same selector, and so have to be ported together."""

from collections.abc import Hashable, Iterator

from patcher.engine.snapshot import Snapshot
from patcher.tree.guards import is_for_board
from patcher.tree.ladders import ChipLadder
from patcher.tree.leaves import leaves
from patcher.tree.nodes import Tree
from patcher.tree.values import Literal, Origin, Unknown


class ChipChoice:
    """One selector, with each visit to a ladder that reads it."""

    def __init__(self) -> None:
        self.marks: set[Hashable] = set()  # by which it is known, also in a later snapshot
        self.visits: list[tuple[Tree, ChipLadder]] = []

    @property
    def ladders(self) -> list[ChipLadder]:
        return [ladder for _, ladder in self.visits]

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(label for each in self.ladders for label in each.labels))


def chip_choices(snapshot: Snapshot) -> list[ChipChoice]:
    by_mark: dict[Hashable, ChipChoice] = {}
    for tree in snapshot.trees:
        for ladder in tree.ladders:
            if ladder.is_of_siblings or ladder.is_in_a_test or not is_for_board(ladder.guards):
                continue
            marks = set(_marks(ladder, snapshot))
            known = dict.fromkeys(by_mark[mark] for mark in marks if mark in by_mark)
            choice, *others = sorted(known, key=lambda each: -len(each.visits)) or [ChipChoice()]
            choice.visits.append((tree, ladder))
            for other in others:
                choice.visits += other.visits
                marks |= other.marks
            choice.marks |= marks
            by_mark.update(dict.fromkeys(marks, choice))

    choices = list(dict.fromkeys(by_mark.values()))
    for choice in choices:
        choice.visits.sort(key=lambda visit: snapshot.place(visit[1].span))
    return sorted(choices, key=lambda choice: snapshot.place(choice.ladders[0].span))


def _marks(ladder: ChipLadder, snapshot: Snapshot) -> Iterator[Hashable]:
    """Its own place, and where its subject comes from."""
    yield snapshot.place(ladder.home.at_start())
    board = snapshot.job.context.board
    for leaf in leaves(ladder.subject, deep=True) if ladder.subject else ():
        if isinstance(leaf, Literal) and leaf.quote and board.is_chip(leaf.text):
            yield snapshot.place(leaf.span)
        elif isinstance(leaf, Unknown) and leaf.origin in (Origin.OUTSIDE, Origin.OUTPUT):
            yield (leaf.span or ladder.span).source.path, leaf.reason
