"""What an action gives: a fix, a remark, or a value that it could not see."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Literal as TypedLiteral
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.rules.targets import CommandTarget, Target
from patcher.text.mapped import MappedText
from patcher.text.source import Edit, Span
from patcher.tree.guards import Guards
from patcher.tree.values import Literal, Unknown, Value, text_of, unknowns

RemarkLevel = TypedLiteral["warning", "unresolved"]


class Fix(NamedTuple):
    """Edits that are made together, or not at all."""

    target: Target
    guards: Guards
    span: Span
    aim: str  # like "a should become b"
    edits: Sequence[Edit]
    warning: str = ""
    about: Span | None = None  # where the fault is written, if that is not `span`

    @property
    def edits_in_file(self) -> list[Edit]:
        return [edit.in_file() for edit in self.edits]

    @property
    def place(self) -> Span:
        """The same for each visit to the fault, whether it ends as a fix or as a remark."""
        return (self.about or self.span).anchor


class Remark(NamedTuple):
    target: Target
    guards: Guards
    span: Span
    level: RemarkLevel
    text: str
    aim: str = ""  # of the fix that could not be made


class Unseen(NamedTuple):
    target: Target
    guards: Guards
    unknown: Unknown
    advice: str  # what the value has to be


Proposal = Fix | Remark | Unseen


def remark(target: Target, pieces: Sequence[Value], level: RemarkLevel, text: str) -> Remark:
    """At the first of these pieces that is written."""
    return Remark(target, target.guards_with(pieces), _written_at(target, pieces), level, text)


def _written_at(target: Target, pieces: Sequence[Value]) -> Span:
    written = [piece.span for piece in pieces if isinstance(piece, Literal) and piece.quote]
    return written[0] if written else target.span


def fix_or_remark(
    target: Target, pieces: Sequence[Value], aim: str, edits: Callable[[], Sequence[Edit]]
) -> Fix | Remark:
    """A fix to these pieces or, if no safe edit exists, an unresolved remark that says why."""
    try:
        made = _joined(edits())
        for edit in made:
            edit.in_file()
    except CannotEdit as reason:
        text = f"{aim}, but {reason}. Change it by hand."
        return remark(target, pieces, "unresolved", text)._replace(aim=aim)
    # A piece that stays as it is does not bring its guards.
    spans = {edit.span for edit in made}
    changed = [piece for piece in pieces if isinstance(piece, Literal) and piece.span in spans]
    # Each caller of a function may get a flag among its own words.
    about = None if isinstance(target, CommandTarget) else _written_at(target, pieces)
    return Fix(target, target.guards_with(changed or pieces), made[0].span, aim, made, about=about)


def _joined(edits: Sequence[Edit]) -> list[Edit]:
    """Inside other text, two edits that meet may be fit to write together, and not each alone."""
    joined = list(edits[:1])
    for edit in edits[1:]:
        last = joined[-1]
        if isinstance(edit.span.source, MappedText) and last.span.at_end() == edit.span.at_start():
            with suppress(CannotEdit):
                both = Edit(last.span.up_to(edit.span.end), last.text + edit.text)
                both.in_file()
                joined[-1] = both
                continue
        joined.append(edit)
    return joined


def unseen(target: Target, pieces: Sequence[Value], advice: str) -> Iterator[Unseen]:
    for unknown in unknowns(pieces):
        yield Unseen(target, target.guards_with([unknown]), unknown, advice)


def too_many_values(target: Target) -> Remark:
    text = f"{target.label} has too many possible values to follow. Check it by hand."
    return remark(target, (), "unresolved", text)


def shown(pieces: Sequence[Value]) -> str:
    return text_of(pieces, "...")[:80] or "an empty value"
