"""Words that are carried into shell code: by `shlex.quote`, or by a list that is joined.

No quotes are put into the text. What the program will quote is only marked, and the shell that
reads it takes the mark off. So new text is quoted exactly once: by the program, or else by us.
"""

import shlex
from collections.abc import Sequence

from patcher.errors import CannotEdit
from patcher.languages.shell import quoting
from patcher.text.mapped import as_it_is
from patcher.text.source import Edit, Quoter, Span
from patcher.tree.leaves import literals, transform
from patcher.tree.values import Break, Literal, Value
from patcher.tree.written_words import WrittenWord

_BLANKS = frozenset(" \t")
_SHELL_SYNTAX = frozenset("\n'\"\\$`;&|<>()#")


def quoted(words: Value) -> Value:
    """As `shlex.quote` gives each of them."""
    return transform(words, _quoted_leaf)


def _quoted_leaf(leaf: Value) -> Value:
    return leaf.but(quotings=leaf.quotings + 1)


def quoted_for_blanks(words: Value) -> Value:
    """As `list2cmdline` gives them. It hides blanks from a shell, and nothing else."""

    def mark(leaf: Value) -> Value:
        if isinstance(leaf, Break) and leaf.word:
            leaf = Break(_CarriedElement(leaf.word, _plain_but_for_blanks))
        elif isinstance(leaf, Literal):
            leaf = _layered(leaf, _plain_but_for_blanks)
            if not _SHELL_SYNTAX.isdisjoint(leaf.text):
                return leaf
        return _quoted_leaf(leaf)

    return transform(words, mark)


def stay_words(words: Value) -> bool:
    """Whether a shell would part them into the same words again, once they are joined."""
    return all(each.quotings or _is_plain(each.text) for each in literals(words))


def _is_plain(text: str) -> bool:
    return _SHELL_SYNTAX.isdisjoint(text) and _BLANKS.isdisjoint(text)


def as_joined(words: Value) -> Value:
    """Words that stay words are still edited as elements of their list, after it is joined."""

    def mark(leaf: Value) -> Value:
        if isinstance(leaf, Literal) and not leaf.quotings and not leaf.as_element:
            return leaf.but(as_element=as_it_is)
        return leaf

    return transform(words, mark) if stay_words(words) else words


def is_element(literal: Literal) -> bool:
    """Whether it is in an element of a list, and that is one word of the code."""
    is_carried = literal.quotings or literal.as_element
    return bool(is_carried and literal.word and literal.word.siblings)


def read_by_shell(leaf: Value, quote: Quoter, *, in_quotes: bool) -> Value:
    """A piece of code, as a piece of a word. `quote` spells text for its place in the code."""
    if not leaf.quotings:
        return _layered(leaf, quote) if isinstance(leaf, Literal) else leaf
    if not in_quotes:
        return leaf.but(quotings=leaf.quotings - 1)
    # Quotes inside other quotes are text, or end those, so only what needs none is safe.
    if isinstance(leaf, Literal):
        return _layered(leaf, _needing_no_quotes)
    return leaf


def parted_again(words: Value) -> Value:
    """Words that stay words, as a shell reads them when they are joined."""

    def read(leaf: Value) -> Value:
        if isinstance(leaf, Break) and leaf.word and not leaf.quotings:
            return Break(_CarriedElement(leaf.word, quoting.bare))
        return read_by_shell(leaf, quoting.bare, in_quotes=False)

    return transform(words, read)


def _layered(literal: Literal, quote: Quoter) -> Literal:
    if not literal.quote:
        return literal
    as_element = literal.as_element and quoting.layered(quote, literal.as_element)
    is_a_guard = quote in (_needing_no_quotes, _plain_but_for_blanks)
    if is_a_guard and not as_element and _is_plain(literal.text):
        as_element = quote
    return literal.but(quote=quoting.layered(quote, literal.quote), as_element=as_element)


def _needing_no_quotes(text: str, span: Span) -> str:
    if text and shlex.quote(text) != text:
        raise CannotEdit(f"{text!r} would not reach the program as it is, through those quotes")
    return text


def _plain_but_for_blanks(text: str, span: Span) -> str:
    _needing_no_quotes(text.replace(" ", ""), span)
    return text


class _CarriedElement(WrittenWord):
    def __init__(self, element: WrittenWord, quote: Quoter) -> None:
        self._element = element
        self._quote = quote
        self.span = element.span

    def insert_after(self, words: Sequence[str]) -> Edit:
        return self._element.insert_after([self._quote(word, self.span) for word in words])
