"""Version guards: code that keeps an old spelling on purpose, for an older release."""

import re
from collections.abc import Sequence

from patcher.rules.tools import KnownTool
from patcher.text.source import Span
from patcher.tree.guards import Guards
from patcher.tree.leaves import leaves
from patcher.tree.release_guards import ReleaseGuard, Retried, Tested
from patcher.tree.values import Literal, Unknown

_ASKS_THE_TOOL = r"version|(?<![a-z])(?:ver|major|minor|release)(?![a-z])|--help|\s-h\b"
_COMPARES_NUMBERS = r"(?:-[lg][te]|-eq|-ne|[<>]=?|==)\s*[\"'(]?\d"
_FILE_TEST = r"\s-[defrsx]\s+\S+"
_AND_OR = r"&&|\|\||\band\b|\bor\b"
# A name that says only "version" may be any tool's, so it counts as this one's.
_BARE_VERSION = r"(?<![\w.-])(?:version|ver|major|major_version|version_major)(?![\w.])"


class VersionGuards:
    def __init__(self, release_names: Sequence[str], tool: KnownTool | None) -> None:
        self._is_migration = bool(release_names)
        self._tool = tool
        names = "|".join(re.escape(name.lower()) for name in release_names)
        self._name = rf"(?<![a-z.])(?:{names})(?![a-z])|(?:{names})(?=version)"
        self._numbered_name = rf"(?<![a-z./])(?:{names})_?v?\d+(?![\w.]*[./])"
        self._answers: dict[ReleaseGuard, bool] = {}

    def test_among(self, guards: Guards) -> Span | None:
        """The first of these guards that is about the tool's version."""
        if not self._is_migration:
            return None
        for guard in guards:
            if not isinstance(guard, ReleaseGuard):
                continue
            if guard not in self._answers:
                self._answers[guard] = self._is_about_version(guard)
            if self._answers[guard]:
                return guard.span
        return None

    def _is_about_version(self, guard: ReleaseGuard) -> bool:
        if isinstance(guard, Retried):
            return self._tool is not None and any(map(self._tool.is_run_by, guard.other_side))
        if isinstance(guard, Tested):
            computing, reasons = _origins(guard)
            return any(self._tests_version(test, computing, reasons) for test in guard.tests)
        return True

    def _tests_version(self, test: Span, computing: list[str], reasons: list[str]) -> bool:
        written = re.sub(_FILE_TEST, "", test.text).lower()
        if re.search(self._numbered_name, written):
            return True
        for text in [*re.split(_AND_OR, written), *computing, *reasons]:
            if re.search(self._name, text) and re.search(_ASKS_THE_TOOL, text):
                return True
        is_from_the_tool = any(re.search(self._name, code) for code in computing)
        if is_from_the_tool and re.search(_COMPARES_NUMBERS, written):
            return True
        is_another_tools = any(re.search(_ASKS_THE_TOOL, code) for code in computing)
        return bool(re.search(_BARE_VERSION, written)) and not is_another_tools


def _origins(guard: Tested) -> tuple[list[str], list[str]]:
    """The code that computes what the tests read, and the reasons of its unknowns."""
    computing = []
    reasons = []
    for leaf in leaves(*guard.reads, deep=True):
        if isinstance(leaf, Unknown):
            reasons.append(leaf.reason.lower())
            if leaf.span:
                computing.append(leaf.span.text.lower())
        elif isinstance(leaf, Literal) and not leaf.text:
            computing.append(leaf.span.text.lower())
    return computing, reasons
