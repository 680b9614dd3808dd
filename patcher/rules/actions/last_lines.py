"""Removing several of a command's last lines at once."""

import re
from collections.abc import Sequence

from patcher.rules.actions.proposals import Fix, Proposal
from patcher.text.source import Edit, Span
from patcher.text.spacing import before_blanks

_CONTINUATION = re.compile(r"[ \t]*\\\r?\n")


def without_a_last_backslash(proposals: Sequence[Proposal]) -> list[Proposal]:
    """A line goes with its own backslash, and the last with that of the line above.

    If the line above goes too, the backslash above that one would be left to dangle. So each such
    line takes the backslash above it instead.
    """
    result = list(proposals)
    lines: dict[Span, int] = {}  # the fixes that take a whole line, by where its backslash begins
    waiting: list[Span] = []
    for index, proposal in enumerate(proposals):
        if not isinstance(proposal, Fix) or len(proposal.edits) > 1 or proposal.edits[0].text:
            continue
        span = proposal.edits[0].span
        if _CONTINUATION.match(span.text):
            waiting.append(span.at_start())
        elif own := _continuation_before(span.at_end()):
            lines[own] = index

    while waiting:
        end = waiting.pop()
        fix = result[lines[end]] if end in lines else None
        if not isinstance(fix, Fix):
            continue
        above = _continuation_before(fix.edits[0].span.at_start())
        if above:
            result[lines[end]] = fix._replace(edits=[Edit(above.up_to(end.start), "")])
            waiting.append(above)
    return result


def _continuation_before(place: Span) -> Span | None:
    """Where the blanks and the backslash begin with which the line before this place ends."""
    source, offset, _ = place
    for ending in ("\\\n", "\\\r\n"):
        if source.text.endswith(ending, 0, offset):
            start = before_blanks(source.text, offset - len(ending))
            return Span(source, start, start)
    return None
