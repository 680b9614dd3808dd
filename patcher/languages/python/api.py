"""Uses of a library's API, and the edits that rules can make to them."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python import attributes, literals
from patcher.languages.python.elements import Element, spelled, usual_quote
from patcher.languages.python.objects import (
    Class,
    Frame,
    Instance,
    List,
    Nothing,
    Object,
    Scalar,
    is_text,
)
from patcher.languages.python.strings import Token
from patcher.recipe.constants import Constant
from patcher.text.source import Edit, Span
from patcher.tree.cursor import Cursor, spell
from patcher.tree.nodes import ApiUse, is_within
from patcher.tree.values import Literal, Pieces, Value, leaves, options_of
from patcher.tree.words import join_pieces

if TYPE_CHECKING:
    from patcher.languages.python.arguments import Arguments
    from patcher.languages.python.run import Interpreter


class Keyword:
    def __init__(self, py: Interpreter, call: cst.Call, name: str, value: Value) -> None:
        self._py, self._call, self.value = py, call, value
        found = (
            i for i, each in enumerate(call.args) if each.keyword and each.keyword.value == name
        )
        self._index = next(found, None)
        self.span = py.span(call if self._index is None else call.args[self._index])
        # A list may change after the call.
        self._lists = {o: py.heap.words(o) for o in options_of(value) if isinstance(o, List)}
        self._spelled: dict[Value, tuple[list[Pieces], bool]] = {}

    def is_text(self, option: Value) -> bool:
        return is_text(option) and not isinstance(option, Scalar)

    def spellings(self, option: Value) -> tuple[list[Pieces], bool]:
        if option not in self._spelled:
            self._spelled[option] = self._spell(option)
        return self._spelled[option]

    def _spell(self, option: Value) -> tuple[list[Pieces], bool]:
        if isinstance(option, Nothing) and option is self.value and option.span:
            return [(Literal("None", option.span, guards=option.guards),)], True
        if isinstance(option, Nothing):
            return [], True
        if isinstance(option, List):
            found, complete = join_pieces(self._lists[option])
            # A list within a list is replaced with it, as a whole.
            return [tuple(map(_as_written, pieces)) for pieces in found], complete
        spelled, complete = spell(Cursor(option))
        return list(dict.fromkeys(each.pieces for each in spelled)), complete

    def _whole(self, option: Value) -> Span:
        if isinstance(option, Scalar | Nothing) and option.span:
            return option.span
        if isinstance(option, List) and option.is_written and option.span:
            if self._lists[option] is option.inputs[0] or option.guards:
                return option.span
        elif isinstance(option, Literal) and isinstance(token := option.word, Token):
            is_all = option.span == token.body
            if is_all and not token.is_joined:
                return token.written
        raise CannotEdit("it is put together from several parts")

    def equals(self, option: Value, constant: Constant) -> bool:
        try:
            return repr(_as_constant(ast.literal_eval(self._whole(option).text))) == repr(constant)
        except (CannotEdit, SyntaxError, ValueError, TypeError):
            return False

    def assign(self, option: Value, constant: Constant) -> list[Edit]:
        span = self._whole(option)
        strings = [
            leaf.word.written
            for leaf in leaves(option, deep=True)
            if isinstance(leaf, Literal) and isinstance(leaf.word, Token)
        ]
        return [Edit(span, spelled(constant, usual_quote(strings)))]

    def _element(self) -> Element:
        if self._index is None:
            raise CannotEdit("it is passed with **")
        return literals.row_of(self._py, self._call, self._call.args)[self._index]

    def rename(self, name: str) -> Edit:
        span = self._element().span
        return Edit(span._replace(end=span.start + len(span.text.partition("=")[0].rstrip())), name)

    def remove(self) -> Edit:
        return self._element().remove_elements(self._element())


def _as_written(piece: Value) -> Value:
    if isinstance(piece, List) and piece.is_written and piece.span:
        return Literal(piece.span.text, piece.span, guards=piece.guards)
    return piece


def _as_constant(value: object) -> object:
    return tuple(map(_as_constant, value)) if isinstance(value, list | tuple) else value


def note_call(
    py: Interpreter, node: cst.Call, names: tuple[str, ...], arguments: Arguments
) -> None:
    keywords = {name: Keyword(py, node, name, value) for name, value in arguments.keywords.items()}
    hidden = py.heap.inside(*arguments.hidden, *arguments.later) + tuple(arguments.positional)
    add = partial(_add_keyword, py, node)
    py.flow.tree.api_calls.append(
        ApiUse(py.span(node), names, py.flow.guards, keywords, hidden, add)
    )


def _add_keyword(py: Interpreter, node: cst.Call, name: str, value: Constant) -> list[Edit]:
    code = f"{name}={spelled(value, usual_quote([py.span(each.value) for each in node.args]))}"
    if node.args:
        return [literals.row_of(py, node, node.args)[-1].insert_code(code)]
    source, _, end = py.span(node)
    return [Edit(Span(source, end - 1, end - 1), code)]


def note_attribute(
    py: Interpreter, node: cst.Attribute, receiver: Value, by: cst.CSTNode | None
) -> None:
    """An attribute of what may be a library's object. `by` is the statement that sets it."""
    ways = [
        way
        for option in options_of(receiver)
        if not is_text(option) and not isinstance(option, Nothing | Class)
        for way in attributes.ways_to(option)
        if not isinstance(option, Object) or (isinstance(option, Instance) and way != "?")
    ]
    if ways:
        names = tuple(f"{way}.{node.attr.value}" for way in ways)
        to_method = partial(_to_method, py, py.frame, node, by)
        use = ApiUse(py.span(node), names, py.flow.guards, to_method=to_method)
        py.flow.tree.api_attributes.append(use)


def _to_method(
    py: Interpreter,
    frame: Frame,
    node: cst.Attribute,
    by: cst.CSTNode | None,
    method: str,
    before: Sequence[str],
) -> list[Edit]:
    if by is None or isinstance(by, cst.AugAssign):
        raise CannotEdit("its value is read here")
    if not isinstance(by, cst.Assign) or [each.target for each in by.targets] != [node]:
        raise CannotEdit("this is not a plain assignment to it alone")
    value = py.parsed.outer_span(by.value)
    if isinstance(by.value, cst.Tuple | cst.Yield) and not by.value.lpar:
        raise CannotEdit("its value would become several arguments")
    names = "".join(f"{_local_name(py, frame, name)}, " for name in before)
    head = Span(value.source, py.span(node.attr).start, value.start)
    return [Edit(head, f"{method}({names}"), Edit(value._replace(start=value.end), ")")]


def _local_name(py: Interpreter, frame: Frame, name: str) -> str:
    """A dotted name, as the file's own imports spell it."""
    for each in frame.chain():
        for alias, module in each.imports.items():
            if is_within(name, module) and py.parsed.owner(frame.scope, alias) is each.scope:
                return alias + name[len(module) :]
    raise CannotEdit(f"{name.partition('.')[0]} is not imported here. Import it and run again")
