"""Pattern rules, for the changes to Python code that are about a library."""

import ast
import io
import re
import sys
from collections.abc import Iterator, Sequence
from copy import copy
from keyword import iskeyword
from typing import Any

from patcher.languages.python_ast.code_patterns import dotted_text
from patcher.learn.differences.placeholders import Placeholders
from patcher.learn.differences.python_code import PythonCode, shape_of
from patcher.learn.guesses import Difference, LearntRule, Rank, Sample
from patcher.tree.nodes import Tree

_COMMON_MEMBERS = frozenset().union(*map(dir, (list, dict, set, str, bytes, io.StringIO)))
_TELLING_NAME = re.compile(r"[a-z]_[a-z]|[a-z][A-Z]")
_ANY_OBJECT = "this takes any object. Give its type with `where`"
_ONLY_THIS_TYPE = 'add "?" to take objects of unknown type too'
_NO_PATTERNS = ast.Expr | ast.JoinedStr | ast.FormattedValue | ast.Constant
_OTHER_ARGUMENTS = "$$$ARGS"


class PatternMaker:
    """Each method gives nothing where the change is only about the user's own code."""

    def __init__(self, old: PythonCode, new: PythonCode, old_tree: Tree) -> None:
        self.old = old
        self.new = new
        self._tree = old_tree

    def rewrites(self, chain: Sequence[tuple[ast.AST, ast.AST]]) -> Iterator[Difference]:
        """From the least code that holds a change, outward. The nodes are resolved."""
        for old, new in chain:
            if not isinstance(old, ast.expr | ast.stmt) or isinstance(old, _NO_PATTERNS):
                continue
            # What is put around a name at one place is not for all its uses.
            if isinstance(old, ast.Name) and shape_of(old) in map(shape_of, ast.walk(new)):
                continue
            if short := _without_common_arguments(old, new):
                yield from self._difference(short[0], rewrite=[short[1]])
            yield from self._difference(old, rewrite=[new])

    def replacement(self, old: ast.AST, new: Sequence[ast.AST]) -> Iterator[Difference]:
        if not hasattr(old, "body"):
            rewrite = list(map(self.new.resolved, new))
            yield from self._difference(self.old.resolved(old), rewrite=rewrite)

    def removal(self, old: ast.AST) -> Iterator[Difference]:
        sets_a_member = isinstance(old, ast.Assign) and not isinstance(old.targets[0], ast.Name)
        if sets_a_member or isinstance(old, ast.Expr):
            yield from self._difference(self.old.resolved(old))

    def insertion(
        self, inserted: Sequence[ast.AST], old: ast.AST, new: ast.AST
    ) -> Iterator[Difference]:
        """Statements that now stand before a call, which may have changed too."""
        before = list(map(self.new.resolved, inserted))
        if hasattr(old, "body") or not all(map(_may_set_up, before)):
            return
        calls = [_calls(self.old.resolved(old)), _calls(self.new.resolved(new))]
        for one, other in zip(*calls, strict=False):
            if shape_of(old) == shape_of(new):
                yield from self._difference(one, before=before, kept=[other])
            elif shape_of(one) != shape_of(other):
                yield from self._difference(one, rewrite=[other], before=before)

    def _difference(
        self,
        old: ast.AST,
        rewrite: Sequence[ast.AST] = (),
        before: Sequence[ast.AST] = (),
        kept: Sequence[ast.AST] = (),
    ) -> Iterator[Difference]:
        holes = Placeholders(old, [*before, *rewrite, *kept])
        action: dict[str, Any] = {}
        for key, code in (("rewrite", rewrite), ("before", before)):
            if code:
                action[key] = "\n".join(holes.text_of(each, self.new) for each in code)
        pattern = holes.text_of(old, self.old, is_the_pattern=True)
        where = self._types(holes)
        is_about_a_library = self._names_a_library(holes, action, where, pattern)
        if not is_about_a_library or holes.free_names([*before, *rewrite]):
            return

        rule = LearntRule({"pattern": pattern}, action or {"remove": True})
        if where:
            rule.selector["where"] = where
            rule.to_do["where"] = _ONLY_THIS_TYPE
        elif not holes.library_names:
            rule.to_do["pattern"] = _ANY_OBJECT
        is_a_statement = isinstance(old, ast.stmt | ast.Call)
        line = pattern if is_a_statement else f"result = {pattern}"
        # What lies inside a statement is learnt first, so that its own rule need not repeat that.
        rank = (Rank.CODE,) if before else (Rank.CODE, 1)
        yield Difference(rank, [[rule]], _sample(line, holes.library_names, where))

    def _types(self, holes: Placeholders) -> dict[str, str]:
        """What the analysis knows of each object whose member the pattern names."""
        where = {}
        for member in holes.members:
            placeholder = holes.names.get(shape_of(member.value))
            if not placeholder:
                continue
            written = self.old.written(member)
            for use in (*self._tree.api_calls, *self._tree.api_attributes):
                owner, _, name = use.names[0].rpartition(".")
                is_known = "()" in owner and not owner.startswith("?")
                if is_known and name == member.attr and use.span.text.startswith(written):
                    where[placeholder[1:]] = owner
        return where

    def _names_a_library(
        self, holes: Placeholders, action: dict[str, str], where: dict[str, str], pattern: str
    ) -> bool:
        for name in (*holes.library_names, *where.values()):
            if not _is_standard(name):
                return True
            # Of Python's own library, only a name that is gone: not what a program logs or opens.
            if name in holes.library_names and name not in action.get("rewrite", name):
                return True
        if where or holes.library_names:
            return False
        for member in holes.members:
            is_own = member.attr in self.old.own_functions or dotted_text(member.value) == "self"
            is_telling = _TELLING_NAME.search(member.attr) or _OTHER_ARGUMENTS in pattern
            # Code that merely stopped reading a member says nothing of other objects.
            owner = holes.names.get(shape_of(member.value), "")
            stays = any(owner in code for code in action.values())
            if is_telling and stays and not is_own and member.attr not in _COMMON_MEMBERS:
                return True
        return False


