"""`strip-suffix`: a value loses its ending, such as a unit."""

from collections.abc import Iterator, Sequence
from functools import partial

from patcher.recipe.keys import Key, Strings
from patcher.rules.actions.base import Action, Reach
from patcher.rules.actions.proposals import Proposal, fix_or_remark, shown
from patcher.rules.actions.respell import literals_only
from patcher.rules.targets import ValueTarget
from patcher.text.source import Edit
from patcher.tree.spellings import cut
from patcher.tree.values import Pieces, text_of


class StripSuffix(Action):
    name = "strip-suffix"
    keys = {name: Key(Strings, "The value loses one of these endings, in any letter case", ())}
    works_on = (ValueTarget,)
    reach = Reach.VALUE
    reads_value = True

    def propose(self, targets: Sequence[ValueTarget]) -> Iterator[Proposal]:
        for target in targets:
            for pieces in target.value.spellings:
                ending = self._ending(pieces)
                if ending:
                    aim = f"{target.label} should lose the {shown(ending)} of {shown(pieces)}"
                    yield fix_or_remark(target, ending, aim, partial(_erase, ending))

    def _ending(self, pieces: Pieces) -> Pieces:
        """The longest, short of one that follows a letter, and so is only a part of a word."""
        text = text_of(pieces)
        for suffix in sorted(self._written, key=len, reverse=True):
            start = len(text) - len(suffix)
            if (
                start > 0
                and text[start:].lower() == suffix.lower()
                and not text[start - 1].isalpha()
            ):
                return cut(pieces, start)
        return ()


def _erase(ending: Pieces) -> list[Edit]:
    return [piece.erase() for piece in literals_only(ending)]
