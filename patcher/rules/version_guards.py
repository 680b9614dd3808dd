"""Version guards: code that keeps an old spelling on purpose, for an older release."""

import re
from functools import cache

from patcher.recipe.model import Rule
from patcher.rules.flags import is_tool
from patcher.text.source import Span
from patcher.tree.guards import Guard, Guards, Probed, Retried, Tested
from patcher.tree.values import Literal, Unknown, leaves

_VERSION = r"version|(?<![a-z])(?:ver|major|minor|release)(?![a-z])"
_ASKS_THE_TOOL = re.compile(rf"{_VERSION}|--help|\s-h\b")
_COMPARES_NUMBERS = re.compile(r"(?:-[lg][te]|-eq|-ne|[<>]=?|==)\s*[\"'(]?\d")
_FILE_TEST = re.compile(r"\s-[defrsx]\s+\S+")
# A name that says only "version" may be any tool's, so it counts as this one's.
_BARE_VERSION = re.compile(r"(?<![\w.-])(?:version|ver|major|major_version|version_major)(?![\w.])")


class VersionGuards:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        names = "|".join(re.escape(name.lower()) for name in rule.release)
        self._name = re.compile(rf"(?<![a-z.])(?:{names})(?![a-z])|(?:{names})(?=version)")
        self._numbered = re.compile(rf"(?<![a-z./])(?:{names})_?v?\d+(?![\w.]*[./])")
        self._is_guard = cache(self._check)

    def around(self, guards: Guards) -> Span | None:
        """The test, among these guards, that is one of the tool's version."""
        for guard in guards if self._rule.release else ():
            if isinstance(guard, Tested | Probed | Retried) and self._is_guard(guard):
                return guard.span
        return None

    def _check(self, guard: Guard) -> bool:
        if isinstance(guard, Retried):
            return any(is_tool(p, self._rule.tool) for c in guard.other_side for p in c.programs)
        if not isinstance(guard, Tested):
            return True
        return any(self._tests_version(guard, test) for test in guard.tests)

    def _tests_version(self, guard: Tested, test: Span) -> bool:
        written = _FILE_TEST.sub("", test.text).lower()
        if self._numbered.search(written):
            return True
        computed = [
            leaf.span.text.lower()
            for leaf in leaves(*guard.reads, deep=True)
            if isinstance(leaf, Unknown | Literal) and leaf.span and not getattr(leaf, "text", "")
        ]
        names = [
            u.reason.lower() for u in leaves(*guard.reads, deep=True) if isinstance(u, Unknown)
        ]
        for text in [*re.split(r"&&|\|\||\band\b|\bor\b", written), *computed, *names]:
            if self._name.search(text) and _ASKS_THE_TOOL.search(text):
                return True
        from_the_tool = any(self._name.search(text) for text in computed)
        is_bare = _BARE_VERSION.search(written) and not any(map(_ASKS_THE_TOOL.search, computed))
        return bool(is_bare or (from_the_tool and _COMPARES_NUMBERS.search(written)))
