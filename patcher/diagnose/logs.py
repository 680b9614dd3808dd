"""Searching a log of any size for patterns, a block at a time."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

_BLOCK = 1 << 20
_OVERLAP = 4096  # of a line too long for a block, what the next block sees again
_SHOWN = 200  # characters on each side of a match
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
_GROUP = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{[\d,]*\}|.", re.DOTALL)


class Hit(NamedTuple):
    line: int
    text: str
    groups: dict[str, str]


def fixed_text(pattern: re.Pattern[str]) -> str:
    """The longest text that every match holds. Looking for that first is many times faster."""
    runs, depth = [""], 0
    for token in _GROUP.findall(pattern.pattern):
        depth += (token == "(") - (token == ")")
        if (token == "|" and not depth) or re.fullmatch(r"\\[xuUN\d]", token):
            return ""
        if token in "*?" or token[0] == "{":
            runs[-1:] = [runs[-1][:-1], ""]
        elif depth or token[0] == "[" or token in ").^$+" or token[1:].isalpha():
            runs.append("")
        else:
            runs[-1] += token[-1]
    return "" if pattern.flags & (re.IGNORECASE | re.VERBOSE) else max(runs, key=len)


def _blocks(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Whole lines without colour codes, and the number of the first."""
    reader = io.BufferedReader(stream)  # type: ignore[type-var]
    # PowerShell's `>` writes UTF-16. In any other encoding, the ASCII that patterns match is ASCII.
    encoding = "utf-16" if reader.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    text = io.TextIOWrapper(reader, encoding, errors="replace", newline="\n")
    number, rest = 1, ""
    while block := text.read(_BLOCK):
        block = rest + block
        end = block.rfind("\n") + 1
        rest = block[end:][-_OVERLAP:]
        block = block[:end] if len(block) - end <= _OVERLAP else block
        yield number, _COLOUR.sub("", block) if "\x1b" in block else block
        number += block.count("\n")
    yield number, _COLOUR.sub("", rest)


def _hit(found: re.Match[str], number: int) -> Hit:
    block, (start, end) = found.string, found.span()
    before = re.split(r"[\r\n]", block[max(start - _SHOWN, 0) : start])[-1]
    after = re.split(r"[\r\n]", block[end : end + _SHOWN])[0]
    groups = {name: text for name, text in found.groupdict().items() if text}
    return Hit(number + block.count("\n", 0, start), (before + found[0] + after).strip(), groups)


def search(
    stream: IO[bytes], patterns: Iterable[str], names: Iterable[str]
) -> tuple[dict[str, Hit], set[str]]:
    """The first hit of each pattern, and the names that occur as words, in any letter case."""
    compiled = {each: re.compile(each, re.MULTILINE) for each in patterns}
    waiting = {each: fixed_text(pattern) for each, pattern in compiled.items()}
    words = {
        n: re.compile(rf"{re.escape(n)}(?<![a-z0-9]{re.escape(n)})(?![a-z0-9])") for n in names
    }
    hits: dict[str, Hit] = {}
    seen: set[str] = set()
    for number, block in _blocks(stream):
        for each, fixed in list(waiting.items()):
            if fixed in block and (found := compiled[each].search(block)):
                hits[each] = _hit(found, number)
                del waiting[each]
        lowered = block.lower()
        seen |= {n for n in words.keys() - seen if n in lowered and words[n].search(lowered)}
    return hits, seen
