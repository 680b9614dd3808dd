"""Values that are sequences of words: splitting, joining, and picking by position."""

import re
from collections import deque
from functools import lru_cache

from patcher import limits
from patcher.tree.cursor import END, Cursor, next_words, reach, spell, word_starts
from patcher.tree.values import (
    BREAK,
    EMPTY,
    Break,
    Choice,
    Compound,
    Concat,
    Literal,
    Pieces,
    Unknown,
    Value,
    capped,
    concat,
    either,
    literals,
    marked,
    options_of,
    transform,
)

BLANKS = " \t\n\r"


def split(value: Value, separators: str = BLANKS, memo: dict[Value, Value] | None = None) -> Value:
    """The value as words. An empty literal stays, since it is a place to write a value."""
    fields = re.compile(f"[^{re.escape(separators)}]+|(.)" if separators else ".+", re.DOTALL)

    def split_leaf(leaf: Value) -> Value:
        if isinstance(leaf, Unknown):
            return leaf.but(split=True)
        if not isinstance(leaf, Literal) or leaf.solid:
            return leaf
        whole = leaf.but(split=True)
        parts = [
            BREAK if field.lastindex else whole.slice(*field.span())
            for field in fields.finditer(leaf.text)
        ]
        return concat(parts) if parts else whole

    return transform(value, split_leaf, memo)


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
    return words if tuple(parts) == words.parts else concat(parts)


def join(words: Value, separator: Value) -> Value:
    if not words.has_breaks:
        return words
    return transform(trimmed(words), lambda leaf: separator if isinstance(leaf, Break) else leaf)


def vanishes(*parts: Value) -> bool:
    """Whether word splitting leaves no word of these parts."""
    return all(isinstance(part, Literal) and part.split and not part.text for part in parts)


@lru_cache(maxsize=64)
def first_word(words: Value) -> tuple[Value | None, Value]:
    """The first word, or None where there can be none, and the words after it."""
    heads: list[Value] = []
    rests: list[Value] = []
    stack: list[tuple[Cursor, tuple[Value, ...]]] = [(Cursor(words), ())]
    seen = set()
    while stack:
        state = cursor, head = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        value = cursor.value
        if len(heads) > limits.SPELLINGS or len(seen) > limits.VALUE_PIECES:
            return capped(words), capped(words).but(many=True)
        if isinstance(value, Unknown) and value.many:
            heads.append(concat([*head, value.but(many=False)]))
            rests.append(cursor.remainder())
            stack.append((cursor.rest, ()))
        elif not value.has_breaks:
            stack.append((cursor.rest, head if value is EMPTY else (*head, value)))
        elif not cursor.at_break:
            stack += [(following, head) for following in cursor.next[::-1]]
        elif not vanishes(*head):
            heads.append(concat(head))
            rests.append(cursor.rest.remainder())
        elif cursor is not END:
            stack.append((cursor.rest, ()))
    return (either(heads) if heads else None), either(rests)


def word_at(words: Value, index: int, missing: Value) -> Value:
    """A word by position. Where the position itself is uncertain, the word is doubtful."""
    word, may_be_missing = _word_at(words, index)
    return either([word, missing]) if word and may_be_missing else word or missing


@lru_cache(maxsize=64)  # a function reads its arguments again and again
def _word_at(words: Value, index: int) -> tuple[Value | None, bool]:
    word, doubtful, may_be_missing = None, False, False
    for _ in range(index + 1):
        doubtful |= _starts_in_doubt(words)
        may_be_missing |= END in reach([Cursor(words)], _is_part_of_a_word)
        word, words = first_word(words)
        if word is None:
            return None, True
    assert word is not None
    marks = {"doubtful": True} if doubtful else {}
    return marked(word, pinned=True, **marks), may_be_missing


def _is_part_of_a_word(cursor: Cursor) -> bool:
    return not (isinstance(cursor.value, Compound | Break) or vanishes(cursor.value))


def with_word(words: Value, index: int, value: Value) -> Value:
    """The words with one of them replaced, or added at the end."""
    before: list[Value] = []
    for _ in range(index):
        word, words = first_word(words)
        if not word:
            return concat([*before, moved(value), BREAK])
        before += [word, BREAK]
    return concat([*before, value, BREAK, first_word(words)[1]])


def moved(words: Value) -> Value:
    """The words, after some of them may have left or changed places."""
    return marked(words, pinned=True, doubtful=True, moved=True)


def has_moved(words: Value) -> bool:
    return any(literal.moved for literal in literals(words))


def _starts_in_doubt(words: Value) -> bool:
    cursor = Cursor(words)
    while cursor is not END and (cursor.at_break or isinstance(cursor.value, Concat)):
        cursor = cursor.next[0]
    value = cursor.value
    if isinstance(value, Unknown):
        return value.many
    return value.has_breaks or any(vanishes(option) for option in options_of(value))


def any_word(words: Value) -> Value | None:
    """A choice of every word, as a loop sees them."""
    options: list[Value] = []
    # As many pieces as are written out are fine. More come from choices that multiply.
    allowance = words.size + 4 * limits.SPELLINGS
    for start in word_starts(Cursor(words)):
        found, complete = spell(start)
        allowance -= sum(len(spelling.pieces) for spelling in found)
        if not complete or allowance < 0:
            return capped(words)
        for pieces in dict.fromkeys(spelling.pieces for spelling in found):
            if not vanishes(*pieces):
                single = [p.but(many=False) if isinstance(p, Unknown) else p for p in pieces]
                options.append(concat(single))
    return marked(either(options), pinned=True) if options else None


def join_pieces(words: Value) -> tuple[list[Pieces], bool]:
    """Each spelling of all the words together, with their breaks, and whether those are all."""
    hidden: dict[Value, Value] = {}

    def hide(leaf: Value) -> Value:
        if not isinstance(leaf, Break):
            return leaf
        stand_in = capped()
        hidden[stand_in] = leaf
        return stand_in

    found, complete = spell(Cursor(transform(trimmed(words), hide)))
    return [tuple(hidden.get(piece, piece) for piece in each.pieces) for each in found], complete


def surely_has_words(words: Value) -> bool:
    first = next_words(Cursor(words))
    return len(first) == 1 and isinstance(first[0].value, Literal) and not _starts_in_doubt(words)
