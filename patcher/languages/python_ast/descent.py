"""Going down Python's own tree, several times faster than with `ast.walk`.

Operators and contexts such as `ast.Load` are left out. They are a third of all nodes.
"""

import ast
from collections.abc import Iterator
from functools import cache

_HOLD_NO_CODE = ("ctx", "op", "ops", "id", "attr", "kind", "type_comment")


@cache
def _with_code(fields: tuple[str, ...]) -> list[str]:
    return [name for name in fields if name not in _HOLD_NO_CODE]


def nodes_below(node: ast.AST) -> list[ast.AST]:
    found: list[ast.AST] = []
    for name in _with_code(node._fields):
        value = getattr(node, name)
        if isinstance(value, ast.AST):
            found.append(value)
        elif isinstance(value, list):
            for item in value:
                if isinstance(item, ast.AST):
                    found.append(item)
    return found


def all_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """The root too, in no fixed order."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += nodes_below(node)
