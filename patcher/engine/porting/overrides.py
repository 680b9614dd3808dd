"""A value that is set before the ladder, for all chips: the board's arm sets it once more."""

import re
from collections.abc import Iterator

from patcher.engine.shared_fixes import is_set_again
from patcher.engine.snapshot import Place, Snapshot
from patcher.errors import CannotEdit
from patcher.languages.arm_text import line_break_before
from patcher.rules.actions.proposals import Fix
from patcher.text.source import Edit, Span
from patcher.tree.guards import Arm, Fate, arms, is_for_board
from patcher.tree.ladders import ChipLadder
from patcher.tree.nodes import Binding, Tree
from patcher.tree.values import Literal

_BEFORE_FIRST_STATEMENT = re.compile(r"(?:\s|#[^\n]*)*")


def shared_faults(snapshot: Snapshot) -> dict[Place, Fix]:
    """The fixes that the board needs to text outside every arm, by their places."""
    board = snapshot.job.context.board
    faults: dict[Place, Fix] = {}
    for rule in snapshot.rules:
        for tree in snapshot.trees:
            targets = [each for each in snapshot.targets(rule, tree) if is_for_board(each.guards)]
            if not targets or not tree.ladders:
                continue
            for fix in rule.action.propose(rule.conditions.sift(targets, board).targets):
                is_shared = is_for_board(fix.guards) and not arms(fix.guards, Fate.OWN)
                if isinstance(fix, Fix) and is_shared and not is_set_again(fix):
                    faults.setdefault(snapshot.place(fix.place), fix)
    return faults


def override(fix: Fix) -> Edit | None:
    """A copy of the assignment that holds the fault, at the start of the board's next arm."""
    tree = fix.target.tree
    for binding, assignment in _plain_assignments(tree):
        if not assignment.holds(fix.span) or any(isinstance(g, Arm) for g in binding.guards):
            continue
        for ladder in tree.ladders:
            if _follows_in_the_same_block(assignment, ladder.span):
                edit = _at_start_of_own_arm(ladder, assignment.text)
                if edit:
                    return edit
    return None


def _plain_assignments(tree: Tree) -> Iterator[tuple[Binding, Span]]:
    """Those of one written value, to a variable that may be set again."""
    for binding in tree.bindings:
        value = binding.value
        if not isinstance(value, Literal) or value.span.source is not binding.span.source:
            continue
        source, start, _ = binding.span
        is_fixed = re.search(r"readonly|\s-\w*r", source.text[source.line_start(start) : start])
        if not is_fixed and value.span.start > start:
            closing_quote = source.text.startswith(("'", '"'), value.span.end)
            yield binding, binding.span.up_to(value.span.end + closing_quote)


def _follows_in_the_same_block(assignment: Span, ladder: Span) -> bool:
    """In another function, Python would make the variable local."""
    source = assignment.source
    if ladder.source is not source or ladder.start < assignment.end:
        return False
    indents = []
    for line in source.text[source.line_start(assignment.start) : ladder.end].splitlines():
        if line.strip():
            indents.append(len(line) - len(line.lstrip()))
    return indents[0] == indents[-1] == min(indents)


def _at_start_of_own_arm(ladder: ChipLadder, statement: str) -> Edit | None:
    own = ladder.with_fate(Fate.OWN)
    if not ladder.writer or not ladder.writer.takes_statements or len(own) != 1:
        return None
    try:
        body = ladder.writer.body(min(own))
    except CannotEdit:
        return None
    blanks = _BEFORE_FIRST_STATEMENT.match(body.source.text, body.start)
    assert blanks
    first = Span(body.source, blanks.end(), blanks.end())
    return Edit(first, statement + (line_break_before(first) or "; "))
