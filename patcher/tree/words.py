"""Values that are sequences of words: splitting, joining, and picking by position."""

import re
from collections import deque
from collections.abc import Iterable
from functools import cache, lru_cache

from patcher import limits
from patcher.tree.cursor import END, Cursor, next_words, reach, word_starts
from patcher.tree.leaves import literals, marked, transform
from patcher.tree.spellings import spell
from patcher.tree.values import (
    BREAK,
    EMPTY,
    Break,
    Choice,
    Concat,
    Literal,
    Pieces,
    Unknown,
    Value,
    capped,
    concat,
    either,
    is_many,
    options_of,
)

BLANKS = " \t\n\r"


def as_words(values: Iterable[Value]) -> Value:
    """Each value as a word, with a break after it."""
    parts: list[Value] = []
    for value in values:
        parts += (value, BREAK)
    return concat(parts)


@cache
def _field_or_separator(separators: str) -> re.Pattern[str]:
    if not separators:
        return re.compile(".+", re.DOTALL)
    return re.compile(f"[^{re.escape(separators)}]+|(?P<separator>.)", re.DOTALL)


def split(value: Value, separators: str = BLANKS, done: dict[Value, Value] | None = None) -> Value:
    """The value as words. An empty literal stays, since it is a place to write a value."""
    pattern = _field_or_separator(separators)

    def split_leaf(leaf: Value) -> Value:
        if isinstance(leaf, Unknown):
            return leaf.but(split=True)
        if not isinstance(leaf, Literal) or leaf.solid:
            return leaf
        whole = leaf.but(split=True)
        if not leaf.text:
            return whole
        parts: list[Value] = []
        for found in pattern.finditer(leaf.text):
            if found.lastgroup == "separator":
                parts.append(BREAK)
            else:
                parts.append(whole.slice(*found.span()))
        return concat(parts)

    return transform(value, split_leaf, done)


def trimmed(words: Value) -> Value:
    """The words without the breaks before the first and after the last."""
    return _without_breaks_at(_without_breaks_at(words, -1), 0)


def _without_breaks_at(words: Value, end: int) -> Value:
    if isinstance(words, Break):
        return EMPTY
    if not words.has_breaks:
        return words
    if isinstance(words, Choice):
        return either([_without_breaks_at(option, end) for option in words.parts])
    assert isinstance(words, Concat)
    parts = deque(words.parts)
    while parts:
        parts[end] = _without_breaks_at(parts[end], end)
        if parts[end] is not EMPTY:
            break
        del parts[end]
    if tuple(parts) == words.parts:
        return words
    return concat(parts)


def join(words: Value, separator: Value) -> Value:
    if not words.has_breaks:
        return words
    return transform(trimmed(words), lambda leaf: separator if isinstance(leaf, Break) else leaf)


def vanishes(*parts: Value) -> bool:
    """Whether splitting leaves no word of these parts."""
    for part in parts:
        if not isinstance(part, Literal) or part.text or not part.split:
            return False
    return True


@lru_cache(maxsize=64)
def first_word(words: Value) -> tuple[Value | None, Value]:
    """The first word, or None where there can be none, and the words after it."""
    heads: list[Value] = []
    rests: list[Value] = []
    stack: list[tuple[Cursor, tuple[Value, ...]]] = [(Cursor(words), ())]
    seen = set()
    while stack:
        state = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        if len(heads) > limits.SPELLINGS or len(seen) > limits.VALUE_PIECES:
            return capped(words), capped(words).but(many=True)
        cursor, head = state
        value = cursor.value
        if is_many(value):
            # It may give the first word and more, or no word at all.
            heads.append(concat([*head, value.but(many=False)]))
            rests.append(cursor.remainder())
            stack.append((cursor.rest, ()))
        elif value is EMPTY:
            stack.append((cursor.rest, head))
        elif not value.has_breaks:
            stack.append((cursor.rest, (*head, value)))
        elif not cursor.at_break:
            for following in reversed(cursor.next):
                stack.append((following, head))
        elif not vanishes(*head):
            heads.append(concat(head))
            rests.append(cursor.rest.remainder())
        elif cursor is not END:
            stack.append((cursor.rest, ()))
    if not heads:
        return None, EMPTY
    return either(heads), either(rests)


