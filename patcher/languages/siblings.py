"""Functions, calls or rows that stand side by side, each named for another chip. They are arms too.

One alone is not: its name may well be a model's.
"""

import glob
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from patcher.languages.flow.control import Flow
from patcher.text.source import Span
from patcher.tree.board import Board
from patcher.tree.comparisons import Is
from patcher.tree.guards import Arm

DEFINITION = "definition"
_LONGEST_SIBLING = 3000


class Sibling(NamedTuple):
    node: Hashable
    span: Span
    kind: str  # siblings have the same, such as DEFINITION
    name: str  # and but for definitions the same name, short of any chip in it
    # Whether a chip in its text counts, and not only one in its name.
    is_named_by_text: bool = False


def sibling_arms(flow: Flow, candidates: Iterable[Sibling]) -> dict[Hashable, Arm]:
    """By their nodes."""
    board = flow.context.board
    families: dict[tuple[str, str], dict[Sibling, str]] = {}
    for each in candidates:
        chip = _chip_of(each, board)
        if chip:
            stem = "" if each.kind == DEFINITION else each.name.lower().replace(chip, "")
            families.setdefault((each.kind, stem), {})[each] = chip

    arms: dict[Hashable, Arm] = {}
    for chips in families.values():
        labels = list(dict.fromkeys(chips.values()))
        if len(labels) < 2:
            continue
        tests = [Is("name", glob.escape(label)) for label in labels]
        ladder = board.ladder([*tests, True], next(iter(chips)).span)
        assert ladder
        ladder.is_of_siblings = True
        flow.note_ladder(ladder, subject=None, writer=None)
        for sibling, chip in chips.items():
            arms[sibling.node] = ladder.arms[labels.index(chip)]
    return arms


def _chip_of(sibling: Sibling, board: Board) -> str | None:
    chips = board.chips_in(sibling.name)
    # Where the rules set the chip's own name, another chip's in a call is what they are to mend.
    if not chips and sibling.is_named_by_text and not board.is_set_by_rules:
        if sibling.span.end - sibling.span.start <= _LONGEST_SIBLING:
            chips = board.chips_in(sibling.span.text)
    if len(chips) > 1 and all(map(board.is_named, chips)):  # a board, and the chip on it
        del chips[1:]
    return chips[0] if len(chips) == 1 else None
