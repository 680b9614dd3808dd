"""Fixes to a script's own code that only one of its callers' words call for."""

from collections.abc import Sequence

from patcher.rules.actions.proposals import Fix
from patcher.tree.crossings import crossings
from patcher.tree.leaves import literals


def due_to_a_caller(fixes: Sequence[Fix]) -> list[Fix]:
    """Such a fix would write that caller's value into the script, for all who run it."""
    called_for = {tuple(fix.edits_in_file) for fix in fixes if not _is_in_a_script_that_is_run(fix)}
    due = []
    for fix in fixes:
        if _is_in_a_script_that_is_run(fix) and tuple(fix.edits_in_file) not in called_for:
            if _depends_on_the_caller(fix):
                due.append(fix)
    return due


def _is_in_a_script_that_is_run(fix: Fix) -> bool:
    scripts = {crossing.path for crossing in crossings(fix.target.guards) if crossing.is_run}
    return any(edit.span.source.path in scripts for edit in fix.edits)


def _depends_on_the_caller(fix: Fix) -> bool:
    """An edit inside a piece of the value is about that piece alone."""
    pieces = literals(*(piece for each in fix.target.value.spellings for piece in each))
    written = [piece.span for piece in pieces if piece.quote]
    edited = {edit.span.source.path for edit in fix.edits}
    if all(span.source.path in edited for span in written):
        return False
    return not all(any(span.holds(edit.span) for span in written) for edit in fix.edits)
