"""Assignments, on their own or as the arguments of `export`, `local` and their like."""

from __future__ import annotations

from typing import TYPE_CHECKING

from patcher.languages.shell import quoting
from patcher.languages.shell.expand import Associative
from patcher.languages.shell.outline import ASSIGNMENT
from patcher.languages.shell.syntax import Parameter, Part, Text, Word, WordList
from patcher.tree.cursor import cut
from patcher.tree.values import (
    BREAK,
    EMPTY,
    Literal,
    Origin,
    Pieces,
    Value,
    concat,
    either,
    known_text,
    marked,
    options_of,
    text_of,
)
from patcher.tree.words import with_word

if TYPE_CHECKING:
    from patcher.languages.shell.run import Shell


def _parts_between(word: Word, start: int, end: int) -> list[Part]:
    kept: list[Part] = []
    for part in word.parts:
        if start <= part.start and part.end <= end:
            kept.append(part)
        elif isinstance(part, Text) and (low := max(start, part.start)) < (
            high := min(end, part.end)
        ):
            text = part.text[low - part.start : high - part.start]
            kept.append(part._replace(start=low, end=high, text=text))
    return kept


def _right_side(word: Word, start: int) -> list[Part]:
    """With nothing after the `=`, an empty text marks where a value can be written."""
    return _parts_between(word, start, word.span.end) or [
        Text(start, start, "", quoting.bare, False)
    ]


def assign(shell: Shell, word: Word, *, local: bool = False) -> str | None:
    """Carry out an assignment and give its name. None if the word is not one."""
    found = ASSIGNMENT.match(word.span.source.text, word.span.start, word.span.end)
    if not found:
        return None
    name, subscript, appends = found.groups()
    variables, parts = shell.variables, _right_side(word, found.end())
    span = shell.code.span(word.span.start, word.span.end)
    old = variables.peek(name)
    array = parts[0] if isinstance(parts[0], WordList) else None
    if array and array.words and array.words[0].span.text.startswith("["):
        value = _table(shell, array, old if appends else None)
    else:
        value = shell.expand.text(Word(word.span, parts))
        if subscript is not None:
            key = shell.expand.text(word, _parts_between(word, *found.span(2)))
            value = _with_element(old, known_text(shell.flow.select_by(key)), value)
        elif appends and old:
            value = concat([old, BREAK if array and not old.has_breaks else EMPTY, value])
    if local:
        variables.make_local(name)
    if array or subscript is not None:
        variables.write(name, value)
    else:
        reads_itself = any(
            isinstance(p, Parameter) and p.name == name and not p.operator for p in parts
        )
        variables.assign(name, value, span, extends=bool(appends) or reads_itself)
    return name


def empty_table() -> Associative:
    return Associative("an associative array", Origin.TRANSFORMED)


def _table(shell: Shell, array: WordList, old: Value | None) -> Value:
    table = old if isinstance(old, Associative) else empty_table()
    for word in array.words:
        close = word.span.source.text.find("]=", word.span.start, word.span.end)
        if close < 0:
            table = table.with_row(None, shell.expand.text(word))
            continue
        key = shell.expand.text(word, _parts_between(word, word.span.start + 1, close))
        value = shell.expand.text(Word(word.span, _right_side(word, close + 2)))
        table = table.with_row(known_text(key), value)
    return table


def _with_element(old: Value | None, key: str | None, value: Value) -> Value:
    def changed(array: Value) -> Value:
        if isinstance(array, Associative):
            return array.with_row(key, value)
        # It may take the place of any element, so no position is certain any more.
        others = marked(array, doubtful=True, moved=True)
        return concat([either([concat([value, BREAK]), EMPTY]), others])

    if old is None or old is EMPTY:
        return concat([value, BREAK]) if key == "0" else empty_table().with_row(key, value)
    if old.has_breaks and key and key.isdecimal() and len(key) < 4:
        return with_word(old, int(key), value)
    return either([changed(option) for option in options_of(old)])


def assign_pieces(shell: Shell, pieces: Pieces) -> str | None:
    """An assignment that only appears after expansion, as in `export "$name=1"` or `env A=1`."""
    name, equals, _ = text_of(pieces).partition("=")
    if not equals or not name.isidentifier():
        return None
    value = cut(pieces, len(name) + 1)
    written = [piece for piece in pieces if isinstance(piece, Literal)]
    empty = written[-1].slice(len(written[-1].text))
    shell.variables.assign(name, concat(value or [empty]), written[0].span)
    return name
