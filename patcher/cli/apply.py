"""`patcher apply`: its options. `applying.py` does the work, and takes long to import."""

import os
from contextlib import ExitStack
from functools import partial

import click

from patcher.batch.selection import RunOptions, select
from patcher.batch.workers import core_count
from patcher.cli.arguments import (
    ANY_PATH,
    branch_option,
    color_option,
    complete_recipes,
    exclude_option,
    jobs_option,
    no_ignore_option,
    parse_settings,
)


@click.command(short_help="Mend scripts, and print the diff.")
@click.argument("name", metavar="RECIPE[,RECIPE...]", shell_complete=complete_recipes)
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
    help="Give a value to a parameter, in each recipe that has it.",
)
@click.option(
    "--port", is_flag=True, help="Give the board its own arm among the chips, as the default."
)
@branch_option
@click.option("-i", "--interactive", is_flag=True, help="Ask before each change.")
@click.option("-q", "--quiet", is_flag=True, help="Leave out reasons, notes and the summary.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["diff", "json", "sarif"]),
    default="diff",
    help="What to print.",
)
@exclude_option
@no_ignore_option
@click.option("--as-folder", is_flag=True, help="Treat named files like those found in a folder.")
@jobs_option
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

    RECIPE is a name from `patcher list`, or a .toml file. Several, with commas between them, apply
    in order. PATH is a file, a folder, or - to read a script on stdin and print the result.

    \b
    Examples:
      patcher apply g520 compile.text_encoder.fp.sh
      patcher apply g720 --dry-run toolkit/
      patcher apply g700 --port .
      patcher apply rknn --set target=rk3576 convert.py
      patcher apply numpy-2,trt10 src/
      patcher apply lab.toml --check --strict .

    \b
    Exit: 0 done; 1 work remains; 2 an error.
    """
    options = RunOptions(exclude, not no_ignore, strict, jobs, as_folder=as_folder)
    with ExitStack() as stack:
        if (jobs or core_count()) > 1 and any(map(os.path.isdir, paths)):
            from patcher.batch.early_walk import walking_early

            walked = stack.enter_context(walking_early(partial(select, (), paths, options)))
            options = options._replace(walked=walked)
        from patcher.cli.applying import Request, run

        only_shows = dry_run or check
        request = Request(name, settings, port, branch, only_shows, check, interactive, quiet, form)
        run(request, paths, options)
