"""`-i`: asking about each change."""

import sys
from collections.abc import Iterator, Sequence

from patcher.batch.results import Outcome
from patcher.cli import output
from patcher.engine.findings import Change
from patcher.engine.job import analyse
from patcher.errors import PatcherError
from patcher.recipe.model import Recipe
from patcher.text import diff
from patcher.text.edited_file import apply_changes
from patcher.text.source import Source
from patcher.tree.nodes import Context

_ANSWERS = {"y": "yes", "n": "no", "a": "all", "q": "quit"}
_HELP = """\
y - make this change
n - do not make this change
a - make this change and all the later ones
q - quit; keep the changes accepted so far, and make no later one"""


def _questions(outcome: Outcome) -> Iterator[list[Change]]:
    """What one rule does on the same lines stands or falls together."""
    for block in diff.blocks(outcome.text, outcome.changes):
        by_rules: dict[tuple[str, ...], list[Change]] = {}
        for change in block.changes:
            by_rules.setdefault(change.rules, []).append(change)
        yield from by_rules.values()


def _ask(prompt: str) -> str:
    while True:
        output.say(prompt, end="")
        line = sys.stdin.buffer.readline()
        answer = line.decode(errors="replace").strip().lower() if line else "q"
        if not line or not sys.stdin.isatty():
            output.say("")
        if answer[:1] in _ANSWERS and _ANSWERS[answer[0]].startswith(answer):
            return answer[0]
        output.say(_HELP)


def review(outcomes: Sequence[Outcome], recipe: Recipe) -> int:
    """Leaves in each outcome the changes that the user accepts. Gives the number declined."""
    reasons = {rule.id: rule.why for rule in recipe.rules}
    questions = [(outcome, list(_questions(outcome))) for outcome in outcomes if outcome.changes]
    total = sum(len(each) for _, each in questions)
    answer, number, declined = "", 0, 0
    for outcome, asked in questions:
        accepted: list[Change] = []
        for changes in asked:
            number += 1
            if answer not in ("a", "q"):
                output.say(f"\n{output.visible(outcome.path)}")
                output.diff(diff.hunks(outcome.text, changes), outcome.encode, sys.stderr)
                for why in dict.fromkeys(reasons[name] for name in changes[0].rules):
                    output.say(f"why: {output.visible(why)}")
                answer = _ask(f"({number}/{total}) Make this change [y,n,a,q,?]? ")
            accepted += changes if answer in "ya" else []
            declined += answer in "nq"
        is_partial = 0 < len(accepted) < len(outcome.changes)
        outcome.changes, outcome.right = sorted(accepted), False
        if is_partial:
            _check_parses(outcome)
    return declined


def _check_parses(outcome: Outcome) -> None:
    source = Source(outcome.path, apply_changes(outcome.text, outcome.changes))
    try:
        analyse(source, outcome.language, Context(lambda path: None))
    except PatcherError:
        outcome.fail(PatcherError("those changes alone would break this file. Accept all or none."))
