"""The edits for one match, or the reason why none is safe."""

from collections import Counter
from collections.abc import Collection, Sequence

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.patterns import effects, safety, statements
from patcher.languages.python.patterns.finding import Match
from patcher.languages.python.patterns.nodes import Template, template_of
from patcher.languages.python.patterns.pieces import (
    Pieces,
    copied_text,
    replacement,
    text_of_pieces,
)
from patcher.languages.python.patterns.precedence import needs_parentheses
from patcher.languages.python.patterns.rendering import Renderer
from patcher.languages.python.patterns.spelling import Speller
from patcher.languages.python_ast.code_patterns import NewCode
from patcher.text.source import Edit, Span


class Rewriting:
    def __init__(self, match: Match, new: NewCode) -> None:
        self.match = match
        self.new = new
        self.speller = Speller(match)
        self.copied: list[Span] = []  # the parts of the match that are written again elsewhere
        self._syntax = match.program.syntax
        self._rewrite = template_of(new.rewrite) if new.rewrite else None
        self._before = template_of(new.before) if new.before else None
        self._templates = list(filter(None, [self._before, self._rewrite]))
        self.statement = effects.statement_of(self._syntax, match.node)

    @property
    def replaces_the_match(self) -> bool:
        return bool(self._rewrite) or self.new.removes

    def edits(self, removed_too: Collection[cst.CSTNode] = ()) -> list[Edit]:
        """Raises CannotEdit. `removed_too`: the statements of the rule's other matches."""
        if self.replaces_the_match:
            safety.check_effects(self.match, self._templates)
        elif self._before:
            safety.check_unused_by(self.match, self._before)
        if self.new.removes:
            self._check_is_a_statement("it is not a statement of its own")
            return [statements.removal(self._syntax, self.statement, removed_too)]

        renderer = Renderer(self.match, self.speller, self._templates)
        above: list[str] = []
        has_blocks = False
        if self._before:
            safety.check_place_before(self.match, self._before)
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

    def _check_is_a_statement(self, problem: str) -> None:
        node, statement = self.match.node, self.statement
        is_all_of_it = isinstance(statement, cst.Expr) and statement.value is node
        if node is not statement and not is_all_of_it:
            raise CannotEdit(problem)

    def _check_takes_statements(self, template: Template) -> None:
        self._check_is_a_statement("its value is used here, and the new code gives none")
        if template.pattern.has_blocks and statements.shares_its_line(self._syntax, self.statement):
            raise CannotEdit("it shares its line, so no block can take its place")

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
            tightness = renderer.tightness(template)
            is_an_expression = isinstance(node, cst.BaseExpression)
            if is_an_expression and needs_parentheses(self._syntax, node, tightness):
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
        lost -= Counter({each: new_text.count(each) for each in lost})
        if not lost:
            return []
        lines = list(lost.elements())
        text = statements.lines_before(self._syntax, self.statement, lines, has_blocks=True)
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
