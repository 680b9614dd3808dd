"""Which names belong to a function or a class, by Python's rules for binding them."""

import ast
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from patcher.languages.python_ast.descent import nodes_below

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
Definition = FunctionNode | ast.ClassDef
_NOT_LOOKED_INTO = Definition | ast.Lambda | ast.Name | ast.Constant


class Scope(NamedTuple):
    bound: Collection[str] = ()
    declared_global: Collection[str] = ()
    is_class: bool = False  # its names are not visible in the functions inside it


def parameter_names(arguments: ast.arguments) -> list[str]:
    parameters = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
    parameters += filter(None, [arguments.vararg, arguments.kwarg])
    return [parameter.arg for parameter in parameters]


def dotted_name(module: str, name: str) -> str:
    """What `from module import name` imports. A relative module may be dots alone."""
    return f"{module}.{name}" if module.strip(".") else module + name


def name_bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    match node:
        case ast.expr():
            return None
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
        case ast.MatchMapping():
            return node.rest
    return None


_scopes: WeakKeyDictionary[Definition, Scope] = WeakKeyDictionary()


def scope_of(definition: Definition) -> Scope:
    """The links between statements ask for it, and then the walk does."""
    if definition not in _scopes:
        _scopes[definition] = _find_scope(definition)
    return _scopes[definition]


def _find_scope(definition: Definition) -> Scope:
    bound = set()
    declared_global = set()
    declared_nonlocal = set()
    if isinstance(definition, FunctionNode):
        bound.update(parameter_names(definition.args))
    for node in nodes_in_scope(definition.body):
        if isinstance(node, ast.Global):
            declared_global.update(node.names)
        elif isinstance(node, ast.Nonlocal):
            declared_nonlocal.update(node.names)
        name = name_bound_by(node)
        if name:
            bound.add(name)
    bound -= declared_global | declared_nonlocal
    return Scope(bound, declared_global, isinstance(definition, ast.ClassDef))


def nodes_in_scope(body: Sequence[ast.stmt]) -> Iterator[ast.AST]:
    stack: list[ast.AST] = list(body)
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, ast.comprehension):  # its target is its own, but a := in it is not
            stack += [node.iter, *node.ifs]
        elif not isinstance(node, _NOT_LOOKED_INTO):
            stack += nodes_below(node)


def definitions_in(body: Sequence[ast.AST]) -> Iterator[Definition]:
    """At any depth."""
    for node in body:
        if isinstance(node, Definition):
            yield node
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from definitions_in(getattr(node, field, ()))
