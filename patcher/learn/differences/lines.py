"""Whole lines that a fix adds: a set-up before a tool, a requirement, an empty last line."""

import glob
import os
import re
from collections.abc import Iterator

from patcher.learn.differences.command_lines import command_lines
from patcher.learn.differences.command_pairs import shell_sample
from patcher.learn.differences.sides import Side
from patcher.learn.guesses import Difference, LearntRule, Rank, Sample
from patcher.learn.pairing import differing_blocks

_SETS_UP = re.compile(r"(?:source|\.|export) \S")
_LAST = Rank.LAST_RESORT, Rank.LAST_RESORT


def differences(old: Side, new: Side) -> Iterator[Difference]:
    old_lines = old.document.source.text.splitlines()
    new_lines = new.document.source.text.splitlines()
    for block in differing_blocks(old_lines, new_lines):
        added = [new_lines[index].strip() for index in block.new]
        if block.old:
            continue
        if old.document.language == "shell" and any(map(_SETS_UP.match, added)):
            yield from _set_up(old, added, "\n".join(old_lines[block.old.start :]))
        elif block.old.start == len(old_lines):
            yield from _at_the_end(old, added)


def _set_up(old: Side, added: list[str], rest: str) -> Iterator[Difference]:
    """For the first program that is run after the new lines."""
    text = "\n".join(line for line in added if line and not line.startswith("#"))
    lines = [line for line in command_lines(old.tree) if not line.is_an_aside]
    next_line = rest.lstrip().partition("\n")[0].lower().replace("_", "-")
    for line in lines:
        if line.program.lower().replace("_", "-") in next_line:
            rule = LearntRule({"command": line.command}, {"before": text}, variable=line.variable)
            sample = shell_sample(line, line.subcommand[:1])
            yield Difference(_LAST, [[rule]], sample)
            return


def _at_the_end(old: Side, added: list[str]) -> Iterator[Difference]:
    name = os.path.basename(old.document.source.path)
    selector = {"files": glob.escape(name)}
    if added == [""] and any(config.file and not config.writer for config in old.tree.configs):
        rule = LearntRule(selector, {"end-with-empty-line": True})
        yield Difference(_LAST, [[rule]], Sample(name, ("a: 1",)))
    elif old.document.language == "requirements":
        for line in filter(None, added):
            rule = LearntRule(selector, {"ensure-line": line})
            yield Difference(_LAST, [[rule]], Sample(name, ("# packages",)))
