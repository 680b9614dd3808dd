"""What `printf` prints. The format's own text stays editable, and so do the arguments."""

import re
from typing import NamedTuple

from patcher.languages.shell.carried_words import quoted
from patcher.text.source import Span
from patcher.tree.leaves import leaves, literals, marked
from patcher.tree.spellings import Cutter, spellings
from patcher.tree.values import (
    EMPTY,
    Choice,
    Concat,
    Literal,
    Pieces,
    Value,
    concat,
    either,
    is_many,
    text_of,
)
from patcher.tree.words import first_word, join, vanishes

_SPECIAL = re.compile(r"[%\\].?|\0", re.DOTALL)
_MEANINGS = {"%%": "%", "\\\\": "\\", "\\n": "\n", "\\t": "\t", '\\"': '"', "\\'": "'"}
_FIELDS = ("%s", "%q", "%b", "%d", "%i")
_MOST_ARGUMENTS = 200


class _Format(NamedTuple):
    texts: list[Value]  # before each field, and after the last
    fields: list[str]


def printed(words: Value) -> Value | None:
    """None where that is not followed."""
    template, arguments = first_word(words)
    results = []
    for pieces in spellings(template or EMPTY):
        parsed = _parsed(pieces)
        result = _filled(parsed, arguments) if parsed else None
        if not result:
            return None
        results.append(result)
    return either(results)


def without_line_end(value: Value) -> Value | None:
    """None if it does not surely end with one that the format gave."""
    if isinstance(value, Literal) and value.text == "\n":
        return EMPTY
    if not isinstance(value, Concat) or not value.parts:
        return None
    last = without_line_end(value.parts[-1])
    return last and concat([*value.parts[:-1], last])


def _parsed(pieces: Pieces) -> _Format | None:
    cut = Cutter(pieces).cut
    parsed = _Format([], [])
    text: list[Value] = []
    position = 0
    for special in _SPECIAL.finditer(text_of(pieces)):
        text += map(_in_a_format, cut(position, special.start()))
        position = special.end()
        written = cut(special.start(), position)[0]
        if special[0] in _FIELDS:
            parsed.texts.append(concat(text))
            parsed.fields.append(special[0])
            text = []
        elif special[0] in _MEANINGS:
            text.append(written.but(text=_MEANINGS[special[0]], quote=None))
        else:
            return None
    parsed.texts.append(concat([*text, *map(_in_a_format, cut(position))]))
    return parsed


def _in_a_format(piece: Value) -> Value:
    """Text that is written into it cannot become a field, and it cannot leave the command."""
    if not isinstance(piece, Literal) or not piece.quote:
        return piece
    outer = piece.quote

    def quote(text: str, span: Span) -> str:
        return outer(text.replace("\\", "\\\\").replace("%", "%%"), span)

    return piece.but(quote=quote, pinned=True)


def _filled(parsed: _Format, arguments: Value) -> Value | None:
    """The format is used again while there are arguments left."""
    texts, fields = parsed
    if not fields:
        return texts[0]
    if len(fields) == 1:
        values = _as_printed(fields[0], arguments)
        return values and concat([texts[0], join(values, concat(texts[::-1])), texts[1]])

    words = _in_sure_positions(arguments)
    if words is None:
        return None
    while not words or len(words) % len(fields):
        words.append(EMPTY)
    parts = []
    for index, word in enumerate(words):
        position = index % len(fields)
        value = _as_printed(fields[position], marked(word, pinned=True))
        if not value:
            return None
        parts += [texts[position], value]
        if position == len(fields) - 1:
            parts.append(texts[-1])
    return concat(parts)


def _in_sure_positions(arguments: Value) -> list[Value] | None:
    if _has_choice_of_words(arguments) or any(map(is_many, leaves(arguments))):
        return None
    words: list[Value] = []
    while len(words) < _MOST_ARGUMENTS:
        word, arguments = first_word(arguments)
        if not word:
            return words
        words.append(word)
    return None


def _has_choice_of_words(value: Value) -> bool:
    if isinstance(value, Choice):
        return value.has_breaks or any(map(vanishes, value.parts))
    return isinstance(value, Concat) and any(map(_has_choice_of_words, value.parts))


def _as_printed(field: str, value: Value) -> Value | None:
    if field == "%q":
        return quoted(value)
    texts = [literal.text for literal in literals(value)]
    if field == "%b" and any("\\" in text for text in texts):
        return None
    is_number = all(re.fullmatch("0|[1-9][0-9]*", text) for text in texts)
    if field in ("%d", "%i") and (value is EMPTY or not is_number):
        return None
    return value
