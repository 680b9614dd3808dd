"""What evaluating an expression may do, and when and how often that happens."""

from collections.abc import Iterator

import libcst as cst

from patcher.languages.python.patterns.names import Names
from patcher.languages.python.patterns.nodes import Comprehension, SyntaxTree, children
from patcher.languages.python.syntax import dotted

_ONLY_COMPUTE = ("abs", "bool", "float", "int", "len", "str")
_ACT = (cst.Await, cst.Yield, cst.NamedExpr, cst.ListComp, cst.SetComp, cst.DictComp)
Statement = cst.BaseSmallStatement | cst.BaseCompoundStatement


def has_effects(node: cst.CSTNode, names: Names) -> bool:
    return any(is_an_effect(each, names) for each in in_order_of_evaluation(node))


def is_an_effect(node: cst.CSTNode, names: Names) -> bool:
    """By itself, whatever its parts do. A generator can be used up."""
    if isinstance(node, cst.Call):
        name = dotted(node.func)
        return name not in _ONLY_COMPUTE or not names.is_builtin(name, node)
    return isinstance(node, (*_ACT, cst.GeneratorExp))


def in_order_of_evaluation(
    node: cst.CSTNode, *, with_lambdas: bool = False
) -> Iterator[cst.CSTNode]:
    """Each node comes after its parts."""
    if with_lambdas or not isinstance(node, cst.Lambda):
        parts = list(children(node))
        first = _evaluated_first(node)
        if first:
            parts = [first, *(part for part in parts if part is not first)]
        for part in parts:
            yield from in_order_of_evaluation(part, with_lambdas=with_lambdas)
    yield node


def _evaluated_first(node: cst.CSTNode) -> cst.CSTNode | None:
    match node:
        case cst.Assign() | cst.AnnAssign() | cst.NamedExpr():
            return node.value
        case cst.IfExp():
            return node.test
        case cst.For() | cst.CompFor():
            return node.iter
    return node.for_in if isinstance(node, Comprehension) else None


def statement_of(syntax: SyntaxTree, node: cst.CSTNode) -> Statement:
    while not isinstance(node, Statement):
        node = syntax.parents[node]
    return node


def why_not_once(syntax: SyntaxTree, node: cst.CSTNode) -> str | None:
    """Where it stands, unless it is evaluated exactly once each time that its statement starts."""
    statement = statement_of(syntax, node)
    for child, parent in syntax.upward(node):
        if child is statement:
            break
        place = _uneven_place(syntax, node, child, parent)
        if place:
            return place
    is_an_elif = isinstance(syntax.parents[statement], cst.If)
    return "in the test of an `elif`" if is_an_elif else None


def _uneven_place(
    syntax: SyntaxTree, node: cst.CSTNode, child: cst.CSTNode, parent: cst.CSTNode
) -> str | None:
    if isinstance(parent, Comprehension) and not syntax.is_inside(node, parent.for_in.iter):
        return "in a comprehension"
    match parent:
        case cst.Lambda():
            return "in a lambda"
        case cst.While():
            return "in the test of a `while`"
        case cst.BooleanOperation() if child is parent.right:
            return "after `and` or `or`"
        case cst.IfExp() if child is not parent.test:
            return "in a conditional expression"
        case cst.Comparison() if child in parent.comparisons[1:]:
            return "late in a chain of comparisons"
        case cst.Assert() if child is parent.msg:
            return "in the message of an `assert`"
        case cst.With() if child is not parent.items[0]:
            return "after the first item of a `with`"
        case cst.For() if child is parent.target:
            return "in the target of a loop"
        case cst.Try() | cst.TryStar() | cst.MatchCase() | cst.FunctionDef() | cst.ClassDef():
            return "in the header of a block"
    return None
