"""What runs came to, as SARIF 2.1.0. docs/ci.md gives the format."""

from collections.abc import Iterator, Sequence
from typing import Any

from patcher import __version__
from patcher.batch.results import FileResult
from patcher.cli import sarif_places
from patcher.cli.sarif_places import Json
from patcher.engine.findings import Finding
from patcher.engine.porting import PORT, WHY_PORT
from patcher.rules.rule import Recipe
from patcher.text.file_kinds import STDIN

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LONGEST_DESCRIPTION = 1000  # GitHub's limit
_LONGEST_CODE = 80  # in a message
# A message does not know its rule, so each recipe has one for each level.
_WHY_OF_LEVELS = {
    "unresolved": "This has to be mended by hand.",
    "warning": "This has to be checked by hand.",
}


def of_runs(runs: Sequence[tuple[Recipe, Sequence[FileResult]]]) -> dict[str, Any]:
    """All recipes share one SARIF run, as GitHub takes only one for each category."""
    rules: dict[str, Json] = {}
    results: list[Json] = []
    errors: dict[Finding, None] = {}  # each recipe may meet the same one
    reads_stdin = False
    for recipe, files in runs:
        reasons = {PORT: WHY_PORT} | {rule.id: rule.why for rule in recipe.rules}
        for file in files:
            reads_stdin |= file.path == STDIN
            if file.changes:
                results += _of_edits(file, recipe.name, reasons, rules)
            for finding in file.findings:
                if finding.level == "error":
                    errors[finding] = None
                else:
                    results.append(_of_finding(finding, recipe.name, rules))

    driver = {"name": "patcher", "version": __version__, "rules": list(rules.values())}
    invocation = {
        "executionSuccessful": not errors,
        "toolExecutionNotifications": [_notification(error) for error in errors],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "originalUriBaseIds": sarif_places.base_uris(),
        "columnKind": sarif_places.COLUMN_KIND,
        "defaultEncoding": "utf-8",
        "results": results,
    }
    if reads_stdin:
        run["artifacts"] = [{"description": _message("stdin"), "roles": ["standardStream"]}]
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _of_edits(
    file: FileResult, recipe: str, reasons: dict[str, str], rules: dict[str, Json]
) -> Iterator[Json]:
    """Adds the rules that it names to `rules`."""
    artifact = sarif_places.artifact_location(file.path)
    for edit, region, replacement in sarif_places.placed_edits(file):
        rule_id = f"{recipe}/{edit.rules[0]}"
        if rule_id not in rules:
            rules[rule_id] = _rule(rule_id, reasons[edit.rules[0]], "error")
        what = _in_words(file.text[edit.start : edit.end], edit.text)
        why = " ".join(dict.fromkeys(reasons[name] for name in edit.rules))
        change = {"artifactLocation": artifact, "replacements": [replacement]}
        yield {
            "ruleId": rule_id,
            "level": "error",
            "message": _message(f"{what} {why}"),
            "locations": [sarif_places.location(file.path, region)],
            "fixes": [{"description": _message(what), "artifactChanges": [change]}],
        }


def _of_finding(finding: Finding, recipe: str, rules: dict[str, Json]) -> Json:
    """Adds the rule that it names to `rules`."""
    rule_id = f"{recipe}:{finding.level}"
    level = "warning" if finding.level == "warning" else "error"
    if rule_id not in rules:
        rules[rule_id] = _rule(rule_id, _WHY_OF_LEVELS[finding.level], level)
    # GitHub needs a line, also for a message about a whole file.
    region = {"startLine": finding.line or 1}
    return {
        "ruleId": rule_id,
        "level": level,
        "message": _message_of(finding),
        "locations": [sarif_places.location(finding.path, region)],
    }


def _notification(error: Finding) -> Json:
    notification: Json = {"level": "error", "message": _message_of(error)}
    if error.path:
        region = {"startLine": error.line} if error.line else None
        notification["locations"] = [sarif_places.location(error.path, region)]
    return notification


def _rule(rule_id: str, why: str, level: str) -> Json:
    # Each brace is doubled afterwards.
    room = max(_LONGEST_DESCRIPTION - why.count("{") - why.count("}"), _LONGEST_DESCRIPTION // 2)
    description = _message(_clipped(why, room))
    return {
        "id": rule_id,
        "shortDescription": description,
        "fullDescription": description,
        "help": _message(why),
        "defaultConfiguration": {"level": level},
    }


def _in_words(old: str, new: str) -> str:
    old, new = (_clipped(text, _LONGEST_CODE) for text in (old, new))
    if old and new:
        return f"Replace `{old}` with `{new}`."
    if old:
        return f"Remove `{old}`."
    if new:
        return f"Add `{new}`."
    return "Change the spacing."


def _clipped(text: str, most: int) -> str:
    """On one line."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 3] + "..."


def _message_of(finding: Finding) -> Json:
    return _message(f"cell {finding.cell}: {finding.text}" if finding.cell else finding.text)


def _message(text: str) -> Json:
    """In SARIF `{0}` is a placeholder, and `[a](1)` a link, for which there is no escape."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}
