"""What a run came to, as JSON. docs/command-line.md gives the format."""

from __future__ import annotations

from typing import TYPE_CHECKING

from patcher.batch.plan import Plan
from patcher.batch.results import FileResult
from patcher.cli.summary import counts
from patcher.engine.findings import Finding
from patcher.rules.rule import Recipe
from patcher.text.changes import Change
from patcher.text.source import Source

if TYPE_CHECKING:
    from patcher.batch.chain import RecipeChain


def of_run(
    recipe: Recipe, plan: Plan, chain: RecipeChain | None, *, written: bool
) -> dict[str, object]:
    """A run of several recipes has a chain, and says which of them each entry is from."""
    results = [*plan.results, *map(FileResult, plan.skipped)]
    results.sort(key=lambda result: result.path)
    head: dict[str, object] = {"version": 1, "recipe": recipe.name}
    if chain:
        head["recipe"] = chain.name
        head["recipes"] = [turn.engine.recipe.name for turn in chain.turns]
    return head | {
        "files": [_of_file(result, chain) for result in results],
        "summary": {**counts(plan), "written": written},
    }


def _of_file(result: FileResult, chain: RecipeChain | None) -> dict[str, object]:
    source = Source(result.path, result.text)
    return {
        "path": result.path,
        "status": result.status,
        "edits": [_of_edit(edit, source, chain) for edit in result.edits],
        "messages": [_of_finding(finding, chain) for finding in result.findings],
    }


def _of_edit(edit: Change, source: Source, chain: RecipeChain | None) -> dict[str, object]:
    if chain:
        recipe, own_part = chain.maker_of(edit)
        return _of_edit(own_part, source, None) | {"recipe": recipe.name}
    old = source.text[edit.start : edit.end]
    return {"rule": edit.rules[0], "line": source.line(edit.start), "old": old, "new": edit.text}


def _of_finding(finding: Finding, chain: RecipeChain | None) -> dict[str, object]:
    message: dict[str, object] = {"level": finding.level, "line": finding.line}
    message["text"] = finding.text
    if finding.cell:
        message["cell"] = finding.cell
    if chain:
        message["recipe"] = chain.speaker_of(finding).name
    return message
