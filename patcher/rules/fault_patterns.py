"""Recognising in plain text what a rule holds to be faulty."""

import re
from collections.abc import Iterator
from functools import lru_cache

from patcher.recipe.model import Rule
from patcher.rules.flags import describe
from patcher.text.source import Span
from patcher.tree.values import Literal, Value, finder

# A word of its own, not a part of a name or a path.
_TOKEN = r"(?<![\w./])(?<!\w-)(?:{})(?![\w/-]|\.\w)"
_GLOB_PIECE = re.compile(r"\[[^\]]+\]|.", re.DOTALL)


def _glob_pattern(glob: str) -> str:
    def piece(found: re.Match[str]) -> str:
        if len(found[0]) > 1:
            negated = found[0][1] == "!"
            return f"[{'^' * negated}{re.sub(r'[^-]', _escaped, found[0][1 + negated : -1])}]"
        return {"*": r"(?:\w|\.(?=\d))*", "?": r"[\w.]"}.get(found[0]) or re.escape(found[0])

    return _GLOB_PIECE.sub(piece, glob)


def _escaped(found: re.Match[str]) -> str:
    return re.escape(found[0])


def faulty_globs(rule: Rule) -> list[str]:
    """The values that the rule names as wrong."""
    return [*rule.replace_item, *rule.remove_item, *(rule.map if rule.action == "map" else ())]


@lru_cache(maxsize=256)
def _patterns(rule: Rule) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Of the rule's flag, and of its faulty values."""
    names = [each for name in rule.flag for each in describe(name, rule.tool).spellings]
    flag, value = "|".join(map(re.escape, names)), "|".join(map(_glob_pattern, faulty_globs(rule)))
    return re.compile(_TOKEN.format(flag or "(?!)")), re.compile(_TOKEN.format(value or "(?!)"))


class Faults:
    def __init__(self, rule: Rule) -> None:
        self.flag, self._value = _patterns(rule)
        globs = faulty_globs(rule)
        self.is_the_flag = not globs and rule.action not in ("set", "add", "add-item")
        self.is_the_flag &= not (rule.when or rule.unless)
        self._right = {*rule.replace_item.values(), *map(str, rule.map.values()), ""}
        self.find = finder(lambda leaf: isinstance(leaf, Literal) and any(self.in_text(leaf.text)))
        self.find_flag = finder(lambda v: isinstance(v, Literal) and bool(self.flag.search(v.text)))

    def in_text(self, text: str) -> Iterator[re.Match[str]]:
        pattern = self.flag if self.is_the_flag else self._value
        return (found for found in pattern.finditer(text) if found[0] not in self._right)

    def in_literal(self, leaf: Value | None) -> Iterator[Span]:
        if isinstance(leaf, Literal) and leaf.quote:
            yield from (leaf.slice(*found.span()).span for found in self.in_text(leaf.text))
