"""Arguments and options that several commands share."""

from collections.abc import Sequence

import click
from click.shell_completion import CompletionItem

from patcher.recipe.catalogue import built_in_names


def complete_recipe(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    names = [CompletionItem(name) for name in built_in_names() if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


def complete_recipes(
    ctx: click.Context, param: click.Parameter, typed: str
) -> list[CompletionItem]:
    """The last name of a list with commas."""
    *earlier, last = typed.split(",")
    lists = []
    for name in built_in_names():
        if name.startswith(last) and name not in earlier:
            lists.append(CompletionItem(",".join([*earlier, name])))
    return lists or [CompletionItem(typed, type="file")]


def parse_settings(
    ctx: click.Context, param: click.Parameter, given: Sequence[str]
) -> dict[str, str]:
    for setting in given:
        if "=" not in setting:
            raise click.BadParameter(f"{setting!r} has no value. Write NAME=VALUE.")
    return dict(setting.split("=", 1) for setting in given)


# Whether a path can be read is said for that file alone, while the others go on.
ANY_PATH = click.Path(readable=False, allow_dash=True)
color_option = click.option(
    "--color",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help="Colour the output. By default on a terminal, unless NO_COLOR is set.",
)
branch_option = click.option(
    "--branch", metavar="LABEL", help="Among the chips' arms, mend this one; with --port, copy it."
)
exclude_option = click.option(
    "--exclude", metavar="GLOB", multiple=True, help="Leave these out (gitignore's syntax)."
)
no_ignore_option = click.option("--no-ignore", is_flag=True, help="Also take in what git ignores.")
jobs_option = click.option(
    "--jobs", metavar="N", type=click.IntRange(1), help="How many processes to use."
)
text_or_json_option = click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", help="What to print."
)
