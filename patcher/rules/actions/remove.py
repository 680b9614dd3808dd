"""`remove`: the flag, argument or keyword goes."""

from collections.abc import Iterator, Sequence
from functools import partial

from patcher.errors import CannotEdit
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, Reach
from patcher.rules.actions.flag_words import first_literal, name_pieces, word_count
from patcher.rules.actions.last_lines import without_a_last_backslash
from patcher.rules.actions.proposals import Proposal, fix_or_remark, shown
from patcher.rules.actions.respell import literals_only
from patcher.rules.targets import ArgumentTarget, FlagTarget, KeywordTarget
from patcher.text.source import Edit
from patcher.tree.word_edits import remove_words

_Removable = FlagTarget | ArgumentTarget | KeywordTarget


class Remove(Action):
    name = "remove"
    keys = {name: Key(bool, "The flag, argument or keyword goes", False)}
    works_on = (FlagTarget, ArgumentTarget, KeywordTarget)
    reach = Reach.WORDS
    condemns_target = True

    def propose(self, targets: Sequence[_Removable]) -> Iterator[Proposal]:
        yield from without_a_last_backslash(list(self._each(targets)))

    def _each(self, targets: Sequence[_Removable]) -> Iterator[Proposal]:
        for target in targets:
            pieces, aim = name_pieces(target), f"{target.label} should go"
            if isinstance(target, ArgumentTarget):
                pieces = target.value.spellings[0]
                aim = f"{shown(pieces)}, {target.label}, should go"
            yield fix_or_remark(target, pieces, aim, partial(_edits, target))


def _edits(target: _Removable) -> list[Edit]:
    if isinstance(target, ArgumentTarget):
        if target.is_needed:
            raise CannotEdit("the call would be left with no argument")
        return [remove_words(literals_only(target.value.spellings[0][:1])[0], 1)]
    if isinstance(target, KeywordTarget):
        return [target.written_keyword().remove()]
    return [remove_words(first_literal(target), word_count(target))]
