"""`at-most`: a number above the limit becomes the limit, and a smaller one stays."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from patcher.recipe.keys import Invalid, Key, Trail
from patcher.recipe.templates import PLACEHOLDER
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.proposals import Proposal, remark, shown
from patcher.rules.actions.whole_values import ValueChange
from patcher.rules.targets import ValueTarget
from patcher.tree.values import text_of, unknowns

_WHOLE_NUMBER = r"[-+]?[0-9]{1,100}"
_NUMBER = rf"\s*{_WHOLE_NUMBER}(\.[0-9]*)?\s*"


class AtMost(Action):
    name = "at-most"
    keys = {name: Key(int | str | None, "A larger number becomes this whole number", None)}
    works_on = (ValueTarget,)
    reach = Reach.VALUE
    reads_value = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        self._limit = str(self._written)
        advice = f"at most {self._limit}"
        self._change = ValueChange(self._lowered, advice, is_by_position=True, keeps_text=True)

    def check(self, trail: Trail) -> None:
        # A placeholder is left in a rule that is only shown, or that is off.
        if not re.fullmatch(_WHOLE_NUMBER, self._limit) and not PLACEHOLDER.fullmatch(self._limit):
            raise Invalid((*trail, self.name), f"expected a whole number, found {self._limit!r}.")

    def propose(self, targets: Sequence[ValueTarget]) -> Iterator[Proposal]:
        for target in targets:
            yield from self._change.propose(target)
            for pieces in target.value.spellings:
                if not unknowns(pieces) and not re.fullmatch(_NUMBER, text_of(pieces)):
                    problem = f"{target.label} is {shown(pieces)}, which is not a plain number"
                    text = f"{problem}. Check that it comes to at most {self._limit}."
                    yield remark(target, pieces, "warning", text)

    def _lowered(self, old: str) -> int | None:
        limit = int(self._limit)
        if re.fullmatch(_NUMBER, old) and float(old) > limit:
            return limit
        return None
