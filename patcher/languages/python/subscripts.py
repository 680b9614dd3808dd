"""Reading `container[key]` and slices."""

import re
from collections.abc import Iterable

import libcst as cst

from patcher.languages.python import api, attributes, processes, tables
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import item_at
from patcher.languages.python.objects import List, Named, Table, UnseenItem, may_be_string
from patcher.languages.python.syntax import subscript_parts
from patcher.text.source import Span
from patcher.tree.argument_lists import NOT_GIVEN
from patcher.tree.reliance import PickedWord
from patcher.tree.spellings import known_texts
from patcher.tree.values import BREAK, Value, concat, either, known_text, options_of
from patcher.tree.words import word_at, words_after

_INDEX = re.compile(r"-?[0-9]{1,9}")


def evaluate(py: Interpreter, node: cst.Subscript) -> Value:
    container = py.evaluate(node.value)
    index = node.slice[0].slice
    if len(node.slice) == 1 and isinstance(index, cst.Index):
        key = tables.key_of(py, index.value)
        if isinstance(container, Named) and _is_a_name(key, index.value):
            api.note_attribute_by_name(
                py, py.span(node), container, "__getitem__", is_assigned=False
            )
        return item(py, node, container, key)

    bounds = [py.evaluate(part) for part in subscript_parts(node)]
    note_positions(py, py.span(node), container, bounds, are_bounds=True)
    if len(node.slice) > 1:  # some libraries take a command's arguments this way
        processes.note_reader(py, bounds, py.span(node), py.written(node))
    is_to_the_end = isinstance(index, cst.Slice) and not index.upper and not index.step
    start = known_text(bounds[0]) if bounds else "0"
    if isinstance(container, List) and is_to_the_end and start and start in tuple("0123456789"):
        words = words_after(py.heap.words(container), int(start))
        rest = py.heap.new_list(concat([words, BREAK]), py.span(node))
        rest.is_argv = container.is_argv
        return rest
    return either(attributes.part_of(py, node, option) for option in options_of(container))


def _is_a_name(key: Value, node: cst.BaseExpression) -> bool:
    return may_be_string(key) or (isinstance(node, cst.Name) and "name" in node.value.lower())


def note_positions(
    py: Interpreter,
    span: Span,
    container: Value,
    indexes: Iterable[Value],
    *,
    are_bounds: bool = False,
) -> None:
    """A slice's bound, like the index of `insert`, counts only on the words before it."""
    lists = [option for option in options_of(container) if isinstance(option, List)]
    if not lists:
        return
    for index in indexes:
        for text in filter(_INDEX.fullmatch, known_texts(index)):
            position = int(text)
            if are_bounds and position == 0:
                continue
            if are_bounds and position > 0:
                position -= 1
            for each in lists:
                py.flow.tree.picked_words.append(PickedWord(span, py.heap.contents(each), position))


def item(py: Interpreter, node: cst.CSTNode, container: Value, key: Value) -> Value:
    found = []
    for option in options_of(container):
        if isinstance(option, Table):
            found.append(tables.fetch(py, option, key, py.span(node), default=None))
        elif isinstance(option, List) and option.is_argv and (known_text(key) or "").isdecimal():
            note_positions(py, py.span(node), option, [key])
            position = int((known_text(key) or "")[:4])
            found.append(word_at(py.heap.words(option), position, NOT_GIVEN))
        elif isinstance(option, List):
            words = py.heap.words(option)
            note_positions(py, py.span(node), option, [key])
            found += [_list_item(py, words, index) for index in known_texts(key) or [None]]
        else:
            found.append(UnseenItem(attributes.part_of(py, node, option), option, key))
    return either(found)


def _list_item(py: Interpreter, words: Value, index: str | None) -> Value:
    if (words, index) not in py.picked_items:
        py.picked_items[words, index] = item_at(words, index)
    return py.picked_items[words, index]
