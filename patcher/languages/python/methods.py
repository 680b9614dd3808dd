"""The methods of strings, lists and dicts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from patcher.languages.python import formatting, tables
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.objects import List, Method, Nothing, Table
from patcher.text.source import Edit
from patcher.tree.values import (
    BREAK,
    EMPTY,
    Break,
    Concat,
    Literal,
    Origin,
    Value,
    concat,
    either,
    known_text,
    leaves,
    marked,
    options_of,
)
from patcher.tree.word_edits import WrittenWord, add_words
from patcher.tree.words import BLANKS, first_word, join, moved, split

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter

# The last part of a path, which names the program, comes through these unchanged.
_KEEP_THE_TEXT = ("absolute", "as_posix", "decode", "encode", "expanduser", "resolve")
_SHELL_SYNTAX = set(" \t\n'\"\\$`;&|<>()#")


def call(py: Interpreter, method: Method, arguments: Arguments) -> Value:
    name, options = method.reason, options_of(method.receiver)
    results: dict[Value, Value | None] = {}
    results |= {o: _of_list(py, o, name, arguments) for o in options if isinstance(o, List)}
    results |= {o: _of_dict(py, o, name, arguments) for o in options if isinstance(o, Table)}
    if not results:
        text = _of_string(py, py.heap.text(method.receiver), name, arguments)
        results = dict.fromkeys(options, text)
    found = list(filter(None, results.values()))
    if unseen := [option for option in options if not results.get(option)]:
        assert arguments.node
        found.append(py.made_from(arguments.node, *unseen, *arguments.all))
    return either(found)


def _none() -> Value:
    return Nothing("None", Origin.NEVER)


def _of_list(py: Interpreter, target: List, name: str, arguments: Arguments) -> Value | None:
    heap, words, first = py.heap, py.heap.contents(target), arguments.get(0) or EMPTY
    if name == "copy":
        return heap.new_list(heap.words(target), arguments.span)
    if name in ("append", "add"):
        heap.fill(target, concat([words, arguments.words()]))
    elif name in ("extend", "update"):
        heap.fill(target, concat([words, heap.words(first)]))
    elif name == "insert":
        heap.fill(target, _inserted(words, known_text(first), arguments.get(1) or EMPTY))
    elif name == "clear":
        heap.fill(target, EMPTY)
    elif name in ("index", "pop", "remove", "reverse", "sort"):
        # The program counts on these items being there, and moves them about.
        heap.fill(target, marked(words, pinned=True) if name == "index" else moved(words))
        return None
    else:
        return None
    return _none()


def _inserted(words: Value, index: str | None, item: Value) -> Value:
    if index not in tuple("0123456789"):
        return concat([marked(words, pinned=True, moved=True), item, BREAK])
    before: list[Value] = []
    for _ in range(int(index)):
        word, words = first_word(words)
        before += [marked(word, pinned=True), BREAK] if word else []
    return concat([*before, item, BREAK, words])


def _of_dict(py: Interpreter, table: Table, name: str, arguments: Arguments) -> Value | None:
    heap, span, key = py.heap, arguments.span, arguments.get(0)
    if name in ("get", "pop", "setdefault") and key:
        value = tables.fetch(py, table, key, span, arguments.get(1, "default"))
        if name == "setdefault":
            tables.store(py, table, key, value, span)
        elif name == "pop":
            tables.remove(py, table, key)
        return value
    if name in ("clear", "popitem"):
        tables.remove(py, table, None)
    if name in ("update", "copy"):
        target = table if name == "update" else heap.new_table(span)
        fill_table(py, target, arguments if name == "update" else Arguments(span, [table]))
        return target
    if name == "keys":
        return table
    if name in ("values", "items") and not table.is_environment:
        rows = list(tables.entries(py, table))
        if name == "values":
            return heap.list_of([row.value for _, row in rows], span)
        return heap.list_of([heap.list_of([key, row.value], span) for key, row in rows], span)
    return None


def fill_table(py: Interpreter, table: Table, arguments: Arguments) -> Table:
    for other in (*arguments.positional, *arguments.hidden):
        tables.update(py, table, other)
    for name, value in arguments.keywords.items():
        tables.store(py, table, Literal(name, arguments.span), value, arguments.span)
    return table


def _of_string(py: Interpreter, text: Value, name: str, arguments: Arguments) -> Value | None:
    first, span = arguments.get(0), arguments.span
    if name in _KEEP_THE_TEXT or (name in ("strip", "lstrip", "rstrip") and not first):
        return text
    if name in ("format", "format_map", "substitute", "safe_substitute"):
        syntax = formatting.BRACES if name.startswith("format") else formatting.DOLLARS
        return formatting.filled(text, syntax, partial(_field, py, arguments, name != "format"))
    if name == "joinpath":
        return joined_path(py, [text, *arguments.positional], arguments)
    if name == "join" and first and (separator := known_text(text)) is not None:
        return joined(py, py.heap.words(first), separator, arguments)
    if name == "split" and len(arguments.all) < 2:
        separators = known_text(first) if first else BLANKS
        if separators and (separators == BLANKS or len(separators) == 1):
            return py.heap.new_list(split_words(text, separators), span)
    if name == "replace" and len(arguments.all) == 2:
        texts = [known_text(each) for each in (text, *arguments.all)]
        # As when a keyword's name becomes a flag's. The result is known, but cannot be edited.
        if texts[0] and texts[0].isidentifier() and texts[1:] == ["_", "-"]:
            return Literal(texts[0].replace("_", "-"), span) if "_" in texts[0] else text
    if name == "lower" and all(
        getattr(p, "text", "").lower() == getattr(p, "text", "") for p in leaves(text)
    ):
        return text
    return None


def _field(
    py: Interpreter, arguments: Arguments, takes_dict: bool, key: int | str, as_is: bool
) -> Value:
    assert arguments.node
    value = arguments.get(key) if isinstance(key, int) else arguments.keywords.get(key)
    if not value and takes_dict and isinstance(table := arguments.get(0), Table):
        value = py.heap.get(table, str(key))
    if value and as_is:
        return py.heap.text(value)
    return py.made_from(arguments.node, *([value] if value else arguments.all))


def joined_path(py: Interpreter, parts: Sequence[Value], arguments: Arguments) -> Value:
    slash = Literal("/", arguments.span)
    return concat([piece for part in parts for piece in (slash, py.heap.text(part))][1:])


def joined(
    py: Interpreter, words: Value, separator: str, arguments: Arguments, *, quoted: bool = False
) -> Value:
    """The separator stands between all the items, so no edit may go into it."""
    text = Concat((join(words, Literal(separator, arguments.span)),))
    written = (leaf.text for leaf in leaves(words) if isinstance(leaf, Literal))
    if quoted or (separator == " " and all(map(_SHELL_SYNTAX.isdisjoint, written))):
        py.joined[text] = words
    return text


class _AfterWord(WrittenWord):
    def __init__(self, last: Literal) -> None:
        self._last, self.span = last, last.span

    def insert_after(self, words: Sequence[str]) -> Edit:
        return add_words(self._last, words)


def split_words(text: Value, separators: str) -> Value:
    words = split(text, separators)
    last = words
    while isinstance(last, Concat) and last.parts:
        last = last.parts[-1]
    home = _AfterWord(last) if isinstance(last, Literal) and separators == BLANKS else None
    return concat([words, Break(home)])
