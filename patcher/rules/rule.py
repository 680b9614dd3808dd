"""A compiled rule, and a compiled recipe."""

from dataclasses import dataclass
from typing import NamedTuple

from patcher.recipe.model import Chips, Note, Param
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
    release: dict[str, str]  # for a migration: the names that tests know, each with its number
    is_on: bool  # for the values that the parameters have
    scope: str = ""  # for which values that is, in words


class Recipe(NamedTuple):
    name: str
    rules: list[Rule]  # in the order in which they apply
    params: dict[str, Param]
    notes: list[Note]
    chips: Chips
