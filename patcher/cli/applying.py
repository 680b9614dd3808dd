"""One run of `patcher apply`: plan, write, print and exit."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import click

from patcher import limits
from patcher.batch import files
from patcher.batch.plan import Plan, make_plan
from patcher.batch.results import FileResult
from patcher.batch.selection import RunOptions
from patcher.cli import json_report, output, streams, summary
from patcher.cli.messages import print_findings
from patcher.cli.review import Reviewer
from patcher.engine.findings import Finding
from patcher.engine.mending import Engine
from patcher.errors import PatcherError
from patcher.recipe.catalogue import find
from patcher.rules.compile import compile_recipe
from patcher.rules.rule import Recipe
from patcher.text import diff
from patcher.text.file_kinds import STDIN

if TYPE_CHECKING:
    from patcher.batch.chain import RecipeChain


class Request(NamedTuple):
    recipes: str
    settings: dict[str, str]
    port: bool
    branch: str | None
    only_shows: bool
    check: bool
    interactive: bool
    quiet: bool
    form: str


def run(request: Request, paths: Sequence[str], options: RunOptions) -> None:
    name, settings, port, branch, only_shows, check, interactive, quiet, form = request
    is_piped = STDIN in paths
    writes_files = not only_shows and not is_piped
    if is_piped and (len(paths) > 1 or interactive):
        raise click.UsageError("- reads one script on stdin. Use it without other paths and -i.")
    recipes = _recipes(name, settings)
    engines = _engines(recipes, branch, port=port)
    stdin = _read_stdin() if is_piped else b""
    options = options._replace(stdin=stdin)
    reviewer = Reviewer() if interactive else None
    plan, chain = _plan(engines, paths, options, reviewer, quiet=quiet)
    changed = [result for result in plan.results if result.changes]
    if changed and writes_files:
        _write(changed, chain.name if chain else recipes[0].name)

    if form == "json":
        output.document(json_report.of_run(recipes[0], plan, chain, written=writes_files))
    elif form == "sarif":
        from patcher.cli import sarif

        output.document(sarif.of_runs(chain.by_recipe() if chain else [(recipes[0], plan.results)]))
    elif is_piped and not only_shows:
        output.write(changed[0].new if changed else stdin)
    else:
        print_diffs(plan.results)
    print_findings(plan.results)
    if not quiet and not streams.is_closed_pipe(sys.stdout):  # as after `| head`
        declined = reviewer.declined if reviewer else 0
        if chain:
            summary.print_closing_lines_of_chain(chain, declined, writes=not only_shows)
        else:
            summary.print_closing_lines(recipes[0], plan, declined, writes=not only_shows)
    sys.exit(_exit_code(plan.results, check=check, strict=options.strict))


def _recipes(names: str, settings: Mapping[str, str]) -> list[Recipe]:
    if "," not in names:
        return [compile_recipe(find(names), settings)]
    from patcher.cli.recipe_lists import recipes_in

    return recipes_in(names, settings)


def _engines(recipes: Sequence[Recipe], branch: str | None, *, port: bool) -> list[Engine]:
    """The options about chips go to the boards' recipes. A migration is for every chip's arm."""
    has_boards = any(recipe.chips.labels for recipe in recipes)
    engines = []
    for recipe in recipes:
        is_for_boards = bool(recipe.chips.labels)
        if port and is_for_boards and not recipe.chips.several_boards:
            engines.append(Engine(recipe, branch, ports=True))
        elif not port and (is_for_boards or not has_boards):
            engines.append(Engine(recipe, branch))
        else:
            engines.append(Engine(recipe))
    if port and not any(engine.board.is_being_ported for engine in engines):
        problem = f"{recipes[0].name} is none" if len(recipes) == 1 else "none of these is one"
        text = f"--port needs the recipe of one board, and {problem}."
        raise click.UsageError(f"{text} Pick one from `patcher list`, or leave out --port.")
    return engines


def _read_stdin() -> bytes:
    try:
        data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    except OSError as error:
        text = f"cannot read stdin: {error.strerror}. Pipe a script in, or name it."
        raise PatcherError(text) from None
    files.within_limit(len(data), STDIN)
    return data


def _plan(
    engines: Sequence[Engine],
    paths: Sequence[str],
    options: RunOptions,
    reviewer: Reviewer | None,
    *,
    quiet: bool,
) -> tuple[Plan, RecipeChain | None]:
    """With only the changes that the user accepts. Several recipes also give their chain."""
    progress = output.ProgressLine(enabled=sys.stderr.isatty() and not quiet)

    def approve(results: Sequence[FileResult], recipe: Recipe) -> None:
        if not reviewer:
            return
        progress.clear()
        if len(engines) > 1 and reviewer.is_asking and any(each.changes for each in results):
            output.say(f"\nThe changes of {output.visible(recipe.name)}:")
        reviewer.review(results, recipe)

    try:
        if len(engines) == 1:
            plan = make_plan(engines[0], paths, options, progress.show)
            approve(plan.results, engines[0].recipe)
            return plan, None
        from patcher.batch.chain import ChainPlanner

        chain = ChainPlanner(paths, options, progress.show).plan(engines, approve)
        return chain.plan, chain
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
