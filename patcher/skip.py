"""The text without which no rule of a recipe can matter, so that a folder need not be parsed."""

import re
from collections.abc import Iterable

from patcher.recipe.model import Recipe, Rule

Clause = list[tuple[bytes, ...]]  # one needle of each group must occur


def _fixed_part(glob: str) -> str:
    return max(re.split(r"\[[^\]]*\]|[*?]", glob), key=len)


def _group(texts: Iterable[str]) -> tuple[bytes, ...]:
    """Lower case, and short of any character whose bytes depend on the file's encoding."""
    parts = (max(re.split(r"[^!-~]", text), key=len) for text in texts)
    return tuple(dict.fromkeys(part.lower().encode() for part in parts))


def _clauses(rule: Rule) -> list[Clause]:
    if rule.variable:
        return [[_group(rule.variable)]]
    if rule.module:
        return [[_group([part]) for part in name.split(".")] for name in rule.module]
    if names := (*rule.call, *rule.attribute):
        last = (name.rpartition(".")[2] for name in names)
        return [[_group(map(_fixed_part, last)), _group(n.partition(".")[0] for n in names)]]
    if not rule.command:
        return []
    tool = _group([*map(_fixed_part, rule.tool.programs), *rule.tool.variables])
    if not rule.flag or rule.action == "add":
        return [[tool]]
    spellings = [s for key, f in rule.tool.flags.items() if key in rule.flag for s in f.spellings]
    flag = _group(name.split()[-1].lstrip("-") for name in (*rule.flag, *spellings))
    faulty = _group(map(_fixed_part, [*rule.replace_item, *rule.remove_item, *rule.map]))
    # A name of a few letters is in nearly every file, and tells nothing alone.
    is_telling = not rule.tool.general_purpose and min(map(len, tool)) > 3
    elsewhere = [flag, faulty] if faulty else [flag] if rule.action == "set" else [flag, tool]
    return [[tool] if is_telling else [tool, flag], elsewhere]


class Needles:
    def __init__(self, recipe: Recipe) -> None:
        clauses = (clause for rule in recipe.rules for clause in _clauses(rule))
        # The longest needle is the rarest, so it is tried first.
        ordered = (sorted(clause, key=lambda group: -min(map(len, group))) for clause in clauses)
        self._clauses = list(dict.fromkeys(map(tuple, ordered)))

    def found_in(self, data: bytes) -> bool:
        text = data.lower()
        if b"\\\n" in text or b"\\\r" in text:
            text = text.replace(b"\\\n", b"").replace(b"\\\r\n", b"")
        for clause in self._clauses:
            for group in clause:
                if not any(needle in text for needle in group):
                    break
            else:
                return True
        return False
