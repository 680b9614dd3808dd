"""libcst's nodes without their layout, and the way from a node up to its parents."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cache, lru_cache

import libcst as cst

from patcher.languages.python.syntax import Parsed, dotted, quoted_code
from patcher.languages.python.written_nodes import WrittenNodes
from patcher.languages.python_ast.code_patterns import MANY, ONE, CodePattern
from patcher.text.source import Source, Span

Comprehension = cst.ListComp | cst.SetComp | cst.DictComp | cst.GeneratorExp
Display = cst.List | cst.Tuple | cst.Set
ListItem = cst.Arg | cst.BaseElement

_BRACKETS = ("lpar", "rpar", "lbracket", "rbracket", "lbrace", "rbrace")
_SIGNS = ("comma", "dot", "equal", "colon", "first_colon", "second_colon", "semicolon")
_LINES = ("leading_lines", "lines_after_decorators", "trailing_whitespace", "header", "footer")
_LAYOUT = (*_BRACKETS, *_SIGNS, *_LINES, "indent")
_SEVERAL = (list, tuple)
_NO_NODE = (str, bool, cst.MaybeSentinel, type(None))


@cache
def meaningful_fields(kind: type[cst.CSTNode]) -> list[str]:
    names = [each.name for each in fields(kind)]
    return [name for name in names if name not in _LAYOUT and not name.startswith("whitespace")]


def children(node: cst.CSTNode) -> list[cst.CSTNode]:
    """Many times faster than libcst's own."""
    found: list[cst.CSTNode] = []
    for name in meaningful_fields(type(node)):
        value = getattr(node, name)
        if isinstance(value, _SEVERAL):
            found += value
        elif not isinstance(value, _NO_NODE):
            found.append(value)
    return found


def descendants(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """The node itself comes first."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(children(node))


def items_of(node: cst.Call | Display) -> Sequence[ListItem]:
    return node.args if isinstance(node, cst.Call) else node.elements


def placeholder_of(node: cst.CSTNode) -> str | None:
    if isinstance(node, cst.Name) and node.value.startswith(ONE):
        return node.value
    return None


def many_of(item: cst.CSTNode) -> str | None:
    """The placeholder, if this argument or element is a `$$$`."""
    if isinstance(item, cst.Arg | cst.StarredElement) and dotted(item.value).startswith(MANY):
        return dotted(item.value)
    return None


class SyntaxTree:
    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.span = parsed.span
        self.outer_span = parsed.outer_span
        self._written = WrittenNodes(parsed)
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.by_kind: dict[type, list[cst.CSTNode]] = {}
        stack: list[cst.CSTNode] = [parsed.module]
        while stack:
            node = stack.pop()
            self.by_kind.setdefault(type(node), []).append(node)
            for child in reversed(children(node)):
                self.parents[child] = node
                stack.append(child)

    def of_kind(self, *kinds: type) -> Iterator[cst.CSTNode]:
        for kind in kinds:
            yield from self.by_kind.get(kind, ())

    def upward(self, node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, cst.CSTNode]]:
        """Each node on the way to the module, with its parent."""
        while node in self.parents:
            yield node, self.parents[node]
            node = self.parents[node]

    def is_inside(self, node: cst.CSTNode, outer: cst.CSTNode) -> bool:
        return node is outer or any(parent is outer for _, parent in self.upward(node))

    def item_span(self, item: ListItem) -> Span:
        """With its keyword or star, and without its comma."""
        owner = self.parents[item]
        assert isinstance(owner, cst.Call | Display)
        return self._written.row(owner)[items_of(owner).index(item)].span

    def in_short(self, node: cst.CSTNode) -> str:
        """For a message."""
        return quoted_code(self.span(node))

    def is_a_reference(self, node: cst.CSTNode) -> bool:
        """False for a name that is an attribute, a keyword, a definition's or an import's."""
        parent = self.parents[node]
        match parent:
            case cst.Attribute() if parent.attr is node:
                return False
            case cst.Arg() if parent.keyword is node:
                return False
            case cst.FunctionDef() | cst.ClassDef() | cst.Param() if parent.name is node:
                return False
        while isinstance(parent, cst.Attribute):
            parent = self.parents[parent]
        return not isinstance(parent, cst.ImportAlias | cst.ImportFrom | cst.NameItem)

    def is_stored(self, node: cst.CSTNode) -> bool:
        """Whether it is assigned to, or deleted."""
        for child, parent in self.upward(node):
            if isinstance(parent, cst.AsName):
                return True
            if not isinstance(parent, cst.BaseElement | cst.Tuple | cst.List):
                return getattr(parent, "target", None) is child
        return False


class Template(SyntaxTree):
    """A recipe's code."""

    def __init__(self, pattern: CodePattern) -> None:
        super().__init__(Parsed(Source("", pattern.code), pattern.module, ()))
        self.pattern = pattern

    @property
    def root(self) -> cst.CSTNode:
        """Its first statement or, if that is one, its expression."""
        line = self.parsed.module.body[0]
        if not isinstance(line, cst.SimpleStatementLine):
            return line
        statement = line.body[0]
        return statement.value if isinstance(statement, cst.Expr) else statement

    def library_name(self, node: cst.CSTNode) -> str | None:
        name = dotted(node)
        return name if name in self.pattern.dotted_names and self.is_a_reference(node) else None


@lru_cache(maxsize=1024)
def template_of(pattern: CodePattern) -> Template:
    return Template(pattern)
