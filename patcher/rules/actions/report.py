"""`warn` and `unresolved`: nothing changes, and the rule has its say."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.proposals import Proposal, Remark, RemarkLevel, shown
from patcher.rules.targets import Target


class _Reporting(Action):
    level: ClassVar[RemarkLevel]
    works_on = (Target,)
    reach = Reach.VALUE
    edits = False
    condemns_target = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        self._names_the_value = setting.conditions_read_value

    def propose(self, targets: Sequence[Target]) -> Iterator[Proposal]:
        for target in targets:
            level = "warning" if target.is_unsure else self.level
            spellings = target.value.spellings if self._names_the_value else [()]
            for pieces in spellings:
                what = f"{target.label} is {shown(pieces)}" if pieces else target.label
                text = f"{what}: {self._written}"
                yield Remark(target, target.guards_with(pieces), target.span, level, text)


class Warn(_Reporting):
    name = "warn"
    keys = {name: Key(str, "Change nothing, and warn with this text", "")}
    level = "warning"


class Unresolved(_Reporting):
    name = "unresolved"
    keys = {name: Key(str, "Change nothing, and report this as work that remains", "")}
    level = "unresolved"
