"""What a comparison offers: for each difference, the rules that may explain it."""

import glob
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple

from patcher.recipe.model import RuleTable

_ACTIONS_WITH_GLOBS = ("map", "replace", "replace-item", "replace-part", "remove-item")


class Rank(IntEnum):
    """One edit may show in several places. The first that explains it says most about it."""

    PROGRAM = auto()
    MODULE = auto()
    FLAG = auto()
    KEYWORD = auto()
    KEY = auto()
    CODE = auto()
    ARGUMENT = auto()
    VARIABLE = auto()
    LAST_RESORT = auto()


class Sample(NamedTuple):
    """The least text that has a fault, for the recipe's example."""

    file: str
    lines: tuple[str, ...]


@dataclass
class LearntRule:
    """Its texts are as the script has them. `table` makes them match only themselves."""

    selector: dict[str, Any]
    action: dict[str, Any]  # its first key is the action's own
    when: dict[str, str] = field(default_factory=dict)
    to_do: dict[str, str] = field(default_factory=dict)  # what the user should check, by key
    variable: str = ""  # it holds the program, whose name is not known

    @property
    def action_name(self) -> str:
        return next(iter(self.action))

    def table(self) -> RuleTable:
        table = {**self.selector, **self.action}
        for name in ("argument", *_ACTIONS_WITH_GLOBS):
            if name in table:
                table[name] = _without_wildcards(table[name])
        if self.when:
            table["when"] = dict(self.when)
        if "value" in self.when:
            table["when"]["value"] = glob.escape(self.when["value"])
        return table


def _without_wildcards(value: str | list[str] | dict[str, Any]) -> object:
    if isinstance(value, dict):
        return {glob.escape(old): new for old, new in value.items()}
    if isinstance(value, list):
        return list(map(glob.escape, value))
    return glob.escape(value)


Guess = list[LearntRule]  # they explain a difference together


class Difference(NamedTuple):
    rank: tuple[int, ...]  # a Rank, then what decides among its equals
    guesses: list[Guess]  # the likeliest first
    sample: Sample | None = None
    # What sets its place apart, should a guess also change places that the fix left.
    marks: Sequence[Mapping[str, str]] = ()
