"""Searching a log of any size for patterns, a block at a time."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from ahocorasick_rs import AhoCorasick

_BLOCK = 1 << 20
_OVERLAP = 4096  # of a line too long for a block, what the next block sees again
_SHOWN = 200  # characters on each side of a match
_SHORTEST = 4  # of the texts that are searched for together; shorter ones match too often
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
# In a regular expression: an escape, a set, a count, or one character.
_REGEX_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{[\d,]*\}|.", re.DOTALL)


class LogHit(NamedTuple):
    line: int
    text: str
    groups: dict[str, str]


def search(
    stream: IO[bytes], patterns: Iterable[str], names: Iterable[str]
) -> tuple[dict[str, LogHit], set[str]]:
    """The first hit of each pattern, and the names that occur as words, in any letter case."""
    waiting = {}
    for pattern in patterns:
        compiled = re.compile(pattern, re.MULTILINE)
        waiting[compiled] = _fixed_texts(compiled)
    unseen_names = set(names)
    fixed_texts = _Texts(set[str]().union(*waiting.values()))
    lowered_names = _Texts(unseen_names)
    hits: dict[str, LogHit] = {}
    seen_names: set[str] = set()
    for first_line, block in _blocks(stream):
        present = fixed_texts.found_in(block)
        for compiled, fixed in list(waiting.items()):
            found = compiled.search(block) if fixed & present else None
            if found:
                hits[compiled.pattern] = _hit(found, first_line)
                del waiting[compiled]
        lowered = block.lower()
        for name in unseen_names & lowered_names.found_in(lowered):
            if _has_word(lowered, name):
                seen_names.add(name)
        unseen_names -= seen_names
    return hits, seen_names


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


def _blocks(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Whole lines without colour codes, after the number of the first."""
    reader = io.BufferedReader(stream)  # type: ignore[type-var]
    # PowerShell's `>` writes UTF-16. In any other encoding, the ASCII that patterns match is ASCII.
    encoding = "utf-16" if reader.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    text = io.TextIOWrapper(reader, encoding, errors="replace", newline="\n")
    first_line = 1
    rest = ""
    while read := text.read(_BLOCK):
        block = rest + read
        is_the_last = len(read) < _BLOCK
        lines_end = len(block) if is_the_last else block.rfind("\n") + 1
        rest = block[lines_end:][-_OVERLAP:]
        if len(block) - lines_end <= _OVERLAP:
            block = block[:lines_end]
        yield first_line, _without_colour(block)
        first_line += block.count("\n")
    yield first_line, _without_colour(rest)


def _without_colour(text: str) -> str:
    return _COLOUR.sub("", text) if "\x1b" in text else text


def _hit(found: re.Match[str], first_line: int) -> LogHit:
    block = found.string
    start, end = found.span()
    before = re.split(r"[\r\n]", block[max(start - _SHOWN, 0) : start])[-1]
    after = re.split(r"[\r\n]", block[end : end + _SHOWN])[0]
    groups = {name: text for name, text in found.groupdict().items() if text}
    line = first_line + block.count("\n", 0, start)
    return LogHit(line, (before + found[0] + after).strip(), groups)
