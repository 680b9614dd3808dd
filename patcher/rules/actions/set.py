"""`set`: the value becomes this, where it is present."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from patcher.recipe.constants import Constant, as_text
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.proposals import Proposal
from patcher.rules.actions.whole_values import ValueChange
from patcher.rules.targets import ValueTarget
from patcher.tree.letter_case import in_case_of


class SetValue(Action):
    name = "set"
    keys = {name: Key(Constant | None, "The value becomes this, where it is present", None)}
    works_on = (ValueTarget,)
    reach = Reach.VALUE
    reads_value = True
    heeds_any_case = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        value: Constant = written["set"]
        self.right_value = as_text(value)
        self.written_values = [self.right_value]
        if isinstance(value, tuple):
            self.word_count = len(value)
        self._value = value
        self._any_case: bool = written["any-case"]
        # A recipe that writes out a number means its type too. A parameter gives only the figure.
        keeps_text = isinstance(setting.unfilled["set"], str)
        self._change = ValueChange(
            self._wanted, self.right_value, is_by_position=True, keeps_text=keeps_text
        )

    def _wanted(self, old: str) -> Constant | None:
        if not self._any_case:
            return self._value
        if old.lower() == as_text(self._value).lower():
            return None
        # The script may compare the value with others that are written like it.
        return in_case_of(old, self._value) if isinstance(self._value, str) else self._value

    def propose(self, targets: Sequence[ValueTarget]) -> Iterator[Proposal]:
        for target in targets:
            yield from self._change.propose(target)

    def shown(self) -> list[str]:
        return [f"set: {self.right_value}"]
