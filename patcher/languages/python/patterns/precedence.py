"""Where an expression needs parentheses."""

from enum import IntEnum, auto

import libcst as cst

from patcher.languages.python.patterns.nodes import SyntaxTree


class Binding(IntEnum):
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


_OF_OPERATORS: dict[type, Binding] = {
    cst.Or: Binding.OR,
    cst.And: Binding.AND,
    cst.Not: Binding.NOT,
    cst.BitOr: Binding.BIT_OR,
    cst.BitXor: Binding.BIT_XOR,
    cst.BitAnd: Binding.BIT_AND,
    **dict.fromkeys((cst.LeftShift, cst.RightShift), Binding.SHIFT),
    **dict.fromkeys((cst.Add, cst.Subtract), Binding.SUM),
    **dict.fromkeys((cst.Multiply, cst.MatrixMultiply, cst.Modulo), Binding.PRODUCT),
    **dict.fromkeys((cst.Divide, cst.FloorDivide), Binding.PRODUCT),
    **dict.fromkeys((cst.Plus, cst.Minus, cst.BitInvert), Binding.SIGN),
    cst.Power: Binding.POWER,
}
_OF_KINDS: dict[type, Binding] = {
    cst.GeneratorExp: Binding.GENERATOR,
    cst.NamedExpr: Binding.ASSIGNMENT,
    cst.Yield: Binding.ASSIGNMENT,
    cst.Tuple: Binding.TUPLE,
    cst.Lambda: Binding.LAMBDA,
    cst.IfExp: Binding.CONDITIONAL,
    cst.Comparison: Binding.COMPARISON,
    cst.Await: Binding.AWAIT,
    cst.Integer: Binding.WHOLE_NUMBER,
}
_TAKE_A_TUPLE = (cst.Expr, cst.Assign, cst.AugAssign, cst.Return)


def binding_of(node: cst.CSTNode) -> Binding:
    """With its own parentheses, if it has any."""
    if getattr(node, "lpar", ()):
        return Binding.ATOM
    return _without_parentheses(node)


def _without_parentheses(node: cst.CSTNode) -> Binding:
    if isinstance(node, cst.BinaryOperation | cst.BooleanOperation | cst.UnaryOperation):
        return _OF_OPERATORS[type(node.operator)]
    return _OF_KINDS.get(type(node), Binding.ATOM)


def _needed_at(syntax: SyntaxTree, node: cst.CSTNode) -> Binding:
    parent = syntax.parents[node]
    match parent:
        case cst.Attribute():
            return Binding.ATOM
        case cst.Call() | cst.Subscript() | cst.Await():
            return Binding.WHOLE_NUMBER
        case cst.BinaryOperation(operator=cst.Power()):
            return Binding.AWAIT if parent.left is node else Binding.SIGN
        case cst.BinaryOperation() | cst.BooleanOperation():
            own = _without_parentheses(parent)
            return own if parent.left is node else Binding(own + 1)
        case cst.UnaryOperation():
            return _without_parentheses(parent)
        case cst.Comparison() | cst.ComparisonTarget():
            return Binding.BIT_OR
        case cst.StarredElement() | cst.StarredDictElement():
            return Binding.BIT_OR
        case cst.IfExp():
            return Binding.LAMBDA if parent.orelse is node else Binding.OR
        case cst.CompFor() | cst.CompIf():
            return Binding.OR
        case cst.FormattedStringExpression() | cst.Slice():
            return Binding.CONDITIONAL
    return Binding.TUPLE if isinstance(parent, _TAKE_A_TUPLE) else Binding.LAMBDA


def needs_parentheses(syntax: SyntaxTree, place: cst.CSTNode, binding: Binding) -> bool:
    """For an expression that takes the place of this node, inside any parentheses that it has."""
    if getattr(place, "lpar", ()):
        return False
    if binding is Binding.GENERATOR:
        return not _is_a_lone_argument(syntax, syntax.parents[place])
    return binding < _needed_at(syntax, place)


def _is_a_lone_argument(syntax: SyntaxTree, argument: cst.CSTNode) -> bool:
    if not isinstance(argument, cst.Arg) or argument.keyword or argument.star:
        return False
    call = syntax.parents[argument]
    return isinstance(call, cst.Call) and len(call.args) == 1
