"""Unified diffs. The changes already say which lines differ, so nothing is searched for."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from patcher.text.changes import Change, apply_changes
from patcher.text.ranges import Range
from patcher.text.source import line_starts_in

CONTEXT = 3
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_TOKEN = re.compile(r"[\w.]+|.", re.DOTALL)
_NEEDS_QUOTES = re.compile(rb'[^ -~]|["\\]')
_ESCAPES = dict(zip(b'\a\b\t\n\v\f\r"\\', b'abtnvfr"\\', strict=True))


class DiffLine(NamedTuple):
    sign: str  # one of " -+", "@" for a hunk's head, or "h" for a file's
    text: str
    marks: Sequence[Range] = ()  # the words that changed


class ChangedLines(NamedTuple):
    """Whole lines that give way to others."""

    first: int  # counted from 0
    old: list[DiffLine]
    new: list[DiffLine]
    changes: list[Change]

    @property
    def end(self) -> int:
        return self.first + len(self.old)


def unified(path: str, text: str, changes: Sequence[Change]) -> Iterator[DiffLine]:
    yield DiffLine("h", f"--- {_quoted('a/' + path)}\n")
    yield DiffLine("h", f"+++ {_quoted('b/' + path)}\n")
    yield from hunks(text, changes)


def _quoted(path: str) -> str:
    """As git writes a path in a header."""
    escaped, count = _NEEDS_QUOTES.subn(_escape, os.fsencode(path))
    name = f'"{escaped.decode()}"' if count else path
    if " " in path:
        name += "\t"
    return name


def _escape(found: re.Match[bytes]) -> bytes:
    byte = found[0][0]
    if byte in _ESCAPES:
        return b"\\%c" % _ESCAPES[byte]
    return b"\\%03o" % byte


def hunks(text: str, changes: Sequence[Change]) -> Iterator[DiffLine]:
    lines = _LINE.findall(text)
    shift = 0  # lines gained in the hunks so far
    for blocks in _near_each_other(changed_lines(text, changes)):
        start = max(blocks[0].first - CONTEXT, 0)
        end = min(blocks[-1].end + CONTEXT, len(lines))
        growth = sum(len(block.new) - len(block.old) for block in blocks)
        old = _extent(start, end - start)
        new = _extent(start + shift, end - start + growth)
        yield DiffLine("@", f"@@ -{old} +{new} @@\n")
        yield from _hunk_body(lines, start, end, blocks)
        shift += growth


def _near_each_other(blocks: Iterator[ChangedLines]) -> list[list[ChangedLines]]:
    groups: list[list[ChangedLines]] = []
    for block in blocks:
        if groups and block.first - groups[-1][-1].end <= 2 * CONTEXT:
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _extent(start: int, count: int) -> str:
    if count == 0:
        return f"{start},0"
    if count == 1:
        return f"{start + 1}"
    return f"{start + 1},{count}"


def _hunk_body(
    lines: Sequence[str], start: int, end: int, blocks: Sequence[ChangedLines]
) -> Iterator[DiffLine]:
    """Where blocks follow each other directly, all their old lines come before the new."""
    position = start
    added: list[DiffLine] = []
    for block in blocks:
        if block.first > position:
            yield from added
            added = []
            yield from _unchanged(lines[position : block.first])
        yield from block.old
        added += block.new
        position = block.end
    yield from added
    yield from _unchanged(lines[position:end])


def _unchanged(lines: Sequence[str]) -> list[DiffLine]:
    return [DiffLine(" ", line) for line in lines]


def changed_lines(text: str, changes: Sequence[Change]) -> Iterator[ChangedLines]:
    line_starts = line_starts_in(text)
    bounds = [*line_starts, len(text)]
    for first, last, together in _on_the_same_lines(changes, line_starts):
        before = text[bounds[first] : bounds[last + 1]]
        inside = [change.shifted(-bounds[first]) for change in together]
        old_marks, new_marks = _marks(before, inside)
        old = _signed("-", before, old_marks)
        new = _signed("+", apply_changes(before, inside), new_marks)
        head, tail = _shared_ends([line.text for line in old], [line.text for line in new])
        old = old[head : len(old) - tail]
        new = new[head : len(new) - tail]
        yield ChangedLines(first + head, old, new, together)


def _on_the_same_lines(
    changes: Sequence[Change], line_starts: Sequence[int]
) -> list[tuple[int, int, list[Change]]]:
    """The first and last line of each group of changes."""
    groups: list[tuple[int, int, list[Change]]] = []
    for change in changes:
        first = bisect_right(line_starts, change.start) - 1
        last = bisect_right(line_starts, change.end) - 1
        together: list[Change] = []
        if groups and first <= groups[-1][1]:
            first, _, together = groups.pop()
        together.append(change)
        groups.append((first, last, together))
    return groups


def _shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items the two have in common at the start, and then at the end."""
    shortest = min(len(old), len(new))
    head = 0
    while head < shortest and old[head] == new[head]:
        head += 1
    tail = 0
    while head + tail < shortest and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return head, tail


def _marks(text: str, changes: Sequence[Change]) -> tuple[list[Range], list[Range]]:
    """The words that differ, in the old text and in the new."""
    old_marks = []
    new_marks = []
    growth = 0
    for change in changes:
        old = _TOKEN.findall(text, change.start, change.end)
        head, tail = _shared_ends(old, _TOKEN.findall(change.text))
        left = len("".join(old[:head]))
        right = len("".join(old[len(old) - tail :]))
        old_marks.append((change.start + left, change.end - right))
        new_start = change.start + growth
        new_marks.append((new_start + left, new_start + len(change.text) - right))
        growth += change.growth
    return old_marks, new_marks


def _signed(sign: str, text: str, marks: Sequence[Range]) -> list[DiffLine]:
    mark_starts = [start for start, _ in marks]
    mark_ends = [end for _, end in marks]
    lines = []
    for line in _LINE.finditer(text):
        start, end = line.span()
        own = []
        for low, high in marks[bisect_right(mark_ends, start) : bisect_right(mark_starts, end - 1)]:
            own.append((max(low, start) - start, min(high, end) - start))
        lines.append(DiffLine(sign, line[0], own))
    return lines
