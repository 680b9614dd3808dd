"""What the project needs to know of the rules."""

from collections.abc import Callable, Collection
from typing import Protocol


class Interest(Protocol):
    """What the rules look for, as far as another file may give it a value."""

    @property
    def libraries(self) -> Collection[str]: ...

    def search(self, data: bytes) -> int:
        """A bit for each text that is found, so that files' answers can be joined."""

    def takes_values(self, data: bytes) -> bool:
        """Whether a file has a call, or the like, whose values a rule reads."""

    def spells_a_target(self, data: bytes) -> bool:
        """More than a tool's name alone, which may be a plain word."""

    def spells_a_flag(self, data: bytes) -> bool: ...

    def waits_for_a_flag(self, data: bytes) -> bool:
        """It spells no target, and names no tool but one that is for general use."""

    def is_enough(self, found: int) -> bool:
        """Whether files that have these texts between them may hold a fault."""

    def concerns_in(self, text: str) -> Callable[[str], bool]:
        """For the statements of this file."""
