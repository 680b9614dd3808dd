"""Which chip a script builds for when it is not told."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from patcher.engine.findings import Report
from patcher.engine.porting.chip_choices import ChipChoice, chip_choices
from patcher.engine.porting.survey import Survey
from patcher.engine.snapshot import Snapshot
from patcher.text.file_kinds import host_language
from patcher.tree.board import Board
from patcher.tree.crossings import crossings
from patcher.tree.guards import IGNORED, Arm
from patcher.tree.ladders import ChipLadder, bare_label
from patcher.tree.leaves import leaves, literals
from patcher.tree.letter_case import in_case_of
from patcher.tree.nodes import Tree
from patcher.tree.release_guards import Tested
from patcher.tree.values import Literal, Origin, Unknown, Value, known_text

_ASKS_IF_GIVEN = re.compile(r"""-[zn] |\$#|\bNone\b|\bnot \w|\blen\(|= *(?:""|'')""")


class WrittenChips(NamedTuple):
    """The chips that one script, with all that it runs, writes for a selector."""

    defaults: list[Literal]  # they name one other chip, for which it builds unless told
    picked: list[Literal]  # other chips that it asks for by name, none of which is this board
    may_be_told: bool


def written_chips(choice: ChipChoice, board: Board) -> list[WrittenChips]:
    by_tree: dict[Tree, list[ChipLadder]] = {}
    for tree, ladder in choice.visits:
        # A README's commands are examples, each for the chip that it names.
        if host_language(tree.sources[0].path) != "markdown" or not crossings(ladder.guards):
            by_tree.setdefault(tree, []).append(ladder)
    return [_written_in_one_tree(ladders, board) for ladders in by_tree.values()]


def _written_in_one_tree(ladders: Sequence[ChipLadder], board: Board) -> WrittenChips:
    # Beside a lookup by the user's choice, one by a fixed name is that of a fallback.
    open_ones = [each for each in ladders if each.subject and _may_be_told(each.subject)]
    may_be_told = bool(open_ones)
    chips: dict[Literal, bool] = {}  # whether each is written on a command that runs a script
    for ladder in ladders:
        if not ladder.subject or (
            may_be_told and ladder not in open_ones and not crossings(ladder.guards)
        ):
            continue
        commands = [each.span for each in crossings(ladder.guards) if each.is_run]
        for literal in _chips_in(ladder.subject, board):
            is_passed = any(command.holds(literal.span) for command in commands)
            chips[literal] = is_passed and ladder not in open_ones

    unconditional = [each for each, is_passed in chips.items() if not is_passed and _is_plain(each)]
    names = {each.text.lower() for each in unconditional}
    if len(names) == 1 and not board.is_named(unconditional[0].text):
        return WrittenChips(unconditional, [], may_be_told)
    if may_be_told or any(board.is_named(each.text) for each in chips):
        return WrittenChips([], [], may_be_told)
    return WrittenChips([], [each for each in chips if _is_plain(each)], may_be_told)


def _may_be_told(subject: Value) -> bool:
    for leaf in leaves(subject, deep=True):
        if isinstance(leaf, Unknown) and leaf.origin in (Origin.OUTSIDE, Origin.OUTPUT):
            return True
    return False


def _chips_in(subject: Value, board: Board) -> list[Literal]:
    """Short of those that a ladder sets, as where it gives a board's name its chip."""
    chips = []
    for literal in literals(subject, deep=True):
        is_in_an_arm = any(isinstance(guard, Arm) for guard in literal.guards)
        if literal.quote and board.is_chip(literal.text) and not is_in_an_arm:
            if IGNORED not in literal.guards:
                chips.append(literal)
    return chips


def _is_plain(chip: Literal) -> bool:
    """It holds in any case, or where none is given; not only under an option such as --big."""
    for guard in chip.guards:
        if isinstance(guard, Tested) and guard.span.source is chip.span.source:
            tests = [span.text for each in guard.conditions for span in each.spans]
            is_around_it = guard.span.start < chip.span.start and not guard.is_afterwards
            if is_around_it and not any(map(_ASKS_IF_GIVEN.search, tests)):
                return False
    return True


def board_label(choice: ChipChoice, board: Board, like: str = "") -> str:
    """What the script has to be given to build for this board. `like` is another chip's word."""
    labels = [bare_label(label) for label in choice.labels]
    own = [label for label in labels if board.is_named(label)]
    usual = board.label_like(like or next(filter(board.is_chip, labels)))
    label = next((each for each in own if each.lower() == usual.lower()), own[0] if own else usual)
    # A script that is given `mt1` for its arm `MT1` changes the letter case on the way.
    is_recased = like not in labels and like.lower() in map(str.lower, labels)
    return in_case_of(like, label) if is_recased else label


def warn_of_other_chips(snapshot: Snapshot, report: Report) -> None:
    board = snapshot.job.context.board
    if not board.is_one_board or (board.branch and not board.is_being_ported):
        return
    survey = Survey(snapshot)
    for choice in chip_choices(snapshot):
        is_asked_about = any(survey.is_unserved(ladder) for ladder in choice.ladders)
        if is_asked_about or not survey.decides_the_build(choice):
            continue
        for chips in written_chips(choice, board):
            _warn(chips, choice, board, report)


def _warn(chips: WrittenChips, choice: ChipChoice, board: Board, report: Report) -> None:
    for default in chips.defaults[:1]:
        label = board_label(choice, board, default.text)
        if chips.may_be_told:
            text = f"unless told otherwise. Pass {label}, or make that the default with --port."
        else:
            text = f"and not for this board. --port changes it to {label}."
        report.add(default.span, "warning", f"this builds for {default.text} {text}")
    for first in chips.picked[:1]:
        names = ", ".join(dict.fromkeys(filter(None, map(known_text, chips.picked))))
        label = board_label(choice, board, first.text)
        report.add(first.span, "warning", f"this builds for {names}. Pass {label} for this board.")
