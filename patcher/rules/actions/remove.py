"""`remove`: the flag or keyword goes."""

from collections.abc import Iterator, Sequence
from functools import partial

from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, Reach
from patcher.rules.actions.flag_words import first_literal, name_pieces, word_count
from patcher.rules.actions.proposals import Proposal, fix_or_remark
from patcher.rules.targets import FlagTarget, KeywordTarget
from patcher.text.source import Edit
from patcher.tree.word_edits import remove_words


class Remove(Action):
    name = "remove"
    keys = {name: Key(bool, "The flag or keyword goes", False)}
    works_on = (FlagTarget, KeywordTarget)
    reach = Reach.WORDS
    condemns_target = True

    def propose(self, targets: Sequence[FlagTarget | KeywordTarget]) -> Iterator[Proposal]:
        for target in targets:
            aim = f"{target.label} should go"
            yield fix_or_remark(target, name_pieces(target), aim, partial(_edits, target))


def _edits(target: FlagTarget | KeywordTarget) -> list[Edit]:
    if isinstance(target, KeywordTarget):
        return [target.written_keyword().remove()]
    return [remove_words(first_literal(target), word_count(target))]
