"""The values of what is written out: strings, numbers, and the displays of lists and dicts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python import elements, tables
from patcher.languages.python.elements import NUMBER, Element, spelled
from patcher.languages.python.formatting import AS_IT_IS
from patcher.languages.python.objects import Scalar
from patcher.languages.python.strings import Run, Token
from patcher.languages.python.syntax import inner_expressions
from patcher.text.source import Span
from patcher.tree.values import BREAK, Break, Literal, Value, concat

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter

String = cst.SimpleString | cst.FormattedString


def _tokens(node: cst.BaseExpression) -> Iterator[String]:
    while isinstance(node, cst.ConcatenatedString):
        yield node.left
        node = node.right
    assert isinstance(node, String)
    yield node


def string(py: Interpreter, node: cst.BaseExpression) -> Value:
    parts: list[Value] = []
    for each in _tokens(node):
        if each not in py.tokens:
            element = py.elements.get(node)
            token = Token(py.span(each), element, py.quotes_around, is_joined=each is not node)
            py.tokens[each] = token
            if isinstance(each, cst.FormattedString):
                holes = (p for p in each.parts if isinstance(p, cst.FormattedStringExpression))
                token.holes = [py.span(hole) for hole in holes]
        parts += _token_pieces(py, each, py.tokens[each])
    return concat(parts)


def _token_pieces(py: Interpreter, node: String, token: Token) -> Iterator[Value]:
    if not token.is_placed:
        py.flow.tree.gaps.append((token.body, "the parser lost its place on this line"))
        yield py.made_from(node)
        return

    def pieces(runs: Sequence[Run]) -> list[Literal]:
        source, guards = token.body.source, py.flow.guards
        made = [Literal(r.text, Span(source, *r[:2]), token.quote, token, guards) for r in runs]
        py.flow.tree.literals += made
        return made

    _, position, end = token.body
    if position == end:
        yield from pieces([Run(end, end, "")])
    parts = node.parts if isinstance(node, cst.FormattedString) else ()
    holes = [part for part in parts if isinstance(part, cst.FormattedStringExpression)]
    for hole, span in zip(holes, token.holes, strict=True):
        yield from pieces([run for run in token.runs(position, span.start) if run.text])
        position, outer = span.end, py.quotes_around
        py.quotes_around += token.quotes
        values = [py.evaluate(inner) for inner in inner_expressions(hole)]
        py.quotes_around = outer
        how = py.source.text[py.parsed.outer_span(hole.expression).end : span.end - 1].strip()
        yield py.heap.text(values[0]) if how in AS_IT_IS else py.made_from(hole, *values)
    yield from pieces([run for run in token.runs(position, end) if run.text])


def scalar(py: Interpreter, node: cst.BaseExpression) -> Value:
    whole = py.span(node)
    in_string = bool(py.quotes_around)

    def quote(text: str, span: Span) -> str:
        if span == whole and (NUMBER.fullmatch(text) or text in ("True", "False")):
            return text
        if span != whole or in_string:
            raise CannotEdit(f"{text!r} cannot take the place of a number there")
        return spelled(text)

    # 0x100 and 1_000 are not passed on as they are written.
    text = whole.text
    if re.fullmatch(r"0[xob][\da-f_]+|[1-9][\d_]*", text, re.IGNORECASE) and len(text) < 100:
        text = str(int(text, 0))
    value = Scalar(text, whole, quote, py.elements.get(node), py.flow.guards)
    py.flow.tree.literals.append(value)
    return value


def _leading(node: cst.BaseExpression) -> Iterator[cst.BaseExpression]:
    """The expression, and the parts of it with which its text begins."""
    yield node
    match node:
        case cst.BinaryOperation(operator=cst.Add() | cst.Modulo()):
            yield from _leading(node.left)
        case cst.Call(func=cst.Attribute(value=inner, attr=cst.Name("format"))):
            yield from _leading(inner)
        case cst.Call(func=cst.Name("str"), args=[only]):
            yield from _leading(only.value)


def row_of(
    py: Interpreter, owner: cst.CSTNode, nodes: Sequence[cst.CSTNode], *, in_tuple: bool = False
) -> list[Element]:
    """The homes of a list's elements or a call's arguments."""
    if owner not in py.rows:
        spans = []
        for node in nodes:
            assert isinstance(node, cst.Element | cst.StarredElement | cst.Arg)
            value = py.parsed.outer_span(node.value)
            is_plain = isinstance(node, cst.Element) or (
                isinstance(node, cst.Arg) and not (node.keyword or node.star)
            )
            spans.append(value if is_plain else value._replace(start=py.span(node).start))
        py.rows[owner] = elements.row(spans, in_tuple=in_tuple, statement=py.adders.get(owner))
    return py.rows[owner]


def word(py: Interpreter, node: cst.BaseExpression, home: Element | None) -> tuple[Value, Break]:
    """An item of a list, and its end."""
    if home:
        py.elements.update(dict.fromkeys(_leading(node), home))
    return py.evaluate(node), Break(home)


def sequence(py: Interpreter, node: cst.List | cst.Tuple | cst.Set) -> Value:
    is_tuple = isinstance(node, cst.Tuple)
    homes = row_of(py, node, node.elements, in_tuple=is_tuple)
    words: list[Value] = []
    for element, home in zip(node.elements, homes, strict=True):
        if isinstance(element, cst.StarredElement):
            words += [py.heap.words(py.evaluate(element.value)), BREAK]
        else:
            # Without its brackets, a tuple cannot lose or gain a line safely.
            words += word(py, element.value, None if is_tuple and not node.lpar else home)
    return py.heap.new_list(concat(words), py.parsed.outer_span(node), is_written=True)


def dictionary(py: Interpreter, node: cst.Dict) -> Value:
    table = py.heap.new_table(py.span(node))
    for element in node.elements:
        if isinstance(element, cst.DictElement):
            key = tables.key_of(py, element.key)
            tables.store(py, table, key, py.evaluate(element.value), py.span(element.key))
        else:
            tables.update(py, table, py.evaluate(element.value))
    table.inputs = tuple(py.heap.rows(table).values())
    return table
