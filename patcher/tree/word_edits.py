"""Homes: the word, string or list element in which a literal is written.

A front end says how whole elements come and go. Words inside a string are handled here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from patcher.errors import CannotEdit
from patcher.text.source import Edit, Span
from patcher.tree.values import Literal

_LINE_END = re.compile(r"[ \t]*(\\?)\r?\n")
_BLANKS = re.compile(r"[ \t]*")
APART = "its words are not written side by side"


class WrittenWord:
    span: Span
    siblings: Sequence[WrittenWord] = ()  # empty unless it is an element of a command or a list
    index = 0

    def characters(self) -> Iterator[tuple[int, int, str]]:
        """Start, end and meaning of each character. An expansion is one NUL character."""
        raise NotImplementedError

    def element(self, words: Sequence[str]) -> str:
        """Words, written as elements."""
        raise NotImplementedError

    def remove_elements(self, last: WrittenWord) -> Edit:
        raise NotImplementedError

    def insert_after(self, words: Sequence[str]) -> Edit:
        raise NotImplementedError

    def join_next(self) -> Edit:
        """Make one element of this one and the next."""
        raise NotImplementedError

    def replace(self, span: Span, text: str) -> Edit:
        """Other text, or none, in the place of words inside this string."""
        return Edit(span, text)

    def sibling(self, distance: int) -> WrittenWord:
        if self.index + distance >= len(self.siblings):
            raise CannotEdit(APART)
        return self.siblings[self.index + distance]


def _home(first: Literal) -> WrittenWord:
    if first.word is None or first.quote is None:
        raise CannotEdit("it is worked out by the script, not written in it")
    return first.word


def _is_element(first: Literal) -> bool:
    return bool(_home(first).siblings) and not (first.split or first.embedded)


def _words_in_string(first: Literal, count: int) -> list[Span]:
    """The spans of `count` words, from this literal on, in the string that holds it."""
    source, start, _ = first.span
    spans: list[Span] = []
    quote, between = "", True
    for low, high, character in _home(first).characters():
        if low < start:
            continue
        continues = character == "\\" and source.text[high : high + 1] in "\r\n"
        if not quote and (character.isspace() or continues):
            if character == "\n" and first.embedded and "\\" not in source.text[low - 2 : low]:
                break
            between = True
            continue
        if not quote and first.embedded and character in ";&|<>)`":
            break
        if first.embedded and character in "'\"" and quote in ("", character):
            quote = "" if quote else character
        if between and len(spans) == count:
            break
        spans.append(Span(source, low if between else spans.pop().start, high))
        between = False
    if len(spans) < count or quote or spans[-1].text.endswith("="):
        raise CannotEdit(APART)
    return spans


def _extent(first: Literal, count: int) -> Span:
    words = _words_in_string(first, count)
    span = Span(first.span.source, words[0].start, words[-1].end)
    if span.text.count('"') % 2 or span.text.count("'") % 2:
        raise CannotEdit("it is written across quotes")
    return span


def remove_words(first: Literal, count: int) -> Edit:
    """Take out the word that begins with this literal, and the `count - 1` after it."""
    home = _home(first)
    if _is_element(first):
        if first.pinned:
            raise CannotEdit("the words after it would change their positions")
        return home.remove_elements(home.sibling(count - 1))
    if not (first.split or first.embedded):
        raise CannotEdit("an empty argument would be left in its place")
    span = _extent(first, count)
    if home.siblings and span == home.span and first.pinned:
        return Edit(span, '""')
    return home.replace(with_spacing(span), "")


def remove_element(only: Literal) -> Edit:
    """Take out the element of a list that holds this literal and nothing else."""
    home = _home(only)
    if only.pinned or not home.siblings or "".join(c for *_, c in home.characters()) != only.text:
        raise CannotEdit("it is not an element of the list on its own")
    return home.remove_elements(home)


def replace_words(first: Literal, count: int, words: Sequence[str]) -> Edit:
    home = _home(first)
    if _is_element(first):
        if first.pinned and count != len(words):
            raise CannotEdit("the words after it would change their positions")
        span = Span(home.span.source, home.span.start, home.sibling(count - 1).span.end)
        return Edit(span, home.element(words))
    return home.replace(_extent(first, count), _as_string(first, words))


def add_words(last: Literal, words: Sequence[str]) -> Edit:
    """Write words after the one that ends with this literal."""
    if _is_element(last) and not last.pinned:
        return _home(last).insert_after(words)
    if not (last.split or last.embedded):
        raise CannotEdit("there is no place for another word")
    end = last.slice(len(last.text))
    return Edit(end.span, _as_string(end, ["", *words]))


def join_words(first: Literal) -> Edit:
    """Close the gap between the word that begins with this literal and the next."""
    if _is_element(first):
        if first.pinned:
            raise CannotEdit("the words after it would change their positions")
        return _home(first).join_next()
    one, two = _words_in_string(first, 2)
    return Edit(Span(one.source, one.end, two.start), "")


def _as_string(place: Literal, words: Sequence[str]) -> str:
    """Words inside a string, where a bare space is what parts them."""
    if len(words) > 1 and not (place.split or place.embedded):
        raise CannotEdit("there is no place for another word")
    spelled = [place.rewrite(word).text if word else "" for word in words]
    if len(words) > 1 and _home(place).span.text[-1:] not in "'\"\n":
        raise CannotEdit("there is no place for another word")
    return " ".join(spelled)


def with_spacing(span: Span) -> Span:
    """A span to delete, with the blanks, or the line, that would be left over."""
    source, start, end = span
    text = source.text
    left = _skip_blanks_back(text, start)
    blanks = _BLANKS.match(text, end)
    assert blanks
    if left and text[left - 1] != "\n":
        return Span(source, left, end) if left < start else Span(source, start, blanks.end())
    above = left - (2 if text.endswith("\r\n", 0, left) else 1)
    continued = left > 0 and text.endswith("\\", 0, above)
    line_end = _LINE_END.match(text, end)
    if continued and (end == len(text) or (line_end and not line_end[1])):
        return Span(source, _skip_blanks_back(text, above - 1), end)
    # A line that holds the only blank between its neighbours has to stay.
    if line_end and not (continued and text[above - 2] not in " \t"):
        return Span(source, left, line_end.end())
    return Span(source, start, blanks.end())


def _skip_blanks_back(text: str, offset: int) -> int:
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return offset
