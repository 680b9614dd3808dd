"""Which files a script may source, guessed from its bytes without parsing it."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_SUBSTITUTION = rb"\$\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*+\))*+\)|`[^`\n]*`"
_WORD = rb"""((?:%b|\$\{\{[^{}\n]*+\}\}|"|[^\s;&|()"`])+)""" % _SUBSTITUTION
# Two patterns, as one that begins with fixed text is found many times faster.
_SOURCE = re.compile(rb"source(?<![\w./$]source)(?<![^\t@+]-source)[ \t]+")
_DOT = re.compile(rb"""\.[ \t](?<![^\s;&|({"'\xbf@!+-]\.[ \t])[ \t]*""")
_BEFORE_COMMAND = (
    r"""(?:^|[\n;&|(){"'`!\ufeff]|\b(?:then|do|else|if|elif|time|eval|builtin|command))\Z"""
)
_VARIABLE = r"\$(\w+)|\$\{(\w+)(?::?[-=]([^{}]*))?\}"
_UP_TO_LAST_EXPANSION = r"(?s).*(?:\$\w+|[})`])"
_PATH_STEPS = r"(?<!%)/(?!dev/null)[^\s$`(){};&|]*"
_MOST_SPELLINGS = 32


class SourcedFile(NamedTuple):
    path: str  # empty if only the analysis can tell the file's name
    is_computed: bool = False  # the path starts from a folder that the script works out


def sourced_files(data: bytes, *, in_host: bool = False) -> list[SourcedFile]:
    """A host has its own ways to start a command and to set a variable, so less is ruled out."""
    files = []
    for word in _sourced_words(data, in_host):
        spellings = list(islice(_spellings(word, data, frozenset()), _MOST_SPELLINGS))
        if len(spellings) == _MOST_SPELLINGS:
            files.append(SourcedFile(""))
        for spelling in spellings:
            file = _guess(spelling, data)
            if file:
                files.append(file)
            elif in_host and "$" in spelling:
                files.append(SourcedFile(""))
    return files


def included_files(data: bytes) -> list[SourcedFile]:
    """The same for a Makefile."""
    files = []
    for words in re.findall(rb"(?m)^[ \t]*[-s]?include[ \t]+((?:\\\r?\n|[^#\n])*)", data):
        for word in os.fsdecode(words).replace("\\", " ").split():
            tail = re.sub(_UP_TO_LAST_EXPANSION, "", word, count=1)
            path = tail.lstrip("/") if tail == word or "/" in tail else ""
            files.append(SourcedFile(path, is_computed=tail != word))
    return files


def _guess(spelling: str, data: bytes) -> SourcedFile | None:
    """None if the name comes from outside, so that the analysis could not find the file either."""
    tail = re.sub(_UP_TO_LAST_EXPANSION, "", spelling, count=1)
    if tail == spelling:
        return SourcedFile(spelling)
    if "/" in tail:
        steps = "".join(re.findall(_PATH_STEPS, spelling))
        return SourcedFile(steps.lstrip("/"), is_computed=True)
    if "$(" in spelling or _may_be_set(spelling, data):
        return SourcedFile("")
    return None


def command_may_follow(text: str) -> bool:
    # No word that comes before a command is longer than this, with the character before it.
    end = text.rstrip(" \t")[-8:]
    return bool(re.search(_BEFORE_COMMAND, end))


def _starts_a_command(data: bytes, offset: int) -> bool:
    line = data[max(offset - 200, 0) : offset].rpartition(b"\n")[2]
    return not line.lstrip().startswith(b"#") and command_may_follow(os.fsdecode(line))


def _sourced_words(data: bytes, in_host: bool) -> list[str]:
    words = []
    for command in (*_SOURCE.finditer(data), *_DOT.finditer(data)):
        if not in_host and not _starts_a_command(data, command.start()):
            continue
        word = _word_at(data, command.end())
        if word is not None:
            words.append(word)
    return words


def _word_at(data: bytes, offset: int) -> str | None:
    """Without its quotes."""
    word = re.compile(_WORD).match(data, offset)
    if not word:
        return None
    return os.fsdecode(word[1].translate(None, b"\"'\0"))


def _spellings(word: str, data: bytes, used: frozenset[str]) -> Iterator[str]:
    """The word, with each value that the script writes for a variable in its place."""
    if len(used) >= _MOST_SPELLINGS:
        yield word
        return
    for variable in re.finditer(_VARIABLE, word):
        name = variable[1] or variable[2]
        if name in used:
            continue
        values = _values(name, data)
        if variable[3]:
            values.append(variable[3])
        if not values:
            continue
        for value in dict.fromkeys(values):
            spelling = word[: variable.start()] + value + word[variable.end() :]
            yield from _spellings(spelling, data, used | {name})
        if _is_passed(name, data):
            yield word
        return
    yield word


def _values(name: str, data: bytes) -> list[str]:
    values = []
    assignment = os.fsencode(f"{name}=")
    start = data.find(assignment)
    while start >= 0:
        is_whole_name = not re.match(rb"\w", data[start - 1 : start])
        value = _word_at(data, start + len(assignment))
        if is_whole_name and value is not None:
            values.append(value)
        start = data.find(assignment, start + 1)
    return values


def _is_passed(name: str, data: bytes) -> bool:
    """Whether it may get a value from a function's caller, a loop or an array."""
    return name.isdigit() or any(os.fsencode(name + sign) in data for sign in (" in ", "=(", "+="))


def _may_be_set(word: str, data: bytes) -> bool:
    names = re.findall(r"\$\{?(\w+)", word)
    return any(_is_passed(name, data) or os.fsencode(f"{name}=") in data for name in names)
