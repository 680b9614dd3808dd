"""Version guards: code that keeps an old spelling on purpose, for an older release."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from patcher.rules import release_numbers
from patcher.rules.rule import Rule
from patcher.text.source import Span
from patcher.tree.comparisons import Ordered, holds, orderings
from patcher.tree.guards import Guard, Guards
from patcher.tree.leaves import leaves, literals
from patcher.tree.release_guards import ArmTest, Attempt, ReleaseGuard, Tested
from patcher.tree.values import Literal, Origin, Unknown, Value

_ASKS_THE_TOOL = r"version|(?<![a-z])(?:ver|major|minor|release)(?![a-z])|--help|\s-h\b"
_COMPARES_NUMBERS = r"(?:-[lg][te]|-eq|-ne|[<>]=?|==)\s*[\"'(]?\d"
_PASSES_A_VERSION_ON = r"parse|version|split|match|search|group|findall|decode|strip|read|replace"
_FILE_TEST = r"\s-[defrsx]\s+\S+"
_AND_OR = r"&&|\|\||\band\b|\bor\b"
# A name that says only "version" may be any tool's, so it counts as this one's.
_BARE_VERSION = r"(?<![\w.-])(?:version|ver|major|major_version|version_major)(?![\w.])"


class Kept(NamedTuple):
    test: Span
    is_sure: bool  # the release cannot take this way


class _Origins(NamedTuple):
    """The code that computes what a test reads, and the reasons of its unknowns."""

    computing: list[str]
    reasons: list[str]
    commands: list[str]  # those whose output it reads


class VersionGuards:
    def __init__(self, rule: Rule, with_faults: Collection[Guard]) -> None:
        """`with_faults`: the guards under which the rule has found something."""
        self._rule = rule
        self._with_faults = with_faults
        self._name = _as_a_word(rule.release)
        names = _any_of(rule.release)
        self._numbered_name = rf"(?<![a-z./])(?:{names})_?v?\d+(?![\w.]*[./])"
        self._verdicts: dict[ReleaseGuard, Kept | None] = {}
        self._answers: dict[Ordered, bool | None] = {}

    def keeping(self, guards: Guards) -> Kept | None:
        """The first of these guards that keeps its code for another release."""
        if not self._rule.release:
            return None
        for guard in guards:
            if not isinstance(guard, ReleaseGuard):
                continue
            if guard not in self._verdicts:
                self._verdicts[guard] = self._judge(guard)
            if self._verdicts[guard]:
                return self._verdicts[guard]
        return None

    def _judge(self, guard: ReleaseGuard) -> Kept | None:
        if isinstance(guard, Tested):
            return self._judge_arm(guard)
        if isinstance(guard, Attempt) and not self._has_other_spelling(guard.other):
            return None
        return Kept(guard.span, is_sure=False)

    def _has_other_spelling(self, side: Attempt) -> bool:
        if side in self._with_faults:  # it only tries again
            return False
        tool, new_names = self._rule.selector.tool, self._rule.action.new_names
        if not tool:
            return side.is_alternative or _has_any_name(side.code, new_names)
        for call in filter(tool.is_run_by, side.calls):
            words = " ".join(literal.text for literal in literals(call.words))
            if not new_names or _has_any_name(words, new_names):
                return True
        return False

    def _judge_arm(self, guard: Tested) -> Kept | None:
        if holds(guard.reached, on_order=self._answer) is False:
            return Kept(guard.span, is_sure=True)
        for condition in guard.conditions:
            if self._has_open_question(condition):
                return Kept(condition.spans[0], is_sure=False)
        return None

    def _answer(self, comparison: Ordered) -> bool | None:
        if comparison not in self._answers:
            self._answers[comparison] = self._work_out(comparison)
        return self._answers[comparison]

    def _work_out(self, comparison: Ordered) -> bool | None:
        origins = _origins(comparison.reads)
        if not self._tests_version(comparison.written.lower(), origins):
            return None
        code = " ".join([comparison.subject.lower(), *origins.computing, *origins.reasons])
        versions = set()
        for name, version in self._rule.release.items():
            if re.search(_as_a_word([name]), code):
                versions.add(version)
        if len(versions) != 1:
            return None
        release = release_numbers.numbers_in(versions.pop())
        return release_numbers.answer(comparison, release, origins.computing)

    def _has_open_question(self, condition: ArmTest) -> bool:
        """Whether it asks about the version in a way that the release's number does not settle."""
        tests = [span.text.lower() for span in condition.spans]
        answered: list[str] = []
        settled: set[str] = set()  # the origins of what is answered
        for comparison in orderings(condition.test):
            if self._answer(comparison) is not None:
                tests = [test.replace(comparison.written.lower(), "") for test in tests]
                answered.append(comparison.written.lower())
                settled.update(*_origins(comparison.reads))

        def is_open(text: str) -> bool:
            return text not in settled and not any(
                each in text or text in each for each in answered
            )

        origins = _Origins(*(list(filter(is_open, texts)) for texts in _origins(condition.reads)))
        return any(self._tests_version(test, origins) for test in tests)

    def _tests_version(self, test: str, origins: _Origins) -> bool:
        written = re.sub(_FILE_TEST, "", test)
        if re.search(self._numbered_name, written):
            return True
        for text in [*re.split(_AND_OR, written), *origins.computing, *origins.reasons]:
            if re.search(self._name, text) and re.search(_ASKS_THE_TOOL, text):
                return True
        is_from_the_tool = any(re.search(self._name, code) for code in origins.commands)
        if is_from_the_tool and re.search(_COMPARES_NUMBERS, written):
            return True
        is_another_tools = any(re.search(_ASKS_THE_TOOL, code) for code in origins.computing)
        return bool(re.search(_BARE_VERSION, written)) and not is_another_tools


def _any_of(names: Iterable[str]) -> str:
    return "|".join(re.escape(name.lower()) for name in names)


def _as_a_word(names: Iterable[str]) -> str:
    pattern = _any_of(names)
    return rf"(?<![a-z.])(?:{pattern})(?![a-z])|(?:{pattern})(?=version)"


def _has_any_name(code: str, names: Sequence[str]) -> bool:
    return any(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", code) for name in names)


def _origins(reads: Sequence[Value]) -> _Origins:
    origins = _Origins([], [], [])
    seen: set[Value] = set()
    waiting = list(reads)
    while waiting:
        for leaf in leaves(waiting.pop(), seen=seen):
            if isinstance(leaf, Literal) and not leaf.text:
                origins.computing.append(leaf.span.text.lower())
            elif isinstance(leaf, Unknown):
                waiting += _note_origin(leaf, origins)
    return origins


def _note_origin(unknown: Unknown, origins: _Origins) -> Sequence[Value]:
    """Gives what else to look at. An object is no version, though one went into its making."""
    reason = unknown.reason.lower()
    if not unknown.span or not reason.startswith("`"):  # that would only repeat its code
        origins.reasons.append(reason)
    is_a_result = unknown.origin is Origin.OUTPUT and reason.endswith("returns")
    if is_a_result and not re.search(_PASSES_A_VERSION_ON, reason):
        return ()
    if unknown.span:
        origins.computing.append(unknown.span.text.lower())
        if reason.startswith("the output of"):
            origins.commands.append(unknown.span.text.lower())
    return unknown.inputs
