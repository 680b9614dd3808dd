"""`patcher list`, `patcher show` and `patcher test`."""

import sys
from collections.abc import Sequence

import click

from patcher.cli import output
from patcher.cli.arguments import color_option, complete_recipe, text_or_json_option
from patcher.engine.findings import Finding
from patcher.errors import PatcherError, suggestion
from patcher.recipe.catalogue import LoadedRecipe, built_in_groups, built_in_names, find
from patcher.recipe.resolve import resolve
from patcher.rules.compile import compile_recipe
from patcher.text.diff import DiffLine


@click.command("list", short_help="List the built-in recipes.")
@click.argument("word", default="")
@text_or_json_option
def list_recipes(word: str, form: str) -> None:
    """List the built-in recipes by vendor or family, and how well each fix is known.

    With a WORD, only those that have it in their name, group or summary, in any letter case.

    \b
    Exit: 0 some are listed; 1 none has the word.
    """
    recipes = [find(name) for name in built_in_names()]
    recipes = [recipe for recipe in recipes if _has_word(recipe, word)]
    if form == "json":
        output.document({"version": 1, "recipes": [_as_json(recipe) for recipe in recipes]})
    elif recipes:
        _print_in_groups(recipes)
    if not recipes:
        hint = suggestion(word.lower(), [*built_in_names(), *built_in_groups().values()])
        text = f"No recipe has '{word}' in its name, group or summary.{hint}"
        output.say(output.visible(f"{text} `patcher list` shows them all."))
        sys.exit(1)


def _has_word(recipe: LoadedRecipe, word: str) -> bool:
    texts = (recipe.name, built_in_groups()[recipe.name], recipe.file.summary)
    return any(word.casefold() in text.casefold() for text in texts)


def _print_in_groups(recipes: Sequence[LoadedRecipe]) -> None:
    width = max(len(recipe.name) for recipe in recipes)
    lines: dict[str, list[str]] = {}
    for recipe in recipes:
        line = f"  {recipe.name:{width}}  {recipe.file.evidence:9}  {recipe.file.summary}"
        lines.setdefault(built_in_groups()[recipe.name], []).append(line)
    paragraphs = ["\n".join([group, *lines[group]]) for group in sorted(lines)]
    output.show("\n\n".join(paragraphs))


def _as_json(recipe: LoadedRecipe) -> dict[str, object]:
    params = {}
    for name, param in resolve(recipe, None).params.items():
        default = "" if param.optional else param.default  # null says that it is required
        params[name] = {"help": param.help, "default": default, "values": list(param.values)}
    return {
        "name": recipe.name,
        "group": built_in_groups()[recipe.name],
        "summary": recipe.file.summary,
        "evidence": recipe.file.evidence,
        "params": params,
    }


@click.command(short_help="Explain a recipe.")
@click.argument("name", metavar="RECIPE", shell_complete=complete_recipe)
@color_option
def show(name: str, color: str) -> None:
    """Explain a recipe: its rules, reasons, parameters, evidence, sources and an example."""
    from patcher.cli.explanation import print_explanation

    print_explanation(find(name))


@click.command(short_help="Run the examples of recipes.")
@click.argument("names", metavar="[RECIPE]...", nargs=-1, shell_complete=complete_recipe)
@color_option
def test(names: tuple[str, ...], color: str) -> None:
    """Run each recipe's examples, and check that a second run changes nothing.

    Without a RECIPE it tests the built-in ones.

    \b
    Exit: 0 all pass; 1 an example fails, or a recipe has none; 2 a recipe is malformed.
    """
    codes = []
    for name in names or built_in_names():
        try:
            codes.append(_test(find(name)))
        except PatcherError as error:
            output.finding(Finding.of(error))
            codes.append(2)
    sys.exit(max(codes))


def _test(recipe: LoadedRecipe) -> int:
    from patcher.batch.examples import failures
    from patcher.cli.explanation import print_difference

    compile_recipe(recipe, None)  # a malformed one is an error, not a failed example
    name = output.visible(recipe.name)
    failed = list(failures(recipe))
    for what, failure in failed:
        output.show(f"{name}: {what} failed: {output.visible(failure.text)}")
        if failure.expected != failure.actual:
            output.diff([DiffLine("h", "--- expected\n"), DiffLine("h", "+++ actual\n")])
            print_difference(failure.expected, failure.actual)
    if not recipe.file.example:
        output.show(f"{name}: no examples. Add an [[example]] with `before` and `after`.")
        return 1
    if failed:
        return 1
    output.show(f"{name}: {output.counted(len(recipe.file.example), 'example')} passed")
    return 0
