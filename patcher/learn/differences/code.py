"""Python code that was rewritten: which statement became which, and where they differ."""

import ast
from collections.abc import Iterator, Sequence
from itertools import islice

from patcher.learn.differences.patterns import PatternMaker
from patcher.learn.differences.python_code import programs, shape_of
from patcher.learn.differences.sides import Side
from patcher.learn.guesses import Difference, Rank
from patcher.learn.pairing import differing_blocks, overlap, paired_places
from patcher.learn.regions import tokens

_Pair = tuple[ast.AST, ast.AST]
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_SAME_STATEMENT = 0.25  # the overlap from which a statement is another's new form
_MOST_GUESSES = 3


def differences(old: Side, new: Side) -> Iterator[Difference]:
    for before, after in programs(old, new):
        maker = PatternMaker(before, after, old.tree)
        yield from _in_block(maker, before.module.body, after.module.body)


def _in_block(
    maker: PatternMaker, old: Sequence[ast.AST], new: Sequence[ast.AST]
) -> Iterator[Difference]:
    old, new = _without_imports(old), _without_imports(new)
    for run in differing_blocks(list(map(shape_of, old)), list(map(shape_of, new))):
        outlines = [_outline(old[i]) for i in run.old], [_outline(new[i]) for i in run.new]
        old_start, new_start = run.old.start, run.new.start
        for left, right in paired_places(*outlines, _likeness):
            left, right = run.old[left], run.new[right]
            pair = old[left], new[right]
            yield from _without_a_pair(maker, old[old_start:left], new[new_start:right], pair)
            yield from _in_statement(maker, *pair)
            old_start, new_start = left + 1, right + 1
        following = (old[run.old.stop], new[run.new.stop]) if run.old.stop < len(old) else None
        removed, inserted = old[old_start : run.old.stop], new[new_start : run.new.stop]
        yield from _without_a_pair(maker, removed, inserted, following)


def _without_a_pair(
    maker: PatternMaker,
    removed: Sequence[ast.AST],
    inserted: Sequence[ast.AST],
    following: _Pair | None,
) -> Iterator[Difference]:
    if not inserted:
        for statement in removed:
            yield from maker.removal(statement)
    elif len(removed) == 1:
        yield from maker.replacement(removed[0], inserted)
    elif following and not removed:
        yield from maker.insertion(inserted, *following)


def _without_imports(statements: Sequence[ast.AST]) -> list[ast.AST]:
    return [each for each in statements if not isinstance(each, ast.Import | ast.ImportFrom)]


def _outline(statement: ast.AST) -> tuple[bool, list[str]]:
    return hasattr(statement, "body"), tokens(ast.unparse(statement))


def _likeness(old: tuple[bool, list[str]], new: tuple[bool, list[str]]) -> float:
    shared = overlap(old[1], new[1])
    return shared if old[0] == new[0] and shared >= _SAME_STATEMENT else 0


def _in_statement(maker: PatternMaker, old: ast.AST, new: ast.AST) -> Iterator[Difference]:
    blocks = [name for name in _BLOCKS if isinstance(getattr(old, name, None), list)]
    for name in blocks:
        yield from _in_block(maker, getattr(old, name), getattr(new, name, []))
    heads = [(old, new)]
    if blocks:
        heads = list(zip(_head(old), _head(new), strict=False))
    for one, other in heads:
        for chain in _chains(maker.old.resolved(one), maker.new.resolved(other)):
            found = list(islice(maker.rewrites(chain), _MOST_GUESSES))
            if found:
                guesses = [guess for each in found for guess in each.guesses]
                yield Difference((Rank.CODE,), guesses, found[0].sample)


def _head(statement: ast.AST) -> list[ast.AST]:
    inner = (ast.stmt, ast.excepthandler, ast.match_case)
    return [child for child in ast.iter_child_nodes(statement) if not isinstance(child, inner)]


def _chains(old: ast.AST, new: ast.AST) -> Iterator[list[_Pair]]:
    """For each place where they differ: the least nodes that hold it, then those around them."""
    if shape_of(old) == shape_of(new):
        return
    children = _corresponding_children(old, new)
    if children is None:
        yield [(old, new)]
        return
    if isinstance(old, ast.Call) and isinstance(new, ast.Call):
        children = _parts_of_a_call(children, old, new)
    for one, other in children:
        if one is old:
            yield [(old, new)]
            continue
        for chain in _chains(one, other):
            yield [*chain, (old, new)]


def _parts_of_a_call(children: list[_Pair], old: ast.Call, new: ast.Call) -> list[_Pair]:
    """A new callee is a change by itself only if it is a new name for the same arguments."""
    callees, *arguments = children
    changed = [(one, other) for one, other in arguments if shape_of(one) != shape_of(other)]
    if {shape_of(one) for one, _ in changed} & {shape_of(other) for _, other in changed}:
        return [(old, new)]  # an argument has moved
    is_a_name = isinstance(old.func, ast.Name) and isinstance(new.func, ast.Name)
    is_a_method = False
    if isinstance(old.func, ast.Attribute) and isinstance(new.func, ast.Attribute):
        if old.func.attr == new.func.attr:
            return children
        is_a_method = shape_of(old.func.value) == shape_of(new.func.value)
    if shape_of(old.func) == shape_of(new.func):
        return arguments
    if (is_a_name or is_a_method) and not changed:
        return [callees]
    # The whole call comes last, unless the arguments' changes are learnt without it.
    return [*changed, (old, new)]


def _corresponding_children(old: ast.AST, new: ast.AST) -> list[_Pair] | None:
    """None if the two nodes themselves differ."""
    if type(old) is not type(new) or isinstance(old, ast.Constant):
        return None
    pairs: list[_Pair] = []
    for (name, one), (_, other) in zip(ast.iter_fields(old), ast.iter_fields(new), strict=True):
        if name == "keywords":
            one, other = (sorted(each, key=lambda node: node.arg or "") for each in (one, other))
            if [each.arg for each in one] != [each.arg for each in other]:
                return None
        ones, others = (one, other) if isinstance(one, list) else ([one], [other])
        if len(ones) != len(others):
            return None
        for left, right in zip(ones, others, strict=True):
            if isinstance(left, ast.AST) and isinstance(right, ast.AST):
                pairs += [] if name == "ctx" else [(left, right)]
            elif left != right:
                return None
    return pairs
