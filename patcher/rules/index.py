"""The text without which no rule of a recipe can matter, worked out from the recipe."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from patcher.recipe.model import Recipe, Rule, Tool
from patcher.rules.fault_patterns import faulty_globs
from patcher.rules.flags import describe


class Group(NamedTuple):
    """One of these texts must occur."""

    texts: tuple[bytes, ...]
    any_case: bool
    word_under: int  # a text that is shorter than this must be a word of its own


_PLAIN_VALUE = rb"""["']?((?:[\w.,?+-]|\$\w+|\$\{\w+\})++)["']?(?:[\s;)]|\Z)"""
_SPLIT_WORD = re.compile(rb"\\\r?\n(?<![ \t]\\\n)(?<![ \t]\\\r\n)\S")
_VARIABLE = re.compile(rb"\$\{?(\w+)")


def _fixed_part(glob: str) -> str:
    return max(re.split(r"\[[^\]]*\]|[*?]", glob), key=len)


def _stem(glob: str) -> str:
    """A value's number may be written apart from its name, as in name$VERSION."""
    found = re.match(r"[A-Za-z]{4,}", fixed := _fixed_part(glob))
    return found[0] if found else fixed


def _group(texts: Iterable[str], *, any_case: bool = False, word_under: int = 0) -> Group:
    """Short of any character whose bytes depend on the file's encoding."""
    parts = (max(re.split(r"[^!-~]", text), key=len).encode() for text in texts)
    return Group(
        tuple({part.lower() if any_case else part for part in parts}), any_case, word_under
    )


def _tool_names(tool: Tool) -> Group:
    # A name of a few letters is in nearly every file, though not as a word. A part of a glob is
    # no word, so a short one says nothing.
    parts = [part if len(part := _fixed_part(n)) > 3 or part == n else "" for n in tool.programs]
    return _group([*parts, *tool.variables], any_case=True, word_under=4)


def _flag_names(rule: Rule) -> list[str]:
    return [each.split()[-1] for name in rule.flag for each in describe(name, rule.tool).spellings]


def _clauses(rule: Rule) -> list[list[Group]]:
    """A rule can change or report a file only if all the groups of one clause occur.

    The first group of a clause is the most telling one.
    """
    if rule.variable:
        return [[_group(rule.variable, word_under=sys.maxsize)]]
    if rule.module:
        return [[_group([part]) for part in name.split(".")] for name in rule.module]
    if names := (*rule.call, *rule.attribute):
        parts = [[_fixed_part(part.removesuffix("()")) for part in n.split(".")] for n in names]
        return [[_group([each[0] or each[1]]), _group(each[-1:])] for each in parts]
    if not rule.command:
        return []
    tool = _tool_names(rule.tool)
    if not rule.flag or rule.action == "add":
        return [[tool]]
    flag = _group(name.lstrip("-") for name in _flag_names(rule))
    if globs := faulty_globs(rule):
        faulty = _group(map(_stem, globs))
        return [[faulty, flag]] + [[faulty, tool]] * (not rule.tool.general_purpose)
    is_telling = rule.action == "set" and all(name in rule.tool.flags for name in rule.flag)
    return [[flag] if is_telling and min(map(len, flag.texts)) > 1 else [tool, flag]]


def _is_word(name: bytes, text: bytes) -> bool:
    name = re.escape(name)
    return bool(re.search(rb"%s(?<!\w%s)(?!\w)" % (name, name), text))


@cache
def _assignments(name: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"%s(?:=%s|\+?=|\s+in\s)" % (name, _PLAIN_VALUE))


class Needles:
    """What a text holds is a set of bits, so that the bits of several files can be joined."""

    def __init__(self, recipe: Recipe) -> None:
        self._bits: dict[Group, int] = {}
        clauses = [clause for rule in recipe.rules for clause in _clauses(rule)]
        telling = [clause[0] for clause in clauses]
        telling += [_tool_names(rule.tool) for rule in recipe.rules if rule.command]
        self._telling = sum(set(map(self._bit, telling)))
        self._clauses = {sum(set(map(self._bit, clause))) for clause in clauses}
        rules = [rule for rule in recipe.rules if rule.command and not rule.tool.general_purpose]
        self._tools = sum({self._bit(_tool_names(rule.tool)) for rule in rules})
        flags = {name for rule in rules if faulty_globs(rule) for name in _flag_names(rule)}
        self._flags = [
            re.compile(rb"%s(?:[= ]%s)?" % (re.escape(flag.encode()), _PLAIN_VALUE))
            for flag in flags
            if not any(flag.endswith(other) for other in flags - {flag})
        ]

    def _bit(self, group: Group) -> int:
        return self._bits.setdefault(group, 1 << len(self._bits))

    def bits_of(self, data: bytes) -> int:
        if _SPLIT_WORD.search(data):
            data = data.replace(b"\\\n", b"").replace(b"\\\r\n", b"")
        lowered, bits = data.lower() if self._bits else data, 0
        for (needles, any_case, word_under), bit in self._bits.items():
            text = lowered if any_case else data
            for needle in needles:
                if needle in text and (not 0 < len(needle) < word_under or _is_word(needle, text)):
                    bits |= bit
                    break
        return bits

    def suffice(self, bits: int) -> bool:
        return any(bits & clause == clause for clause in self._clauses)

    def names_tool(self, bits: int) -> bool:
        return bool(bits & self._tools)

    def concern(self, text: str) -> bool:
        """Whether a part of a script has text from which a rule's work may start."""
        return bool(self.bits_of(text.encode(errors="replace")) & self._telling)

    def found_in(self, data: bytes) -> bool:
        bits = self.bits_of(data)
        return self.suffice(bits) or self.names_tool(bits)

    def values_are_plain(self, data: bytes) -> bool:
        """Whether each flag's value is written out, at the flag or in a plain assignment."""
        values = [value for flag in self._flags for value in flag.findall(data)]
        if not values or not all(values) or b"\\ " in data or b"\xc2\xa0" in data:
            return False
        for name in set(_VARIABLE.findall(b" ".join(values))):
            assigned = _assignments(name).findall(data)
            if not assigned or not all(value and b"$" not in value for value in assigned):
                return False
        return True
