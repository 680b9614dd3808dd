"""`pattern`: Python code of a given shape."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar

from patcher.languages.python_ast.code_patterns import (
    ONE,
    CodePattern,
    as_written,
    dotted_text,
)
from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Invalid, Key, Strings, Trail
from patcher.rules.actions.rewrite import REWRITES, CodeAction
from patcher.rules.needed_text import (
    NeededText,
)
from patcher.rules.pattern_targets import PatternQuery, PatternTarget
from patcher.rules.recipe_code import pattern_in
from patcher.rules.selectors.api_names import LIBRARY_ONLY
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting
from patcher.rules.selectors.function_text import with_usual_aliases
from patcher.rules.selectors.pattern_text import telling_name, text_of_patterns
from patcher.rules.targets import Target
from patcher.tree.nodes import Tree

_WHERE = Key(dict[str, Strings], "What each placeholder must be, named as `call` names things", {})
_ANOTHER_PLACEHOLDER = re.compile(r"\$(\w+)(\[\])?")


class PatternSelector(Selector):
    keys = {
        "pattern": Key(Strings, "Python code; $X is any expression, and $$$X any arguments", ()),
        "where": _WHERE,
        "library-only": LIBRARY_ONLY,
    }
    chosen_by: ClassVar[Strings] = ("pattern",)
    target_kind = PatternTarget
    is_on_python_names = True
    has_patterns = True

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._setting = setting
        self._where = {key.removeprefix("$"): each for key, each in written["where"].items()}
        self._texts: list[str] = list(written[self.chosen_by[0]])
        self._library_only: bool | None = written["library-only"]
        self._patterns: list[CodePattern] = []  # `check` reads them, as it can name their line
        self.dotted_names: list[str] = []
        self.names: list[str] = []
        self.follows_values = bool(self._where)
        entries = chain.from_iterable(self._where.values())
        self.names_of_types = {telling_name(entry) for entry in entries if "." in entry}

    def check(self, trail: Trail) -> None:
        key, action = self.chosen_by[0], self._setting.action
        patterns = {}
        for text in self._texts:
            place = (*trail, key, text) if key == "rewrites" else (*trail, key)
            patterns[text] = pattern = pattern_in(text, place)
            _check_pattern(pattern, place)
            self._patterns.append(pattern)
            self.dotted_names += with_usual_aliases(
                pattern.dotted_names, self._setting.release_names
            )
            self.names += pattern.words
        self.asks_only_names = all(pattern.is_a_dotted_name for pattern in self._patterns)
        self._check_where((*trail, "where"))
        if isinstance(action, CodeAction):
            action.prepare(patterns, trail)

    def _check_where(self, trail: Trail) -> None:
        known = set().union(*(pattern.placeholders for pattern in self._patterns))
        for key, entries in self._where.items():
            if ONE + key.removesuffix("[]") not in known:
                choices = ", ".join(
                    sorted(as_written(each) for each in known if each.startswith(ONE))
                )
                raise Invalid(trail, f"the pattern has no ${key}. It has {choices or 'none'}.")
            if not entries or not all(entries):
                raise Invalid(trail, f"say what ${key} must be, like 'pkg.Class()'.")
            for entry in entries:
                self._check_entry(entry, trail)

    def _check_entry(self, entry: str, trail: Trail) -> None:
        if "$" not in entry:
            return
        other = _ANOTHER_PLACEHOLDER.fullmatch(entry)
        if not other or other[1] not in self._where or "$" in "".join(self._where[other[1]]):
            problem = "is not $NAME or $NAME[], for a NAME that `where` gives without a $."
            raise Invalid(trail, f"'{entry}' {problem}")

    @cached_property
    def _query(self) -> PatternQuery:
        action, conditions, aliases = (
            self._setting.action,
            self._setting.conditions,
            self._setting.release_names,
        )
        return PatternQuery(
            self._patterns,
            action.new_code if isinstance(action, CodeAction) else {},
            self._where,
            self._libraries(),
            aliases,
            self._library_only,
            reads_keywords=any(each.keyword or each.keyword_other_than for each in conditions.all),
        )

    def _libraries(self) -> list[str]:
        roots: set[str] = set()
        for entries in self._where.values():
            roots.update(entry.partition(".")[0] for entry in entries if "." in entry)
        named = sorted(filter(str.isidentifier, roots))
        return [*named, *(f"{alias}." for alias in self._setting.release_names)] if named else []

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        if not tree.python:
            return iter(())
        from patcher.rules.selectors.pattern_search import sure_targets

        return sure_targets(self._query, tree)

    def doubtful(self, tree: Tree) -> Iterator[Target]:
        if not tree.python:
            return iter(())
        from patcher.rules.selectors.pattern_search import doubtful_targets

        return doubtful_targets(self._query, tree)

    def needed_text(self) -> NeededText:
        return text_of_patterns(self._query)

    def sight(self, rough: RoughText) -> Iterator[Target]:
        from patcher.rules.selectors.pattern_sightings import sighted_targets

        return sighted_targets(self._query, rough)

    def shown_details(self) -> list[str]:
        return [f"where ${key} is {' or '.join(entries)}" for key, entries in self._where.items()]

    def shown(self) -> list[str]:
        return [pattern.written for pattern in self._patterns]


class PatternTableSelector(PatternSelector):
    """`rewrites` has many patterns, each with its own new code."""

    keys = {"rewrites": REWRITES, "where": _WHERE, "library-only": LIBRARY_ONLY}
    chosen_by = ("rewrites",)


def _check_pattern(pattern: CodePattern, trail: Trail) -> None:
    if len(pattern.module.body) > 1 or pattern.has_blocks:
        raise Invalid(trail, "a pattern is one expression, or one statement without a block.")
    if dotted_text(pattern.expression) in pattern.placeholders:
        raise Invalid(trail, "that would match anything. Spell out what stays the same.")
