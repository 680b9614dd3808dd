"""A compiled rule, and a compiled recipe."""

from dataclasses import dataclass
from typing import NamedTuple

from patcher.recipe.keys import Strings
from patcher.recipe.model import Chips, Param
from patcher.rules.actions.base import Action
from patcher.rules.conditions import Conditions
from patcher.rules.selectors.base import Selector


@dataclass(eq=False, repr=False)
class Rule:
    id: str
    why: str
    selector: Selector
    conditions: Conditions
    action: Action
    release: Strings  # for a migration: the names by which tests of a version know the tool


class Recipe(NamedTuple):
    name: str
    rules: list[Rule]  # in the order in which they apply
    params: dict[str, Param]
    notes: Strings
    chips: Chips
