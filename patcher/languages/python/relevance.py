"""Which statements of a Python file can matter to a recipe.

A statement matters if it has text that a rule is about, or is linked to one that matters. What is
left out is always a whole top-level statement, or a whole member of a top-level class, so the code
that stays has the shape that it has in the file. A walk of it must end in the same edits and
messages as a walk of all. A property test holds that.
"""

import ast
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.project.project_file import uses_one_of
from patcher.languages.python.dotted_uses import DottedUses
from patcher.languages.python.links import LinkedStatement, StatementLinks
from patcher.languages.python.local_text import statements_with_the_text
from patcher.languages.python_ast.statement_words import StatementWords, words_of_each
from patcher.languages.shell.sourced_files import sourced_files
from patcher.text.ranges import Range
from patcher.tree.board import Board

WORTH_A_TRIAL = 300  # linked statements
_LONGEST_CHIP_LABEL = 60
_ASKS_FOR_A_RELEASE = re.compile("(?i)version|hasattr")
_PROSE_WORD = re.compile(r"[^./]{1,60}\.*")


class Trial(NamedTuple):
    """Of an excerpt that leaves out more than is sure to be right. Each range is of lines."""

    starts: list[Range]  # the statements that have a rule's text
    sure: list[Range]  # those and the others whose values were followed to every use


class Excerpt(NamedTuple):
    kept: list[ast.AST]  # of a top-level class, the parts of its header and the members that stay
    left_out: list[Range]  # the first and last line of each of the others, in order
    trial: Trial | None = None
    # The simple statements without which a dotted name, or a test of a release, may be missed.
    for_names: Sequence[Range] = ()


def excerpt_that_matters(module: ast.Module, path: str, context: Context) -> Excerpt | None:
    """None if nothing in the file does."""
    if not context.concerns:
        return Excerpt(list(module.body), [])
    all_words = list(words_of_each(module.body))
    crossing = _leaving_the_file(all_words, context)
    with_text = list(crossing)
    for words in all_words:
        if context.concerns(words.text) or _may_source_a_file(words, path, context):
            with_text.append(words)
    dotted_uses = DottedUses(all_words, context.dotted_names) if context.dotted_names else None
    if dotted_uses:
        with_text += dotted_uses.statements()
    if not with_text:
        return None

    links = StatementLinks(module, all_words)
    starts = links.statements_with(with_text)
    about_chips = [each for each in links.statements if _names_a_chip(each.words, context.board)]
    about_chips += _possible_siblings(links.statements, context.board)
    set_any_name = [each for each in links.statements if _may_set_any_name(each.words)]
    wanted = links.spread(
        [*starts, *about_chips, *set_any_name],
        with_callers=context.has_releases or bool(about_chips),
        with_tests=context.has_releases,
    )
    needs_all_links = about_chips or set_any_name or crossing or context.has_releases
    needs_all_links = needs_all_links or context.has_patterns
    if context.may_try_less and not needs_all_links and len(wanted) >= WORTH_A_TRIAL:
        local = statements_with_the_text(starts, links)
        if local:
            sure = [_lines(each.node) for each in local if not each.words.nested]
            trial = Trial([_lines(each.node) for each in starts], sure)
            return _excerpt_with(local, module, links)._replace(trial=trial)
    excerpt = _excerpt_with(wanted, module, links)
    if not dotted_uses or not context.only_names:
        return excerpt
    on_releases = [words for words in all_words if _ASKS_FOR_A_RELEASE.search(words.text)]
    for_names = [*with_text, *dotted_uses.handing_around(), *on_releases]
    return excerpt._replace(for_names=[_lines(each.node) for each in for_names if not each.nested])


def _leaving_the_file(
    all_words: Sequence[StatementWords], context: Context
) -> list[StatementWords]:
    """Those that may run a script that matters, or use such a name of another module."""
    names: set[str] = set().union(*context.opened.values())
    for lead in context.leads:
        names |= lead.leading_names
    if not names and not context.leads:
        return []
    return [words for words in all_words if uses_one_of(words, names, context.leads)]


def excerpt_with_statements(module: ast.Module, statements: set[ast.stmt]) -> Excerpt:
    """These top-level statements, each as a whole."""
    holders = set(statements)
    for statement in statements:
        if isinstance(statement, ast.ClassDef):
            holders.update(statement.body)
    excerpt = Excerpt([], [])
    _choose(module.body, holders, excerpt, is_in_class=False)
    return excerpt


def _excerpt_with(
    wanted: set[LinkedStatement], module: ast.Module, links: StatementLinks
) -> Excerpt:
    holders: set[ast.stmt] = set()
    for statement in links.statements:
        if statement in wanted or _imports_for_the_module(statement):
            holders.update(statement.holders)

    excerpt = Excerpt([], [])
    _choose(module.body, holders, excerpt, is_in_class=False)
    return excerpt


def _may_source_a_file(words: StatementWords, path: str, context: Context) -> bool:
    """That file may have the text. Prose, as in f"{name}. Please retry", names no file."""
    for sourced in sourced_files("\n".join(words.strings).encode(errors="replace")):
        if not _PROSE_WORD.fullmatch(sourced.path):
            return True
        beside_the_program = os.path.join(os.path.dirname(path), sourced.path)
        if _is_there(beside_the_program, context) or _is_there(sourced.path, context):
            return True
    return False


def _is_there(path: str, context: Context) -> bool:
    try:
        return context.load(path) is not None
    except PatcherError:  # it cannot be read, and the walk says so if that matters
        return True


def _possible_siblings(
    statements: Sequence[LinkedStatement], board: Board
) -> list[LinkedStatement]:
    if not board.names_several_chips("\n".join(each.words.text for each in statements)):
        return []
    return [each for each in statements if board.chips_in(each.words.text)]


def _may_set_any_name(words: StatementWords) -> bool:
    if "setattr" in words.names:
        return any(chain == ("sys", ["modules"]) for chain in words.chains)
    return not words.names.isdisjoint(("exec", "globals", "locals"))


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


def _lines(statement: ast.stmt) -> Range:
    return statement.lineno, _last_line(statement)


def _last_line(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno
