"""The edits for one match, or the reason why none is safe."""

import sys
from collections import Counter
from collections.abc import Collection, Sequence

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.patterns import effects, statements
from patcher.languages.python.patterns.finding import Match
from patcher.languages.python.patterns.nodes import Template, descendants, template_of
from patcher.languages.python.patterns.pieces import (
    Pieces,
    copied_text,
    replacement,
    text_of_pieces,
)
from patcher.languages.python.patterns.precedence import needs_parentheses
from patcher.languages.python.patterns.rendering import Renderer
from patcher.languages.python.patterns.shapes import Shape, ShapeMatcher, values_of
from patcher.languages.python.patterns.spelling import Speller
from patcher.languages.python.syntax import dotted
from patcher.languages.python_ast.code_patterns import ONE, NewCode
from patcher.text.source import Edit, Span


class Rewriting:
    def __init__(self, match: Match, new: NewCode) -> None:
        self.match = match
        self.new = new
        self.speller = Speller(match)
        self.copied: list[Span] = []  # the parts of the match that are written again elsewhere
        self._syntax = match.program.syntax
        self._names = match.program.names
        self._rewrite = template_of(new.rewrite) if new.rewrite else None
        self._before = template_of(new.before) if new.before else None
        self._templates = list(filter(None, [self._before, self._rewrite]))
        self.statement = effects.statement_of(self._syntax, match.node)

    @property
    def replaces_the_match(self) -> bool:
        return bool(self._rewrite) or self.new.removes

    def is_done(self) -> bool:
        """Whether the code is as the rule would leave it."""
        if self._rewrite:
            return self._stands_in(self._rewrite)
        return bool(self._before) and not self.new.removes and self._has_lines_before()

    def edits(self, removed_too: Collection[cst.CSTNode] = ()) -> list[Edit]:
        """Raises CannotEdit. `removed_too`: the statements of the rule's other matches."""
        self._check_effects()
        if self.new.removes:
            self._check_is_a_statement("it is not a statement of its own")
            return [statements.removal(self._syntax, self.statement, removed_too)]

        renderer = Renderer(self.match, self.speller, self._templates)
        above: list[str] = []
        has_blocks = False
        if self._before:
            self._check_place_before()
            above += self._rendered_above(renderer, self._before, _statements_of(self._before))
            has_blocks = self._before.pattern.has_blocks
        edits: list[Edit] = []
        if self._rewrite:
            *first, last = _statements_of(self._rewrite)
            if not self._rewrite.pattern.expression:
                self._check_takes_statements(self._rewrite)
            above += self._rendered_above(renderer, self._rewrite, first)
            has_blocks |= self._rewrite.pattern.has_blocks
            edits = self._in_place(renderer, self._rewrite, last)
        return self._with_lines_above(edits, above, has_blocks=has_blocks)

    # Whether it has been done.

    def _matcher(self, template: Template) -> ShapeMatcher:
        return ShapeMatcher(template, self._names, is_new=True)

    def _same_placeholders(self) -> Shape:
        captured = self.match.shape.captured
        return Shape({name: nodes for name, nodes in captured.items() if name.startswith(ONE)})

    def _stands_in(self, template: Template) -> bool:
        """As in `load(x).eval()`, which still has the `load(x)` that it was made from."""
        node = self.match.node
        if not set(self.match.pattern.words) <= set(template.pattern.words):
            return False
        for outer in (node, *(parent for _, parent in self._syntax.upward(node))):
            shape = self._matcher(template).match(template.root, outer, self._same_placeholders())
            if shape and not any(self._holds(nodes, node) for nodes in shape.captured.values()):
                return True
            if outer is self.statement:
                break
        return False

    def _holds(self, outers: Sequence[cst.CSTNode], node: cst.CSTNode) -> bool:
        return any(self._syntax.is_inside(node, outer) for outer in outers)

    def _has_lines_before(self) -> bool:
        """Earlier in its block, since the objects that they are about got their names."""
        assert self._before
        block = statements.statements_in(statements.block_of(self._syntax, self.statement))
        wanted, matcher = _statements_of(self._before), self._matcher(self._before)
        end = block.index(self.statement) if self.statement in block else 0
        while end >= len(wanted):
            shape: Shape | None = self._same_placeholders()
            for one, other in zip(wanted, block[end - len(wanted) : end], strict=True):
                shape = matcher.match(one, other, shape) if shape else None
            if shape:
                return True
            end -= 1
            if self._starts_anew(block[end]):
                break
        return False

    def _starts_anew(self, statement: cst.CSTNode) -> bool:
        """It gives one of the placeholders another value, or is a match that has used the lines."""
        names = {dotted(node) for node in self._captured_values()} - {""}
        own = template_of(self.match.pattern)
        matcher = ShapeMatcher(own, self._names)
        for node in descendants(statement):
            is_rebound = any(f"{name}.".startswith(f"{dotted(node)}.") for name in names)
            if is_rebound and self._syntax.is_stored(node):
                return True
            if type(node) is type(own.root) and matcher.match(
                own.root, node, self._same_placeholders()
            ):
                return True
        return False

    def _captured_values(self) -> list[cst.CSTNode]:
        values = []
        for nodes in self.match.shape.captured.values():
            values += values_of(nodes)
        return values

    # Whether it is safe.

    def _check_effects(self) -> None:
        """What has effects has to be evaluated as often as before, and in the same order."""
        acting: dict[cst.CSTNode, str] = {}
        for placeholder, nodes in self.match.shape.captured.items():
            for node in nodes:
                if effects.has_effects(node, self._names):
                    acting[node] = placeholder
        if not acting:
            return
        evaluated = effects.in_order_of_evaluation(self.match.node, with_lambdas=True)
        old_order = list(dict.fromkeys(acting[node] for node in evaluated if node in acting))
        new_order = self._placeholders_evaluated(set(old_order))
        if not self.replaces_the_match:
            new_order += old_order
        for node, placeholder in acting.items():
            what = self._syntax.in_short(node)
            if placeholder not in new_order:
                raise CannotEdit(f"{what} would no longer be evaluated")
            if new_order.count(placeholder) > 1:
                raise CannotEdit(f"{what} would not be evaluated just once")
        if new_order != old_order:
            raise CannotEdit("its calls would be made in another order")

    def _placeholders_evaluated(self, wanted: set[str]) -> list[str]:
        """In order. One that may be evaluated any number of times is there twice."""
        order = []
        for template in self._templates:
            at_the_top = _statements_of(template)
            module = template.parsed.module
            for node in effects.in_order_of_evaluation(module, with_lambdas=True):
                if isinstance(node, cst.Name) and node.value in wanted:
                    is_in_a_block = effects.statement_of(template, node) not in at_the_top
                    is_uneven = is_in_a_block or effects.why_not_once(template, node)
                    order += [node.value] * (2 if is_uneven else 1)
        return order

    def _check_is_a_statement(self, problem: str) -> None:
        node, statement = self.match.node, self.statement
        if node is not statement and not (
            isinstance(statement, cst.Expr) and statement.value is node
        ):
            raise CannotEdit(problem)

    def _check_takes_statements(self, template: Template) -> None:
        self._check_is_a_statement("its value is used here, and the new code gives none")
        if template.pattern.has_blocks and statements.shares_its_line(self._syntax, self.statement):
            raise CannotEdit("it shares its line, so no block can take its place")

    def _check_place_before(self) -> None:
        assert self._before
        place = effects.why_not_once(self._syntax, self.match.node)
        if place:
            raise CannotEdit(f"it stands {place}, where no statement can go before it")
        used: set[str] = set()
        has_effects = False
        for placeholder in self._before.pattern.placeholders:
            for node in self.match.shape.captured[placeholder]:
                used.update(each.value for each in descendants(node) if isinstance(each, cst.Name))
                has_effects |= effects.has_effects(node, self._names)
        for node in effects.in_order_of_evaluation(self.statement):
            if self._syntax.is_inside(node, self.match.node):
                return
            if effects.is_an_effect(node, self._names) and (
                has_effects or self._may_change(node, used)
            ):
                raise CannotEdit(f"the new lines would run before {self._syntax.in_short(node)}")

    def _may_change(self, node: cst.CSTNode, names: set[str]) -> bool:
        """Python's own functions cannot, unless they are given one of them."""
        if not isinstance(node, cst.Call) or any(
            dotted(each) in names for each in descendants(node)
        ):
            return True
        roots = {name.partition(".")[0] for name in self._names.full_names(node.func)}
        return not roots or not roots <= sys.stdlib_module_names

    # The edits.

    def _rendered_above(
        self, renderer: Renderer, template: Template, nodes: Sequence[cst.CSTNode]
    ) -> list[str]:
        indent = statements.indent_of(self._syntax, self.statement)
        lines = []
        for node in nodes:
            pieces = renderer.elsewhere(template, node, indent)
            self.copied += [each for each in pieces if isinstance(each, Span)]
            lines.append(copied_text(pieces))
        return lines

    def _in_place(self, renderer: Renderer, template: Template, last: cst.CSTNode) -> list[Edit]:
        node, old = self.match.node, self.match.span
        indent = statements.indent_of(self._syntax, self.statement)
        pieces: Pieces
        if template.pattern.expression:
            self._check_not_stored(template)
            pieces = renderer.in_place(template, template.root, indent)
            is_an_expression = isinstance(node, cst.BaseExpression)
            if is_an_expression and needs_parentheses(
                self._syntax, node, renderer.tightness(template)
            ):
                pieces = ["(", *pieces, ")"]
        else:
            old = self._syntax.span(self.statement)
            pieces = renderer.in_place(template, last, indent)
        edits, copied = replacement(old, pieces)
        self.copied += copied
        # The same text may now mean something else, as its import goes.
        return [*self._keeping_comments(old, pieces), *(edits or [Edit(old, old.text)])]

    def _check_not_stored(self, template: Template) -> None:
        can_be_stored = isinstance(template.root, cst.Attribute | cst.Subscript | cst.Name)
        if self._syntax.is_stored(self.match.node) and not can_be_stored:
            raise CannotEdit("it is assigned to here")

    def _keeping_comments(self, old: Span, pieces: Pieces) -> list[Edit]:
        """One that has no place in the new code goes above the statement."""
        if "#" not in old.text:
            return []
        comments = [each.text for each in self.match.program.parsed.comments if old.holds(each)]
        new_text = text_of_pieces(pieces)
        lost = Counter(each for each in comments if each in old.text)
        lost.subtract({each: new_text.count(each) for each in lost})
        if not +lost:
            return []
        text = statements.lines_before(
            self._syntax, self.statement, [*lost.elements()], has_blocks=True
        )
        return [Edit(statements.start_of(self._syntax, self.statement), text)]

    def _with_lines_above(
        self, edits: list[Edit], lines: list[str], *, has_blocks: bool
    ) -> list[Edit]:
        if lines:
            text = statements.lines_before(
                self._syntax, self.statement, lines, has_blocks=has_blocks
            )
            edits = [Edit(statements.start_of(self._syntax, self.statement), text), *edits]
        return in_one_piece(edits)


def in_one_piece(edits: Sequence[Edit]) -> list[Edit]:
    """Edits that meet become one. They are given in order."""
    result: list[Edit] = []
    for edit in edits:
        if result and result[-1].span.end == edit.span.start:
            last = result.pop()
            edit = Edit(last.span.up_to(edit.span.end), last.text + edit.text)
        result.append(edit)
    return result


def _statements_of(template: Template) -> list[cst.CSTNode]:
    return statements.statements_in(template.parsed.module)
