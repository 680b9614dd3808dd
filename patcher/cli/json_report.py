"""What a run came to, as JSON. docs/command-line.md gives the format."""

from patcher.batch.plan import Plan
from patcher.batch.results import FileResult
from patcher.cli.summary import counts
from patcher.rules.rule import Recipe
from patcher.text.source import Source


def of_run(recipe: Recipe, plan: Plan, *, written: bool) -> dict[str, object]:
    results = [*plan.results, *map(FileResult, plan.skipped)]
    results.sort(key=lambda result: result.path)
    return {
        "version": 1,
        "recipe": recipe.name,
        "files": [_of_file(result) for result in results],
        "summary": {**counts(plan), "written": written},
    }


def _of_file(result: FileResult) -> dict[str, object]:
    source = Source(result.path, result.text)
    edits = []
    for start, end, new, rules in result.edits:
        old = result.text[start:end]
        edits.append({"rule": rules[0], "line": source.line(start), "old": old, "new": new})
    messages = []
    for finding in result.findings:
        message = {"level": finding.level, "line": finding.line, "text": finding.text}
        if finding.cell:
            message["cell"] = finding.cell
        messages.append(message)
    return {"path": result.path, "status": result.status, "edits": edits, "messages": messages}