def _is_standard(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names


def _calls(statement: ast.AST) -> list[ast.Call]:
    return [node for node in ast.walk(statement) if isinstance(node, ast.Call)]


def _may_set_up(statement: ast.AST) -> bool:
    """Not a line that prints, or that only gives the program another variable."""
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name))):
            return "." in name and not _is_standard(name)
        case ast.Assign(targets=[ast.Name()]):
            return False
    return isinstance(statement, ast.Expr | ast.Assign | ast.For)


def _without_common_arguments(old: ast.AST, new: ast.AST) -> tuple[ast.Call, ast.Call] | None:
    """Where only keywords change, the call's other arguments may be any."""
    if not isinstance(old, ast.Call) or not isinstance(new, ast.Call):
        return None
    if list(map(shape_of, [old.func, *old.args])) != list(map(shape_of, [new.func, *new.args])):
        return None
    common = set(map(shape_of, old.keywords)) & set(map(shape_of, new.keywords))
    calls = copy(old), copy(new)
    for call in calls:
        call.args = [ast.Name(_OTHER_ARGUMENTS, ast.Load())]
        call.keywords = [each for each in call.keywords if shape_of(each) not in common]
    return calls


def _sample(pattern: str, library_names: Sequence[str], where: dict[str, str]) -> Sample:
    names = [*library_names, *where.values()]
    lines = [f"import {name.partition('.')[0]}" for name in names]
    code = [f"${name} = {made_by}" for name, made_by in where.items()]

    def as_a_variable(placeholder: re.Match[str]) -> str:
        name = placeholder[1].lower()
        return f"my_{name}" if iskeyword(name) or f"import {name}" in lines else name

    lines += [re.sub(r"\$+([A-Z]\w*)", as_a_variable, line) for line in (*code, pattern)]
    return Sample("example.py", tuple(lines))
