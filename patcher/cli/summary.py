"""What a run came to, in words."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from patcher.batch.plan import Plan
from patcher.cli import output
from patcher.cli.output import counted
from patcher.engine.porting import PORT, WHY_PORT
from patcher.rules.rule import Recipe

if TYPE_CHECKING:
    from patcher.batch.chain import RecipeChain

_LONGEST_LIST = 160


def counts(plan: Plan) -> dict[str, int]:
    """By their names in the JSON output."""
    levels: Counter[str] = Counter()
    changed = edits = already_right = 0
    for result in plan.results:
        levels.update(finding.level for finding in result.findings)
        if result.changes:
            changed += 1
            edits += len(result.edits)
        elif result.right and not result.findings:
            already_right += 1
    return {
        "files": len(plan.results) + len(plan.skipped),
        "changed": changed,
        "already_right": already_right,
        "not_parsed": len(plan.skipped),
        "passed_over": plan.passed_over.total(),
        "edits": edits,
        "warnings": levels["warning"],
        "unresolved": levels["unresolved"],
        "errors": levels["error"],
    }


def print_closing_lines(recipe: Recipe, plan: Plan, declined: int, *, writes: bool) -> None:
    lines = [*_reasons_and_notes(recipe, plan)]
    total = counts(plan)
    looked_at = counted(total["files"], "file")
    said = ", ".join(_tallies(plan, declined, writes=writes))
    if not said:
        lines.append(f"{recipe.name}: found nothing to mend in {looked_at}.")
        lines.append(f"It looked for {_looked_for(recipe)}.")
    elif total["files"] > 1:
        lines.append(f"{recipe.name}: {said}. Looked at {looked_at}.")
    else:
        lines.append(f"{recipe.name}: {said}.")
    _say([*lines, *_on_other_files(plan)])


def print_closing_lines_of_chain(chain: RecipeChain, declined: int, *, writes: bool) -> None:
    reasons: dict[str, None] = {}  # recipes may include the same rules
    tallies = []
    for turn in chain.turns:
        recipe, own = turn.engine.recipe, chain.plan_of(turn)
        reasons.update(dict.fromkeys(_reasons_and_notes(recipe, own)))
        said = ", ".join(_tallies(own, 0, writes=writes)) or "found nothing to mend"
        tallies.append(f"{recipe.name}: {said}.")
    said = ", ".join(_tallies(chain.plan, declined, writes=writes)) or "nothing to mend"
    total = f"In all: {said}. Looked at {counted(counts(chain.plan)['files'], 'file')}."
    notes_last = sorted(reasons, key=lambda line: line.startswith("note"))
    _say([*notes_last, *tallies, total, *_on_other_files(chain.plan)])


def _on_other_files(plan: Plan) -> Iterator[str]:
    if plan.searched:
        yield f"Found no fault in {counted(plan.searched, 'other text file')}."
    yield from on_files_passed_over(plan)


def on_files_passed_over(plan: Plan) -> Iterator[str]:
    passed_over = plan.passed_over - Counter(other=plan.searched)
    if passed_over:
        yield f"Passed over {', '.join(_passed_over(passed_over))}."


def _say(lines: list[str]) -> None:
    for line in lines:
        output.say(output.visible(line))


def _reasons_and_notes(recipe: Recipe, plan: Plan) -> Iterator[str]:
    used: set[str] = set()
    for result in plan.results:
        for change in result.changes:
            used.update(change.rules)
    if not used:
        return
    if PORT in used:
        yield f"why: {WHY_PORT}"
    for why in dict.fromkeys(rule.why for rule in recipe.rules if rule.id in used):
        yield f"why: {why}"
    changed = [result.text for result in plan.results if result.changes]
    for note in recipe.notes:
        if note.rules and used.isdisjoint(note.rules):
            continue
        if not note.contains or any(re.search(note.contains, text) for text in changed):
            yield f"note: {note.text}"


def _tallies(plan: Plan, declined: int, *, writes: bool) -> list[str]:
    total = counts(plan)
    edited_lines = sum(result.edited_lines for result in plan.results)
    exempt = sum(result.exempt for result in plan.results)
    changed = f"{counted(total['changed'], 'file')} {'changed' if writes else 'would change'}"
    tallies = [
        (total["changed"], f"{changed} ({counted(edited_lines, 'edit')})"),
        (declined, f"{counted(declined, 'change')} declined"),
        (total["already_right"], f"{counted(total['already_right'], 'file')} already right"),
        (exempt, f"{counted(exempt, 'file')} with `patcher: ignore`"),
        (total["unresolved"], f"{total['unresolved']:,} unresolved"),
        (total["warnings"], counted(total["warnings"], "warning")),
        (total["errors"], counted(total["errors"], "error")),
    ]
    return [text for count, text in tallies if count]


def _passed_over(by_reason: Counter[str]) -> list[str]:
    texts = {
        "other": counted(by_reason["other"], "binary, large or unreadable file"),
        "ignored": f"{by_reason['ignored']:,} that git ignores (--no-ignore takes them in)",
        "excluded": f"{by_reason['excluded']:,} by --exclude",
        "environment": counted(by_reason["environment"], "virtual environment"),
        "checkpoints": counted(by_reason["checkpoints"], "notebook checkpoint folder"),
        "symlink": counted(by_reason["symlink"], "symlink"),
    }
    return [text for reason, text in texts.items() if by_reason[reason]]


def _looked_for(recipe: Recipe) -> str:
    calls: dict[str, None] = {}
    flags: dict[str, None] = {}
    others: dict[str, None] = {}
    for rule in recipe.rules:
        selector = rule.selector
        calls.update(dict.fromkeys(f"calls of {command}" for command in selector.commands))
        flags.update(dict.fromkeys(selector.flags))
        if not selector.commands:
            others.update(dict.fromkeys(selector.shown()))
    on_commands = " or ".join(calls)
    if flags:
        on_commands += f" with {', '.join(flags)}"
    in_full = "; ".join(filter(None, [on_commands, ", ".join(others)]))
    if len(in_full) <= _LONGEST_LIST:
        return in_full

    on_commands = " or ".join(calls)
    if flags:
        on_commands += f" with {counted(len(flags), 'flag')}"
    in_short = [on_commands, counted(len(others), "other name") if others else ""]
    command = shlex.join(["patcher", "show", recipe.name])
    return f"{', and '.join(filter(None, in_short))}. `{command}` lists them"
