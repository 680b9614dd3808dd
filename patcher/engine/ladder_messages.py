"""What a run says of a ladder that has no arm for the board, or none with the given label."""

from collections.abc import Sequence

from patcher.engine.findings import Report
from patcher.tree.board import Board
from patcher.tree.guards import Ladder, is_for_board
from patcher.tree.ladders import ChipLadder, bare_label
from patcher.tree.nodes import Tree


def _listed(labels: Sequence[str]) -> str:
    return ", ".join(map(bare_label, labels))


def no_such_label(label: str, labels: Sequence[str]) -> str:
    return f"no arm here has the label {label} that --branch gives. Pick one of: {_listed(labels)}."


def no_arm(ladder: Ladder, board: Board) -> str:
    labels = [bare_label(label).lower() for label in ladder.labels]
    if board.branch and bare_label(board.branch).lower() not in labels:
        return no_such_label(board.branch, ladder.labels)
    if isinstance(ladder, ChipLadder) and ladder.own and not ladder.is_of_siblings:
        cure = f"Make it ask for {bare_label(ladder.own[0])}, by hand or with --port."
        return f"the script takes another chip's row of this table. {cure}"
    text = "no arm here is known to be this board's."
    if board.is_being_ported:
        return f"{text} Write one, or mend another chip's with --branch LABEL and no --port."
    if ladder.is_of_siblings or not board.is_one_board:
        return f"{text} Pick one with --branch LABEL: {_listed(ladder.labels)}."
    cures = "Add one with --port, or overwrite one with --branch LABEL"
    return f"{text} {cures}: {_listed(ladder.labels)}."


def warn_of_unknown_label(tree: Tree, board: Board, report: Report) -> None:
    """Where the board has its own arm, or a default one, nothing else would show a misspelling."""
    ladders = [ladder for ladder in tree.ladders if is_for_board(ladder.guards)]
    if board.branch and ladders and not any(each.label_for(board.branch) for each in ladders):
        report.add_unless_said(ladders[0].span, no_such_label(board.branch, ladders[0].labels))
