"""`patcher apply`."""

import sys
from collections.abc import Sequence

import click

from patcher import limits
from patcher.batch import files
from patcher.batch.plan import Plan, RunOptions, make_plan
from patcher.batch.results import FileResult
from patcher.cli import json_report, output, streams, summary
from patcher.cli.arguments import (
    ANY_PATH,
    branch_option,
    color_option,
    complete_recipe,
    parse_settings,
)
from patcher.cli.messages import print_findings
from patcher.cli.review import review
from patcher.engine.findings import Finding
from patcher.engine.mending import Engine
from patcher.errors import PatcherError
from patcher.recipe.catalogue import find
from patcher.rules.compile import compile_recipe
from patcher.text import diff
from patcher.text.file_kinds import STDIN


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
@click.option(
    "--port", is_flag=True, help="Give the board its own arm among the chips, as the default."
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
@click.option("--no-ignore", is_flag=True, help="Also take in what git ignores.")
@click.option("--as-folder", is_flag=True, help="Treat named files like those found in a folder.")
@click.option("--jobs", metavar="N", type=click.IntRange(1), help="How many processes to use.")
@color_option
def apply(
    name: str,
    paths: tuple[str, ...],
    dry_run: bool,
    check: bool,
    strict: bool,
    settings: dict[str, str],
    port: bool,
    branch: str | None,
    interactive: bool,
    quiet: bool,
    form: str,
    exclude: tuple[str, ...],
    no_ignore: bool,
    as_folder: bool,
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
      patcher apply g700 --port .
      patcher apply rknn --set target=rk3576 convert.py
      patcher apply lab.toml --check --strict .

    \b
    Exit: 0 done; 1 work remains; 2 an error.
    """
    is_piped = STDIN in paths
    only_shows = dry_run or check
    writes_files = not only_shows and not is_piped
    if is_piped and (len(paths) > 1 or interactive):
        raise click.UsageError("- reads one script on stdin. Use it without other paths and -i.")
    recipe = compile_recipe(find(name), settings)
    engine = Engine(recipe, branch, ports=port)
    if port and not engine.board.is_one_board:
        text = f"--port needs the recipe of one board, and {recipe.name} is none."
        raise click.UsageError(f"{text} Pick one from `patcher list`, or leave out --port.")
    stdin = _read_stdin() if is_piped else b""
    options = RunOptions(exclude, not no_ignore, strict or port, jobs, stdin, as_folder)
    plan = _plan_with_progress(engine, paths, options, quiet=quiet)
    declined = review(plan.results, recipe) if interactive else 0
    changed = [result for result in plan.results if result.changes]
    if changed and writes_files:
        _write(changed, recipe.name)

    if form == "json":
        output.document(json_report.of_run(recipe, plan, written=writes_files))
    elif is_piped and not only_shows:
        output.write(changed[0].new if changed else stdin)
    else:
        print_diffs(plan.results)
    print_findings(plan.results)
    if not quiet and not streams.is_closed_pipe(sys.stdout):  # as after `| head`
        summary.print_closing_lines(recipe, plan, declined, writes=not only_shows)
    sys.exit(_exit_code(plan.results, check=check, strict=strict))


def _read_stdin() -> bytes:
    try:
        data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    except OSError as error:
        text = f"cannot read stdin: {error.strerror}. Pipe a script in, or name it."
        raise PatcherError(text) from None
    files.within_limit(len(data), STDIN)
    return data


def _plan_with_progress(
    engine: Engine, paths: Sequence[str], options: RunOptions, *, quiet: bool
) -> Plan:
    progress = output.ProgressLine(enabled=sys.stderr.isatty() and not quiet)
    try:
        return make_plan(engine, paths, options, progress.show)
    finally:
        progress.clear()


def _write(results: Sequence[FileResult], recipe: str) -> None:
    from patcher.batch.undo import write_all

    try:
        write_all(results, recipe)
    except PatcherError as error:
        output.finding(Finding.of(error))
        for result in results:
            result.fail(PatcherError("not written, as the change could not have been undone."))


def print_diffs(results: Sequence[FileResult]) -> None:
    for result in results:
        if result.changes:
            output.diff(diff.unified(result.path, result.text, result.changes), result.encode)


def _exit_code(results: Sequence[FileResult], *, check: bool, strict: bool) -> int:
    if any(result.has("error") for result in results):
        return 2
    for result in results:
        if result.has("unresolved"):
            return 1
        if (check and result.changes) or (strict and result.has("warning")):
            return 1
    return 0
