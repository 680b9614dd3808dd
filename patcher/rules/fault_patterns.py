"""Recognising in plain text what a rule holds to be faulty."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from patcher.recipe.model import Flag
from patcher.rules.needed_text import fixed_part
from patcher.rules.tools import KnownTool
from patcher.text.source import Span
from patcher.tree.leaves import LeafFinder, text_finder
from patcher.tree.values import Literal, Value

# A word of its own, not a part of a name or a path.
_TOKEN = r"(?<![\w./])(?<!\w-)(?:{})(?![\w/-]|\.\w)"
_GLOB_PIECE = r"(?s)\[[^\]]+\]|."
# In running text, a wildcard stops at the end of the word.
_WILDCARDS = {"*": r"(?:\w|\.(?=\d))*", "?": r"[\w.]"}


class FaultPattern:
    """Finds the words that match one of some globs, short of those that are known to be right."""

    def __init__(self, globs: Sequence[str] = (), right: Collection[str] = ()) -> None:
        self.globs = globs
        self._right = right
        self._fixed_parts = set(map(fixed_part, globs))

    def __bool__(self) -> bool:
        return bool(self.globs)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        patterns = [re.sub(_GLOB_PIECE, _as_regex, glob) for glob in self.globs]
        return re.compile(_TOKEN.format("|".join(patterns)))

    def in_text(self, text: str) -> list[re.Match[str]]:
        # The pattern is slow by the character, and most texts have nothing of the kind.
        if not any(part in text for part in self._fixed_parts):
            return []
        found = self._pattern.finditer(text)
        return [word for word in found if word[0] and word[0] not in self._right]

    def in_literal(self, leaf: Value) -> list[Span]:
        """Only where it is written."""
        if not isinstance(leaf, Literal) or not leaf.quote:
            return []
        return [leaf.slice(*word.span()).span for word in self.in_text(leaf.text)]

    def finder(self) -> LeafFinder:
        return text_finder(self.in_text)


def _as_regex(glob_piece: re.Match[str]) -> str:
    text = glob_piece[0]
    if len(text) == 1:
        return _WILDCARDS.get(text) or re.escape(text)
    inside, opening = text[1:-1], "["
    if inside.startswith("!"):
        inside, opening = inside[1:], "[^"
    return opening + "-".join(map(re.escape, inside.split("-"))) + "]"


class FlagFault(NamedTuple):
    """What a rule on a flag holds to be wrong. The engine accounts for each place that has it."""

    command: str
    tool: KnownTool
    flags: dict[str, Flag]  # by the names that the rule gives
    names: FaultPattern  # all their spellings
    values: FaultPattern  # the faulty values, if the rule names any
    is_the_flag: bool  # the flag is wrong with any value
    right_value: str | None  # any other value is wrong
    is_mended: bool  # the rule edits it, and does not only report it
    has_subcommand: bool

    @property
    def pattern(self) -> FaultPattern:
        return self.names if self.is_the_flag else self.values
