"""`replace-item`: items that match a glob are replaced. One that would become a duplicate goes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.lists import SpelledList, lists_of, not_followed, take_out
from patcher.rules.actions.map import ADVICE, advice
from patcher.rules.actions.proposals import Proposal, fix_or_remark
from patcher.rules.actions.respell import respell
from patcher.rules.fault_patterns import FaultPattern
from patcher.rules.targets import KeyTarget, ValueTarget
from patcher.tree.leaves import literals
from patcher.tree.list_items import ListItem
from patcher.tree.values import Value, unknowns


class ReplaceItem(Action):
    name = "replace-item"
    keys = {name: Key(dict[str, str], "Items that match a glob are replaced", {}), "advice": ADVICE}
    works_on = (ValueTarget,)
    reach = Reach.VALUE
    reads_value = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        self._table: dict[str, str] = written[self.name]
        self._new_texts: dict[str, str] = {}  # by the old, as each item is asked about often
        self._advice: str = written["advice"] or advice(self._table)
        self.faulty_values = FaultPattern(list(self._table), right=set(self._table.values()))

    def propose(self, targets: Sequence[ValueTarget]) -> Iterator[Proposal]:
        lists = lists_of(targets)
        yield from not_followed(lists, self.faulty_values, self._advice)
        needed = self._needed_places(lists)
        for target, _, items in lists:
            staying = [item for item in items if self._is_right(item) or item.place in needed]
            for item in items:
                if self._is_right(item):
                    continue
                if item.place not in needed:
                    yield take_out(target, item, staying)
                    continue
                new = self._new_text(item)
                aim = f"{item.text} in {target.label} should be {new}"
                yield fix_or_remark(target, item.pieces, aim, partial(respell, item.pieces, new))

    def _new_text(self, item: ListItem) -> str:
        if item.text not in self._new_texts:
            news = [new for glob, new in self._table.items() if item.matches_any([glob])]
            self._new_texts[item.text] = news[0] if news else item.text
        return self._new_texts[item.text]

    def _is_right(self, item: ListItem) -> bool:
        return self._new_text(item) == item.text

    def _needed_places(self, lists: Sequence[SpelledList]) -> set[tuple[object, ...]]:
        """An item goes only if it would become a duplicate in each of its lists."""
        hidden: list[Value] = []
        for each in lists:
            hidden += unknowns(each.pieces)
        in_unseen_lists = {literal.word for literal in literals(*hidden, deep=True)}

        needed = set()
        for target, _, items in lists:
            present = {item.text for item in items if self._is_right(item)}
            is_a_shape = isinstance(target, KeyTarget) and all(map(_is_a_number, items))
            for item in items:
                new = self._new_text(item)
                written = literals(*item.pieces) if in_unseen_lists else []
                is_shared = any(each.word in in_unseen_lists for each in written)
                if new not in present or is_shared or is_a_shape or not target.value.complete:
                    needed.add(item.place)
                present.add(new)
        return needed


def _is_a_number(item: ListItem) -> bool:
    return item.text.lstrip("-").replace(".", "", 1).isdecimal()
