"""Removing, replacing, adding and joining whole words, wherever they are written.

A word is either an element of its own, in a command or a list, or one of several inside a string.
"""

from collections.abc import Sequence

from patcher.errors import CannotEdit
from patcher.text.source import Edit, Span
from patcher.tree.values import WORKED_OUT, Literal
from patcher.tree.written_words import NO_PLACE, WrittenWord

_WOULD_MOVE = "the words after it would change their positions"


def remove_words(first: Literal, count: int) -> Edit:
    """Take out the word that begins with this literal, and the `count - 1` after it."""
    word = _word_of(first)
    if is_element(first):
        if first.pinned:
            raise CannotEdit(_WOULD_MOVE)
        return word.remove_elements(word.sibling(count - 1))
    if not first.is_among_words:
        raise CannotEdit("an empty argument would be left in its place")
    return word.remove_inner(_inner_words(first, count), keeps_position=first.pinned)


def remove_leading_word(first: Literal) -> Edit:
    """Take out a word, where all those before it go too."""
    if is_element(first) and not first.pinned:
        return _word_of(first).remove_leading()
    return remove_words(first, 1)


def remove_element(only: Literal) -> Edit:
    """Take out the element of a list that holds this literal and nothing else."""
    word = _word_of(only)
    if only.pinned or not word.siblings or _meaning(word) != only.text:
        raise CannotEdit("it is not an element of the list on its own")
    return word.remove_elements(word)


def replace_words(first: Literal, count: int, new: Sequence[str]) -> Edit:
    word = _word_of(first)
    if not is_element(first):
        return word.replace_inner(_inner_words(first, count), _quoted_for(first, new))
    if first.pinned and count != len(new):
        raise CannotEdit(_WOULD_MOVE)
    last = word.sibling(count - 1)
    return Edit(word.span.up_to(last.span.end), word.element(_as_elements(first, new)))


def add_words(last: Literal, new: Sequence[str]) -> Edit:
    """Write words after the one that ends with this literal."""
    word = _word_of(last)
    if is_element(last) and not last.pinned:
        return word.insert_after(_as_elements(last, new))
    end = last.slice(len(last.text))
    return Edit(end.span, word.joined_inner(_quoted_for(end, ["", *new])))


def join_words(first: Literal) -> Edit:
    """Close the gap between the word that begins with this literal and the next."""
    if not is_element(first):
        one, other = _inner_words(first, 2)
        return Edit(Span(one.source, one.end, other.start), "")
    if first.pinned:
        raise CannotEdit(_WOULD_MOVE)
    return _word_of(first).join_next()


def _word_of(literal: Literal) -> WrittenWord:
    if literal.word is None or literal.quote is None:
        raise CannotEdit(WORKED_OUT)
    return literal.word


def is_element(literal: Literal) -> bool:
    return bool(_word_of(literal).siblings) and not literal.is_among_words


def _as_elements(neighbour: Literal, words: Sequence[str]) -> Sequence[str]:
    if not neighbour.as_element:
        return words
    return [neighbour.as_element(word, neighbour.span) for word in words]


def _meaning(word: WrittenWord) -> str:
    return "".join(run.text for run in word.runs())


def _inner_words(first: Literal, count: int) -> list[Span]:
    return _word_of(first).inner_words(first.span.start, count, is_code=bool(first.embedded))


def _quoted_for(place: Literal, words: Sequence[str]) -> list[str]:
    if len(words) > 1 and not place.is_among_words:
        raise CannotEdit(NO_PLACE)
    return [place.rewrite(word).text if word else "" for word in words]
