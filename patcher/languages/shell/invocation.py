"""The words of a call of a builtin: its options and its operands."""

import re
from typing import NamedTuple

from patcher.text.source import Span
from patcher.tree.cursor import Cursor, word_starts
from patcher.tree.spellings import cut, spell, spellings
from patcher.tree.values import EMPTY, Pieces, Value, concat, either, known_text, text_of
from patcher.tree.words import first_word, vanishes

_LETTERS = re.compile(r"-[A-Za-z]+")


class Invocation(NamedTuple):
    name: str
    arguments: Value
    span: Span

    def options(self, valued: str = "") -> tuple[dict[str, Value], Value]:
        """The leading options, by letter, and the words after them."""
        found: dict[str, Value] = {}
        words = self.arguments
        while True:
            word, rest = first_word(words)
            if known_text(word) == "--":
                return found, rest
            letters = _letters_of(word or EMPTY, valued)
            if not word or not letters:
                return found, words
            found.update(dict.fromkeys(letters, EMPTY))
            if letters[-1] in valued:
                tails = [cut(pieces, len(letters) + 1) for pieces in spellings(word)]
                value: Value | None = either(map(concat, tails))
                if not any(tails):
                    value, rest = first_word(rest)
                found[letters[-1]] = value or EMPTY
            words = rest

    def operand(self) -> Value | None:
        """The first word after the options."""
        return first_word(self.options()[1])[0]

    def number(self) -> int:
        """The operand of `shift` or `break`."""
        text = known_text(self.operand()) or ""
        return int(text) if re.fullmatch("[0-9]{1,3}", text) else 1


def _letters_of(word: Value, valued: str) -> str:
    """The options in a word, up to one whose value is the rest of it, as in `-rd,`."""
    text = known_text(word)
    if text is None and valued:
        text = text_of(spellings(word)[0])
    letters = _LETTERS.match(text or "")
    if not letters:
        return ""
    for end, letter in enumerate(letters[0], 1):
        if letter in valued:
            return letters[0][1:end]
    return letters[0][1:] if letters[0] == text else ""


def each_word(words: Value) -> list[Value]:
    """Each word that may be among them. Words that end at one place are one, as a choice."""
    by_end: dict[Cursor, dict[Pieces, None]] = {}
    for start in word_starts(Cursor(words)):
        for pieces, end in spell(start).found:
            if not vanishes(*pieces):
                by_end.setdefault(end, {})[pieces] = None
    return [either(map(concat, spelled)) for spelled in by_end.values()]


def known_words(words: Value) -> list[str]:
    """The words, as far as they are known."""
    texts: list[str] = []
    while True:
        word, words = first_word(words)
        text = known_text(word)
        if not text:
            return texts
        texts.append(text)
