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


def one_for_each_line(text: str, changes: Sequence[Change]) -> list[Change]:
    """What one rule does to one line becomes one change, with the text between its parts."""
    joined: list[Change] = []
    for change in changes:
        last = joined[-1] if joined else None
        if last and last.rules == change.rules and "\n" not in text[last.end - 1 : change.start]:
            between = text[last.end : change.start]
            joined[-1] = last._replace(end=change.end, text=last.text + between + change.text)
        else:
            joined.append(change)
    return joined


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
