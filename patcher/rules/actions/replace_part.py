"""`replace-part`: a name is replaced wherever it stands in a value, like `old` in a=[old,b]."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.map import ADVICE, advice, mapped
from patcher.rules.actions.proposals import Proposal, fix_or_remark, too_many_values, unseen
from patcher.rules.actions.respell import respell
from patcher.rules.fault_patterns import FaultPattern
from patcher.rules.targets import ValueTarget
from patcher.tree.list_items import items_of
from patcher.tree.spellings import cut
from patcher.tree.values import Pieces


class ReplacePart(Action):
    name = "replace-part"
    keys = {
        name: Key(dict[str, str], "Names inside the value that match a glob are replaced", {}),
        "advice": ADVICE,
    }
    works_on = (ValueTarget,)
    reach = Reach.VALUE
    reads_value = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        self._table: dict[str, str] = written[self.name]
        self._advice: str = written["advice"] or advice(self._table)
        self.faulty_values = FaultPattern(list(self._table), right=set(self._table.values()))

    def propose(self, targets: Sequence[ValueTarget]) -> Iterator[Proposal]:
        for target in targets:
            if not target.value.complete:
                yield too_many_values(target)
                continue
            for pieces in target.value.spellings:
                yield from unseen(target, pieces, self._advice)
                for word in items_of(pieces, separators=()):
                    yield from self._in_word(target, word.text, word.pieces)

    def _in_word(self, target: ValueTarget, text: str, pieces: Pieces) -> Iterator[Proposal]:
        for found in self.faulty_values.in_text(text):
            start, end = found.span()
            may_be_longer = "\0" in text[max(start - 1, 0) : end + 1]
            new = mapped(self._table, found[0])
            if new is not None and not may_be_longer:
                part = cut(pieces, start, end)
                aim = f"{found[0]} in {target.label} should be {new}"
                yield fix_or_remark(target, part, aim, partial(respell, part, new))
