"""Changes: what a run does to a file, in the offsets of the text that was read."""

from collections.abc import Sequence
from typing import NamedTuple


class Change(NamedTuple):
    start: int
    end: int
    text: str
    rules: tuple[str, ...]  # the ids of those that made it

    @property
    def growth(self) -> int:
        return len(self.text) - (self.end - self.start)

    def shifted(self, distance: int) -> "Change":
        return Change(self.start + distance, self.end + distance, self.text, self.rules)


def apply_changes(text: str, changes: Sequence[Change]) -> str:
    """The changes are in order, and do not overlap."""
    parts = []
    position = 0
    for change in changes:
        parts.append(text[position : change.start])
        parts.append(change.text)
        position = change.end
    parts.append(text[position:])
    return "".join(parts)
