"""`move-to`: a Python module has another name."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from patcher.errors import CannotEdit
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, ActionSetting
from patcher.rules.actions.proposals import Proposal, fix_or_remark
from patcher.rules.targets import ModuleTarget
from patcher.text.source import Edit


class MoveTo(Action):
    name = "move-to"
    keys = {name: Key(str, "The module's new name", "")}
    works_on = (ModuleTarget,)

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        self._new: str = written[self.name]
        self.python_names = [self._new]

    def propose(self, targets: Sequence[ModuleTarget]) -> Iterator[Proposal]:
        for target in targets:
            move = _not_imported_here if target.is_unsure else target.use.move
            edits = partial(move, target.label, self._new)
            yield fix_or_remark(target, (), f"{target.label} should be {self._new}", edits)


def _not_imported_here(old: str, new: str) -> list[Edit]:
    raise CannotEdit("it seems to come through another module")
