"""Which statements of a Python file can matter to a recipe.

A statement matters if it has text that a rule is about, or is linked to one that matters. What is
left out is always a whole top-level statement, or a whole member of a top-level class, so the code
that stays has the shape that it has in the file. A walk of it must end in the same edits and
messages as a walk of all. A property test holds that.
"""

import ast
from collections.abc import Callable, Sequence
from typing import NamedTuple

from patcher.languages.context import Context
from patcher.languages.python.links import LinkedStatement, StatementLinks
from patcher.languages.python.statement_words import StatementWords
from patcher.languages.shell.sourced_files import sourced_files
from patcher.text.ranges import Range
from patcher.tree.board import Board

_LONGEST_CHIP_LABEL = 60


class Excerpt(NamedTuple):
    kept: list[ast.AST]  # of a top-level class, the parts of its header and the members that stay
    left_out: list[Range]  # the first and last line of each of the others, in order


def excerpt_that_matters(module: ast.Module, context: Context) -> Excerpt | None:
    """None if nothing in the file does."""
    if not context.concerns:
        return Excerpt(list(module.body), [])
    links = StatementLinks(module)
    starts = [each for each in links.statements if _starts_work(each.words, context.concerns)]
    if not starts:
        return None

    about_chips = [each for each in links.statements if _names_a_chip(each.words, context.board)]
    wanted = links.spread(
        [*starts, *about_chips],
        with_callers=context.has_releases or bool(about_chips),
        with_tests=context.has_releases,
    )
    holders: set[ast.stmt] = set()
    for statement in links.statements:
        if statement in wanted or _imports_for_the_module(statement):
            holders.update(statement.holders)

    excerpt = Excerpt([], [])
    _choose(module.body, holders, excerpt, is_in_class=False)
    return excerpt


def _starts_work(words: StatementWords, concerns: Callable[[str], bool]) -> bool:
    if concerns(words.text):
        return True
    # Shell code may source a file that has the text.
    return bool(sourced_files("\n".join(words.strings).encode(errors="replace")))


def _names_a_chip(words: StatementWords, board: Board) -> bool:
    if not board.is_known:
        return False
    labels = [text for text in words.strings if len(text) <= _LONGEST_CHIP_LABEL]
    for _, attributes in words.chains:
        labels += filter(str.isupper, attributes)
    return any(map(board.is_chip, labels))


def _imports_for_the_module(statement: LinkedStatement) -> bool:
    if not isinstance(statement.node, ast.Import | ast.ImportFrom):
        return False
    scopes = statement.around.scopes
    return not scopes or not statement.words.bound.isdisjoint(scopes[0][1].declared_global)


def _choose(
    body: Sequence[ast.stmt], holders: set[ast.stmt], excerpt: Excerpt, *, is_in_class: bool
) -> None:
    """A statement goes with the lines above it, which hold its decorators and its comments."""
    for index, statement in enumerate(body):
        first_line = _last_line(body[index - 1]) + 1 if index else 1
        shares_a_line = statement.lineno < first_line
        if index + 1 < len(body) and body[index + 1].lineno == _last_line(statement):
            shares_a_line = True
        # A class keeps its first member, so that it has a body.
        must_stay = shares_a_line or (is_in_class and index == 0)

        if statement not in holders and not must_stay:
            excerpt.left_out.append((first_line, _last_line(statement)))
        elif isinstance(statement, ast.ClassDef) and not is_in_class:
            excerpt.kept.extend([*statement.decorator_list, *statement.bases, *statement.keywords])
            _choose(statement.body, holders, excerpt, is_in_class=True)
        else:
            excerpt.kept.append(statement)


def _last_line(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno
