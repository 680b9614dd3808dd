"""Assignments, on their own or as the arguments of `export`, `local` and their like."""

from collections.abc import Sequence
from contextlib import nullcontext

from patcher.languages.arm_text import WrittenRow
from patcher.languages.chip_tables import note_row
from patcher.languages.shell import expand, quoting
from patcher.languages.shell.arrays import (
    Associative,
    first_element,
    is_array,
    known_key,
    note_subscript,
    with_element,
    with_first_element,
)
from patcher.languages.shell.computed_names import note_astray, with_each_name
from patcher.languages.shell.process import Shell
from patcher.languages.shell.syntax import ASSIGNMENT, Parameter, Part, Text, Word, WordList
from patcher.text.source import Span
from patcher.tree.reliance import KeySet
from patcher.tree.spellings import cut
from patcher.tree.values import BREAK, EMPTY, Literal, Pieces, Value, concat, known_text, text_of


def assigned_name(word: Word) -> str | None:
    found = ASSIGNMENT.match(word.written)
    return found[1] if found else None


def assign(shell: Shell, word: Word, *, scope: str = "") -> str | None:
    """Carry out an assignment and give its name. None if the word is not one.

    `scope` is "local" or "global", where the command says so.
    """
    found = ASSIGNMENT.match(word.span.source.text, word.span.start, word.span.end)
    if not found:
        return None
    name, subscript, appends = found.groups()
    right = _right_side(word, found.end())
    array = right[0] if isinstance(right[0], WordList) else None
    variables = shell.variables

    if array and array.words and array.words[0].written.startswith("["):
        value = _table(shell, array, variables.peek(name) if appends else None)
    else:
        value = expand.text(shell, Word(word.span, right))
    key = None
    if subscript is not None:
        key = expand.text(shell, word, _parts_between(word, *found.span(2)))
        note_row(shell.flow, key, WrittenRow(shell.word_span(word), found.end(2), ";"))

    with variables.at_top_level() if scope == "global" else nullcontext():
        is_new = scope == "local" and variables.make_local(name)
        old = None if is_new else variables.peek(name)
        if old and appends:
            old = variables.read(name)
        if key:
            variables.write(name, _with_subscript(shell, old, key, value, shell.word_span(word)))
        elif array and old and appends and not isinstance(value, Associative):
            variables.write(name, concat([old, EMPTY if old.has_breaks else BREAK, value]))
        elif array:
            variables.write(name, value)
        else:
            span = shell.word_span(word)
            if old and appends:
                value = concat([first_element(old, span), value])
            assign_text(shell, name, value, span, extends=bool(appends) or _reads(right, name))
    return name


def _with_subscript(shell: Shell, old: Value | None, key: Value, value: Value, span: Span) -> Value:
    if old and old.has_breaks:
        note_subscript(shell.flow, old, key, span)
    new = with_element(old, known_text(shell.flow.select_by(key)), value, key)
    if isinstance(new, Associative) and "$" in span.text.partition("]")[0]:
        shell.flow.tree.key_sets.append(KeySet(span, new.keys))
    return new


def assign_text(
    shell: Shell, name: str, value: Value, span: Span, *, extends: bool = False
) -> None:
    """To an array, that sets only the first element."""
    old = shell.variables.peek(name)
    shell.variables.assign(name, value, span, extends=extends)
    if old and is_array(old):
        shell.variables.write(name, with_first_element(old, value))


def write_named(shell: Shell, target: str, value: Value, *, as_array: bool) -> None:
    """For `read` and `printf -v`, which take a name or an element."""
    name, bracket, key = target.partition("[")
    old = shell.variables.peek(name)
    if bracket:
        value = with_element(old, known_key(key.removesuffix("]")), value)
    elif old and not as_array:
        value = with_first_element(old, value)
    if name.isidentifier():
        shell.variables.write(name, value)


def assign_expanded(shell: Shell, word: Value, span: Span, *, exports: bool) -> None:
    """An assignment that only appears after expansion, as in `export "$name=1"`."""

    def assign_one(pieces: Pieces) -> None:
        name = assign_pieces(shell, pieces) or text_of(pieces)
        if exports and name.isidentifier():
            shell.variables.export(name)

    if not with_each_name(shell, word, span, assign_one):
        note_astray(shell, word)


def assign_pieces(shell: Shell, pieces: Pieces) -> str | None:
    """One spelling of such a word, as in `env A=1`."""
    target, equals, _ = text_of(pieces).partition("=")
    name = target.removesuffix("+").partition("[")[0]
    if not equals or not name.isidentifier():
        return None
    written = [piece for piece in pieces if isinstance(piece, Literal)]
    value = concat(cut(pieces, len(target) + 1) or [written[-1].slice(len(written[-1].text))])
    if "[" in target:
        write_named(shell, target.removesuffix("+"), value, as_array=False)
        return name
    if target.endswith("+"):
        value = concat([first_element(shell.variables.read(name), written[0].span), value])
    assign_text(shell, name, value, written[0].span)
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
        note_row(shell.flow, key, WrittenRow(shell.word_span(word), close, " "))
        value = expand.text(shell, Word(word.span, _right_side(word, close + 2)))
        table = table.with_row(known_text(key), value, key)
    return table
