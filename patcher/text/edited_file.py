"""A file with the edits made so far.

However many rounds of edits there are, they are kept as one list of changes to the text that was
read. So the diff, and the line numbers in messages, are about the file that the user has.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from patcher.text.changes import Change, apply_changes
from patcher.text.ranges import Range
from patcher.text.source import Source


class _Placed(NamedTuple):
    """A change, and where it lies in the current text."""

    start: int
    end: int
    change: Change
    is_new: bool


class EditedFile:
    def __init__(self, original: Source) -> None:
        self.original = original
        self.current = original
        self.changes: list[Change] = []
        self._placed: list[_Placed] = []

    def edit(self, edits: Sequence[Change]) -> None:
        """Make edits, which are in the offsets of the current text and do not overlap."""
        new = [_Placed(edit.start, edit.end, edit, is_new=True) for edit in edits]
        self.changes = []
        growth = 0  # by the earlier changes so far
        for start, end, members in _touching([*self._placed, *new]):
            earlier = [each.change for each in members if not each.is_new]
            added = [each.change.shifted(-start) for each in members if each.is_new]
            text = apply_changes(self.current.text[start:end], added)

            original_start = start - growth
            growth += sum(change.growth for change in earlier)
            original_end = end - growth
            if self.original.text[original_start:original_end] != text:
                rules = _rules_of([*earlier, *added])
                self.changes.append(Change(original_start, original_end, text, rules))

        self._placed = _place(self.changes)
        self.current = Source(
            self.original.path,
            apply_changes(self.original.text, self.changes),
            partial(_original_line, self.original, self._placed),
        )

    def original_range(self, start: int, end: int) -> Range:
        """The text that was read, from which this part of the current text came."""
        return _original_range(self._placed, start)[0], _original_range(self._placed, end)[1]


def _touching(changes: list[_Placed]) -> list[tuple[int, int, list[_Placed]]]:
    """Changes that overlap or meet become one. Gives the range of each such group."""
    groups: list[tuple[int, int, list[_Placed]]] = []
    for placed in sorted(changes, key=lambda each: (each.start, each.end)):
        if groups and placed.start <= groups[-1][1]:
            start, end, members = groups.pop()
            members.append(placed)
            groups.append((start, max(end, placed.end), members))
        else:
            groups.append((placed.start, placed.end, [placed]))
    return groups


def _rules_of(changes: Sequence[Change]) -> tuple[str, ...]:
    rules: dict[str, None] = {}
    for change in changes:
        rules.update(dict.fromkeys(change.rules))
    return tuple(rules)


def _place(changes: Sequence[Change]) -> list[_Placed]:
    placed = []
    growth = 0
    for change in changes:
        start = change.start + growth
        placed.append(_Placed(start, start + len(change.text), change, is_new=False))
        growth += change.growth
    return placed


def _original_range(placed: Sequence[_Placed], offset: int) -> Range:
    """For an offset inside new text, all that the new text replaced. For any other, one place."""
    index = bisect_right(placed, offset, key=lambda each: each.start)
    if index == 0:
        return offset, offset
    before = placed[index - 1]
    if offset < before.end:
        return before.change.start, before.change.end
    original = before.change.end + offset - before.end
    return original, original


def _original_line(original: Source, placed: Sequence[_Placed], offset: int) -> int:
    return original.line(_original_range(placed, offset)[0])
