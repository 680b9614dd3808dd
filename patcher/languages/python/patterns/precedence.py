"""Where an expression needs parentheses."""

from enum import IntEnum, auto

import libcst as cst

from patcher.languages.python.patterns.nodes import SyntaxTree


class Tightness(IntEnum):
    """How tightly an expression holds together, as in the grammar of Python."""

    GENERATOR = auto()  # which shares the parentheses of its call
    ASSIGNMENT = auto()  # and `yield`
    TUPLE = auto()
    LAMBDA = auto()
    CONDITIONAL = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    BIT_OR = auto()
    BIT_XOR = auto()
    BIT_AND = auto()
    SHIFT = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    POWER = auto()
    AWAIT = auto()
    WHOLE_NUMBER = auto()  # a dot after it would be a decimal point
    ATOM = auto()


_OF_OPERATORS: dict[type, Tightness] = {
    cst.Or: Tightness.OR,
    cst.And: Tightness.AND,
    cst.Not: Tightness.NOT,
    cst.BitOr: Tightness.BIT_OR,
    cst.BitXor: Tightness.BIT_XOR,
    cst.BitAnd: Tightness.BIT_AND,
    **dict.fromkeys((cst.LeftShift, cst.RightShift), Tightness.SHIFT),
    **dict.fromkeys((cst.Add, cst.Subtract), Tightness.SUM),
    **dict.fromkeys((cst.Multiply, cst.MatrixMultiply, cst.Modulo), Tightness.PRODUCT),
    **dict.fromkeys((cst.Divide, cst.FloorDivide), Tightness.PRODUCT),
    **dict.fromkeys((cst.Plus, cst.Minus, cst.BitInvert), Tightness.SIGN),
    cst.Power: Tightness.POWER,
}
_OF_KINDS: dict[type, Tightness] = {
    cst.GeneratorExp: Tightness.GENERATOR,
    cst.NamedExpr: Tightness.ASSIGNMENT,
    cst.Yield: Tightness.ASSIGNMENT,
    cst.Tuple: Tightness.TUPLE,
    cst.Lambda: Tightness.LAMBDA,
    cst.IfExp: Tightness.CONDITIONAL,
    cst.Comparison: Tightness.COMPARISON,
    cst.Await: Tightness.AWAIT,
    cst.Integer: Tightness.WHOLE_NUMBER,
}
_TAKE_A_TUPLE = (cst.Expr, cst.Assign, cst.AugAssign, cst.Return)


def tightness_of(node: cst.CSTNode) -> Tightness:
    """With its own parentheses, if it has any."""
    if getattr(node, "lpar", ()):
        return Tightness.ATOM
    return _without_parentheses(node)


def _without_parentheses(node: cst.CSTNode) -> Tightness:
    if isinstance(node, cst.BinaryOperation | cst.BooleanOperation | cst.UnaryOperation):
        return _OF_OPERATORS[type(node.operator)]
    return _OF_KINDS.get(type(node), Tightness.ATOM)


def _needed_at(syntax: SyntaxTree, node: cst.CSTNode) -> Tightness:
    parent = syntax.parents[node]
    match parent:
        case cst.Attribute():
            return Tightness.ATOM
        case cst.Call() | cst.Subscript() | cst.Await():
            return Tightness.WHOLE_NUMBER
        case cst.BinaryOperation(operator=cst.Power()):
            return Tightness.AWAIT if parent.left is node else Tightness.SIGN
        case cst.BinaryOperation() | cst.BooleanOperation():
            own = _without_parentheses(parent)
            return own if parent.left is node else Tightness(own + 1)
        case cst.UnaryOperation():
            return _without_parentheses(parent)
        case cst.Comparison() | cst.ComparisonTarget():
            return Tightness.BIT_OR
        case cst.StarredElement() | cst.StarredDictElement():
            return Tightness.BIT_OR
        case cst.IfExp():
            return Tightness.LAMBDA if parent.orelse is node else Tightness.OR
        case cst.CompFor() | cst.CompIf():
            return Tightness.OR
        case cst.FormattedStringExpression() | cst.Slice():
            return Tightness.CONDITIONAL
    return Tightness.TUPLE if isinstance(parent, _TAKE_A_TUPLE) else Tightness.LAMBDA


def needs_parentheses(syntax: SyntaxTree, place: cst.CSTNode, tightness: Tightness) -> bool:
    """For an expression that takes the place of this node, inside any parentheses that it has."""
    if getattr(place, "lpar", ()):
        return False
    if tightness is Tightness.GENERATOR:
        return not _is_a_lone_argument(syntax, syntax.parents[place])
    return tightness < _needed_at(syntax, place)


def _is_a_lone_argument(syntax: SyntaxTree, argument: cst.CSTNode) -> bool:
    if not isinstance(argument, cst.Arg) or argument.keyword or argument.star:
        return False
    call = syntax.parents[argument]
    return isinstance(call, cst.Call) and len(call.args) == 1
