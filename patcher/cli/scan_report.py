"""What a scan came to: a row for each recipe that has work, and what was not looked at."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from patcher.batch.plan import Plan
from patcher.batch.results import FileResult
from patcher.cli import output, summary
from patcher.cli.output import counted
from patcher.recipe.migrations import Candidate, Shortlist
from patcher.text.file_kinds import STDIN

_HEADS = ("Recipe", "Needed by", "Files", "Edits", "Unresolved", "Warnings", "Command")
_ALIGNMENTS = "<<>>>><"


class ScanRow(NamedTuple):
    """By their names in the JSON output."""

    recipe: str
    release: str
    files: int  # that have an edit, a warning or something unresolved
    edits: int
    unresolved: int
    warnings: int
    command: str


def row_of(candidate: Candidate, plan: Plan, arguments: str) -> ScanRow:
    name, total = candidate.recipe.name, summary.counts(plan)
    return ScanRow(
        name,
        candidate.migration.needed_by,
        sum(map(_has_work, plan.results)),
        total["edits"],
        total["unresolved"],
        total["warnings"],
        f"patcher apply {name} {arguments}",
    )


def _has_work(result: FileResult) -> bool:
    return bool(result.changes) or result.has("unresolved") or result.has("warning")


def print_table(rows: Sequence[ScanRow]) -> None:
    if not rows:
        return
    table = [list(_HEADS)]
    for row in rows:
        table.append([cell if isinstance(cell, str) else f"{cell:,}" for cell in row])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        padded = []
        for cell, alignment, width in zip(cells, _ALIGNMENTS, widths, strict=True):
            padded.append(f"{cell:{alignment}{width}}")
        output.show(output.visible("  ".join(padded).rstrip()))


def print_closing_lines(
    rows: Sequence[ScanRow],
    chosen: Shortlist,
    plans: Sequence[Plan],
    versions: str | None,
    arguments: str,
) -> None:
    lines = [_verdict(rows, plans)]
    if plans:
        lines += summary.on_files_passed_over(plans[0])
    if versions is None:
        lines += _without_versions(rows, chosen)
    else:
        lines += _with_versions(chosen, "stdin" if versions == STDIN else versions)
    if rows:
        lines.append("Add --dry-run to a command to see its diff and its messages first.")
    if len(rows) > 1 and versions is not None:
        names = ",".join(row.recipe for row in rows)
        lines.append(f"All in one run: patcher apply {names} {arguments}")
    for line in lines:
        output.say(output.visible(line))


def _verdict(rows: Sequence[ScanRow], plans: Sequence[Plan]) -> str:
    if not plans:
        return "scan: these packages call for no migration."
    looked_at = counted(summary.counts(plans[0])["files"] + plans[0].searched, "file")
    migrations = counted(len(plans), "migration")
    if not rows:
        return f"scan: ran {migrations} on {looked_at}, and found no work."
    verb = "has" if len(rows) == 1 else "have"
    return f"scan: ran {migrations} on {looked_at}, and {len(rows)} {verb} work."


def _without_versions(rows: Sequence[ScanRow], chosen: Shortlist) -> Iterator[str]:
    if chosen.undecided:
        yield f"Left out {_names(chosen)}, which add to code that may be healthy."
    if rows:
        yield "Run a recipe only for a release that you use: its result may fail on an older one."
    yield "`pip freeze | patcher scan --versions - PATH` picks the recipes for your packages."


def _with_versions(chosen: Shortlist, file: str) -> Iterator[str]:
    for package in dict.fromkeys(chosen.assumed):
        yield (
            f"{file}:{package.line} gives no release of {package.name}, so all its recipes ran. "
            f"Write {package.name}==VERSION there to pick among them."
        )
    if chosen.undecided:
        tools = [next(iter(each.migration.packages)) for each in chosen.undecided]
        yield (
            f"Left out {_names(chosen)}: pip seldom lists their tools. If you use one, add "
            f"NAME==VERSION to the list, for {', '.join(dict.fromkeys(tools))}."
        )


def _names(chosen: Shortlist) -> str:
    return ", ".join(each.recipe.name for each in chosen.undecided)
