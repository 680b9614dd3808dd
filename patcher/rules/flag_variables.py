"""The flags in a variable that a tool's description lists, which reach it by an unseen call."""

import re
from collections.abc import Iterator

from patcher.errors import CannotEdit
from patcher.rules.tools import KnownTool
from patcher.tree.cursor import Cursor
from patcher.tree.held_words import HeldWords
from patcher.tree.leaves import transform
from patcher.tree.nodes import Program, Tree
from patcher.tree.values import BREAK, Literal, Value, concat
from patcher.tree.words import split
from patcher.tree.written_words import WrittenWord

_PIECE = re.compile(r"""(?P<quoted>"[^"]*"|'[^']*')|(?P<quote>["'])|[^"']+""")


def flags_in_variables(tree: Tree, tool: KnownTool) -> Iterator[HeldWords]:
    if not tool.flag_variables:
        return
    for binding in tree.bindings:
        separator = tool.flag_variables.get(binding.name)
        if separator is None:
            continue
        if separator.strip():
            words = _parted_at(binding.value, separator)
        else:
            words = transform(binding.value, _parted_at_blanks)
        words = concat([words, BREAK])
        program = Program(tool.programs[0], None, Cursor(words))
        yield HeldWords(binding.span, words, [program], binding.guards)


def _parted_at_blanks(leaf: Value) -> Value:
    """Quotes in the text hold a word together, and are no part of it."""
    if not isinstance(leaf, Literal) or not leaf.text:
        return split(leaf)
    parts: list[Value] = []
    for found in _PIECE.finditer(leaf.text):
        start, end = found.span()
        if found["quoted"]:
            parts.append(leaf.slice(start + 1, end - 1).but(split=True))
        elif not found["quote"]:
            parts.append(split(leaf.slice(start, end)))
    return concat(parts)


class _SeparatedWords(WrittenWord):
    """A string whose words are not parted by blanks. They may change, but not come or go."""

    def __init__(self, string: WrittenWord, separator: str) -> None:
        self.span = string.span
        self._separator = separator

    def check_survives_splitting(self, old: str, new: str) -> None:
        if self._separator in new:
            raise CannotEdit(f"a {self._separator!r} would end the flag there")


def _parted_at(value: Value, separator: str) -> Value:
    strings: dict[WrittenWord, _SeparatedWords] = {}

    def in_separated_words(leaf: Value) -> Value:
        if not isinstance(leaf, Literal) or not leaf.word:
            return leaf
        string = strings.setdefault(leaf.word, _SeparatedWords(leaf.word, separator))
        return leaf.but(word=string)

    return split(transform(value, in_separated_words), separator)
