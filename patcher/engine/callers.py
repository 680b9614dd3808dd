"""A value that comes from outside a file is no longer unchecked once its caller has been seen.

The caller's own analysis goes on into that file, and reports whatever is still not known there.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from patcher.rules.targets import Target
from patcher.text.source import Span
from patcher.tree.crossings import Crossing, UnseenCaller
from patcher.tree.guards import Guards, is_for_board
from patcher.tree.nodes import Tree
from patcher.tree.values import Origin, unknowns


class Way(NamedTuple):
    """How a line is reached: by a run of some file, or by a call of one of its functions."""

    path: str
    line: int
    through: str
    is_run: bool


def way_of(tree: Tree, span: Span, guards: Guards) -> Way:
    """That by which the analysis came here, with no caller in sight."""
    for guard in reversed(guards):
        if isinstance(guard, UnseenCaller):
            return Way(span.source.path, span.line, guard.path, is_run=False)
    return Way(span.source.path, span.line, tree.sources[0].path, is_run=True)


def ways_from_callers(span: Span, guards: Guards) -> Iterator[Way]:
    if not is_for_board(guards):
        return
    for guard in reversed(guards):
        if isinstance(guard, UnseenCaller):
            return
        if isinstance(guard, Crossing):
            yield Way(span.source.path, span.line, guard.path, is_run=False)
            yield Way(span.source.path, span.line, guard.path, guard.is_run)


def ways_to_targets(targets: Iterable[Target]) -> Iterator[Way]:
    """A placeholder in a README leaves the value to its reader."""
    for target in targets:
        is_given = False
        for pieces in target.value.spellings:
            missing = [e for e in unknowns(pieces) if e.is_placeholder or e.origin is Origin.NEVER]
            is_given |= not missing
        if is_given:
            yield from ways_from_callers(target.span, target.guards)
            if target.on:
                yield from ways_from_callers(target.on.call.span, target.guards)
