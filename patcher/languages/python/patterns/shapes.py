"""Whether a piece of the program has a pattern's shape, and what its placeholders stand for."""

import builtins
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import libcst as cst

from patcher.languages.python.patterns.names import Names
from patcher.languages.python.patterns.nodes import (
    Display,
    ListItem,
    Template,
    many_of,
    meaningful_fields,
    placeholder_of,
)
from patcher.languages.python.syntax import dotted
from patcher.languages.python_ast.code_patterns import is_anonymous

_CONSTANTS = (cst.SimpleString, cst.ConcatenatedString, cst.Integer, cst.Float, cst.Imaginary)
_NO_VALUES = (cst.StarredElement, cst.StarredDictElement)


class Doubt(Enum):
    """Why code that may be a pattern's is not surely so."""

    ORIGIN = auto()  # it has the name, but no import shows where that is from
    TYPE = auto()  # what a placeholder holds is not known
    OTHER_OBJECTS = auto()  # on some ways to the line it is something else
    ARGUMENTS = auto()  # they come by * or **, or through a variable
    OTHER_FORM = auto()  # it uses the pattern's name, but not as the pattern does


class Shape(NamedTuple):
    """Each step of a comparison gives a new one, so that another way can be tried."""

    captured: dict[str, Sequence[cst.CSTNode]]  # one node for `$X`, and any number for `$$$X`
    named: tuple[tuple[cst.CSTNode, str], ...] = ()  # the nodes that are the pattern's dotted names
    calls: tuple[cst.Call, ...] = ()  # those that the pattern spells out
    doubt: Doubt | None = None


