"""What one statement spells, short of the statements nested in it, and of its comments."""

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property

from patcher.languages.python_ast.descent import nodes_below
from patcher.languages.python_ast.scopes import FunctionNode, name_bound_by, parameter_names


class StatementWords:
    def __init__(self, statement: ast.stmt) -> None:
        self.node = statement
        self.nested: list[ast.stmt] = []
        self.names: set[str] = set()  # that stand alone, not before a dot
        self.bound: set[str] = set()
        self.chains: list[tuple[str, list[str]]] = []  # a.b.c; the name is empty in f().b.c
        self.stored_attributes: set[str] = set()
        self.strings: list[str] = []
        self.labels: list[str] = []  # keywords, parameters, and the names in an import
        self.calls_and_items: list[ast.Call | ast.Subscript] = []
        self.hands_back = isinstance(statement, ast.Return)

        is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not is_docstring:
            self._read(statement)

    @cached_property
    def text(self) -> str:
        """All of its words, for a search."""
        words = [*self.names, *self.bound, *self.labels]
        for root, attributes in self.chains:
            words += [root, *attributes]
        return "\n".join([*words, *self.strings])

    def _read(self, statement: ast.stmt) -> None:
        if isinstance(statement, FunctionNode):
            self.labels += parameter_names(statement.args)
        stack: list[ast.AST] = [statement]
        while stack:
            node = stack.pop()
            if isinstance(node, ast.Name):
                self.names.add(node.id)
                if not isinstance(node.ctx, ast.Load):
                    self.bound.add(node.id)
            elif isinstance(node, ast.Constant):
                self._read_constant(node.value)
            elif isinstance(node, ast.stmt) and node is not statement:
                self.nested.append(node)
            elif isinstance(node, ast.Attribute):
                stack += self._read_chain(node)
            elif isinstance(node, ast.comprehension):  # its target is no variable of the scope
                stack += [node.iter, *node.ifs]
            else:
                self._read_node(node)
                stack += nodes_below(node)

    def _read_constant(self, value: object) -> None:
        if isinstance(value, str):
            self.strings.append(value)
        elif isinstance(value, bytes):
            self.strings.append(value.decode("latin-1"))

    def _read_node(self, node: ast.AST) -> None:
        match node:
            case ast.Call() | ast.Subscript():
                self.calls_and_items.append(node)
            case ast.keyword(arg=str() as label) | ast.alias(name=label):
                self.labels.append(label)
            case ast.ImportFrom(module=str() as label):
                self.labels.append(label)
            case ast.Yield() | ast.YieldFrom():
                self.hands_back = True
        bound = name_bound_by(node)
        if bound:
            self.bound.add(bound)

    def _read_chain(self, last: ast.Attribute) -> list[ast.AST]:
        """Gives what the chain starts from, if that is still to be read."""
        if not isinstance(last.ctx, ast.Load):
            self.stored_attributes.add(last.attr)
        attributes: list[str] = []
        root: ast.expr = last
        while isinstance(root, ast.Attribute):
            attributes.insert(0, root.attr)
            root = root.value
        if isinstance(root, ast.Name):
            self.chains.append((root.id, attributes))
            return []
        self.chains.append(("", attributes))
        return [root]


def words_of_each(statements: Sequence[ast.stmt]) -> Iterator[StatementWords]:
    """Also of those nested in them, at any depth."""
    waiting = list(reversed(statements))
    while waiting:
        words = StatementWords(waiting.pop())
        yield words
        waiting += reversed(words.nested)
