"""The statements of a block, and the rows of a table, that may be siblings for different chips."""

from collections.abc import Iterator, Sequence

import libcst as cst

from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.syntax import dotted, small_statements
from patcher.languages.siblings import DEFINITION, Sibling, sibling_arms

_ROWS = (cst.Dict, cst.List, cst.Tuple, cst.Call)


def note_block(py: Interpreter, body: Sequence[cst.CSTNode]) -> None:
    if py.names_several_chips and len(body) > 1 and body[0] not in py.searched_for_siblings:
        py.searched_for_siblings.add(body[0])
        py.sibling_arms.update(sibling_arms(py.flow, _statements(py, body)))


def note_rows(py: Interpreter, table: cst.BaseExpression) -> None:
    if not isinstance(table, cst.List | cst.Tuple | cst.Dict) or table in py.searched_for_siblings:
        return
    py.searched_for_siblings.add(table)
    rows = []
    for element in table.elements:
        # A dict that is keyed by chip is a ladder already.
        is_keyed = isinstance(element, cst.DictElement) and _is_a_chip(py, element.key)
        if isinstance(element.value, _ROWS) and not is_keyed:
            rows.append(Sibling(element.value, py.span(element), "row", "", is_named_by_text=True))
    py.sibling_arms.update(sibling_arms(py.flow, rows))


def _is_a_chip(py: Interpreter, key: cst.BaseExpression) -> bool:
    return py.flow.context.board.is_chip(py.span(key).text.strip("'\"").rpartition(".")[2])


def _statements(py: Interpreter, body: Sequence[cst.CSTNode]) -> Iterator[Sibling]:
    for line in body:
        for node in small_statements(line):
            span = py.span(node)
            match node:
                case cst.FunctionDef() | cst.ClassDef():
                    yield Sibling(node, span, DEFINITION, node.name.value)
                case cst.Assign(targets=[only]) if _names_a_chip(py, dotted(only.target)):
                    yield Sibling(node, span, "variable", dotted(only.target))
                case cst.Expr(value=cst.Call() as call) | cst.Assign(value=cst.Call() as call):
                    yield Sibling(node, span, "call", dotted(call.func), is_named_by_text=True)
                case cst.Assign(value=cst.Dict() | cst.Tuple() | cst.List()):
                    yield Sibling(node, span, "row", "", is_named_by_text=True)


def _names_a_chip(py: Interpreter, name: str) -> bool:
    return bool(py.flow.context.board.chips_in(name))
