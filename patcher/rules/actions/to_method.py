"""`to-method`: an assignment to an attribute becomes a call."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from patcher.recipe.keys import Key, Strings
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.proposals import Proposal, fix_or_remark
from patcher.rules.targets import AttributeTarget


class ToMethod(Action):
    name = "to-method"
    keys = {
        name: Key(str, "The assignment becomes a call of this method", ""),
        "arguments": Key(
            Strings, "Dotted names that the method gets before the value", (), needs=name
        ),
    }
    works_on = (AttributeTarget,)
    reach = Reach.WORDS

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        self._method: str = written[self.name]
        self._arguments: Strings = written["arguments"]
        self.new_names = [self._method]
        self.python_names = [self._method, *filter(None, self._arguments)]

    def propose(self, targets: Sequence[AttributeTarget]) -> Iterator[Proposal]:
        for target in targets:
            assert target.use.to_method
            edits = partial(target.use.to_method, self._method, self._arguments)
            aim = f"{target.label} should be a call of {self._method}"
            yield fix_or_remark(target, (), aim, edits)
