"""`patcher diagnose`."""

import sys
from collections.abc import Sequence

import click

from patcher.batch import files
from patcher.batch.plan import Plan, make_plan
from patcher.batch.results import FileResult
from patcher.batch.selection import RunOptions
from patcher.cli import diagnose_complaints, output, summary
from patcher.cli.applying import print_diffs
from patcher.cli.arguments import ANY_PATH, color_option, text_or_json_option
from patcher.cli.messages import print_findings
from patcher.diagnose.complaints import Complaint
from patcher.diagnose.log_reading import blocks
from patcher.diagnose.matches import Cure, Diagnosis
from patcher.diagnose.matches import diagnose as find_cures
from patcher.diagnose.places import Whereabouts, locate
from patcher.engine.mending import Engine
from patcher.recipe.catalogue import LoadedRecipe, built_in_names, find
from patcher.recipe.model import EVIDENCE
from patcher.recipe.params import choices_sentence
from patcher.recipe.resolve import resolve
from patcher.rules.compile import compile_recipe
from patcher.text.file_kinds import STDIN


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

    Given the paths of your scripts, it also shows the diff that the best recipe would make. Where
    no recipe knows an error, it shows where they have the flag, keyword, module or attribute that
    the log complains of. The log may be gzipped.

    \b
    Examples:
      patcher diagnose board.log toolkit/
      adb logcat -d | patcher diagnose -

    \b
    Exit: 0 a recipe matches; 1 none does; 2 an error.
    """
    if STDIN in paths:
        raise click.UsageError("only LOG can be read from stdin. Name the scripts by their paths.")
    recipes = _recipes(own)
    try:
        with click.open_file(log, "rb") as stream:
            diagnosis = find_cures(blocks(stream, log), recipes)
    except OSError as error:
        raise files.failed("read", error, log) from None

    if form == "json":
        has_failed = _print_json(diagnosis, log, paths)
    else:
        has_failed = _print_text(diagnosis, log, paths)
    if has_failed:
        sys.exit(2)
    sys.exit(0 if diagnosis.cures else 1)


def _print_json(diagnosis: Diagnosis, log: str, paths: Sequence[str]) -> bool:
    """Whether a file could not be read."""
    found, failures = _locate(diagnosis.unknown, log, paths)
    matches = [_as_json(cure, paths) for cure in diagnosis.cures]
    complaints = [diagnose_complaints.as_json(each) for each in found]
    output.document({"version": 1, "matches": matches, "complaints": complaints})
    print_findings(failures)
    return bool(failures)


def _print_text(diagnosis: Diagnosis, log: str, paths: Sequence[str]) -> bool:
    """Whether a file could not be read."""
    _show(_explanation(diagnosis, log, paths))
    cures = diagnosis.cures
    complaints = diagnosis.unknown
    said: list[FileResult] = []
    if cures and paths and not cures[0].missing:
        said = _preview(cures[0], paths).results
        if not any(result.changes for result in said):
            complaints = diagnosis.complaints
            if not any(result.findings for result in said):
                _show([[], _idle_recipe(cures[0])])

    found, failures = _locate(complaints, log, paths)
    if found:
        _show([[], *diagnose_complaints.paragraphs(found, log, paths)])
    failed = {result.path for result in said if result.has("error")}
    print_findings([failure for failure in failures if failure.path not in failed])
    return bool(failed or failures)


def _locate(
    complaints: Sequence[Complaint], log: str, paths: Sequence[str]
) -> tuple[list[Whereabouts], list[FileResult]]:
    if not complaints:
        return [], []
    found, errors = locate(complaints, paths, log)
    return found, [FileResult.of(error) for error in errors]


def _show(paragraphs: Sequence[Sequence[str]]) -> None:
    """An empty first paragraph sets the others apart from earlier output."""
    texts = ["".join(f"{output.visible(line)}\n" for line in lines) for lines in paragraphs]
    output.show("\n".join(texts).removesuffix("\n"))


def _recipes(own: Sequence[str]) -> list[LoadedRecipe]:
    recipes: dict[str, LoadedRecipe] = {}
    for name in [*own, *built_in_names()]:
        recipe = find(name)
        if name in own:
            compile_recipe(recipe, None)  # a malformed one is refused, whether or not it matches
        recipes.setdefault(recipe.name, recipe)
    return list(recipes.values())


def _as_json(cure: Cure, paths: Sequence[str]) -> dict[str, object]:
    return {
        "recipe": cure.recipe.name,
        "line": cure.hit.line,
        "text": cure.hit.text,
        "command": cure.command(paths),
    }


def _explanation(diagnosis: Diagnosis, log: str, paths: Sequence[str]) -> list[list[str]]:
    paragraphs = []
    waiting = diagnosis.cures
    while waiting:
        tied = [cure for cure in waiting if cure.ties_with(waiting[0])]
        paragraphs.append(_paragraph(tied, diagnosis.cures[0], log, paths))
        waiting = [cure for cure in waiting if cure not in tied]
    for signature, hit in diagnosis.red_herrings:
        paragraphs.append([f"{log}:{hit.line}: {hit.text}", f"  red herring: {signature.cause}"])
    if not diagnosis.cures:
        paragraphs.append(["No recipe matches this log. `patcher list` shows what each one mends."])
    return paragraphs


def _paragraph(tied: Sequence[Cure], best: Cure, log: str, paths: Sequence[str]) -> list[str]:
    """On the recipes that one line of the log points to."""
    signature, hit = tied[0].signature, tied[0].hit
    if signature.strength == "hint":
        label = "only a hint"
    elif signature.strength == best.signature.strength:
        label = "likely cause"
    else:
        label = "less likely"
    lines = [f"{log}:{hit.line}: {hit.text}", f"  {label}: {signature.cause}"]
    if len(tied) > 1:
        names = " and ".join(cure.recipe.name for cure in tied)
        advice = "`patcher show` says what each one changes."
        if all(cure.is_for_a_board for cure in tied):
            advice = "Take the one for your board."
        lines.append(f"  The log cannot tell {names} apart. {advice}")
    for cure in tied:
        lines += _offer(cure, paths)
    return lines


def _offer(cure: Cure, paths: Sequence[str]) -> list[str]:
    file = cure.recipe.file
    known = f"{file.evidence} ({EVIDENCE[file.evidence]})" if file.evidence else "not stated"
    lines = [f"  recipe {cure.recipe.name}: {file.summary}", f"    evidence: {known}"]
    for name, candidates in cure.missing.items():
        if candidates:
            choices = ", ".join(candidates)
            lines.append(f"    The log fits each of these, so fill in your {name}: {choices}.")
            continue
        choices = choices_sentence(resolve(cure.recipe, None).params[name])
        lines.append(f"    The log gives no valid {name}, so fill in VALUE.{choices}")
    return [*lines, f"    {cure.command(paths)}"]


def _preview(cure: Cure, paths: Sequence[str]) -> Plan:
    recipe = compile_recipe(cure.recipe, cure.settings)
    plan = make_plan(Engine(recipe), paths, RunOptions())
    if any(result.changes for result in plan.results):
        output.show(f"\n{output.visible(recipe.name)} would make these changes:\n")
    print_diffs(plan.results)
    print_findings(plan.results)
    summary.print_closing_lines(recipe, plan, declined=0, writes=False)
    return plan


def _idle_recipe(cure: Cure) -> list[str]:
    return [
        f"{cure.recipe.name} changes nothing in these paths. The log may be older than the fix,",
        "or the fault may be in other files, or in a form that the recipe does not know.",
    ]
