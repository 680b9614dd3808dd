"""A parsed Python file: its libcst tree, where each node is, and which scope owns each name."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from functools import cache

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider, Scope, ScopeProvider

from patcher import limits
from patcher.errors import PatcherError
from patcher.languages.exemptions import Exemptions
from patcher.text.source import BOM, Source, Span

_SAFE_C_RECURSION = 2000


class Parsed:
    def __init__(self, source: Source) -> None:
        self.source = source
        text = source.text.removeprefix(BOM)
        _check(source, text)
        try:
            self.module = cst.parse_module(text)
        except (cst.ParserSyntaxError, cst.CSTValidationError) as error:
            line = getattr(error, "raw_line", None)
            problem = "libcst cannot parse this file, though Python can. Mend it by hand."
            raise PatcherError(problem, source.path, line) from None
        wrapper = MetadataWrapper(self.module, unsafe_skip_copy=True)
        self._positions = wrapper.resolve(PositionProvider)
        self._scopes = wrapper.resolve(ScopeProvider)
        line_ends = re.finditer(r"\r\n?|\n", source.text)
        self._lines = [0, len(source.text) - len(text), *(found.end() for found in line_ends)]
        self.span = cache(self._span)
        self.comments = [self.span(n) for n in self._positions if isinstance(n, cst.Comment)]
        self.exemptions = Exemptions(source, self.comments)
        self.owner = cache(_owner)

    def _span(self, node: cst.CSTNode) -> Span:
        """Without the parentheses around an expression."""
        place, last = self._positions[node], len(self._lines) - 1
        start = self._lines[min(place.start.line, last)] + place.start.column
        return Span(self.source, start, self._lines[min(place.end.line, last)] + place.end.column)

    def outer_span(self, node: cst.CSTNode) -> Span:
        if not isinstance(node, cst.BaseExpression) or not node.lpar:
            return self.span(node)
        return Span(self.source, self.span(node.lpar[0]).start, self.span(node.rpar[-1]).end)

    def scope(self, node: cst.CSTNode) -> Scope | None:
        return self._scopes.get(node)


def _owner(scope: Scope | None, name: str) -> Scope | None:
    """The scope that a name belongs to, when it is used in this one."""
    return next((assignment.scope for assignment in scope[name]), None) if scope else None


def _check(source: Source, text: str) -> None:
    """libcst can crash on what Python refuses cleanly, so Python is asked first."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_SAFE_C_RECURSION)  # it also bounds the C code that builds the tree
    try:
        with warnings.catch_warnings(action="ignore"):
            level: list[ast.AST] = [ast.parse(text)]
    except SyntaxError as error:
        version = "{}.{}".format(*sys.version_info)
        problem = f"Python {version} cannot parse this file ({error.msg}). Mend that first."
        raise PatcherError(problem, source.path, error.lineno) from None
    except (RecursionError, MemoryError):
        raise _too_deep(source, None) from None
    finally:
        sys.setrecursionlimit(limit)
    for _ in range(limits.PYTHON_NESTING):
        if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
            return
    raise _too_deep(source, next((n.lineno for n in level if isinstance(n, ast.expr)), None))


def _too_deep(source: Source, line: int | None) -> PatcherError:
    text = f"nested more than {limits.PYTHON_NESTING} levels deep. Split that, or mend it by hand."
    return PatcherError(text, source.path, line)


def inner_expressions(node: cst.CSTNode) -> Iterator[cst.BaseExpression]:
    """The outermost expressions inside a node."""
    for child in node.children:
        if isinstance(child, cst.BaseExpression):
            yield child
        elif not isinstance(child, cst.BaseParenthesizableWhitespace):
            yield from inner_expressions(child)


def dotted(node: cst.CSTNode | None) -> str:
    """The text of a name like a.b.c, or nothing if the node is not one."""
    if isinstance(node, cst.Attribute):
        return (root := dotted(node.value)) and f"{root}.{node.attr.value}"
    return node.value if isinstance(node, cst.Name) else ""
