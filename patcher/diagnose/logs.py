"""Searching a log for patterns, a block at a time."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from patcher.diagnose.log_reading import LogBlock

_SHOWN = 200  # characters on each side of a match
_SHORTEST = 4  # of the texts that are searched for together; shorter ones match too often
# In a regular expression: an escape, a set, a count, or one character.
_REGEX_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{[\d,]*\}|.", re.DOTALL)


class LogHit(NamedTuple):
    line: int
    text: str
    groups: dict[str, str]


class PatternSearch:
    def __init__(self, patterns: Iterable[str], names: Iterable[str]) -> None:
        self.hits: dict[str, LogHit] = {}  # the first of each pattern
        self.seen_names: set[str] = set()  # those that occur as words, in any letter case
        self._waiting = {}
        for pattern in patterns:
            compiled = re.compile(pattern, re.MULTILINE)
            self._waiting[compiled] = _fixed_texts(compiled)
        self._fixed_texts = _Texts(set[str]().union(*self._waiting.values()))
        self._lowered_names = _Texts(set(names))

    def read(self, block: LogBlock) -> None:
        present = self._fixed_texts.found_in(block.text)
        for compiled, fixed in list(self._waiting.items()):
            found = compiled.search(block.text) if fixed & present else None
            if found:
                self.hits[compiled.pattern] = hit_at(block, *found.span(), groups_of(found))
                del self._waiting[compiled]
        lowered = block.text.lower()
        for name in self._lowered_names.found_in(lowered) - self.seen_names:
            if _has_word(lowered, name):
                self.seen_names.add(name)


class _Texts:
    """One search finds them all, so its time hardly depends on the number of recipes."""

    def __init__(self, texts: set[str]) -> None:
        self._short = [text for text in texts if len(text) < _SHORTEST]
        self._automaton = AhoCorasick([text for text in texts if len(text) >= _SHORTEST])

    def found_in(self, block: str) -> set[str]:
        found = set(self._automaton.find_matches_as_strings(block, overlapping=True))
        found.update(text for text in self._short if text in block)
        return found


def _has_word(text: str, word: str) -> bool:
    escaped = re.escape(word)
    return bool(re.search(rf"{escaped}(?<![a-z0-9]{escaped})(?![a-z0-9])", text))


def _fixed_texts(pattern: re.Pattern[str]) -> set[str]:
    """Every match holds one of these. Looking for them first is many times faster."""
    if pattern.flags & (re.IGNORECASE | re.VERBOSE):
        return {""}
    texts = set()  # the longest run of each alternative
    runs = [""]  # of plain characters, outside any group
    depth = 0
    for token in _REGEX_TOKEN.findall(pattern.pattern):
        if token == "(":
            depth += 1
        elif token == ")":
            depth -= 1
        if re.fullmatch(r"\\[xuUN\d]", token):
            return {""}
        if token == "|" and depth == 0:
            texts.add(max(runs, key=len))
            runs = [""]
            continue

        may_drop_the_last = token in ("*", "?") or token.startswith("{")
        is_special = token in ").^$+" or token.startswith("[") or token[1:].isalpha()
        if may_drop_the_last:
            runs[-1] = runs[-1][:-1]
            runs.append("")
        elif depth or is_special:
            runs.append("")
        else:
            runs[-1] += token[-1]
    return texts | {max(runs, key=len)}


def groups_of(found: re.Match[str] | None) -> dict[str, str]:
    """The named ones that hold any text."""
    if not found:
        return {}
    return {name: text for name, text in found.groupdict().items() if text}


def hit_at(block: LogBlock, start: int, end: int, groups: dict[str, str]) -> LogHit:
    text = block.text
    before = re.split(r"[\r\n]", text[max(start - _SHOWN, 0) : start])[-1]
    after = re.split(r"[\r\n]", text[end : end + _SHOWN])[0]
    return LogHit(block.line(start), (before + text[start:end] + after).strip(), groups)
