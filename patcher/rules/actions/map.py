"""`map`: a value that matches a glob is replaced."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, TypeVar

from patcher.recipe.constants import Constant, as_text
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.proposals import Proposal
from patcher.rules.actions.whole_values import ValueChange
from patcher.rules.any_case import in_any_case
from patcher.rules.fault_patterns import FaultPattern
from patcher.rules.targets import ValueTarget

_New = TypeVar("_New")
ADVICE = Key(str, "What a value that cannot be seen needs, in place of the whole table", "")


class MapValue(Action):
    name = "map"
    keys = {
        name: Key(dict[str, Constant], "A value that matches a glob is replaced", {}),
        "advice": ADVICE,
    }
    works_on = (ValueTarget,)
    reach = Reach.VALUE
    reads_value = True
    heeds_any_case = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        table: dict[str, Constant] = written["map"]
        wanted = written["advice"] or advice(table)
        if written["any-case"]:
            table = {in_any_case(glob): new for glob, new in table.items()}
        self.faulty_values = FaultPattern(list(table), right=set(map(str, table.values())))
        self.written_values = list(map(as_text, table.values()))
        self._change = ValueChange(partial(mapped, table), wanted, is_by_position=False)

    def propose(self, targets: Sequence[ValueTarget]) -> Iterator[Proposal]:
        for target in targets:
            yield from self._change.propose(target)


def mapped(table: Mapping[str, _New], old: str) -> _New | None:
    """By the first glob that matches."""
    for glob, new in table.items():
        if fnmatchcase(old, glob):
            return new
    return None


def advice(table: Mapping[str, Constant]) -> str:
    olds_by_new: dict[str, list[str]] = {}
    for old, new in table.items():
        olds_by_new.setdefault(as_text(new), []).append(old)
    return ", ".join(f"{new} in place of {' or '.join(olds)}" for new, olds in olds_by_new.items())
