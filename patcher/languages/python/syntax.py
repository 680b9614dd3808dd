"""libcst's reading of a Python file: its tree, where each node is, and each node's scope."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from unicodedata import normalize

import libcst as cst

from patcher.errors import PatcherError
from patcher.languages.exemptions import Exemptions
from patcher.languages.python.reading import LIBCST_ERRORS, Reading, read_whole
from patcher.languages.python_ast.descent import all_nodes
from patcher.languages.python_ast.parsing import line_offsets, parsable
from patcher.languages.python_ast.scopes import (
    Definition,
    Scope,
    definitions_in,
    name_bound_by,
    scope_of,
)
from patcher.text.ranges import Range, Ranges
from patcher.text.source import Source, Span

ScopeNode = cst.FunctionDef | cst.ClassDef | cst.Lambda | cst.CompFor
_QUOTED_LENGTH = 60


class Parsed:
    def __init__(
        self,
        source: Source,
        module: ast.Module,
        left_out: Sequence[Range],
        read: Callable[[str], Reading] = read_whole,
    ) -> None:
        """Lines that are left out are read as empty, so the others keep their places."""
        self.source = source
        self.whole = module  # also the lines that are left out
        # If it is set, a walk that has grown long passes over all other simple statements.
        self.indispensable: Ranges | None = None
        self._lines = line_offsets(source)
        self.left_out = [self._whole_lines(first, last) for first, last in left_out]
        self._reading = self._parse(left_out, read)
        self.module = self._reading.module
        # By the nodes' ids, as libcst works out a node's hash in Python.
        self._spans = {id(self.module): Span(source, self._lines[1], len(source.text))}
        self._scopes: dict[cst.CSTNode, Scope] = {}
        self._definitions: dict[str, list[Definition]] = {}
        for definition in definitions_in(module.body):
            self._definitions.setdefault(definition.name, []).append(definition)
        self.comments = list(map(self.span, self._reading.comments))
        self.exemptions = Exemptions(source, self.comments)

    @cached_property
    def bound_names(self) -> set[str]:
        """In any scope of the whole file, short of those that a plain `import` binds."""
        names = set()
        for node in all_nodes(self.whole):
            if isinstance(node, ast.arg):
                names.add(node.arg)
            elif not isinstance(node, ast.alias) or node.asname:
                names.add(name_bound_by(node) or "")
            if isinstance(node, ast.ImportFrom):
                names.update(alias.asname or alias.name for alias in node.names)
        return names

    def _whole_lines(self, first: int, last: int) -> Span:
        return Span(self.source, self._lines[first], self._lines[last + 1])

    def _parse(self, left_out: Sequence[Range], read: Callable[[str], Reading]) -> Reading:
        text = parsable(self.source.text)
        parts = []
        position = self._lines[1]
        for first, last in left_out:
            parts.append(text[position : self._lines[first]])
            parts.append("\r\n" * (last - first + 1))  # a lone \n would join a lone \r before it
            position = self._lines[last + 1]
        parts.append(text[position:])
        try:
            return read("".join(parts))
        except LIBCST_ERRORS as error:
            problem = "libcst cannot parse this file, though Python can. Mend it by hand."
            line = getattr(error, "raw_line", None)
            raise PatcherError(problem, self.source.path, line) from None

    def span(self, node: cst.CSTNode) -> Span:
        """Without the parentheses around an expression."""
        span = self._spans.get(id(node))
        if span is None:
            start, end = self._reading.place(node)
            span = Span(self.source, self._offset(*start), self._offset(*end))
            self._spans[id(node)] = span
        return span

    def _offset(self, line: int, column: int) -> int:
        return self._lines[min(line, len(self._lines) - 1)] + column

    def outer_span(self, node: cst.CSTNode) -> Span:
        if not isinstance(node, cst.BaseExpression) or not node.lpar:
            return self.span(node)
        return self.span(node.lpar[0]).up_to(self.span(node.rpar[-1]).end)

    def scope(self, node: ScopeNode) -> Scope:
        if node not in self._scopes:
            self._scopes[node] = self._find_scope(node)
        return self._scopes[node]

    def _find_scope(self, node: ScopeNode) -> Scope:
        if isinstance(node, cst.Lambda):
            return Scope({parameter.name.value for parameter in all_parameters(node)})
        if isinstance(node, cst.CompFor):
            return Scope(set(_loop_variables(node)))
        return scope_of(self.definition(node))

    def definition(self, node: cst.FunctionDef | cst.ClassDef) -> Definition:
        """As `ast` has it, which is whole."""
        (line, _), _ = self._reading.place(node)
        namesakes = self._definitions[normalize("NFKC", node.name.value)]  # as Python reads names
        return min(namesakes, key=lambda each: abs(each.lineno - line))


def quoted_code(span: Span) -> str:
    """Short enough for a message."""
    source, start, end = span
    text = " ".join(source.text[start : min(end, start + 4 * _QUOTED_LENGTH)].split())
    if len(text) > _QUOTED_LENGTH:
        text = text[:_QUOTED_LENGTH] + "..."
    return f"`{text}`"


def module_of(statement: cst.Import | cst.ImportFrom) -> str:
    """What follows `from`, or nothing for a plain `import`."""
    if isinstance(statement, cst.Import):
        return ""
    return "." * len(statement.relative) + dotted(statement.module)


def alias_span(parsed: Parsed, alias: cst.ImportAlias) -> Span:
    """Without its comma."""
    last = alias.asname.name if alias.asname else alias.name
    return parsed.span(alias.name).up_to(parsed.span(last).end)


def named_parameters(node: cst.FunctionDef | cst.Lambda) -> list[cst.Param]:
    return [*node.params.posonly_params, *node.params.params, *node.params.kwonly_params]


def all_parameters(node: cst.FunctionDef | cst.Lambda) -> list[cst.Param]:
    starred = [node.params.star_arg, node.params.star_kwarg]
    return named_parameters(node) + [each for each in starred if isinstance(each, cst.Param)]


def _loop_variables(clause: cst.CompFor) -> Iterator[str]:
    targets: list[cst.BaseExpression] = [clause.target]
    while targets:
        target = targets.pop()
        if isinstance(target, cst.Name):
            yield target.value
        elif isinstance(target, cst.Tuple | cst.List):
            targets += [element.value for element in target.elements]
    if clause.inner_for_in:
        yield from _loop_variables(clause.inner_for_in)


def inner_expressions(node: cst.CSTNode) -> Iterator[cst.BaseExpression]:
    """The outermost expressions inside a node."""
    for child in node.children:
        if isinstance(child, cst.BaseExpression):
            yield child
        elif not isinstance(child, cst.BaseParenthesizableWhitespace):
            yield from inner_expressions(child)


def subscript_parts(node: cst.Subscript) -> Iterator[cst.BaseExpression]:
    """The expressions between its brackets."""
    for element in node.slice:
        part = element.slice
        if isinstance(part, cst.Index):
            yield part.value
        elif isinstance(part, cst.Slice):
            yield from filter(None, [part.lower, part.upper, part.step])


def small_statements(line: cst.CSTNode) -> Sequence[cst.CSTNode]:
    """Those on a line, which semicolons part. A compound statement is its own."""
    return line.body if isinstance(line, cst.SimpleStatementLine) else [line]


def dotted(node: cst.CSTNode | None) -> str:
    """The text of a name like a.b.c, or nothing if the node is not one."""
    if isinstance(node, cst.Name):
        return node.value
    if isinstance(node, cst.Attribute):
        root = dotted(node.value)
        if root:
            return f"{root}.{node.attr.value}"
    return ""
