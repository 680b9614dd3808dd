"""Printing a run's messages. Those that differ only in their places are printed once."""

import re
from collections.abc import Sequence

from patcher.batch.results import FileResult
from patcher.cli import output
from patcher.engine.findings import Finding

_MOST_PLACES = 5


def print_findings(results: Sequence[FileResult]) -> None:
    groups: dict[tuple[str, str], list[Finding]] = {}
    for result in results:
        for finding in result.findings:
            groups.setdefault((finding.level, _without_places(finding)), []).append(finding)
    for first, *others in groups.values():
        output.finding(first)
        places = list(dict.fromkeys(map(_place, (first, *others))))
        if len(places) > 1:
            output.say(output.visible(_also_at(places)))


def _place(finding: Finding) -> str:
    return f"{finding.place} (cell {finding.cell})" if finding.cell else finding.place


def _without_places(finding: Finding) -> str:
    """Another file's place stays, as the user has to go there."""
    return re.sub(rf"{re.escape(finding.path)}:\d+|\bline \d+", "", finding.text)


def _also_at(places: Sequence[str]) -> str:
    text = f"  the same at {', '.join(places[1:_MOST_PLACES])}"
    if len(places) > _MOST_PLACES:
        text += f" and {len(places) - _MOST_PLACES:,} more"
    return f"{text} ({len(places):,} places)"
