"""Which files to analyse for a fix, and which of their statements."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from keyword import iskeyword

from patcher import limits
from patcher.batch import files
from patcher.errors import PatcherError
from patcher.learn.hand_fix import HandFix, document
from patcher.learn.pairing import differing_blocks
from patcher.text.file_kinds import host_language, script_language

_WORD = re.compile(r"[^\W\d]\w*")
_ASSIGNED = re.compile(r"(?m)^([ \t]*)(?:export\s+)?(\w+)\s*[:?+]?=")

_Runs = list[tuple[list[str], list[str]]]  # of lines, old and new


def files_to_analyse(fix: HandFix) -> dict[str, set[str]]:
    """The changed ones, then those that use their variables. Each has its telling words."""
    found: dict[str, set[str]] = {}
    users: dict[str, set[str]] = {}
    for path in fix.old:
        script = document(path, fix.old)
        runs = _changed_runs(path, fix)
        found[path] = _telling_words(runs, script.source.text)
        variables = _assigned_in(runs, is_python=script.language == "python")
        for user in _users_of(path, variables, fix.neighbours):
            users.setdefault(user, set()).update(variables)
    for user in list(users)[: limits.LEARNT_USERS]:
        found[user] = users[user]
    return found


def has_one_of(words: set[str], code: str) -> bool:
    return not words.isdisjoint(_WORD.findall(code))


def _changed_runs(path: str, fix: HandFix) -> _Runs:
    """An insertion comes with its neighbours, as it may lie inside a statement."""
    old = document(path, fix.old).source.text.split("\n")
    new = document(path, fix.new).source.text.split("\n")
    runs = []
    for block in differing_blocks(old, new):
        margin = 0 if block.old and block.new else 1
        old_lines = old[max(block.old.start - margin, 0) : block.old.stop + margin]
        runs.append((old_lines, new[max(block.new.start - margin, 0) : block.new.stop + margin]))
    return runs


def _telling_words(runs: _Runs, text: str) -> set[str]:
    """The rarest of each line, and the rarest that it keeps. They pick the statements to walk."""
    counts = Counter(_WORD.findall(text))
    telling: set[str] = set()
    for old, new in runs:
        kept = set(_WORD.findall("\n".join(old))).intersection(_WORD.findall("\n".join(new)))
        for line in (*old, *new):
            words = [word for word in _WORD.findall(line.partition(" #")[0]) if not iskeyword(word)]
            words.sort(key=counts.__getitem__)
            telling.update(words[:1], [word for word in words if word in kept][:1])
    return telling


def _assigned_in(runs: _Runs, *, is_python: bool) -> list[str]:
    """The variables that another file may read."""
    variables = []
    for old_lines, _ in runs:
        for indent, name in _ASSIGNED.findall("\n".join(old_lines)):
            if not is_python or not indent:
                variables.append(name)
    return variables


def _users_of(path: str, variables: Sequence[str], neighbours: Sequence[str]) -> list[str]:
    """The scripts that name this file and one of its changed variables, the nearest first."""
    if not variables:
        return []
    name = os.path.basename(path).removesuffix(".py")
    names_it = re.compile(rb"\b%b\b" % re.escape(os.fsencode(name)))
    uses_one = re.compile(rb"\b(?:%b)\b" % "|".join(variables).encode())
    users = []
    for other in neighbours:
        if other == path or not (script_language(other) or host_language(other) == "makefile"):
            continue
        if path.endswith(".py") != other.endswith(".py"):
            continue
        with suppress(PatcherError):
            data = files.read_bytes(other) or b""
            if names_it.search(data) and uses_one.search(data):
                users.append(other)
    return sorted(users, key=lambda other: os.path.relpath(other, path).count(os.sep))
