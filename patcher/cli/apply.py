"""`patcher apply`."""

import sys
from collections.abc import Sequence

import click

from patcher import limits
from patcher.batch import files
from patcher.batch import plan as batch
from patcher.batch.results import Outcome
from patcher.cli import output, summary
from patcher.cli.arguments import (
    ANY_PATH,
    branch_option,
    color_option,
    complete_recipe,
    parse_settings,
)
from patcher.cli.review import review
from patcher.engine.findings import Finding
from patcher.engine.job import Engine
from patcher.errors import PatcherError
from patcher.recipe.catalogue import find
from patcher.recipe.resolve import resolve
from patcher.text import diff
from patcher.text.documents import STDIN


@click.command(short_help="Mend scripts, and print the diff.")
@click.argument("name", metavar="RECIPE", shell_complete=complete_recipe)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=ANY_PATH)
@click.option("--dry-run", is_flag=True, help="Print the diff, and write nothing.")
@click.option("--check", is_flag=True, help="The same, and exit 1 if anything would change.")
@click.option("--strict", is_flag=True, help="Warnings also give exit 1.")
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=parse_settings,
    help="Give a value to a parameter of the recipe.",
)
@branch_option
@click.option("-i", "--interactive", is_flag=True, help="Ask before each change.")
@click.option("-q", "--quiet", is_flag=True, help="Leave out reasons, notes and the summary.")
@click.option(
    "--format", "form", type=click.Choice(["diff", "json"]), default="diff", help="What to print."
)
@click.option(
    "--exclude", metavar="GLOB", multiple=True, help="Leave these out (gitignore's syntax)."
)
@click.option("--no-ignore", is_flag=True, help="Do not honour .gitignore files.")
@click.option("--jobs", metavar="N", type=click.IntRange(1), help="How many processes to use.")
@color_option
def apply(
    name: str,
    paths: tuple[str, ...],
    dry_run: bool,
    check: bool,
    strict: bool,
    settings: dict[str, str],
    branch: str | None,
    interactive: bool,
    quiet: bool,
    form: str,
    exclude: tuple[str, ...],
    no_ignore: bool,
    jobs: int | None,
    color: str,
) -> None:
    """Mend scripts by a recipe, and print the diff.

    RECIPE is a name from `patcher list`, or a .toml file. PATH is a file, a folder, or - to read a
    script on stdin and print the result.

    \b
    Examples:
      patcher apply g520 compile.text_encoder.fp.sh
      patcher apply g720 --dry-run toolkit/
      patcher apply rknn --set target=rk3576 convert.py
      patcher apply lab.toml --check --strict .

    \b
    Exit: 0 done; 1 work remains; 2 an error.
    """
    is_piped, writes = STDIN in paths, not (dry_run or check)
    if is_piped and (len(paths) > 1 or interactive):
        raise click.UsageError("- reads one script on stdin. Use it without other paths and -i.")
    engine = Engine(resolve(find(name), settings), branch)
    stdin = _read_stdin() if is_piped else b""
    options = batch.Options(exclude, not no_ignore, strict, jobs, stdin)
    progress = output.Progress(enabled=sys.stderr.isatty() and not quiet)
    try:
        plan = batch.plan(engine, paths, options, progress)
    finally:
        progress.clear()
    declined = review(plan.outcomes, engine.recipe) if interactive else 0
    if writes and not is_piped:
        _write([outcome for outcome in plan.outcomes if outcome.changes], engine.recipe.name)

    if form == "json":
        output.document(summary.as_json(engine.recipe, plan, written=writes and not is_piped))
    elif is_piped and writes:
        output.write(next((each.new for each in plan.outcomes if each.changes), stdin))
    else:
        print_diffs(plan.outcomes)
    print_findings(plan.outcomes)
    if not quiet:
        for line in summary.closing_lines(engine.recipe, plan, declined, writes=writes):
            output.say(output.visible(line))
    sys.exit(_exit_code(plan.outcomes, check=check, strict=strict))


def _read_stdin() -> bytes:
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    files.within_limit(len(data), STDIN)
    return data


def _write(outcomes: Sequence[Outcome], recipe: str) -> None:
    if not outcomes:
        return
    from patcher.batch.undo import write_all

    try:
        write_all(outcomes, recipe)
    except PatcherError as error:
        output.finding(Finding.of(error))
        for outcome in outcomes:
            outcome.fail(PatcherError("not written, as the change could not have been undone."))


def print_diffs(outcomes: Sequence[Outcome]) -> None:
    for outcome in outcomes:
        if outcome.changes:
            output.diff(diff.unified(outcome), outcome.encode)


def print_findings(outcomes: Sequence[Outcome]) -> None:
    for outcome in outcomes:
        for finding in outcome.findings:
            output.finding(finding)


def _exit_code(outcomes: Sequence[Outcome], *, check: bool, strict: bool) -> int:
    levels = {finding.level for outcome in outcomes for finding in outcome.findings}
    if "error" in levels:
        return 2
    would_change = check and any(outcome.changes for outcome in outcomes)
    return int("unresolved" in levels or would_change or (strict and "warning" in levels))
