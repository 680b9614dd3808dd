"""What every action states: its keys, the targets that it works on, and what it proposes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, ClassVar, Literal, NamedTuple

from patcher.recipe.constants import Constant, as_text
from patcher.recipe.keys import Key, Trail
from patcher.rules.actions.proposals import Fix, Proposal
from patcher.rules.fault_patterns import FaultPattern
from patcher.rules.targets import Target


class Reach(Enum):
    """How far an action's edits, and what it reads to make them, may reach."""

    VALUE = auto()  # the text of a value
    WORDS = auto()  # which words one call has
    MATCH = auto()  # the code that a pattern matched, and the imports that it needs
    FILE = auto()  # anything, so it never shares an analysis with another rule's edits


class ActionSetting(NamedTuple):
    """The rest of the rule."""

    unfilled: Mapping[str, Any]  # the keys that it gives, with {name} still in them
    params: Mapping[str, str]
    conditions_read_value: bool


class Action(ABC):
    name: ClassVar[str]  # the key that chooses it
    keys: ClassVar[dict[str, Key]]
    works_on: ClassVar[tuple[type[Target], ...]]
    borrows: ClassVar[str] = ""  # another action's key, which beside this one is only an option
    reach: ClassVar[Reach] = Reach.FILE

    # What selectors and the engine need to know of it.
    edits = True  # False if it only reports
    adds = False  # its targets are the calls that may lack the flag or keyword
    is_on_code = False  # it writes code around values, and changes none of them
    reads_value = False
    heeds_any_case = False
    condemns_target = False  # the target is wrong with any value
    faulty_values = FaultPattern()
    right_value: str | None = None  # any other is wrong
    written_values: Sequence[str] = ()  # whole values that it may write
    word_count: int | Literal["many"] | None = None  # of the value, if it takes that as a list
    names: Sequence[str] = ()  # of other flags or keywords that it looks for
    new_names: Sequence[str] = ()  # that it writes in place of the old one
    python_names: Sequence[str] = ()  # that must be valid as Python code

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        """`written` has every key of a rule, checked, with its default if it was not given."""
        self._written = written[self.name]

    def check(self, trail: Trail) -> None:
        """Raises Invalid if its value makes no sense."""
        return

    @abstractmethod
    def propose(self, targets: Sequence[Any]) -> Iterator[Proposal]:
        """It gets all of a rule's targets at once, as one written value may serve several."""

    # For fixes that may lie inside each other, or need imports.

    def refusals_to_hold_back(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Those that may no longer stand once the fixes are made."""
        return []

    def first_round(self, fixes: list[Fix]) -> list[Fix]:
        """The others are proposed again, once these are made."""
        return fixes

    def with_imports(self, fixes: list[Fix]) -> list[Fix]:
        """It gets the fixes that are really made."""
        return fixes

    def may_change_imports(self, fixes: Sequence[Fix]) -> bool:
        return False

    def shown(self) -> list[str]:
        """The lines by which `patcher show` explains it."""
        if self._written is True:
            return [self.name]
        return [f"{self.name}: {shown_value(self._written)}"]


def shown_value(value: Constant | Mapping[str, Constant]) -> str:
    if not isinstance(value, Mapping):
        return as_text(value)
    return ", ".join(f"{old} -> {as_text(new) or 'nothing'}" for old, new in value.items())
