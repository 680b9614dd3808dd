"""The statements of a block, and the words of a list, that may be siblings for different chips."""

import re
from collections.abc import Hashable, Iterator, Sequence

from patcher.languages.shell.process import Shell
from patcher.languages.shell.syntax import (
    Chain,
    Command,
    FunctionDefinition,
    Pipeline,
    Statement,
    Word,
)
from patcher.languages.siblings import DEFINITION, Sibling, sibling_arms

_FIRST_WORD = re.compile(r"(?P<variable>\w+)\+?=|\S+")


def note_block(shell: Shell, statements: Sequence[Statement]) -> None:
    if len(statements) > 1 and _is_to_search(shell, statements[0]):
        shell.sibling_arms.update(sibling_arms(shell.flow, _statements(shell, statements)))


def note_rows(shell: Shell, words: Sequence[Word]) -> None:
    """As in `for row in "a 1" "b 2"`. A chip's name alone is no row."""
    if len(words) < 2 or not _is_to_search(shell, words[0]):
        return
    rows = []
    for word in words:
        if re.search("[ :,|]", word.written) and not word.written.startswith("["):
            rows.append(Sibling(word, shell.word_span(word), "row", "", is_named_by_text=True))
    shell.sibling_arms.update(sibling_arms(shell.flow, rows))


def _is_to_search(shell: Shell, first: Hashable) -> bool:
    if first in shell.searched_for_siblings:
        return False
    shell.searched_for_siblings.add(first)
    return shell.flow.context.board.names_several_chips(shell.code.source.text)


def _statements(shell: Shell, statements: Sequence[Statement]) -> Iterator[Sibling]:
    for statement in statements:
        span = shell.span(statement)
        first = _FIRST_WORD.match(shell.code.source.text, statement.start, statement.end)
        if isinstance(statement, FunctionDefinition):
            yield Sibling(statement, span, DEFINITION, statement.name)
        elif not first or not isinstance(statement, Command | Chain | Pipeline):
            continue
        elif first["variable"]:
            yield Sibling(statement, span, "variable", first["variable"])
        elif first[0] not in ("[", "[[", "test"):  # a test is a ladder of its own
            yield Sibling(statement, span, "call", first[0], is_named_by_text=True)
