"""Assignments, on their own or as the arguments of `export`, `local` and their like."""

from collections.abc import Sequence

from patcher.languages.shell import expand, quoting
from patcher.languages.shell.arrays import Associative, with_element
from patcher.languages.shell.process import Shell
from patcher.languages.shell.syntax import ASSIGNMENT, Parameter, Part, Text, Word, WordList
from patcher.tree.spellings import cut
from patcher.tree.values import BREAK, Literal, Pieces, Value, concat, known_text, text_of


def assigned_name(word: Word) -> str | None:
    found = ASSIGNMENT.match(word.written)
    return found[1] if found else None


def assign(shell: Shell, word: Word, *, local: bool = False) -> str | None:
    """Carry out an assignment and give its name. None if the word is not one."""
    found = ASSIGNMENT.match(word.span.source.text, word.span.start, word.span.end)
    if not found:
        return None
    name, subscript, appends = found.groups()
    right = _right_side(word, found.end())
    array = right[0] if isinstance(right[0], WordList) else None
    old = shell.variables.peek(name)

    if array and array.words and array.words[0].written.startswith("["):
        value = _table(shell, array, old if appends else None)
    else:
        value = expand.text(shell, Word(word.span, right))
        if subscript is not None:
            key = expand.text(shell, word, _parts_between(word, *found.span(2)))
            value = with_element(old, known_text(shell.flow.select_by(key)), value)
        elif appends and old and array and not old.has_breaks:
            value = concat([old, BREAK, value])
        elif appends and old:
            value = concat([old, value])

    if local:
        shell.variables.make_local(name)
    if array or subscript is not None:
        shell.variables.write(name, value)
    else:
        extends = bool(appends) or _reads(right, name)
        shell.variables.assign(name, value, shell.word_span(word), extends=extends)
    return name


def assign_pieces(shell: Shell, pieces: Pieces) -> str | None:
    """An assignment that only appears after expansion, as in `export "$name=1"` or `env A=1`."""
    name, equals, _ = text_of(pieces).partition("=")
    if not equals or not name.isidentifier():
        return None
    written = [piece for piece in pieces if isinstance(piece, Literal)]
    value = cut(pieces, len(name) + 1)
    if not value:
        value = (written[-1].slice(len(written[-1].text)),)
    shell.variables.assign(name, concat(value), written[0].span)
    return name


def _reads(parts: Sequence[Part], name: str) -> bool:
    for part in parts:
        if isinstance(part, Parameter) and part.name == name and not part.operator:
            return True
    return False


def _right_side(word: Word, start: int) -> list[Part]:
    """With nothing after the `=`, an empty text marks where a value can be written."""
    parts = _parts_between(word, start, word.span.end)
    if parts:
        return parts
    name = word.parts[0]
    if isinstance(name, Text) and not name.quoted:  # its quoting knows of any backticks around it
        return [Text(start, start, "", name.quote, quoted=False)]
    return [Text(start, start, "", quoting.bare, quoted=False)]


def _parts_between(word: Word, start: int, end: int) -> list[Part]:
    kept: list[Part] = []
    for part in word.parts:
        low, high = max(start, part.start), min(end, part.end)
        if start <= part.start and part.end <= end:
            kept.append(part)
        elif isinstance(part, Text) and low < high:
            text = part.text[low - part.start : high - part.start]
            kept.append(Text(low, high, text, part.quote, part.quoted))
    return kept


def _table(shell: Shell, array: WordList, old: Value | None) -> Value:
    """`([key]=value ...)`."""
    table = old if isinstance(old, Associative) else Associative()
    for word in array.words:
        close = word.span.source.text.find("]=", word.span.start, word.span.end)
        if close < 0:
            table = table.with_row(None, expand.text(shell, word))
            continue
        key = expand.text(shell, word, _parts_between(word, word.span.start + 1, close))
        shell.flow.steer_by(key)
        value = expand.text(shell, Word(word.span, _right_side(word, close + 2)))
        table = table.with_row(known_text(key), value)
    return table
