"""`patcher list`, `patcher show` and `patcher test`."""

import sys
import textwrap
from collections.abc import Iterator

import click

from patcher.cli import output
from patcher.cli.arguments import color_option, complete_recipe, text_or_json_option
from patcher.cli.summary import selected_by
from patcher.engine.findings import Finding
from patcher.errors import PatcherError
from patcher.recipe.catalogue import Entry, built_in_names, find
from patcher.recipe.constants import as_words
from patcher.recipe.model import EVIDENCE, Condition, Recipe, Rule
from patcher.recipe.resolve import resolve
from patcher.recipe.templates import fill
from patcher.recipe.validate import keys_of
from patcher.text import diff

_WIDTH = 100


@click.command("list", short_help="List the built-in recipes.")
@text_or_json_option
def list_recipes(form: str) -> None:
    """List the built-in recipes, and how well each fix is known."""
    entries = [find(name) for name in built_in_names()]
    if form == "json":
        output.document({"version": 1, "recipes": [_listed(entry) for entry in entries]})
        return
    width = max(len(entry.name) for entry in entries)
    for entry in entries:
        output.show(f"{entry.name:{width}}  {entry.file.evidence:9}  {entry.file.summary}")


def _listed(entry: Entry) -> dict[str, object]:
    params = {
        name: {"help": param.help, "default": param.default, "values": param.values}
        for name, param in resolve(entry, None).params.items()
    }
    recipe = entry.file
    return {
        "name": entry.name,
        "summary": recipe.summary,
        "evidence": recipe.evidence,
        "params": params,
    }


@click.command(short_help="Explain a recipe.")
@click.argument("name", metavar="RECIPE", shell_complete=complete_recipe)
@color_option
def show(name: str, color: str) -> None:
    """Explain a recipe: its rules, reasons, parameters, evidence, sources and an example."""
    entry = find(name)
    recipe, written = resolve(entry, None), entry.file
    _print(f"{entry.name}: {written.summary}")
    if written.evidence:
        _print(f"Evidence: {written.evidence} ({EVIDENCE[written.evidence]})")
    sections = {
        "Parameters": list(_parameters(recipe)),
        "Rules, in order": [line for rule in recipe.rules for line in _rule(rule)],
        "Chip labels": [", ".join(recipe.chips.labels)] if recipe.chips.labels else [],
        "Notes": recipe.notes,
        "Log lines": [
            s.line + " (a red herring)" * (s.strength == "red-herring") for s in written.signature
        ],
        "Sources": [
            " ".join(filter(None, [each.title, each.url, each.evidence and f"[{each.evidence}]"]))
            for each in written.source
        ],
    }
    for title, lines in sections.items():
        if lines:
            output.show(f"\n{title}")
        for line in lines:
            _print(f"  {line}")
    if example := next((each for each in written.example if each.after is not None), None):
        settings = "".join(f" --set {name}={value}" for name, value in example.set.items())
        output.show(f"\nExample{output.visible(settings and f', with{settings}')}")
        _print_difference(example.before, example.after or "")


def _print(line: str) -> None:
    indent = " " * (len(line) - len(line.lstrip()) + 2)
    wrapper = textwrap.TextWrapper(
        _WIDTH, "", indent, break_long_words=False, break_on_hyphens=False
    )
    output.show(
        output.visible(line)
        if line.lstrip().startswith("|")
        else wrapper.fill(output.visible(line))
    )


def _parameters(recipe: Recipe) -> Iterator[str]:
    for name, param in recipe.params.items():
        default = "required" if param.default is None else f"default: {param.default}"
        values = f" One of: {', '.join(param.values)}." if param.values else ""
        yield f"--set {name}=VALUE  {param.help.rstrip('.')} ({default}).{values}"


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{old} -> {_spelled(new) or 'nothing'}" for old, new in value.items())
    return " ".join(as_words(value)) if isinstance(value, str | int | float | tuple) else ""


def _condition(condition: Condition) -> str:
    given = ((name, getattr(condition, key.name)) for name, key in keys_of(Condition).items())
    return " and ".join(
        "the value is this board" if name == "chip" else f"{name} {_spelled(value)}"
        for name, value in given
        if value
    )


def _rule(rule: Rule) -> Iterator[str]:
    yield f"{rule.id}: {rule.why}"
    yield f"  on {', '.join(selected_by(rule))}"
    for word, conditions in (("when", rule.when), ("unless", rule.unless)):
        if conditions:
            yield f"  {word} {', or '.join(map(_condition, conditions))}"
    if rule.before:
        yield "  run first:"
        yield from (
            f"  | {line}" for line in fill(rule.before, rule.params).strip("\n").split("\n")
        )
        return
    value = getattr(rule, rule.action.replace("-", "_"))
    is_bare = value is True and rule.action != "set"
    mapped = f" ({_spelled(rule.map)})" if rule.map and rule.action == "rename" else ""
    yield f"  {rule.action}{'' if is_bare else f': {_spelled(value)}'}{mapped}"


def _print_difference(before: str, after: str) -> None:
    # Examples are a few lines long, so difflib's cost does not matter.
    from difflib import ndiff

    lines = ndiff(before.splitlines(), after.splitlines())
    shown = [diff.Line(line[0], f"{line[2:]}\n") for line in lines if line[0] != "?"]
    if before.endswith("\n") != after.endswith("\n"):
        shown.append(diff.Line("@", "(only one of the two ends with a line break)\n"))
    output.diff(shown)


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


def _test(entry: Entry) -> int:
    from patcher.batch.examples import failures

    resolve(entry, None)
    name, count = output.visible(entry.name), len(entry.file.example)
    found = list(failures(entry))
    for what, failure in found:
        output.show(f"{name}: {what} failed: {output.visible(failure.text)}")
        if failure.expected != failure.actual:
            output.diff([diff.Line("h", "--- expected\n"), diff.Line("h", "+++ actual\n")])
            _print_difference(failure.expected, failure.actual)
    if not count:
        output.show(f"{name}: no examples. Add an [[example]] with `before` and `after`.")
    elif not found:
        output.show(f"{name}: {output.counted(count, 'example')} passed")
    return int(bool(found) or not count)
