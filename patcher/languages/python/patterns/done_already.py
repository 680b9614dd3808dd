"""Whether a match is already as its rule would leave it, so that a second run changes nothing."""

import libcst as cst

from patcher.languages.python.patterns.effects import statement_of
from patcher.languages.python.patterns.finding import Match
from patcher.languages.python.patterns.nodes import Template, descendants, template_of
from patcher.languages.python.patterns.shapes import Shape, ShapeMatcher, values_of
from patcher.languages.python.patterns.statements import block_of, statements_in
from patcher.languages.python.syntax import dotted
from patcher.languages.python_ast.code_patterns import ONE, NewCode


def is_done(match: Match, new: NewCode) -> bool:
    if new.rewrite:
        rewrite = template_of(new.rewrite)
        return _stands_in(match, rewrite) or _has_wrapped_parts(match, rewrite)
    return new.before is not None and _has_lines_before(match, template_of(new.before))


def _same_placeholders(match: Match) -> Shape:
    captured = match.shape.captured
    return Shape({name: nodes for name, nodes in captured.items() if name.startswith(ONE)})


def _stands_in(match: Match, rewrite: Template) -> bool:
    """As in `load(x).eval()`, which still has the `load(x)` that it was made from."""
    if not set(match.pattern.words) <= set(rewrite.pattern.words):
        return False
    syntax = match.program.syntax
    matcher = ShapeMatcher(rewrite, match.program.names, is_new=True)
    statement = statement_of(syntax, match.node)
    for outer, _ in syntax.upward(match.node):
        shape = matcher.match(rewrite.root, outer, _same_placeholders(match))
        if shape and not any(syntax.is_inside(match.node, part) for part in _parts(shape)):
            return True
        if outer is statement:
            break
    return False


def _has_wrapped_parts(match: Match, rewrite: Template) -> bool:
    """As `load(str(x))` has, which was made from `load(x)`."""
    matcher = ShapeMatcher(rewrite, match.program.names, is_new=True)
    shape = matcher.match(rewrite.root, match.node, Shape({}))
    if not shape:
        return False
    for name, nodes in _same_placeholders(match).captured.items():
        for inner, outer in zip(shape.captured.get(name, ()), nodes, strict=False):
            if inner is not outer and match.program.syntax.is_inside(inner, outer):
                return True
    return False


def _parts(shape: Shape) -> list[cst.CSTNode]:
    parts = []
    for nodes in shape.captured.values():
        parts += values_of(nodes)
    return parts


def _has_lines_before(match: Match, before: Template) -> bool:
    """Earlier in its block, since the objects that they are about got their names."""
    syntax = match.program.syntax
    statement = statement_of(syntax, match.node)
    block = statements_in(block_of(syntax, statement))
    wanted = statements_in(before.parsed.module)
    matcher = ShapeMatcher(before, match.program.names, is_new=True)
    end = block.index(statement) if statement in block else 0
    while end >= len(wanted):
        shape: Shape | None = _same_placeholders(match)
        for one, other in zip(wanted, block[end - len(wanted) : end], strict=True):
            shape = matcher.match(one, other, shape) if shape else None
        if shape:
            return True
        end -= 1
        if _starts_anew(match, block[end]):
            break
    return False


def _starts_anew(match: Match, earlier: cst.CSTNode) -> bool:
    """It gives one of the placeholders another value, or is a match that has used the lines."""
    names = {dotted(part) for part in _parts(match.shape)} - {""}
    pattern = template_of(match.pattern)
    matcher = ShapeMatcher(pattern, match.program.names)
    for node in descendants(earlier):
        is_rebound = any(f"{name}.".startswith(f"{dotted(node)}.") for name in names)
        if is_rebound and match.program.syntax.is_stored(node):
            return True
        may_match = type(node) is type(pattern.root)
        if may_match and matcher.match(pattern.root, node, _same_placeholders(match)):
            return True
    return False
