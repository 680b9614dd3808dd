"""The word, string or list element in which a literal is written.

This is all that an action knows of a language. Each front end says here how its words come and go.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from patcher.errors import CannotEdit
from patcher.text.mapped import Run
from patcher.text.source import Edit, Span

APART = "its words are not written side by side"
NO_PLACE = "there is no place for another word"


class WrittenWord:
    span: Span
    siblings: Sequence[WrittenWord] = ()  # empty unless it is an element of a command or a list
    index = 0

    def runs(self) -> list[Run]:
        """Its text, with a NUL for each expansion."""
        raise CannotEdit("it is not written as a string")

    def line_break(self, place: Span) -> str | None:
        """What starts a new line there, if the string has lines that are written as such."""
        return None

    def sibling(self, distance: int) -> WrittenWord:
        if self.index + distance >= len(self.siblings):
            raise CannotEdit(APART)
        return self.siblings[self.index + distance]

    def append(self, text: str) -> Edit:
        """Write this at its end, so that it is a part of the word."""
        last = self.runs()[-1]
        if not last.quote:
            raise CannotEdit("its end is not written out here")
        return Edit(last.span.at_end(), last.quote(text, last.span.at_end()))

    # As one element among its siblings.

    def element(self, words: Sequence[str]) -> str:
        """Words, written as elements."""
        raise NotImplementedError

    def remove_elements(self, last: WrittenWord) -> Edit:
        raise NotImplementedError

    def remove_leading(self) -> Edit:
        """Where all the elements before it go too."""
        return self.remove_elements(self)

    def insert_after(self, words: Sequence[str]) -> Edit:
        raise NotImplementedError

    def join_next(self) -> Edit:
        """Make one element of this one and the next."""
        raise NotImplementedError

    # As a string that holds several words, which are parted later or run as code.

    def inner_words(self, start: int, count: int, *, is_code: bool) -> list[Span]:
        """The spans of `count` words, from this offset on."""
        raise CannotEdit(APART)

    def replace_inner(self, words: Sequence[Span], spelled: Sequence[str]) -> Edit:
        raise CannotEdit(APART)

    def remove_inner(self, words: Sequence[Span], *, keeps_position: bool) -> Edit:
        """`keeps_position`: if nothing is left of the string, an empty one has to stay."""
        raise CannotEdit(APART)

    def joined_inner(self, spelled: Sequence[str]) -> str:
        """Words that are already quoted, as text for this string."""
        raise CannotEdit(NO_PLACE)

    def check_survives_splitting(self, old: str, new: str) -> None:
        """Raises CannotEdit if the new text would not stay one word where the old one did."""


_Word = TypeVar("_Word", bound=WrittenWord)


def as_siblings(words: list[_Word]) -> list[_Word]:
    """Tell words that they are the elements of one command or list."""
    for index, word in enumerate(words):
        word.siblings = words
        word.index = index
    return words
