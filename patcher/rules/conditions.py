"""A rule's `when` and `unless`. Each answer is yes, no, or the unknown that it depends on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache

from patcher.recipe.model import Condition, Recipe, Rule
from patcher.recipe.resolve import tool_named
from patcher.rules.flags import describe
from patcher.rules.targets import Target, flag_targets, tool_calls
from patcher.tree.board import Board
from patcher.tree.list_items import items_of
from patcher.tree.nodes import Tree
from patcher.tree.values import Literal, Pieces, Unknown, text_of, unknowns

Answer = bool | Unknown


def _any(answers: Iterable[Answer]) -> Answer:
    listed = list(answers)
    return True if True in listed else next(filter(None, listed), False)


def _all(answers: Sequence[Answer]) -> Answer:
    return False if False in answers else next((a for a in answers if a is not True), True)


def _places(pieces: Pieces) -> tuple[object, ...]:
    """What makes two spellings the same written value, whatever they have been through."""
    solid = [p for p in pieces if not isinstance(p, Literal) or p.text] or pieces[-1:]
    return tuple(p.span if isinstance(p, Literal) else getattr(p, "reason", "") for p in solid)


class Conditions:
    def __init__(self, recipe: Recipe, rule: Rule, board: Board) -> None:
        self._recipe, self._rule, self._board = recipe, rule, board
        self._passed = cache(self._values_passed)
        self.doubts: list[tuple[Target, Unknown]] = []

    def filter(self, targets: Iterable[Target]) -> Iterator[Target]:
        """The targets, each with only the spellings that meet the conditions."""
        rule = self._rule
        for target in targets:
            kept = []
            for pieces in target.spellings or [()]:
                wanted = (
                    _any(self._holds(c, target, pieces) for c in rule.when) if rule.when else True
                )
                excused = _any(self._holds(c, target, pieces) for c in rule.unless)
                answer = _all([wanted, not excused if isinstance(excused, bool) else excused])
                if answer is True:
                    kept.append(pieces)
                # A variable that may not be the rule's at all is not worth a warning.
                elif answer and (wanted is True or not rule.variable):
                    self.doubts.append((target, answer))
            if len(kept) == len(target.spellings or [()]):
                yield target
            elif kept:
                yield replace(target, spellings=kept, partial=True)

    def _holds(self, condition: Condition, target: Target, pieces: Pieces) -> Answer:
        answers: list[Answer] = []
        if condition.contains:
            text = target.span.source.text.removeprefix("\ufeff").replace("\r\n", "\n")
            answers.append(bool(re.search(condition.contains, text, re.MULTILINE)))
        if condition.passed_to:
            answers.append(_places(pieces) in self._passed(target.tree, condition.passed_to))
        if condition.flag:
            others = flag_targets(target, describe(condition.flag, self._rule.tool))
            values = [(o, spelling) for o in others for spelling in o.spellings or [()]]
            answers.append(_any(self._of_value(condition, *value) for value in values))
        else:
            answers.append(self._of_value(condition, target, pieces))
        return _all(answers)

    def _of_value(self, condition: Condition, target: Target, pieces: Pieces) -> Answer:
        text = text_of(pieces)
        otherwise: Answer = next(iter(unknowns(pieces)), False)
        results = []
        if condition.value:
            results.append(any(fnmatchcase(text, glob) for glob in condition.value))
        if condition.item:
            items = items_of(pieces, target.separators)
            results.append(any(item.matches(glob) for item in items for glob in condition.item))
        if condition.chip:
            results.append(self._board.is_named(text))
        return all(results) or otherwise

    def _values_passed(self, tree: Tree, where: str) -> set[tuple[object, ...]]:
        command, name = where.split(None, 1)
        tool = tool_named(command, self._recipe.tools)
        return {
            _places(pieces)
            for call, arguments in tool_calls(tree, tool)
            for on in [Target(command, call.span, call.guards, arguments=arguments)]
            for target in flag_targets(on, describe(name, tool))
            for pieces in target.spellings
        }
