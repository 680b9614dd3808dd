"""Writes the pages that are derived from the recipes and their model. Run it with `make docs`."""

import json
from collections.abc import Iterator
from pathlib import Path

from patcher.recipe.catalogue import LoadedRecipe, built_in_groups, find
from patcher.recipe.model import EVIDENCE
from patcher.recipe.params import described, scoped_text
from patcher.recipe.proofs import EXTENTS, proof_of
from patcher.recipe.resolve import resolve
from patcher.recipe.schema import recipe_schema
from patcher.rules.compile import RULE_KEYS

FOLDER = Path(__file__).parent
_STRENGTHS = {"hint": " This is only a hint.", "red-herring": " This is a red herring."}


def _recipe(entry: LoadedRecipe) -> Iterator[str]:
    written, recipe = entry.file, resolve(entry, None)
    required = "".join(f" --set {n}=VALUE" for n, p in recipe.params.items() if p.is_required)
    yield f"### {entry.name}"
    yield f"{written.summary}. Evidence: {written.evidence}."
    proof = proof_of(entry)
    if proof:
        yield f"Proven: {proof.in_words()}."
    yield f"    patcher apply {entry.name}{required} PATH"
    if written.signature:
        yield "Error lines:"
        yield "\n".join(
            f"- `{each.line}`  \n  {each.cause}{_STRENGTHS.get(each.strength, '')}"
            for each in written.signature
        )
    if recipe.params:
        yield "Parameters:"
        yield "\n".join(f"- `{name}`: {described(param)}" for name, param in recipe.params.items())
    example = next(each for each in written.example if each.after)
    settings = " ".join(f"--set {name}={value}" for name, value in example.set.items())
    after = f"After, with `{settings}`" if settings else "After"
    for title, text in (("Before", example.before), (after, example.after or "")):
        yield f"{title}:"
        yield f"```\n{text.strip()}\n```"
    yield from (scoped_text(note) for note in recipe.notes)
    yield "Sources:"
    yield "\n".join(
        f"- {f'[{each.title}]({each.url})' if each.url else each.title}"
        + (f" ({each.evidence})" if each.evidence else "")
        for each in written.source
    )


def _names_by_group() -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, group in built_in_groups().items():
        groups.setdefault(group, []).append(name)
    return groups


def _catalogue() -> Iterator[str]:
    yield "<!-- Generated from recipes/ by `make docs`. -->\n# Catalogue"
    yield (
        "Search this page for your error, or run `patcher diagnose LOG`. `patcher show RECIPE` "
        "lists a recipe's rules. We have none of these boards, so each fix has a level of evidence:"
    )
    yield "\n".join(f"- **{level}**: {meaning}" for level, meaning in EVIDENCE.items())
    yield "A recipe that has passed a [proof](proofs.md) against the real package says how far:"
    yield "\n".join(f"- **{extent.title}**: {extent.meaning}" for extent in EXTENTS.values())
    groups = _names_by_group()
    rows = ["| Group | Recipes |", "| --- | --- |"]
    for group, names in groups.items():
        links = ", ".join(f"[{name}](#{name})" for name in names)
        rows.append(f"| {group} | {links} |")
    yield "\n".join(rows)
    for group, names in groups.items():
        # A bare name could take the anchor of a recipe that is called like its group.
        yield f"## Group: {group}"
        for name in names:
            yield from _recipe(find(name))


def pages() -> dict[Path, str]:
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A patcher recipe",
        **recipe_schema(RULE_KEYS),
    }
    return {
        FOLDER / "catalogue.md": "\n\n".join(_catalogue()) + "\n",
        FOLDER / "recipe.schema.json": json.dumps(schema, indent=1) + "\n",
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
