"""Reading `container[key]` and slices."""

import libcst as cst

from patcher.languages.python import attributes, processes, tables
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import item_at
from patcher.languages.python.objects import List, Table
from patcher.languages.python.syntax import subscript_parts
from patcher.tree.spellings import known_texts
from patcher.tree.values import BREAK, Value, concat, either, known_text, options_of
from patcher.tree.words import words_after


def evaluate(py: Interpreter, node: cst.Subscript) -> Value:
    container = py.evaluate(node.value)
    index = node.slice[0].slice
    if len(node.slice) == 1 and isinstance(index, cst.Index):
        return item(py, node, container, tables.key_of(py, index.value))

    bounds = [py.evaluate(part) for part in subscript_parts(node)]
    if len(node.slice) > 1:  # some libraries take a command's arguments this way
        processes.note_reader(py, bounds, py.span(node), py.written(node))
    is_to_the_end = isinstance(index, cst.Slice) and not index.upper and not index.step
    start = known_text(bounds[0]) if bounds else "0"
    if isinstance(container, List) and is_to_the_end and start and start in tuple("0123456789"):
        words = words_after(py.heap.words(container), int(start))
        return py.heap.new_list(concat([words, BREAK]), py.span(node))
    return either(attributes.part_of(py, node, option) for option in options_of(container))


def item(py: Interpreter, node: cst.CSTNode, container: Value, key: Value) -> Value:
    found = []
    for option in options_of(container):
        if isinstance(option, Table):
            found.append(tables.fetch(py, option, key, py.span(node), default=None))
        elif isinstance(option, List):
            words = py.heap.words(option)
            found += [_list_item(py, words, index) for index in known_texts(key) or [None]]
        else:
            found.append(attributes.part_of(py, node, option))
    return either(found)


def _list_item(py: Interpreter, words: Value, index: str | None) -> Value:
    if (words, index) not in py.picked_items:
        py.picked_items[words, index] = item_at(words, index)
    return py.picked_items[words, index]
