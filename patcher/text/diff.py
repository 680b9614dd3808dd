"""Unified diffs. The changes already say which lines differ, so nothing is searched for."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from operator import eq
from typing import NamedTuple

from patcher.batch.results import Outcome
from patcher.engine.findings import Change
from patcher.text.edited_file import apply_changes

CONTEXT = 3
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_TOKEN = re.compile(r"[\w.]+|.", re.DOTALL)
_NEEDS_QUOTES = re.compile(rb'[^ -~]|["\\]')
_ESCAPES = dict(zip(b'\a\b\t\n\v\f\r"\\', b'abtnvfr"\\', strict=True))
Range = tuple[int, int]


class Line(NamedTuple):
    sign: str  # one of " -+", "@" for a hunk's head, or "h" for a file's
    text: str
    marks: Sequence[Range] = ()  # the words that changed


class Block(NamedTuple):
    """Whole lines that give way to others."""

    first: int  # counted from 0
    old: list[Line]
    new: list[Line]
    changes: list[Change]


def quoted(path: str) -> str:
    """As git writes a path in a header."""

    def escape(found: re.Match[bytes]) -> bytes:
        byte = found[0][0]
        return b"\\%c" % _ESCAPES[byte] if byte in _ESCAPES else b"\\%03o" % byte

    escaped, count = _NEEDS_QUOTES.subn(escape, os.fsencode(path))
    name = f'"{escaped.decode()}"' if count else path
    return name + "\t" * (" " in path)


def _shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items the two have in common at the start, and then at the end."""
    head = sum(takewhile(bool, map(eq, old, new)))
    return head, sum(takewhile(bool, map(eq, old[head:][::-1], new[head:][::-1])))


def _marks(text: str, changes: Sequence[Change]) -> tuple[list[Range], list[Range]]:
    old_marks, new_marks, growth = [], [], 0
    for start, end, replacement, _ in changes:
        old, new = _TOKEN.findall(text, start, end), _TOKEN.findall(replacement)
        head, tail = _shared_ends(old, new)
        left, right = len("".join(old[:head])), len("".join(old[len(old) - tail :]))
        old_marks.append((start + left, end - right))
        new_marks.append((start + growth + left, start + growth + len(replacement) - right))
        growth += len(replacement) - (end - start)
    return old_marks, new_marks


def _signed(sign: str, text: str, marks: Sequence[Range]) -> list[Line]:
    lines = []
    for found in _LINE.finditer(text):
        start, end = found.span()
        first = bisect_right(marks, start, key=lambda mark: mark[1])
        last = bisect_right(marks, end - 1, key=lambda mark: mark[0])
        own = [(max(a, start) - start, min(b, end) - start) for a, b in marks[first:last]]
        lines.append(Line(sign, found[0], own))
    return lines


def blocks(text: str, changes: Sequence[Change]) -> Iterator[Block]:
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    groups: list[tuple[int, int, list[Change]]] = []
    for change in changes:
        first, last = (bisect_right(starts, offset) - 1 for offset in change[:2])
        together: list[Change] = []
        if groups and first <= groups[-1][1]:
            first, _, together = groups.pop()
        together.append(change)
        groups.append((first, last, together))
    for first, last, together in groups:
        start = starts[first]
        before = text[start : starts[last + 1]] if last + 1 < len(starts) else text[start:]
        inside = [c._replace(start=c.start - start, end=c.end - start) for c in together]
        old_marks, new_marks = _marks(before, inside)
        old = _signed("-", before, old_marks)
        new = _signed("+", apply_changes(before, inside), new_marks)
        head, tail = _shared_ends([line.text for line in old], [line.text for line in new])
        yield Block(
            first + head, old[head : len(old) - tail], new[head : len(new) - tail], together
        )


def _extent(start: int, count: int) -> str:
    return f"{start + 1}" if count == 1 else f"{start + bool(count)},{count}"


def unified(outcome: Outcome) -> Iterator[Line]:
    if not outcome.changes:
        return
    yield Line("h", f"--- {quoted('a/' + outcome.path)}\n")
    yield Line("h", f"+++ {quoted('b/' + outcome.path)}\n")
    yield from hunks(outcome.text, outcome.changes)


def hunks(text: str, changes: Sequence[Change]) -> Iterator[Line]:
    lines = _LINE.findall(text)
    groups: list[list[Block]] = []
    for block in blocks(text, changes):
        previous = groups[-1][-1] if groups else None
        if previous and block.first - previous.first - len(previous.old) <= 2 * CONTEXT:
            groups[-1].append(block)
        else:
            groups.append([block])
    growths = [sum(len(block.new) - len(block.old) for block in group) for group in groups]
    for group, growth, shift in zip(groups, growths, accumulate([0, *growths]), strict=False):
        position = start = max(group[0].first - CONTEXT, 0)
        end = min(group[-1].first + len(group[-1].old) + CONTEXT, len(lines))
        old, new = _extent(start, end - start), _extent(start + shift, end - start + growth)
        yield Line("@", f"@@ -{old} +{new} @@\n")
        added: list[Line] = []
        for block in group:
            if block.first > position:
                yield from (*added, *(Line(" ", each) for each in lines[position : block.first]))
                added = []
            yield from block.old
            added += block.new
            position = block.first + len(block.old)
        yield from (*added, *(Line(" ", each) for each in lines[position:end]))