class ShapeMatcher:
    def __init__(
        self,
        template: Template,
        names: Names,
        aliases: Collection[str] = (),
        *,
        is_new: bool = False,
    ) -> None:
        """`aliases`: the library's usual ones. `is_new`: the names that it binds may differ."""
        self._template = template
        self._names = names
        self._aliases = aliases
        self._renamed = template.pattern.bound if is_new else ()

    def match(
        self, wanted: cst.CSTNode, node: cst.CSTNode, start: Shape | None = None
    ) -> Shape | None:
        return next(self._nodes(wanted, node, start or Shape({})), None)

    def _nodes(self, wanted: cst.CSTNode, node: cst.CSTNode, shape: Shape) -> Iterator[Shape]:
        placeholder = placeholder_of(wanted)
        library_name = self._template.library_name(wanted)
        if placeholder:
            if isinstance(node, cst.BaseExpression) and not isinstance(node, _NO_VALUES):
                yield from _capture(placeholder, [node], shape)
        elif library_name:
            yield from self._library_name(library_name, node, shape)
        elif isinstance(wanted, _CONSTANTS):
            if _are_equal_constants(wanted, node):
                yield shape
        elif type(wanted) is not type(node):
            return
        elif isinstance(wanted, cst.Name):
            yield from self._plain_name(wanted, node, shape)
        elif isinstance(wanted, cst.Call) and isinstance(node, cst.Call):
            shape = shape._replace(calls=(*shape.calls, node))
            for with_callee in self._nodes(wanted.func, node.func, shape):
                yield from self._arguments(wanted.args, node.args, with_callee)
        elif isinstance(wanted, Display) and isinstance(node, Display):
            yield from self._items(wanted.elements, node.elements, shape)
        else:
            yield from self._fields(wanted, node, meaningful_fields(type(node)), shape)

    def _fields(
        self, wanted: cst.CSTNode, node: cst.CSTNode, fields: Sequence[str], shape: Shape
    ) -> Iterator[Shape]:
        if not fields:
            yield shape
            return
        for so_far in self._field(getattr(wanted, fields[0]), getattr(node, fields[0]), shape):
            yield from self._fields(wanted, node, fields[1:], so_far)

    def _field(self, wanted: object, found: object, shape: Shape) -> Iterator[Shape]:
        if isinstance(wanted, cst.CSTNode) and isinstance(found, cst.CSTNode):
            yield from self._nodes(wanted, found, shape)
        elif isinstance(wanted, list | tuple) and isinstance(found, list | tuple):
            yield from self._items(wanted, found, shape)
        elif wanted == found:
            yield shape

    def _items(
        self, wanted: Sequence[cst.CSTNode], found: Sequence[cst.CSTNode], shape: Shape
    ) -> Iterator[Shape]:
        if not wanted:
            if not found:
                yield shape
            return
        many = many_of(wanted[0])
        if not many:
            for so_far in self._nodes(wanted[0], found[0], shape) if found else ():
                yield from self._items(wanted[1:], found[1:], so_far)
            return
        most = len(found) - sum(not many_of(each) for each in wanted)
        fewest = 0 if any(map(many_of, wanted[1:])) else max(most, 0)
        for count in range(fewest, most + 1):
            for so_far in _capture(many, found[:count], shape):
                yield from self._items(wanted[1:], found[count:], so_far)

    def _arguments(
        self, wanted: Sequence[cst.Arg], found: Sequence[cst.Arg], shape: Shape
    ) -> Iterator[Shape]:
        """As they are written, and else with the keywords in any order."""
        yield from self._items(wanted, found, shape)
        by_keyword = {each.keyword.value: each for each in found if each.keyword}
        first = [each for each in wanted if each.keyword and each.keyword.value in by_keyword]
        if first:
            theirs = [by_keyword[dotted(each.keyword)] for each in first]
            wanted = [*first, *(each for each in wanted if each not in first)]
            found = [*theirs, *(each for each in found if each not in theirs)]
            yield from self._items(wanted, found, shape)

    def _plain_name(self, wanted: cst.Name, node: cst.CSTNode, shape: Shape) -> Iterator[Shape]:
        name = wanted.value
        is_a_reference = self._template.is_a_reference(wanted)
        is_a_parameter = isinstance(self._template.parents[wanted], cst.Param)
        if name in self._renamed and (is_a_reference or is_a_parameter):
            yield from _capture(name, [node], shape)
        elif dotted(node) == name:
            must_be_builtin = is_a_reference and hasattr(builtins, name)
            if not must_be_builtin or self._names.is_builtin(name, node):
                yield shape

    def _library_name(self, name: str, node: cst.CSTNode, shape: Shape) -> Iterator[Shape]:
        is_spelled = isinstance(node, cst.Attribute) and name.endswith(f".{node.attr.value}")
        if not is_spelled and not isinstance(node, cst.Name):
            return
        found = self._names.full_names(node)
        shape = shape._replace(named=(*shape.named, (node, name)))
        if found == [name]:
            yield shape
        elif name in found:
            is_starred = not self._is_bound(node)
            yield shape._replace(doubt=Doubt.ORIGIN if is_starred else Doubt.OTHER_OBJECTS)
        elif any(self._may_be(each, name) for each in found):
            yield shape._replace(doubt=Doubt.ORIGIN)

    def _is_bound(self, node: cst.CSTNode) -> bool:
        root = dotted(node).partition(".")[0]
        return bool(self._names.is_assigned(root, node) or self._names.imports_of(root, node))

    def _may_be(self, found: str, name: str) -> bool:
        """`?.kit.part`, or `common.kit.part` after `from common import *`, is likely `kit.part`."""
        root, _, rest = name.partition(".")
        is_another_part = found.startswith(f"{root}.") and not self._names.star_imports
        if is_another_part:
            return False
        return any(found.endswith(f".{alias}.{rest}") for alias in (root, *self._aliases))


def _capture(placeholder: str, nodes: Sequence[cst.CSTNode], shape: Shape) -> Iterator[Shape]:
    if is_anonymous(placeholder):
        unique = f"{placeholder}{len(shape.captured)}#"
        yield shape._replace(captured={**shape.captured, unique: nodes})
    elif placeholder not in shape.captured:
        yield shape._replace(captured={**shape.captured, placeholder: nodes})
    elif is_same_code(shape.captured[placeholder], nodes):
        yield shape


def is_same_code(one: object, other: object) -> bool:
    """Of two nodes, or two lists of them, whatever their layout."""
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(is_same_code, one, other))
    if not isinstance(one, cst.CSTNode) or type(one) is not type(other):
        return one == other
    fields = meaningful_fields(type(one))
    return all(is_same_code(getattr(one, name), getattr(other, name)) for name in fields)


def constant_of(node: cst.CSTNode) -> object:
    """None if it is no string or number."""
    return node.evaluated_value if isinstance(node, _CONSTANTS) else None


def _are_equal_constants(wanted: cst.CSTNode, node: cst.CSTNode) -> bool:
    value, other = constant_of(wanted), constant_of(node)
    if value is None:  # strings side by side, of which one has fields
        return is_same_code(wanted, node)
    return type(value) is type(other) and value == other


def values_of(items: Sequence[cst.CSTNode]) -> list[cst.CSTNode]:
    """Of captured arguments or elements; any other node is its own."""
    return [each.value if isinstance(each, ListItem) else each for each in items]
