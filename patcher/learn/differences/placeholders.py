"""Turning one piece of old and new code into a pattern and its rewrite."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy

from patcher.languages.python_ast.code_patterns import dotted_text
from patcher.languages.python_ast.scopes import name_bound_by
from patcher.learn.differences.python_code import PythonCode, is_a_library_name, shape_of


class Placeholders:
    """Whatever the new code takes over from the old may be anything, so it gets one."""

    def __init__(self, old: ast.AST, new: Sequence[ast.AST]) -> None:
        self.names: dict[str, str] = {}  # by the shape of the code that each stands for
        self.members: list[ast.Attribute] = []  # of objects, which the pattern spells
        self.library_names: list[str] = []  # that the pattern spells
        self._in_old = _shapes([old])
        self._in_new = _shapes(new)
        self._look_into(old)

    def _look_into(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name) and is_a_library_name(node):
            self.library_names.append(node.id)
        if isinstance(node, ast.JoinedStr):
            return
        for child in ast.iter_child_nodes(node):
            if not _is_the_subject(child, node) and self._may_vary(child):
                self._name(child, node.arg if isinstance(node, ast.keyword) else None)
            else:
                self._look_into(child)
        if isinstance(node, ast.Attribute):
            self.members.append(node)

    def _may_vary(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.expr) or isinstance(node, ast.Starred | ast.Slice):
            return False
        if dotted_text(node).startswith("$"):  # it is one already
            return False
        shape = shape_of(node)
        if isinstance(node, ast.Constant):  # two of them may be the same by chance
            return self._in_old[shape] == self._in_new[shape] == 1
        if self._in_new[shape]:
            return True
        # A variable that the new code drops.
        is_a_variable = isinstance(node, ast.Name) and not hasattr(builtins, node.id)
        return (is_a_variable and not is_a_library_name(node)) or _is_on_self(node)

    def _name(self, node: ast.AST, keyword: str | None) -> None:
        if shape_of(node) in self.names:
            return
        word = keyword or getattr(node, "attr", None) or getattr(node, "id", "value")
        stem = re.sub(r"[^A-Z0-9_]", "", word.rpartition(".")[2].upper()).strip("_0123456789")
        name = f"${stem or 'VALUE'}"
        count = sum(each.rstrip("0123456789") == name for each in self.names.values())
        self.names[shape_of(node)] = f"{name}{count + 1}" if count else name

    def free_names(self, new: Sequence[ast.AST]) -> set[str]:
        """The variables that new code would need to find at each match."""
        used, bound = set(), set()
        for root in new:
            for node in ast.walk(_Filler(self.names, None).visit(deepcopy(root))):
                bound.add(node.arg if isinstance(node, ast.arg) else name_bound_by(node))
                if isinstance(node, ast.Name) and not is_a_library_name(node):
                    used.add(node.id)
        return {name for name in used - bound if name[0] != "$" and not hasattr(builtins, name)}

    def text_of(self, node: ast.AST, code: PythonCode, *, is_the_pattern: bool = False) -> str:
        filler = _Filler(self.names, code)
        copy = deepcopy(node)
        return ast.unparse(filler.generic_visit(copy) if is_the_pattern else filler.visit(copy))


def _is_the_subject(child: ast.AST, parent: ast.AST) -> bool:
    """What is called or assigned is what a pattern is about, also where it stays."""
    if isinstance(parent, ast.Call) and child is parent.func:
        return True
    if isinstance(child, ast.Attribute | ast.Subscript) and not isinstance(child.ctx, ast.Load):
        return True
    return isinstance(parent, ast.Expr)


def _is_on_self(node: ast.AST) -> bool:
    root, *steps = dotted_text(node).split(".")
    return root == "self" and len(steps) == 1


def _shapes(roots: Sequence[ast.AST]) -> Counter[str]:
    found: Counter[str] = Counter()
    for root in roots:
        found.update(shape_of(node) for node in ast.walk(root) if isinstance(node, ast.expr))
    return found


class _Filler(ast.NodeTransformer):
    """Names in the tree stand for the placeholders, and keep the user's spelling of constants."""

    def __init__(self, names: dict[str, str], code: PythonCode | None) -> None:
        self._names = names
        self._code = code

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr) and shape_of(node) in self._names:
            return ast.Name(self._names[shape_of(node)], ast.Load())
        if self._code and isinstance(node, ast.Constant) and node.lineno == node.end_lineno:
            return ast.Name(self._code.written(node), ast.Load())
        if isinstance(node, ast.JoinedStr):  # a placeholder in it would be text
            return node
        return self.generic_visit(node)
