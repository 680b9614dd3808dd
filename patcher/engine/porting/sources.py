"""Whether a ladder needs an arm for the board, and which chip's arm that is copied from."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from patcher.engine.porting.chip_choices import ChipChoice
from patcher.engine.porting.survey import Survey
from patcher.tree.board import Board
from patcher.tree.guards import Fate
from patcher.tree.ladders import ChipLadder, bare_label


def lacks_an_arm(ladder: ChipLadder, survey: Survey) -> bool:
    """Whether the board gets nothing from it, or is turned away."""
    if ladder.own:
        return False
    if survey.is_unserved(ladder):
        return True
    ours, theirs = ladder.with_fate(Fate.SHARED), ladder.with_fate(Fate.UNDECIDED)
    is_turned_away = ours <= ladder.ending and not theirs <= ladder.ending
    return is_turned_away and not survey.has_targets_in(ladder, ours)


def shares_a_fault(ladder: ChipLadder, survey: Survey) -> bool:
    """Whether the board takes an arm that has to change, and that other chips take too."""
    return survey.work_in(ladder, ladder.with_fate(Fate.SHARED)) > 0


def needs_a_source(choice: ChipChoice, survey: Survey, board: Board) -> bool:
    """Once its author has given the board an arm, the ladders that do not name it are meant so."""
    ladders = choice.ladders
    if any(each.own for each in ladders):
        return False
    if any(lacks_an_arm(each, survey) or shares_a_fault(each, survey) for each in ladders):
        return True
    if board.is_set_by_rules:  # the chip is then handed to the tool, and arms are for exceptions
        return False
    if any(survey.has_targets_in(each, each.with_fate(Fate.UNDECIDED)) for each in ladders):
        return survey.board_has_work or not survey.board_has_values
    return any(len(each.tests) > 2 and not each.has_default for each in ladders)


def nearest_label(ladders: Sequence[ChipLadder], survey: Survey, board: Board) -> str:
    """Of the chips that the script builds for, the one whose arms need the fewest edits."""

    def cost(label: str) -> tuple[bool, bool, int, int, float]:
        taken = [(each, each.taken_by(each.label_for(label))) for each in ladders]
        is_built = any(survey.has_targets_in(*pair) for pair in taken)
        is_turned_away = any(indexes <= each.ending for each, indexes in taken if _goes_on(each))
        work = sum(survey.work_in(*pair) for pair in taken)
        warnings = sum(survey.warnings_in(*pair) for pair in taken)
        likeness = SequenceMatcher(None, bare_label(label), board.label_like(label)).ratio()
        return not is_built, is_turned_away, work, warnings, -likeness

    labels = dict.fromkeys(label for each in ladders for label in each.labels)
    return min(reversed([label for label in labels if board.is_chip(label)]), key=cost)


def _goes_on(ladder: ChipLadder) -> bool:
    return len(ladder.ending) < len(ladder.tests)
