"""A rule's `when` and `unless`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import chain
from typing import Any, NamedTuple

from patcher.recipe.keys import Invalid, Key, Trail
from patcher.recipe.model import Condition
from patcher.rules.any_case import in_any_case
from patcher.rules.call_conditions import Answer, holds_for_call, is_on_the_call, other_flags
from patcher.rules.needed_text import Clause, fixed_part, one_of
from patcher.rules.targets import (
    ApiTarget,
    AttributeTarget,
    CommandTarget,
    KeywordTarget,
    Rival,
    Target,
    VariableTarget,
    flag_targets,
    tool_calls,
)
from patcher.rules.tools import Toolbox
from patcher.text.mapped import MappedText
from patcher.text.notebooks import searchable
from patcher.text.source import BOM, Source, Span
from patcher.tree.board import Board
from patcher.tree.leaves import literals
from patcher.tree.list_items import items_of
from patcher.tree.nodes import Tree, keyword_spellings
from patcher.tree.values import Literal, Pieces, Unknown, Value, either, text_of, unknowns

KEYS = {
    "when": Key(tuple[Condition, ...], "Only where one of these conditions holds", ()),
    "unless": Key(tuple[Condition, ...], "Not where one of these conditions holds", ()),
}
_PLAIN_PATTERN = re.compile(r"(?:[\w/-]|\\[.+-])+")
_NOT_FOR_ALL = "the rule's conditions hold for only some of the calls that this line makes"


class Sifted(NamedTuple):
    targets: list[Target]  # each with only the spellings that meet the conditions
    doubts: list[tuple[Target, Unknown]]


class Conditions:
    def __init__(self, written: Mapping[str, Any], tools: Toolbox) -> None:
        self.when: Sequence[Condition] = written["when"]
        self.unless: Sequence[Condition] = written["unless"]
        self.any_case: bool = written["any-case"]
        self.tools = tools
        self.all = [*self.when, *self.unless]
        self.read_value = any(map(_tests_own_value, self.all))

    def check(self, target_kind: type[Target], selector_name: str, trail: Trail) -> None:
        """Raises Invalid if a condition makes no sense on such targets."""
        for name, conditions in (("when", self.when), ("unless", self.unless)):
            for condition in conditions:
                misfit = _misfit(condition, target_kind)
                if misfit:
                    problem = f"{misfit} does not apply to a rule on {selector_name}."
                    raise Invalid((*trail, name), problem)
                if (
                    condition.written
                    and not _tests_value(condition)
                    and not is_on_the_call(condition)
                ):
                    problem = "'written' only has a meaning beside value, item or chip, or words."
                    raise Invalid((*trail, name), problem)
                if condition.passed_to and len(condition.passed_to.split()) < 2:
                    problem = "passed-to is a command and a flag, like 'cc --target'."
                    raise Invalid((*trail, name), problem)

    def needed_text(self) -> list[Clause]:
        """A call that meets a `when` on its path or its words has the text of one of these."""
        clauses: list[Clause] = []
        for condition in self.when:
            globs = filter(None, [condition.path, condition.word, condition.first_word])
            clause = [one_of(map(fixed_part, each)) for each in globs]
            if _PLAIN_PATTERN.fullmatch(condition.contains):
                clause.append(one_of([condition.contains.replace("\\", "")]))
            clauses.append(clause)
        return clauses or [[]]

    def sift(self, targets: Iterable[Target], board: Board) -> Sifted:
        if not self.all:
            return Sifted(list(targets), [])
        sifting = _Sifting(self, board)
        for target in targets:
            sifting.add(target)
        sifting.note_rivals()
        return sifting.result

    def note_keyword_rivals(self, targets: Sequence[KeywordTarget], *, only_values: bool) -> None:
        """A condition on another keyword may hold for only some of the visits to one call.

        It gets all the visits, as those that are exempt or another chip's count too.
        """
        if not any(each.keyword for each in self.all):
            return
        if self.read_value or any(each.chip for each in self.all):
            return
        kept = set(self.sift(targets, Board()).targets)
        excused: dict[Span, list[Literal]] = {}
        for target in targets:
            if target not in kept:
                excused.setdefault(target.use.span, []).extend(_literals_of(target))
        for target in targets:
            call = target.use.span
            if target in kept and call in excused and not target.rival:
                # A caller's own value can change without the others'.
                is_passed_in = not all(call.holds(each.span) for each in _literals_of(target))
                words = either(excused[call]) if only_values and is_passed_in else None
                target.rival = Rival(_NOT_FOR_ALL, words)


def _literals_of(target: Target) -> list[Literal]:
    return literals(*chain.from_iterable(target.value.spellings))


def _tests_value(condition: Condition) -> bool:
    return bool(condition.value or condition.item or condition.chip)


def _tests_own_value(condition: Condition) -> bool:
    return _tests_value(condition) and not condition.flag and not condition.keyword


def _misfit(condition: Condition, target_kind: type[Target]) -> str | None:
    if condition.flag and not target_kind.is_on_a_command:
        return "flag"
    if is_on_the_call(condition) and not target_kind.is_on_a_command:
        return "path, word, first-word or flag-other-than"
    is_an_attribute = issubclass(target_kind, AttributeTarget)
    is_on_keywords = condition.keyword or condition.keyword_other_than
    if is_on_keywords and (is_an_attribute or not issubclass(target_kind, ApiTarget)):
        return "keyword"
    if condition.assigned and not is_an_attribute:
        return "assigned"
    if _tests_own_value(condition) and not target_kind.has_value:
        return "value, item or chip"
    if condition.passed_to and not issubclass(target_kind, VariableTarget):
        return "passed-to"
    return None


class _Sifting:
    def __init__(self, conditions: Conditions, board: Board) -> None:
        self._conditions = conditions
        self._board = board
        self._passed: dict[tuple[Tree, str], set[tuple[object, ...]]] = {}
        self._contained: dict[tuple[Source, str], bool] = {}
        self._of_flags: dict[tuple[Condition, Target], Answer] = {}
        self._not_kept: dict[Span, list[Value]] = {}  # the words of such calls
        self.result = Sifted([], [])

    def add(self, target: Target) -> None:
        spellings = target.each_spelling()
        kept = [pieces for pieces in spellings if self._is_kept(target, pieces)]
        if len(kept) == len(spellings):
            self.result.targets.append(self._with_other_flags_named(target))
        elif kept:
            self.result.targets.append(target.with_spellings(kept, partial=True))
        elif target.on:
            self._not_kept.setdefault(target.on.call.span.in_file(), []).append(
                target.on.call.words
            )

    def _with_other_flags_named(self, target: Target) -> Target:
        """A message on a whole call would not say what is wrong with it."""
        if not isinstance(target, CommandTarget):
            return target
        for condition in self._conditions.when:
            flags = other_flags(condition, target.on) if condition.flag_other_than else ()
            if flags:
                return replace(target, label=f"{target.label} with {', '.join(flags)}")
        return target

    def note_rivals(self) -> None:
        """Where a condition is on other words, it may differ between the visits to one line."""
        on_words = [each.flag or is_on_the_call(each) for each in self._conditions.all]
        if not self._not_kept or not any(on_words):
            return
        rivals = {
            span: Rival(_NOT_FOR_ALL, either(words)) for span, words in self._not_kept.items()
        }
        for index, target in enumerate(self.result.targets):
            if target.on and not target.rival and not self._conditions.read_value:
                rival = rivals.get(target.on.call.span.in_file())
                self.result.targets[index] = replace(target, rival=rival)

    def _is_kept(self, target: Target, pieces: Pieces) -> bool:
        when, unless = self._conditions.when, self._conditions.unless
        wanted = _any(self._holds(each, target, pieces) for each in when) if when else True
        if wanted is False:
            return False
        excused = _any(self._holds(each, target, pieces) for each in unless)
        if excused is True:
            return False
        if isinstance(wanted, Unknown):
            # A variable that may not be the rule's at all is not worth a warning.
            if not isinstance(target, VariableTarget):
                self.result.doubts.append((target, wanted))
            return False
        if isinstance(excused, Unknown):
            if isinstance(target, CommandTarget):
                target = replace(target, label=f"what follows {target.label}")
            self.result.doubts.append((target, excused))
            return False
        return True

    def _holds(self, condition: Condition, target: Target, pieces: Pieces) -> Answer:
        if not is_on_the_call(condition):
            return self._holds_for_target(condition, target, pieces)
        assert target.on
        for_call = holds_for_call(condition, target.on)
        if for_call is False:
            return False
        for_target = self._holds_for_target(condition, target, pieces)
        return for_call if for_target is True else for_target

    def _holds_for_target(self, condition: Condition, target: Target, pieces: Pieces) -> Answer:
        if condition.contains and not self._contains(target.span, condition.contains):
            return False
        if condition.passed_to:
            passed = self._values_passed(target.tree, condition.passed_to)
            if _written_as(pieces) not in passed:
                return False
        if condition.assigned and not (isinstance(target, ApiTarget) and target.use.is_assigned):
            return False
        if condition.keyword_other_than and not _has_other_keyword(condition, target):
            return False
        if condition.keyword:
            return self._of_keyword(condition, target)
        if condition.assigned:
            return True
        if not condition.flag:
            return self._of_value(condition, target, pieces)

        # It is the same for each spelling of the target's own value.
        if (condition, target) not in self._of_flags:
            self._of_flags[condition, target] = _any(self._of_other_flag(condition, target))
        return self._of_flags[condition, target]

    def _of_other_flag(self, condition: Condition, target: Target) -> Iterator[Answer]:
        assert target.on
        flag = target.on.tool.flag(condition.flag)
        if not _tests_value(condition):  # its value may have hundreds of spellings
            flag = replace(flag, takes_value=False)
        for other in flag_targets(target.tree, target.on, flag):
            for pieces in other.each_spelling():
                yield self._of_value(condition, other, pieces)

    def _contains(self, place: Span, pattern: str) -> bool:
        """In the file, or in the code there as it is read, without indentation and escapes."""
        for source in (place.source, place.in_file().source):
            if (source, pattern) not in self._contained:
                text = source.text
                if not isinstance(source, MappedText):
                    text = searchable(source.path, text).removeprefix(BOM).replace("\r\n", "\n")
                self._contained[source, pattern] = bool(re.search(pattern, text, re.MULTILINE))
            if self._contained[source, pattern]:
                return True
        return False

    def _of_keyword(self, condition: Condition, target: Target) -> Answer:
        assert isinstance(target, ApiTarget)
        keyword = target.use.keywords.get(condition.keyword)
        if not keyword or not _tests_value(condition):
            return bool(keyword)
        spellings, _ = keyword_spellings(keyword)
        return _any([self._of_value(condition, target, pieces) for pieces in spellings])

    def _of_value(self, condition: Condition, target: Target, pieces: Pieces) -> Answer:
        if self._matches(condition, pieces, target.value.separators):
            return True
        hidden = unknowns(pieces)
        return hidden[0] if hidden and not condition.written else False

    def _matches(self, condition: Condition, pieces: Pieces, separators: Sequence[str]) -> bool:
        text = text_of(pieces)
        values, items = condition.value, condition.item
        if self._conditions.any_case:
            values, items = tuple(map(in_any_case, values)), tuple(map(in_any_case, items))
        if values and not any(fnmatchcase(text, glob) for glob in values):
            return False
        if condition.chip and not self._board.is_named(text):
            return False
        if not items:
            return True
        return any(item.matches_any(items) for item in items_of(pieces, separators))

    def _values_passed(self, tree: Tree, where: str) -> set[tuple[object, ...]]:
        if (tree, where) not in self._passed:
            command, flag = where.split(None, 1)
            tool = self._conditions.tools.tool(command)
            values: set[tuple[object, ...]] = set()
            for on in tool_calls(tree, tool):
                for target in flag_targets(tree, on, tool.flag(flag)):
                    values.update(map(_written_as, target.value.spellings))
            self._passed[tree, where] = values
        return self._passed[tree, where]


def _has_other_keyword(condition: Condition, target: Target) -> bool:
    assert isinstance(target, ApiTarget)
    others = target.use.keywords.keys() - condition.keyword_other_than
    return bool(others or target.use.unnamed)


def _any(answers: Iterable[Answer]) -> Answer:
    doubt: Answer = False
    for answer in answers:
        if answer is True:
            return True
        doubt = doubt or answer
    return doubt


def _written_as(pieces: Pieces) -> tuple[object, ...]:
    """What makes two spellings the same written value, whatever they have been through."""
    solid = [piece for piece in pieces if text_of([piece])]
    marks: list[object] = []
    for piece in solid or pieces[-1:]:
        if isinstance(piece, Literal):
            marks.append(piece.span)
        elif isinstance(piece, Unknown):
            marks.append(piece.reason)
        else:
            marks.append("")
    return tuple(marks)
