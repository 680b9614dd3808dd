"""Searching for many texts in one pass, so that the time hardly depends on how many they are."""

import re
from collections.abc import Iterable, Sequence

from ahocorasick_rs import BytesAhoCorasick

from patcher.rules.needed_text import Clause, Needle, OneOf

# A shorter text would match so often that listing its matches costs more than a search of its own.
_SHORTEST = 3
_BLOCK = 1 << 18  # bytes whose matches are listed at once
_WORD_ACROSS_LINES = re.compile(rb"\\\r?\n(?<![ \t]\\\n)(?<![ \t]\\\r\n)\S")
_NO_PATH_OR_PROSE = rb"(?!/|::| (?!import\b|as\b)[A-Za-z])"


class TextSearch:
    """What it finds is a number with a bit for each group, so files' answers can be joined."""

    def __init__(self, groups: Iterable[OneOf]) -> None:
        self._bits: dict[OneOf, int] = {}
        self._needles: dict[bytes, list[tuple[Needle, int]]] = {}  # by their text in lower case
        for group in dict.fromkeys(groups):
            self._bits[group] = 1 << len(self._bits)
            for each in group:
                self._needles.setdefault(each.text.lower(), []).append((each, self._bits[group]))
        self._short = [text for text in self._needles if len(text) < _SHORTEST]
        self._long = [text for text in self._needles if len(text) >= _SHORTEST]
        self._overlap = max(map(len, self._long), default=0)
        self._automaton = BytesAhoCorasick(self._long)

    def mask(self, clause: Clause) -> int:
        """The bits that are all found where the clause holds."""
        mask = 0
        for group in clause:
            mask |= self._bits[group]
        return mask

    def search(self, data: bytes) -> int:
        if _WORD_ACROSS_LINES.search(data):
            data = data.replace(b"\\\n", b"").replace(b"\\\r\n", b"")
        lowered = data.lower()
        bits = 0
        for text in self._texts_in(lowered):
            for each, bit in self._needles[text]:
                if not bits & bit and _occurs(each, lowered if each.any_case else data):
                    bits |= bit
        return bits

    def _texts_in(self, lowered: bytes) -> set[bytes]:
        found = set()
        for start in range(0, len(lowered), _BLOCK):
            block = lowered[start : start + _BLOCK + self._overlap]
            for number, _, _ in self._automaton.find_matches_as_indexes(block, overlapping=True):
                found.add(self._long[number])
        for text in self._short:
            if text in lowered:
                found.add(text)
        return found


def meets_any(bits: int, masks: Sequence[int]) -> bool:
    return any(bits & mask == mask for mask in masks)


def _occurs(needle: Needle, data: bytes) -> bool:
    if not needle.whole_word or not needle.text:
        return needle.text in data
    text = re.escape(needle.text)
    # The text comes first, as such a pattern is found many times faster.
    pattern = rb"%s(?<!\w%s)(?!\w)" % (text, text)
    if needle.as_code:
        pattern += _NO_PATH_OR_PROSE
    return bool(re.search(pattern, data))
