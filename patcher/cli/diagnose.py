"""`patcher diagnose`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from patcher.batch import files
from patcher.batch import plan as batch
from patcher.cli import output, summary
from patcher.cli.apply import print_diffs, print_findings
from patcher.cli.arguments import ANY_PATH, color_option, text_or_json_option
from patcher.engine.job import Engine
from patcher.recipe.catalogue import built_in_names, find
from patcher.recipe.model import EVIDENCE
from patcher.recipe.resolve import resolve
from patcher.text.documents import STDIN

if TYPE_CHECKING:
    from patcher.diagnose.matches import Diagnosis, Match


@click.command(short_help="Find the recipe for an error log.")
@click.argument("log", type=ANY_PATH)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=ANY_PATH)
@click.option(
    "--recipe", "own", metavar="FILE", multiple=True, type=ANY_PATH, help="Also try this recipe."
)
@text_or_json_option
@color_option
def diagnose(log: str, paths: tuple[str, ...], own: tuple[str, ...], form: str, color: str) -> None:
    """Find the recipe that cures the error in a log (- for stdin). Nothing is written.

    Given the paths of your scripts, it also shows the diff that the best recipe would make.

    \b
    Examples:
      patcher diagnose board.log toolkit/
      adb logcat -d | patcher diagnose -

    \b
    Exit: 0 a recipe matches; 1 none does; 2 an error.
    """
    from patcher.diagnose.matches import diagnose as find_cures

    if STDIN in paths:
        raise click.UsageError("only LOG can be read from stdin. Name the scripts by their paths.")
    entries = list({entry.name: entry for entry in map(find, [*own, *built_in_names()])}.values())
    try:
        with click.open_file(log, "rb") as stream:
            diagnosis = find_cures(stream, entries)
    except OSError as error:
        raise files.failed("read", error, log) from None
    matches = diagnosis.matches
    if form == "json":
        listed = [
            {
                "recipe": m.entry.name,
                "line": m.hit.line,
                "text": m.hit.text,
                "command": m.command(paths),
            }
            for m in matches
        ]
        output.document({"version": 1, "matches": listed})
    else:
        _explain(diagnosis, log, paths)
        if matches and paths and not matches[0].missing and not _preview(matches[0], paths):
            sys.exit(2)
    sys.exit(0 if matches else 1)


def _explain(diagnosis: Diagnosis, log: str, paths: Sequence[str]) -> None:
    paragraphs = []
    waiting = diagnosis.matches
    while waiting:
        first, best = waiting[0], diagnosis.matches[0]
        is_weaker = first.signature.strength != best.signature.strength
        label = "less likely" if is_weaker else "likely cause"
        label = "only a hint" if first.signature.strength == "hint" else label
        lines = [f"{log}:{first.hit.line}: {first.hit.text}", f"  {label}: {first.signature.cause}"]
        tied = [match for match in waiting if match.ties_with(first)]
        if len(tied) > 1:
            names = " and ".join(match.entry.name for match in tied)
            lines.append(f"  The log cannot tell {names} apart. Take the one for your board.")
        paragraphs.append(lines + [line for match in tied for line in _offer(match, paths)])
        waiting = [match for match in waiting if match not in tied]
    for signature, hit in diagnosis.red_herrings:
        paragraphs.append([f"{log}:{hit.line}: {hit.text}", f"  red herring: {signature.cause}"])
    if not diagnosis.matches:
        paragraphs.append(["No recipe matches this log. `patcher list` shows what each one mends."])
    output.show("\n\n".join("\n".join(map(output.visible, lines)) for lines in paragraphs))


def _offer(match: Match, paths: Sequence[str]) -> list[str]:
    recipe = match.entry.file
    known = f"{recipe.evidence} ({EVIDENCE[recipe.evidence]})" if recipe.evidence else "not stated"
    lines = [f"  recipe {match.entry.name}: {recipe.summary}", f"    evidence: {known}"]
    for name in match.missing:
        values = resolve(match.entry, None).params[name].values
        choices = f" It is one of: {', '.join(values)}." if values else ""
        lines.append(f"    The log gives no valid {name}, so fill in VALUE.{choices}")
    return [*lines, f"    {match.command(paths)}"]


def _preview(match: Match, paths: Sequence[str]) -> bool:
    """False if a file could not be read."""
    engine = Engine(resolve(match.entry, match.settings))
    plan = batch.plan(engine, paths, batch.Options())
    if any(outcome.changes for outcome in plan.outcomes):
        output.show(f"\n{output.visible(match.entry.name)} would make these changes:\n")
    print_diffs(plan.outcomes)
    print_findings(plan.outcomes)
    for line in summary.closing_lines(engine.recipe, plan, 0, writes=False):
        output.say(output.visible(line))
    return not any(outcome.has("error") for outcome in plan.outcomes)