def words_after(words: Value, count: int) -> Value:
    for _ in range(count):
        words = first_word(words)[1]
    return words


def word_at(words: Value, index: int, missing: Value) -> Value:
    """A word by position. Where the position itself is uncertain, the word is doubtful."""
    word, may_be_missing = _word_at(words, index)
    if word is None:
        return missing
    if may_be_missing:
        return either([word, missing])
    return word


@lru_cache(maxsize=64)  # a function reads its arguments again and again
def _word_at(words: Value, index: int) -> tuple[Value | None, bool]:
    word = None
    is_doubtful = False
    may_be_missing = False
    for _ in range(index + 1):
        is_doubtful |= _starts_in_doubt(words)
        may_be_missing |= END in reach([Cursor(words)], _is_part_of_a_word)
        word, words = first_word(words)
        if word is None:
            return None, True
    assert word is not None
    if is_doubtful:
        return marked(word, pinned=True, doubtful=True), may_be_missing
    return marked(word, pinned=True), may_be_missing


def _is_part_of_a_word(cursor: Cursor) -> bool:
    return cursor.in_word and not vanishes(cursor.value)


def _starts_in_doubt(words: Value) -> bool:
    """Whether the first thing in it may be no word, or several."""
    cursor = Cursor(words)
    while cursor is not END and (cursor.at_break or isinstance(cursor.value, Concat)):
        cursor = cursor.next[0]
    value = cursor.value
    if isinstance(value, Unknown):
        return value.many
    return value.has_breaks or any(vanishes(option) for option in options_of(value))


def surely_has_words(words: Value) -> bool:
    first = next_words(Cursor(words))
    return len(first) == 1 and isinstance(first[0].value, Literal) and not _starts_in_doubt(words)


def with_word(words: Value, index: int, value: Value) -> Value:
    """The words with one of them replaced, or added at the end."""
    before: list[Value] = []
    for _ in range(index):
        word, words = first_word(words)
        if not word:
            return concat([*before, moved(value), BREAK])
        before += (word, BREAK)
    return concat([*before, value, BREAK, words_after(words, 1)])


def moved(words: Value) -> Value:
    """The words, after some of them may have left or changed places."""
    return marked(words, pinned=True, doubtful=True, moved=True)


def has_moved(words: Value) -> bool:
    return any(literal.moved for literal in literals(words))


def any_word(words: Value) -> Value | None:
    """A choice of every word, as a loop sees them."""
    options: list[Value] = []
    # As many pieces as are written out are fine. More come from choices that multiply.
    allowance = words.size + 4 * limits.SPELLINGS
    for start in word_starts(Cursor(words)):
        spelled = spell(start)
        allowance -= sum(len(spelling.pieces) for spelling in spelled.found)
        if not spelled.complete or allowance < 0:
            return capped(words)
        for pieces in spelled.distinct():
            if not vanishes(*pieces):
                options.append(concat(map(_as_one_word, pieces)))
    if not options:
        return None
    return marked(either(options), pinned=True)


def _as_one_word(piece: Value) -> Value:
    if isinstance(piece, Unknown):
        return piece.but(many=False)
    return piece


def spell_all_words(words: Value) -> tuple[list[Pieces], bool]:
    """Each spelling of all the words together, with their breaks, and whether those are all."""
    breaks: dict[Value, Value] = {}  # by the stand-in that keeps `spell` from stopping at it

    def hide_break(leaf: Value) -> Value:
        if not isinstance(leaf, Break):
            return leaf
        stand_in = Value()
        breaks[stand_in] = leaf
        return stand_in

    found, complete = spell(Cursor(transform(trimmed(words), hide_break)))
    restored = []
    for spelling in found:
        restored.append(tuple(breaks.get(piece, piece) for piece in spelling.pieces))
    return restored, complete
