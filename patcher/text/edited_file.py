"""A file with the edits made so far, which are kept as changes to the text that was read."""

from bisect import bisect_right
from collections.abc import Sequence

from patcher.engine.findings import Change
from patcher.text.source import Edit, Source


def apply_changes(text: str, changes: Sequence[Change]) -> str:
    parts, position = [], 0
    for change in changes:
        parts += [text[position : change.start], change.text]
        position = change.end
    return "".join([*parts, text[position:]])


class Draft:
    def __init__(self, original: Source) -> None:
        self.original = self.current = original
        self.changes: list[Change] = []

    def edit(self, edits: Sequence[Edit], rule: str) -> None:
        """Make edits to the current text. They are in order and do not overlap."""
        earlier = self._placed(self.changes)
        spots = [(start, end, change, None) for start, end, change in earlier]
        fresh = [(edit.span.start, edit.span.end, None, edit) for edit in edits]
        groups: list[tuple[int, int, list[Change], list[Edit]]] = []
        for start, end, change, edit in sorted([*spots, *fresh], key=lambda spot: spot[:2]):
            if not groups or start > groups[-1][1]:
                groups.append((start, end, [], []))
            low, high, changes, new = groups[-1]
            groups[-1] = low, max(high, end), changes, new
            changes += [change] if change else []
            new += [edit] if edit else []

        self.changes, growth = [], 0
        for low, high, changes, new in groups:
            inside = [Change(e.span.start - low, e.span.end - low, e.text, ()) for e in new]
            text = apply_changes(self.current.text[low:high], inside)
            rules = [name for change in changes for name in change.rules] + [rule] * bool(new)
            start = low - growth
            growth += sum(len(change.text) - (change.end - change.start) for change in changes)
            if self.original.text[start : high - growth] != text:
                self.changes.append(Change(start, high - growth, text, tuple(dict.fromkeys(rules))))
        self.current = self._source(self.changes)

    @staticmethod
    def _placed(changes: Sequence[Change]) -> list[tuple[int, int, Change]]:
        """Where each change lies in the changed text."""
        placed, growth = [], 0
        for change in changes:
            placed.append((change.start + growth, change.start + growth + len(change.text), change))
            growth += len(change.text) - (change.end - change.start)
        return placed

    def _source(self, changes: Sequence[Change]) -> Source:
        original, placed = self.original, self._placed(changes)

        def original_line(offset: int) -> int:
            index = bisect_right(placed, offset, key=lambda each: each[0])
            if not index:
                return original.line(offset)
            _, end, change = placed[index - 1]
            return original.line(change.start if offset < end else change.end + offset - end)

        return Source(original.path, apply_changes(original.text, changes), original_line)
