"""What a rule on a pattern looks for, and what it finds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from patcher.languages.python_ast.code_patterns import CodePattern, NewCode
from patcher.rules.targets import ApiTarget
from patcher.tree.nodes import ModuleUse

if TYPE_CHECKING:  # it needs libcst, which few runs load
    from patcher.languages.python.patterns.finding import Match
    from patcher.languages.python.patterns.rewriting import Rewriting


class PatternQuery(NamedTuple):
    patterns: Sequence[CodePattern]
    new_code: Mapping[CodePattern, NewCode]  # empty if the rule only reports
    where: Mapping[str, Sequence[str]]
    libraries: Sequence[str]  # the texts by which a file names one of those in `where`
    aliases: Sequence[str]  # the library's usual ones
    library_only: bool | None
    reads_keywords: bool  # a condition does


@dataclass(eq=False, repr=False, kw_only=True)
class PatternTarget(ApiTarget):
    """It has a match, or an import of the pattern's name, or neither in text that is not parsed."""

    pattern: CodePattern
    match: Match | None = None
    imported: ModuleUse | None = None
    rewriting: Rewriting | None = None  # once an action has proposed one
