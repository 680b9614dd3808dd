"""Which of a rule's fixes touch a piece of text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from patcher.rules.actions.proposals import Fix
from patcher.text.source import Edit, Source, Span
from patcher.tree.leaves import leaves
from patcher.tree.values import Break, Literal, Pieces, Value

_BETWEEN_WORDS = re.compile(r"""[\s,)\]"'\\]*""")


class FixEdit(NamedTuple):
    edit: Edit
    fix: Fix


class FixIndex:
    def __init__(self, fixes: Iterable[Fix]) -> None:
        self._edits: dict[Source, list[FixEdit]] = {}
        for fix in fixes:
            for edit in fix.edits_in_file:
                self._edits.setdefault(edit.span.source, []).append(FixEdit(edit, fix))
        self._farthest_ends: dict[Source, list[int]] = {}
        for source, edits in self._edits.items():
            edits.sort(key=lambda each: each.edit.span.start)
            ends = [each.edit.span.end for each in edits]
            self._farthest_ends[source] = list(accumulate(ends, max))

    def _from(self, source: Source, offset: int) -> Iterator[FixEdit]:
        edits = self._edits.get(source, [])
        for index in range(bisect_left(self._farthest_ends.get(source, []), offset), len(edits)):
            yield edits[index]

    def on(self, span: Span) -> list[FixEdit]:
        """The edits that change this text."""
        span = span.in_file()
        found = []
        for each in self._from(span.source, span.start):
            _, start, end = each.edit.span
            if start > span.end:
                break
            if each.edit.span == span or (start < span.end and span.start < end):
                found.append(each)
        return found

    def after(self, span: Span) -> list[FixEdit]:
        """The edits that insert something right after it."""
        span = span.in_file()
        gap = _BETWEEN_WORDS.match(span.source.text, span.end)
        assert gap
        found = []
        for each in self._from(span.source, span.end):
            _, start, end = each.edit.span
            if start > gap.end():
                break
            if span.end <= start == end:
                found.append(each)
        return found

    def among(self, words: Value) -> list[Fix]:
        """The fixes that change one of these words, or add one after it."""
        found = []
        for leaf in leaves(words):
            if isinstance(leaf, Literal) and leaf.quote:
                found += self.on(leaf.span)
            elif isinstance(leaf, Break) and leaf.word:
                found += self.after(leaf.word.span)
        return [each.fix for each in found]

    def edited(self, pieces: Pieces) -> tuple[str, list[Fix]]:
        """The text of a spelling with no unknowns once the fixes are made, and those fixes."""
        texts = []
        fixes = []
        for piece in pieces:
            if not isinstance(piece, Literal):
                continue
            found = self.on(piece.span) if piece.quote else []
            fixes += [each.fix for each in found]
            texts.append(_with_edits(piece, list(dict.fromkeys(each.edit for each in found))))
        return "".join(texts), fixes


def _with_edits(literal: Literal, edits: list[Edit]) -> str:
    text, offset = literal.text, literal.span.in_file().start
    for edit in reversed(edits):
        start = max(edit.span.start - offset, 0)
        text = text[:start] + edit.text + text[edit.span.end - offset :]
    return text
