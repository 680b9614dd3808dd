"""`set`: the value becomes this, where it is present."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from patcher.recipe.constants import Constant, as_text
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.proposals import Proposal
from patcher.rules.actions.whole_values import ValueChange
from patcher.rules.targets import ValueTarget


class SetValue(Action):
    name = "set"
    keys = {name: Key(Constant | None, "The value becomes this, where it is present", None)}
    works_on = (ValueTarget,)
    reach = Reach.VALUE
    reads_value = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        value: Constant = written["set"]
        self.right_value = as_text(value)
        self.written_values = [self.right_value]
        if isinstance(value, tuple):
            self.word_count = len(value)
        self._change = ValueChange(lambda old: value, self.right_value, is_by_position=True)

    def propose(self, targets: Sequence[ValueTarget]) -> Iterator[Proposal]:
        for target in targets:
            yield from self._change.propose(target)

    def shown(self) -> list[str]:
        return [f"set: {self.right_value}"]
