"""What a run came to, in words and as JSON."""

from collections.abc import Callable, Iterator

from patcher.batch.plan import Plan
from patcher.batch.results import Outcome
from patcher.cli.output import counted
from patcher.recipe.model import Recipe, Rule
from patcher.text.source import Source

_PASSED_OVER: dict[str, Callable[[int], str]] = {
    "other": lambda count: f"{counted(count, 'file')} of other kinds",
    "ignored": lambda count: f"{count:,} by .gitignore (--no-ignore takes them in)",
    "excluded": lambda count: f"{count:,} by --exclude",
    "environment": lambda count: counted(count, "virtual environment"),
    "symlink": lambda count: counted(count, "symlink"),
}


def counts(plan: Plan) -> dict[str, int]:
    outcomes = plan.outcomes
    levels = [finding.level for outcome in outcomes for finding in outcome.findings]
    return {
        "files": len(outcomes) + len(plan.skipped),
        "changed": sum(bool(outcome.changes) for outcome in outcomes),
        "already_right": sum(o.right and not (o.changes or o.findings) for o in outcomes),
        "not_parsed": len(plan.skipped),
        "passed_over": sum(plan.passed_over.values()),
        "edits": sum(len(outcome.changes) for outcome in outcomes),
        "warnings": levels.count("warning"),
        "unresolved": levels.count("unresolved"),
        "errors": levels.count("error"),
    }


def selected_by(rule: Rule) -> list[str]:
    """What a rule looks for, as a user would name it."""
    names = [*rule.call, *rule.attribute]
    shown = [name for name in names if not name.startswith("*")][: 1 if rule.keyword else None]
    keyword = f"({rule.keyword}=)" if rule.keyword else ""
    commands = [" ".join([each, "|".join(rule.subcommand)]).strip() for each in rule.command]
    flags = [f"{command} {flag}" for command in commands for flag in rule.flag] or commands
    variables = [f"{name}=" for name in rule.variable]
    return [*flags, *variables, *(name + keyword for name in shown), *rule.module, *rule.files]


def _looked_for(recipe: Recipe) -> str:
    rules = sorted(recipe.rules, key=lambda rule: not rule.command)
    wanted = [[f"calls of {c}" for c in r.command] or selected_by(r) for r in rules]
    flags = dict.fromkeys(flag for rule in rules for flag in rule.flag)
    names = list(dict.fromkeys(name for each in wanted for name in each))
    calls = " or ".join(name for name in names if name.startswith("calls of "))
    calls += f" with {', '.join(flags)}" if flags else ""
    return "; ".join(filter(None, [calls, ", ".join(n for n in names if "calls of " not in n)]))


def closing_lines(recipe: Recipe, plan: Plan, declined: int, *, writes: bool) -> Iterator[str]:
    used = {name for each in plan.outcomes for change in each.changes for name in change.rules}
    yield from dict.fromkeys(f"why: {rule.why}" for rule in recipe.rules if rule.id in used)
    yield from (f"note: {note}" for note in recipe.notes if used)
    total = counts(plan)
    exempt = sum(outcome.exempt for outcome in plan.outcomes)
    changed = f"{counted(total['changed'], 'file')} {'changed' if writes else 'would change'}"
    parts = [
        (total["changed"], f"{changed} ({counted(total['edits'], 'edit')})"),
        (declined, f"{counted(declined, 'change')} declined"),
        (total["already_right"], f"{counted(total['already_right'], 'file')} already right"),
        (exempt, f"{counted(exempt, 'file')} with `patcher: ignore`"),
        (total["unresolved"], f"{total['unresolved']:,} unresolved"),
        (total["warnings"], counted(total["warnings"], "warning")),
        (total["errors"], counted(total["errors"], "error")),
    ]
    looked_at = counted(total["files"], "file")
    if said := ", ".join(text for count, text in parts if count):
        yield f"{recipe.name}: {said}." + f" Looked at {looked_at}." * (total["files"] > 1)
    else:
        yield f"{recipe.name}: found nothing to mend in {looked_at}."
        yield f"It looked for {_looked_for(recipe)}."
    over = plan.passed_over
    passed = [describe(over[reason]) for reason, describe in _PASSED_OVER.items() if over[reason]]
    if passed:
        yield f"Passed over {', '.join(passed)}."


def _file_json(outcome: Outcome) -> dict[str, object]:
    source = Source(outcome.path, outcome.text)
    edits = [
        {"rule": rules[0], "line": source.line(start), "old": outcome.text[start:end], "new": text}
        for start, end, text, rules in outcome.changes
    ]
    messages = [{"level": f.level, "line": f.line, "text": f.text} for f in outcome.findings]
    return {"path": outcome.path, "status": outcome.status, "edits": edits, "messages": messages}


def as_json(recipe: Recipe, plan: Plan, *, written: bool) -> dict[str, object]:
    skipped: list[dict[str, object]] = [
        {"path": p, "status": "unchanged", "edits": (), "messages": ()} for p in plan.skipped
    ]
    listed = sorted([*map(_file_json, plan.outcomes), *skipped], key=lambda each: str(each["path"]))
    total = {**counts(plan), "written": written}
    return {"version": 1, "recipe": recipe.name, "files": listed, "summary": total}
