"""The values of what is written out: strings, numbers, and the displays of lists and dicts."""

import re
from collections.abc import Iterable, Iterator

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.embedded import filled_in
from patcher.languages.python import tables
from patcher.languages.python.elements import NUMBER, Element, as_code
from patcher.languages.python.formatting import AS_IT_IS
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Scalar, Table
from patcher.languages.python.strings import Token
from patcher.languages.python.syntax import inner_expressions
from patcher.languages.python.written_nodes import StringNode, holes_in
from patcher.text.mapped import Run
from patcher.text.source import Span
from patcher.tree.values import BREAK, Break, Literal, Value, concat

_WHOLE_NUMBER = re.compile(r"0[xob][\da-f_]+|[1-9][\d_]*", re.IGNORECASE)


def string(py: Interpreter, node: cst.BaseExpression) -> Value:
    parts: list[Value] = []
    for each in _side_by_side(node):
        parts += _token_pieces(py, each, py.nodes.token(each, node, py.quotes_around))
    return concat(parts)


def _side_by_side(node: cst.BaseExpression) -> Iterator[StringNode]:
    while isinstance(node, cst.ConcatenatedString):
        yield node.left
        node = node.right
    assert isinstance(node, StringNode)
    yield node


def _token_pieces(py: Interpreter, node: StringNode, token: Token) -> list[Value]:
    if not token.is_placed:
        py.flow.tree.gaps.append((token.body, "the parser lost its place on this line"))
        return [py.made_from(node)]
    _, position, end = token.body
    if position == end:
        return [_literal(py, token, Run("", token.body))]

    pieces: list[Value] = []
    for hole, span in zip(holes_in(node), token.holes, strict=True):
        pieces += _literals(py, token, token.runs_between(position, span.start))
        pieces.append(_hole(py, hole, token))
        position = span.end
    pieces += _literals(py, token, token.runs_between(position, end))
    return pieces


def _literals(py: Interpreter, token: Token, runs: Iterable[Run]) -> list[Value]:
    return [_literal(py, token, run) for run in runs if run.text]


def _literal(py: Interpreter, token: Token, run: Run) -> Value:
    literal = Literal(run.text, run.span, token.quote, token, py.flow.guards)
    py.flow.tree.literals.append(literal)
    return filled_in(literal)


def _hole(py: Interpreter, hole: cst.FormattedStringExpression, token: Token) -> Value:
    outer = py.quotes_around
    py.quotes_around += token.quotes
    values = [py.evaluate(hole.expression)]
    for part in hole.format_spec or ():
        values += map(py.evaluate, inner_expressions(part))
    py.quotes_around = outer

    after_expression = py.parsed.outer_span(hole.expression).end
    how = py.source.text[after_expression : py.span(hole).end - 1].strip()
    if how in AS_IT_IS:
        return py.heap.text(values[0])
    return py.made_from(hole, *values)


def scalar(py: Interpreter, node: cst.BaseExpression) -> Value:
    whole = py.span(node)
    is_in_a_string = bool(py.quotes_around)

    def quote(text: str, span: Span) -> str:
        if span == whole and (NUMBER.fullmatch(text) or text in ("True", "False")):
            return text
        if span != whole or is_in_a_string:
            raise CannotEdit(f"{text!r} cannot take the place of a number there")
        return as_code(text)

    # 0x100 and 1_000 are not passed on as they are written.
    text = whole.text
    if len(text) < 100 and _WHOLE_NUMBER.fullmatch(text):
        text = str(int(text, 0))
    value = Scalar(text, whole, quote, py.nodes.element_begun_by(node), py.flow.guards)
    py.flow.tree.literals.append(value)
    return value


def word(py: Interpreter, node: cst.BaseExpression, element: Element | None) -> tuple[Value, Break]:
    """An item of a list, and its end."""
    if element:
        py.nodes.note_element(node, element)
    return py.evaluate(node), Break(element)


def sequence(py: Interpreter, node: cst.List | cst.Tuple | cst.Set) -> Value:
    # Without its brackets, a tuple cannot lose or gain a line safely.
    has_brackets = not isinstance(node, cst.Tuple) or bool(node.lpar)
    words: list[Value] = []
    for child, element in zip(node.elements, py.nodes.row(node), strict=True):
        if isinstance(child, cst.StarredElement):
            words += (py.heap.words(py.evaluate(child.value)), BREAK)
        else:
            words += word(py, child.value, element if has_brackets else None)
    return py.heap.new_list(concat(words), py.parsed.outer_span(node), is_written=True)


def dictionary(py: Interpreter, node: cst.Dict) -> Value:
    table = Table(py.span(node))
    py.dicts.of(table, py.flow.guards).written = node
    for index, child in enumerate(node.elements):
        if isinstance(child, cst.DictElement):
            key = tables.key_of(py, child.key)
            tables.store(
                py, table, key, py.evaluate(child.value), py.span(child.key), (node, index)
            )
        else:
            tables.update(py, table, py.evaluate(child.value))
    py.heap.note_inputs(table)
    return table
