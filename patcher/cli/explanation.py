"""A recipe in words, for `patcher show`."""

import textwrap
from collections.abc import Iterator
from difflib import ndiff

from patcher.cli import output
from patcher.recipe.catalogue import LoadedRecipe
from patcher.recipe.keys import attribute_name, keys_of
from patcher.recipe.model import EVIDENCE, Condition, Example, Param, Reference, Signature
from patcher.recipe.params import described, scoped_text
from patcher.recipe.proofs import EXTENTS, proof_of
from patcher.recipe.templates import in_words
from patcher.rules.actions.base import shown_value
from patcher.rules.compile import compile_recipe
from patcher.rules.rule import Rule
from patcher.text.diff import DiffLine

_WIDTH = 100


def print_explanation(loaded: LoadedRecipe) -> None:
    recipe, file = compile_recipe(loaded, None), loaded.file
    _print_wrapped(f"{recipe.name}: {file.summary}")
    if file.evidence:
        _print_wrapped(f"Evidence: {file.evidence} ({EVIDENCE[file.evidence]})")
    proof = proof_of(loaded)
    if proof:
        _print_wrapped(f"Proven: {proof.in_words()} ({EXTENTS[proof.extent].meaning})")
    if file.migration:
        packages = [name + releases for name, releases in file.migration.packages.items()]
        _print_wrapped(f"Needed by: {file.migration.needed_by} ({'; '.join(packages)})")

    rules: list[str] = []
    for rule in recipe.rules:
        rules += _rule(rule)
    params: list[str] = []
    for name, param in recipe.params.items():
        params += _parameter(name, param)
    _print_section("Parameters", params)
    _print_section("Rules, in order", rules)
    if recipe.chips.labels:
        _print_section("Chip labels", [", ".join(recipe.chips.labels)])
    _print_section("Notes", [scoped_text(note) for note in recipe.notes])
    _print_section("Log lines", [_signature(each) for each in file.signature])
    _print_section("Sources", [_source(each) for each in file.source])
    with_changes = [example for example in file.example if example.after is not None]
    if with_changes:
        _print_example(with_changes[0])


def _print_section(title: str, lines: list[str]) -> None:
    if lines:
        output.show(f"\n{title}")
    for line in lines:
        _print_wrapped(f"  {line}")


def _print_wrapped(line: str) -> None:
    text = output.visible(line)
    is_code = line.lstrip().startswith("|")
    if not is_code:
        indent = " " * (len(line) - len(line.lstrip()) + 2)
        text = textwrap.fill(
            text, _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
    output.show(text)


def _parameter(name: str, param: Param) -> Iterator[str]:
    yield f"--set {name}=VALUE  {described(param)}"
    if isinstance(param.values, dict):
        for value, brought in param.values.items():
            parts = [f"{{{key}}} {in_words(each)}" for key, each in brought.items() if each != ()]
            yield f"  {value}: {'; '.join(parts)}"


def _rule(rule: Rule) -> Iterator[str]:
    yield f"{rule.id}: {rule.why}"
    yield f"  on {', '.join(rule.selector.shown())}"
    for line in rule.selector.shown_details():
        yield f"  {line}"
    if rule.scope:
        yield f"  {rule.scope}"
    for word, conditions in (("when", rule.conditions.when), ("unless", rule.conditions.unless)):
        if conditions:
            yield f"  {word} {', or '.join(map(_condition, conditions))}"
    for line in rule.action.shown():
        yield f"  {line}"


def _condition(condition: Condition) -> str:
    parts = []
    for name in keys_of(Condition):
        value = getattr(condition, attribute_name(name))
        if value and name == "chip":
            parts.append("the value is this board")
        elif value and name == "written":
            parts.append("that is written out")
        elif value:
            parts.append(f"{name} {shown_value(value)}")
    return " and ".join(parts)


def _signature(signature: Signature) -> str:
    if signature.strength == "red-herring":
        return f"{signature.line} (a red herring)"
    return signature.line


def _source(source: Reference) -> str:
    parts = [source.title]
    if source.url:
        parts.append(source.url)
    if source.evidence:
        parts.append(f"[{source.evidence}]")
    return " ".join(parts)


def _print_example(example: Example) -> None:
    title = "Example"
    if example.set:
        title += ", with" + "".join(f" --set {name}={value}" for name, value in example.set.items())
    output.show(f"\n{output.visible(title)}")
    print_difference(example.before, example.after or "")


def print_difference(before: str, after: str) -> None:
    # Examples are a few lines long, so difflib's cost does not matter.
    lines = []
    for line in ndiff(before.splitlines(), after.splitlines()):
        if not line.startswith("?"):
            lines.append(DiffLine(line[0], f"{line[2:]}\n"))
    if before.endswith("\n") != after.endswith("\n"):
        lines.append(DiffLine("@", "(only one of the two ends with a line break)\n"))
    output.diff(lines)
