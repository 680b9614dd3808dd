"""Which files a script may source, guessed from its bytes without parsing it."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_WORD = rb"""((?:\$\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*+\))*+\)|`[^`\n]*`|"|[^\s;&|()"`])+)"""
# Two patterns, as one that begins with fixed text is found many times faster.
_SOURCES = (
    re.compile(rb"source(?<![\w./$-]source)[ \t]+" + _WORD),
    re.compile(rb"""\.(?=[ \t])(?<![^\s;&|({"'\xbf]\.)[ \t]+""" + _WORD),
)
_BEFORE_COMMAND = re.compile(
    r"""(?:^|[\n;&|(){"'`!\ufeff]|\b(?:then|do|else|if|elif|time|eval|builtin|command))[ \t]*+\Z"""
)
_VALUE = re.compile(_WORD)
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?::?[-=]([^{}]*))?\}")
_ANY_NAME = re.compile(r"\$\{?(\w+)")
_UP_TO_LAST_EXPANSION = re.compile(r"(?s).*(?:\$\w+|[})`])")
_STEPS = re.compile(r"(?<!%)/(?!dev/null)[^\s$`(){};&|]*")
_MOST_SPELLINGS = 32


class Guess(NamedTuple):
    path: str  # empty if only the analysis can tell the file's name
    is_computed: bool = False  # the path starts from a folder that the script works out


def sourced_files(data: bytes) -> Iterator[Guess]:
    for word in _sourced_words(data):
        spellings = list(islice(_spellings(word, data, frozenset()), _MOST_SPELLINGS))
        if len(spellings) == _MOST_SPELLINGS:
            yield Guess("")
        for spelling in spellings:
            tail = _UP_TO_LAST_EXPANSION.sub("", spelling, count=1)
            if tail == spelling:
                yield Guess(spelling)
            elif "/" in tail:
                yield Guess("".join(_STEPS.findall(spelling)).lstrip("/"), is_computed=True)
            elif "$(" in spelling or _may_be_set(spelling, data):
                yield Guess("")


def command_may_follow(text: str) -> bool:
    return bool(_BEFORE_COMMAND.search(text))


def _sourced_words(data: bytes) -> Iterator[str]:
    for pattern in _SOURCES:
        for found in pattern.finditer(data):
            line = data[max(found.start() - 200, 0) : found.start()].rpartition(b"\n")[2]
            if not line.lstrip().startswith(b"#") and command_may_follow(os.fsdecode(line)):
                yield _text(found[1])


def _text(word: bytes) -> str:
    return os.fsdecode(word.translate(None, b"\"'\0"))


def _spellings(word: str, data: bytes, used: frozenset[str]) -> Iterator[str]:
    """The word, with each value that the script writes for a variable in its place."""
    for found in _VARIABLE.finditer(word) if len(used) < _MOST_SPELLINGS else ():
        name = found[1] or found[2]
        if name not in used and (values := [*_values(name, data), *filter(None, [found[3]])]):
            for value in dict.fromkeys(values):
                spelling = word[: found.start()] + value + word[found.end() :]
                yield from _spellings(spelling, data, used | {name})
            if not _is_passed(name, data):
                return
            break
    yield word


def _values(name: str, data: bytes) -> Iterator[str]:
    for found in re.finditer(rb"%s=(?<!\w%s=)" % (os.fsencode(name), os.fsencode(name)), data):
        if value := _VALUE.match(data, found.end()):
            yield _text(value[1])


def _is_passed(name: str, data: bytes) -> bool:
    """Whether it may get a value from a function's caller, a loop or an array."""
    return name.isdigit() or any(os.fsencode(name + sign) in data for sign in (" in ", "=(", "+="))


def _may_be_set(word: str, data: bytes) -> bool:
    names = _ANY_NAME.findall(word)
    return any(_is_passed(name, data) or os.fsencode(f"{name}=") in data for name in names)
