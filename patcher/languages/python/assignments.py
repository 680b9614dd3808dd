"""Assignments and `del`: to a name, an attribute, an item, or several at once."""

import libcst as cst

from patcher.languages.arm_text import WrittenRow
from patcher.languages.chip_tables import note_row
from patcher.languages.python import (
    api,
    attributes,
    functions,
    operators,
    overrides,
    own_modules,
    processes,
    subscripts,
    tables,
)
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import SETTER, Class, Function, Instance, List, Named, Table
from patcher.languages.python.syntax import subscript_parts
from patcher.tree.leaves import marked
from patcher.tree.values import EMPTY, Literal, Value, concat, either, known_text, options_of
from patcher.tree.words import as_words, moved, with_word


def run_assign(py: Interpreter, node: cst.Assign) -> None:
    value = py.evaluate(node.value)
    for target in node.targets:
        assign(py, target.target, value, node)


def run_annotated(py: Interpreter, node: cst.AnnAssign) -> None:
    py.evaluate(node.annotation.annotation)
    if node.value:
        assign(py, node.target, py.evaluate(node.value), node)


def run_augmented(py: Interpreter, node: cst.AugAssign) -> None:
    old = py.evaluate(node.target)
    value = py.evaluate(node.value)
    operator = type(node.operator).__name__.removesuffix("Assign")
    lists = [option for option in options_of(old) if isinstance(option, List)]
    if operator != "Add" or not lists:
        assign(py, node.target, operators.operate(py, node, operator, old, value), node)
        return

    # A list grows in place, so every name for it sees the new items.
    for each in lists:
        py.heap.fill(each, concat([py.heap.contents(each), py.heap.words(value)]))
    others = [option for option in options_of(old) if not isinstance(option, List)]
    if others:
        longer = concat([py.heap.words(either(others)), py.heap.words(value)])
        assign(py, node.target, either([*lists, py.heap.new_list(longer, py.span(node))]), node)


def assign(
    py: Interpreter, target: cst.BaseExpression, value: Value, by: cst.CSTNode | None = None
) -> None:
    """`by` is the statement, if it is an assignment."""
    match target:
        case cst.Name():
            py.write(target.value, value, py.span(target))
        case cst.Attribute():
            _set_attribute(py, target, value, by or target)
        case cst.Subscript():
            _set_item(py, target, value, by)
        case cst.Tuple() | cst.List():
            _unpack(py, target, value)


def _unpack(py: Interpreter, target: cst.Tuple | cst.List, value: Value) -> None:
    is_after_star = False
    if not any(isinstance(element, cst.StarredElement) for element in target.elements):
        # One word more or less, even after the last, would be an error.
        subscripts.note_positions(py, py.span(target), value, [Literal("-1", py.start)])
    for index, element in enumerate(target.elements):
        if isinstance(element, cst.StarredElement):
            is_after_star = True
            part: Value = py.made_from(element.value, value)
        else:
            position = index - len(target.elements) if is_after_star else index
            part = subscripts.item(py, target, value, Literal(str(position), py.start))
        assign(py, element.value, part)


def _set_attribute(py: Interpreter, target: cst.Attribute, value: Value, by: cst.CSTNode) -> None:
    receiver = py.evaluate(target.value)
    api.note_attribute(py, target, receiver, set_by=by)
    for option in options_of(receiver):
        if isinstance(option, Instance):
            _set_on_instance(py, option, target, value)
        elif isinstance(option, Class):
            py.flow.set((option.frame, target.attr.value), value)
        elif not _set_in_module(py, option, target, value):
            processes.release(py, [value], py.span(target), py.written(target))


def _set_in_module(py: Interpreter, owner: Value, target: cst.Attribute, value: Value) -> bool:
    if not isinstance(owner, Named):
        return False
    return own_modules.set_member(py, owner, target.attr.value, value, py.span(target))


def _set_on_instance(py: Interpreter, owner: Instance, target: cst.Attribute, value: Value) -> None:
    setter = attributes.member(py, owner, SETTER + target.attr.value)
    if isinstance(setter, Function):
        arguments = Arguments(py.span(target))
        arguments.add(value)
        functions.call(py, setter, arguments)
    else:
        py.heap.put_named(owner, target.attr.value, value, py.span(target))


def _set_item(py: Interpreter, target: cst.Subscript, value: Value, by: cst.CSTNode | None) -> None:
    container = py.evaluate(target.value)
    keys = [tables.key_of(py, part) for part in subscript_parts(target)]
    is_one_item = len(target.slice) == 1 and isinstance(target.slice[0].slice, cst.Index)
    key = keys[0] if is_one_item else None
    for option in options_of(container):
        if isinstance(option, Table) and key:
            tables.store(py, option, key, value, py.span(target))
            if isinstance(by, cst.Assign) and len(by.targets) == 1:
                note_row(py.flow, key, WrittenRow(py.span(by), py.span(target).end, ";"))
        elif isinstance(option, List):
            subscripts.note_positions(py, py.span(target), option, keys)
            _set_in_list(py, option, key, value, target)
        else:
            processes.release(py, [value], py.span(target), py.written(target))
            overrides.through_namespace(py, option, py.span(target), value)
            if py.dicts.is_on:
                tables.store_in_loaded(py, target, value)
            if isinstance(option, Named) and "builtins.globals()" in option.names:
                py.flow.tree.astray.append((value, "`globals()`"))


def _set_in_list(
    py: Interpreter, container: List, key: Value | None, value: Value, target: cst.Subscript
) -> None:
    """Without a key, a slice is set."""
    words = marked(py.heap.contents(container), pinned=True)
    index = known_text(key)
    if index and index.isdecimal() and len(index) < 3:
        py.heap.fill(container, with_word(words, int(index), value))
        return
    # It is not known what gives way, so no word is surely a flag's value any more.
    added = as_words([value]) if key else py.heap.words(value)
    py.heap.fill(container, concat([moved(words), added]))
    processes.note_reader(py, [value], py.span(target))


def run_delete(py: Interpreter, node: cst.Del) -> None:
    if not isinstance(node.target, cst.Subscript):
        py.evaluate(node.target)
        return
    container = py.evaluate(node.target.value)
    keys = [py.evaluate(part) for part in subscript_parts(node.target)]
    for option in options_of(container):
        if isinstance(option, List):
            subscripts.note_positions(py, py.span(node), option, keys)
            py.heap.fill(option, moved(py.heap.contents(option)))
        elif isinstance(option, Table):
            tables.note_lookup(py, py.span(node), option, keys[0] if keys else EMPTY)
            tables.remove(py, option, keys[0] if len(keys) == 1 else None)
