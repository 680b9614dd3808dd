"""`patcher scan`."""

import shlex
import sys
from collections.abc import Sequence

import click

from patcher import limits
from patcher.batch.plan import Plan
from patcher.batch.results import FileResult
from patcher.batch.selection import RunOptions, select
from patcher.batch.survey import survey
from patcher.cli import output, scan_report
from patcher.cli.arguments import (
    ANY_PATH,
    color_option,
    exclude_option,
    jobs_option,
    no_ignore_option,
)
from patcher.cli.messages import print_findings
from patcher.engine.findings import Finding
from patcher.engine.mending import Engine
from patcher.errors import PatcherError
from patcher.recipe.freeze import Installed, read_freeze
from patcher.recipe.migrations import shortlist
from patcher.rules.compile import compile_recipe
from patcher.text.file_kinds import STDIN


@click.command(short_help="Find the migrations that a project needs.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=ANY_PATH)
@click.option(
    "--versions",
    metavar="FILE",
    type=ANY_PATH,
    help="Run only the migrations that these packages call for: `pip freeze` output, or -.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sarif"]),
    default="text",
    help="What to print.",
)
@exclude_option
@no_ignore_option
@jobs_option
@color_option
def scan(
    paths: tuple[str, ...],
    versions: str | None,
    form: str,
    exclude: tuple[str, ...],
    no_ignore: bool,
    jobs: int | None,
    color: str,
) -> None:
    """Find the migrations that a project needs, and say how to run each. It writes nothing.

    PATH is a file or a folder. The recipes of boards are not run: `patcher list` shows those.

    \b
    Examples:
      patcher scan .
      pip freeze | patcher scan --versions - .
      patcher scan --format sarif src/ > patcher.sarif

    \b
    Exit: 0 no recipe has work; 1 one has; 2 an error.
    """
    if STDIN in paths:
        raise click.UsageError("scan reads files and folders. Only --versions takes - for stdin.")
    chosen = shortlist(None if versions is None else _read_versions(versions))
    engines = [Engine(compile_recipe(each.recipe, {})) for each in chosen.to_run]
    options = RunOptions(exclude, not no_ignore, jobs=jobs)
    plans, errors = _survey(engines, paths, options)

    arguments = _arguments_of_apply(paths, options)
    rows = []
    for candidate, plan in zip(chosen.to_run, plans, strict=True):
        row = scan_report.row_of(candidate, plan, arguments)
        if row.files:
            rows.append(row)

    if form == "json":
        output.document({"version": 1, "recipes": [row._asdict() for row in rows]})
    elif form == "sarif":
        from patcher.cli import sarif

        runs = [(engine.recipe, plan.results) for engine, plan in zip(engines, plans, strict=True)]
        output.document(sarif.of_runs(runs))
    else:
        scan_report.print_table(rows)
    print_findings([FileResult("", errors)])
    scan_report.print_closing_lines(rows, chosen, plans, versions, arguments)
    if errors:
        sys.exit(2)
    sys.exit(1 if rows else 0)


def _read_versions(path: str) -> list[Installed]:
    """It may be a pipe, as in `--versions <(pip freeze)`."""
    name = "stdin" if path == STDIN else path
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        text = f"cannot read the versions: {error.strerror}. Check the path, or make the file"
        raise PatcherError(f"{text} with `pip freeze`.", name or "''") from None
    if len(data) > limits.FILE_BYTES:
        raise PatcherError("this is too large for a list of packages. Use `pip freeze`.", name)
    packages = read_freeze(data, name)
    if not packages:
        text = (
            "this lists no package, so no recipe is run. Run `pip freeze` where the project runs."
        )
        output.finding(Finding(name, None, "warning", text))
    return packages


def _survey(
    engines: Sequence[Engine], paths: Sequence[str], options: RunOptions
) -> tuple[list[Plan], list[Finding]]:
    """Each recipe's plan, and the errors, each once."""
    if not engines:  # a wrong path is still an error
        return [], [Finding.of(error) for error in select((), paths, options).errors]
    progress = output.ProgressLine(enabled=sys.stderr.isatty())
    try:
        plans = survey(engines, paths, options, progress.show)
    finally:
        progress.clear()
    errors: set[Finding] = set()
    for plan in plans:
        for result in plan.results:
            errors.update(each for each in result.findings if each.level == "error")
    return plans, sorted(errors, key=lambda error: (error.path, error.line or 0, error.text))


def _arguments_of_apply(paths: Sequence[str], options: RunOptions) -> str:
    """What follows the recipe in a command that covers the same files."""
    words = []
    for pattern in options.excludes:
        words += ["--exclude", pattern]
    if not options.honours_gitignore:
        words.append("--no-ignore")
    if options.jobs:
        words += ["--jobs", str(options.jobs)]
    for path in paths:
        words.append(f"./{path}" if path.startswith("-") else path)
    return shlex.join(words)
