"""Searching for many texts in one pass, so that the time hardly depends on how many they are."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from operator import itemgetter

from ahocorasick_rs import BytesAhoCorasick, Implementation

from patcher.rules.needed_text import Clause, Needle, OneOf

# A shorter text would match so often that listing its matches costs more than a search of its own.
_SHORTEST = 3
_BLOCK = 1 << 18  # bytes whose matches are listed at once
_NUMBER_OF_ITS_TEXT = itemgetter(0)  # of a match
_WORD_ACROSS_LINES = re.compile(rb"\\\r?\n(?<![ \t]\\\n)(?<![ \t]\\\r\n)\S")
_NO_PATH_OR_PROSE = rb"(?!/|::| (?!import\b|as\b)[A-Za-z])"


class TextSearch:
    """What it finds is a number with a bit for each group, so files' answers can be joined."""

    def __init__(self, groups: Iterable[OneOf], *, reads_much: bool = False) -> None:
        """`reads_much` asks for an automaton that is slower to build, and quicker to run."""
        self._bits: dict[OneOf, int] = {}
        # By their text in lower case, each with the bits of its groups.
        self._needles: dict[bytes, dict[Needle, int]] = {}
        for group in dict.fromkeys(groups):
            bit = self._bits[group] = 1 << len(self._bits)
            for each in group:
                alike = self._needles.setdefault(each.text.lower(), {})
                alike[each] = alike.get(each, 0) | bit
        self._short = [text for text in self._needles if len(text) < _SHORTEST]
        self._long = [text for text in self._needles if len(text) >= _SHORTEST]
        self._overlap = max(map(len, self._long), default=0)
        self._implementation = Implementation.DFA if reads_much else None

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        return BytesAhoCorasick(self._long, implementation=self._implementation)

    @property
    def groups(self) -> list[OneOf]:
        return list(self._bits)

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
        found = 0
        for text in self._texts_in(lowered):
            for each, bits in self._needles[text].items():
                if bits & ~found and _occurs(each, lowered if each.any_case else data):
                    found |= bits
        return found

    def _texts_in(self, lowered: bytes) -> list[bytes]:
        numbers: set[int] = set()
        for start in range(0, len(lowered), _BLOCK):
            block = lowered[start : start + _BLOCK + self._overlap]
            matches = self._automaton.find_matches_as_indexes(block, overlapping=True)
            numbers.update(map(_NUMBER_OF_ITS_TEXT, matches))
        found = [self._long[number] for number in numbers]
        for text in self._short:
            if text in lowered:
                found.append(text)
        return found


def meets_any(bits: int, masks: Sequence[int]) -> bool:
    return any(bits & mask == mask for mask in masks)


def _occurs(needle: Needle, data: bytes) -> bool:
    if not needle.whole_word or not needle.text:
        return needle.text in data
    return bool(_as_a_word(needle).search(data))


@cache
def _as_a_word(needle: Needle) -> re.Pattern[bytes]:
    text = re.escape(needle.text)
    # The text comes first, as such a pattern is found many times faster.
    pattern = rb"%s(?<!\w%s)(?!\w)" % (text, text)
    if needle.as_code:
        pattern += _NO_PATH_OR_PROSE
    return re.compile(pattern)
