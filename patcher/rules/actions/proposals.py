"""What an action gives: a fix, a remark, or a value that it could not see."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from patcher.engine.findings import Level
from patcher.errors import CannotEdit
from patcher.rules.targets import Target
from patcher.text.source import Edit, Span
from patcher.tree.guards import Guards
from patcher.tree.values import Literal, Unknown, Value, text_of, unknowns


class Fix(NamedTuple):
    target: Target
    guards: Guards
    span: Span
    aim: str  # like "a should become b"
    edits: Sequence[Edit]
    warning: str = ""


class Remark(NamedTuple):
    target: Target
    guards: Guards
    span: Span
    level: Level
    text: str


class Unseen(NamedTuple):
    target: Target
    guards: Guards
    unknown: Unknown
    advice: str  # what the value has to be


Proposal = Fix | Remark | Unseen


def guards_of(target: Target, pieces: Iterable[Value]) -> Guards:
    leaves = (piece for piece in pieces if isinstance(piece, Literal | Unknown))
    return target.guards + tuple(guard for leaf in leaves for guard in leaf.guards)


def written_at(target: Target, pieces: Iterable[Value]) -> Span:
    written = (p.span for p in pieces if isinstance(p, Literal) and p.quote)
    return next(written, target.span)


def remark(target: Target, pieces: Sequence[Value], level: Level, text: str) -> Remark:
    return Remark(target, guards_of(target, pieces), written_at(target, pieces), level, text)


def propose(
    target: Target, pieces: Sequence[Value], aim: str, edits: Callable[[], Sequence[Edit]]
) -> Fix | Remark:
    """A fix to these pieces or, if no safe edit exists, an unresolved remark that says why."""
    try:
        made = edits()
    except CannotEdit as reason:
        return remark(target, pieces, "unresolved", f"{aim}, but {reason}. Change it by hand.")
    # A piece that stays as it is does not bring its guards.
    spans = {edit.span for edit in made}
    changed = [p for p in pieces if isinstance(p, Literal) and p.span in spans] or pieces
    return Fix(target, guards_of(target, changed), made[0].span, aim, made)


def unseen(target: Target, pieces: Sequence[Value], advice: str) -> Iterator[Unseen]:
    for unknown in unknowns(pieces):
        yield Unseen(target, guards_of(target, [unknown]), unknown, advice)


def shown(pieces: Sequence[Value]) -> str:
    return text_of(pieces, "...")[:80] or "an empty value"
