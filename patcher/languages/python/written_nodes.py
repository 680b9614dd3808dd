"""The written word of each node that holds a value.

A node keeps its word however often it is evaluated, as actions tell by that whether two pieces of a
value are written together.
"""

from collections.abc import Iterator, Sequence

import libcst as cst

from patcher.languages.python import elements
from patcher.languages.python.elements import AddingStatement, Element
from patcher.languages.python.strings import Token
from patcher.languages.python.syntax import Parsed
from patcher.text.source import Span

StringNode = cst.SimpleString | cst.FormattedString


class WrittenNodes:
    def __init__(self, parsed: Parsed) -> None:
        self._parsed = parsed
        self._tokens: dict[cst.CSTNode, Token] = {}
        self._rows: dict[cst.CSTNode, list[Element]] = {}
        self._elements: dict[cst.CSTNode, Element] = {}
        self._adders: dict[cst.CSTNode, AddingStatement] = {}

    def note_statement(self, node: cst.CSTNode, *, is_whole_block: bool) -> None:
        """A statement that only adds to a list goes when the last of its items does."""
        added: cst.CSTNode
        match node:
            case cst.Expr(value=cst.Call(func=cst.Attribute(attr=cst.Name("append"))) as call):
                added, takes_one = call, True
            case cst.Expr(value=cst.Call(func=cst.Attribute(attr=cst.Name("extend")), args=[only])):
                added, takes_one = only.value, False
            case cst.AugAssign(operator=cst.AddAssign()):
                added, takes_one = node.value, False
            case _:
                return
        self._adders[added] = AddingStatement(self._parsed.span(node), is_whole_block, takes_one)

    def row(self, owner: cst.Call | cst.List | cst.Tuple | cst.Set | cst.Dict) -> list[Element]:
        """A list's elements, a dict's entries, or a call's arguments."""
        if owner not in self._rows:
            nodes: Sequence[cst.Arg | cst.BaseElement | cst.BaseDictElement]
            nodes = owner.args if isinstance(owner, cst.Call) else owner.elements
            self._rows[owner] = elements.row(
                [self._element_span(node) for node in nodes],
                in_tuple=isinstance(owner, cst.Tuple),
                statement=self._adders.get(owner),
            )
        return self._rows[owner]

    def _element_span(self, node: cst.Arg | cst.BaseElement | cst.BaseDictElement) -> Span:
        """With its key, keyword or star, and without its comma."""
        value = self._parsed.outer_span(node.value)
        if isinstance(node, cst.DictElement):
            return self._parsed.outer_span(node.key).up_to(value.end)
        has_prefix = isinstance(node, cst.Arg) and bool(node.keyword or node.star)
        if has_prefix or isinstance(node, cst.StarredElement | cst.StarredDictElement):
            return self._parsed.span(node).up_to(value.end)
        return value

    def note_element(self, node: cst.BaseExpression, element: Element) -> None:
        for leading in _leading(node):
            self._elements[leading] = element

    def element_begun_by(self, node: cst.BaseExpression) -> Element | None:
        return self._elements.get(node)

    def token(self, node: StringNode, whole: cst.BaseExpression, quotes_around: str) -> Token:
        """`whole` is the node with the strings that stand beside it."""
        if node not in self._tokens:
            element = self.element_begun_by(whole)
            span = self._parsed.span(node)
            token = Token(span, element, quotes_around, is_joined=node is not whole)
            token.holes = [self._parsed.span(hole) for hole in holes_in(node)]
            self._tokens[node] = token
        return self._tokens[node]


def holes_in(node: StringNode) -> list[cst.FormattedStringExpression]:
    if not isinstance(node, cst.FormattedString):
        return []
    return [part for part in node.parts if isinstance(part, cst.FormattedStringExpression)]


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
