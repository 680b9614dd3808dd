"""`any-case`: the tool reads a value in any letter case, so the rule must too."""

import re

from patcher.recipe.keys import Key

KEYS = {"any-case": Key(bool, "Values are compared in any letter case", False)}


def in_any_case(glob: str) -> str:
    """A glob that matches the same texts, whatever their letter case."""
    return re.sub(r"\[[^\]]+\]|[A-Za-z]", _both_cases, glob)


def _both_cases(piece: re.Match[str]) -> str:
    inside = piece[0].removeprefix("[").removesuffix("]")
    if inside.lower() == inside.upper():
        return piece[0]
    return f"[{inside.lower()}{inside.upper().removeprefix('!')}]"
