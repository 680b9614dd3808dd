"""`remove-item`: items that match a glob leave the list."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from patcher.recipe.keys import Key, Strings
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.lists import leaving_aim, lists_of, not_followed, take_out
from patcher.rules.actions.map import ADVICE
from patcher.rules.actions.proposals import Proposal, remark
from patcher.rules.fault_patterns import FaultPattern
from patcher.rules.targets import ValueTarget


class RemoveItem(Action):
    name = "remove-item"
    keys = {name: Key(Strings, "Items that match these globs leave the list", ()), "advice": ADVICE}
    works_on = (ValueTarget,)
    reach = Reach.VALUE
    reads_value = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        self._globs: Strings = written[self.name]
        self._advice: str = written["advice"] or f"no {', '.join(self._globs)}"
        self.faulty_values = FaultPattern(self._globs)

    def propose(self, targets: Sequence[ValueTarget]) -> Iterator[Proposal]:
        lists = lists_of(targets)
        yield from not_followed(lists, self.faulty_values, self._advice)
        last_ones: set[tuple[object, ...]] = set()  # without which some list would be empty
        for _, _, items in lists:
            if all(item.matches_any(self._globs) for item in items):
                last_ones.update(item.place for item in items)

        for target, _, items in lists:
            staying = [item for item in items if not item.matches_any(self._globs)]
            for item in items:
                if not item.matches_any(self._globs):
                    continue
                if item.place in last_ones:
                    problem = "but that would leave the list empty. Choose another item."
                    text = f"{leaving_aim(target, item)}, {problem}"
                    yield remark(target, item.pieces, "unresolved", text)
                else:
                    yield take_out(target, item, staying)
