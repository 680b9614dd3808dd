"""The conditions that are about a call as a whole: its program's path, and its words."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from patcher.recipe.model import Condition
from patcher.rules.arguments import hidden_flags, read_arguments
from patcher.rules.targets import ToolCall
from patcher.tree.cursor import word_starts
from patcher.tree.spellings import spell, spell_next_word
from patcher.tree.values import Literal, Origin, Pieces, Unknown, Value, text_of, unknowns

Answer = bool | Unknown  # yes, no, or the unknown that it depends on


def is_on_the_call(condition: Condition) -> bool:
    return bool(
        condition.path or condition.word or condition.first_word or condition.flag_other_than
    )


def holds_for_call(condition: Condition, on: ToolCall) -> Answer:
    answers: list[Answer] = []
    if condition.path:
        paths = [program.path.replace("\\", "/") for program in on.programs]
        answers.append(any(_matches(path, condition.path) for path in paths))
    if condition.first_word:
        words = [word.pieces for word in spell_next_word(on.arguments)]
        answers.append(_any_matches(words, condition.first_word, condition))
    if condition.word:
        words = []
        for start in word_starts(on.arguments):
            if _may_begin(start.value, condition.word):
                words += spell(start).distinct()
        answers.append(_any_matches(words, condition.word, condition))
    if condition.flag_other_than:
        answers.append(bool(other_flags(condition, on)))
    if False in answers:
        return False
    return next((answer for answer in answers if isinstance(answer, Unknown)), True)


def other_flags(condition: Condition, on: ToolCall) -> list[str]:
    """As a message names them."""
    allowed: set[str] = set()
    for name in condition.flag_other_than:
        allowed.update(on.tool.flag(name).spellings)
    others = []
    for argument in read_arguments(on.arguments, on.tool, only_flags=True):
        hidden = hidden_flags(argument)
        if argument.flag and argument.flag not in allowed:
            others.append(argument.flag.replace("\0", "..."))
        elif hidden and not condition.written:
            others.append(f"any flags from {hidden.reason}")
    return list(dict.fromkeys(others))


def _may_begin(first_piece: Value, globs: Sequence[str]) -> bool:
    """A quick no, as one word may have hundreds of spellings."""
    if not isinstance(first_piece, Literal):
        return True
    for glob in globs:
        fixed_start = re.split(r"[*?[]", glob)[0]
        if fixed_start.startswith(first_piece.text) or first_piece.text.startswith(fixed_start):
            return True
    return False


def _matches(text: str, globs: Sequence[str]) -> bool:
    return any(fnmatchcase(text, glob) for glob in globs)


def _any_matches(words: Sequence[Pieces], globs: Sequence[str], condition: Condition) -> Answer:
    if any(_matches(text_of(pieces), globs) for pieces in words):
        return True
    for pieces in () if condition.written else words:
        for unknown in unknowns(pieces):
            if unknown.origin is not Origin.NEVER:
                return unknown
    return False
