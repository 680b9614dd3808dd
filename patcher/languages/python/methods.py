"""Calls of the methods of strings, lists and dicts."""

from patcher.languages.python import string_methods, subscripts, tables
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import List, Method, Nothing, Table, may_be
from patcher.tree.leaves import marked
from patcher.tree.values import (
    BREAK,
    EMPTY,
    Literal,
    Value,
    concat,
    either,
    known_text,
    options_of,
)
from patcher.tree.words import first_word, moved


def call(py: Interpreter, method: Method, arguments: Arguments) -> Value:
    assert arguments.node
    receivers = options_of(method.receiver)
    if not may_be(method.receiver, List, Table):
        text = py.heap.text(method.receiver)
        result = string_methods.call(py, text, method.name, arguments)
        return result or py.made_from(arguments.node, *receivers, *arguments.all)

    results = []
    not_followed = []
    for receiver in receivers:
        result = None
        if isinstance(receiver, List):
            result = _of_list(py, receiver, method.name, arguments)
        elif isinstance(receiver, Table):
            result = _of_dict(py, receiver, method.name, arguments)
        if result:
            results.append(result)
        else:
            not_followed.append(receiver)
    if not_followed:
        results.append(py.made_from(arguments.node, *not_followed, *arguments.all))
    return either(results)


def _of_list(py: Interpreter, target: List, name: str, arguments: Arguments) -> Value | None:
    heap = py.heap
    words = heap.contents(target)
    first = arguments.get(0) or EMPTY
    if name in ("index", "remove"):
        tables.note_lookup(py, arguments.span, target, first)
    elif name in ("insert", "pop"):
        index = arguments.get(0) or Literal("-1", arguments.span)
        subscripts.note_positions(py, arguments.span, target, [index], are_bounds=name == "insert")
    match name:
        case "copy":
            return heap.new_list(heap.words(target), arguments.span)
        case "append" | "add":
            heap.fill(target, concat([words, arguments.words()]))
        case "extend" | "update":
            heap.fill(target, concat([words, heap.words(first)]))
        case "insert":
            heap.fill(target, _inserted(words, known_text(first), arguments.get(1) or EMPTY))
        case "clear":
            heap.fill(target, EMPTY)
        # With these, the program counts on the items being there, and may move them about.
        case "index":
            heap.fill(target, marked(words, pinned=True))
            return None
        case "pop" | "remove" | "reverse" | "sort":
            heap.fill(target, moved(words))
            return None
        case _:
            return None
    return Nothing()


def _inserted(words: Value, index: str | None, item: Value) -> Value:
    if not index or index not in tuple("0123456789"):
        return concat([marked(words, pinned=True, moved=True), item, BREAK])
    before: list[Value] = []
    for _ in range(int(index)):
        word, words = first_word(words)
        if word:
            before += (marked(word, pinned=True), BREAK)
    return concat([*before, item, BREAK, words])


def _of_dict(py: Interpreter, table: Table, name: str, arguments: Arguments) -> Value | None:
    span, key = arguments.span, arguments.get(0)
    match name:
        case "get" | "pop" | "setdefault" if key:
            value = tables.fetch(py, table, key, span, arguments.get(1, "default"))
            if name == "setdefault":
                tables.store(py, table, key, value, span)
            elif name == "pop":
                tables.remove(py, table, key)
            return value
        case "clear" | "popitem":
            tables.remove(py, table, None)
        case "update":
            return fill_table(py, table, arguments)
        case "copy":
            copy = Table(span)
            tables.update(py, copy, table)
            return copy
        case "keys":
            return table
        case "values" if not table.is_environment:
            return py.heap.list_of([value for _, value in tables.entries(py, table)], span)
        case "items" if not table.is_environment:
            pairs = [py.heap.list_of(pair, span) for pair in tables.entries(py, table)]
            return py.heap.list_of(pairs, span)
    return None


def fill_table(py: Interpreter, table: Table, arguments: Arguments) -> Table:
    """As `dict(...)` and `update(...)` do."""
    for other in (*arguments.positional, *arguments.hidden):
        tables.update(py, table, other)
    call = arguments.node
    rows = {}
    for index, argument in enumerate(call.args if call else ()):
        if call and argument.keyword:
            rows[argument.keyword.value] = call, index
    for name, value in arguments.keywords.items():
        tables.store(
            py, table, Literal(name, arguments.span), value, arguments.span, rows.get(name)
        )
    return table
