"""The class that an annotation names, also where that is in quotes or optional."""

import ast
from functools import lru_cache
from typing import NamedTuple

from patcher.errors import PatcherError
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.code_patterns import dotted_text
from patcher.text.source import Source

_SEQUENCES = ("list", "tuple", "set", "sequence", "iterable", "iterator", "collection")


class AnnotatedClass(NamedTuple):
    written: str  # its dotted name, or nothing if the annotation names no one class
    is_of_items: bool  # as in list[int]


@lru_cache(maxsize=1024)
def annotated_class(annotation: str) -> AnnotatedClass:
    kind = _without_none(_parsed(annotation))
    item = _item_of(kind)
    return AnnotatedClass(dotted_text(item or kind), is_of_items=bool(item))


def _parsed(code: str) -> ast.expr | None:
    try:
        body = parsing.parse(Source("", f"({code})")).body
    except PatcherError:
        return None
    return body[0].value if isinstance(body[0], ast.Expr) else None


def _without_none(kind: ast.expr | None) -> ast.expr | None:
    match kind:
        case ast.Constant(value=str() as quoted):
            return _without_none(_parsed(quoted))
        case ast.Subscript(value=generic, slice=inner) if dotted_text(generic).endswith("Optional"):
            return _without_none(inner)
        case ast.BinOp(left=inner, right=ast.Constant(value=None)):
            return _without_none(inner)
        case ast.BinOp(left=ast.Constant(value=None), right=inner):
            return _without_none(inner)
    return kind


def _item_of(kind: ast.expr | None) -> ast.expr | None:
    if not isinstance(kind, ast.Subscript):
        return None
    is_a_sequence = dotted_text(kind.value).rpartition(".")[2].lower() in _SEQUENCES
    return _without_none(kind.slice) if is_a_sequence else None
