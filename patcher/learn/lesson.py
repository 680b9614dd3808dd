"""The whole way from a fix to a recipe that has been replayed."""

from collections import Counter
from typing import NamedTuple

from patcher import limits
from patcher.errors import PatcherError
from patcher.learn.comparison import Comparer
from patcher.learn.examples import examples_for
from patcher.learn.guesses import LearntRule
from patcher.learn.hand_fix import HandFix
from patcher.learn.merging import merged
from patcher.learn.replay import replay
from patcher.learn.search import RuleSearch
from patcher.learn.verdict import Verdict
from patcher.learn.writing import recipe_text


class Lesson(NamedTuple):
    recipe: str  # empty if nothing was learnt
    rules: list[LearntRule]
    verdict: Verdict


def learn_from(fix: HandFix) -> Lesson:
    _refuse_if_too_large(fix)
    comparer = Comparer(fix)
    search = RuleSearch(fix, comparer)
    if not search.rules:
        return Lesson("", [], Verdict(fix, {}))
    rules = merged(search.rules)
    recipe = recipe_text(rules, examples_for(rules, fix, search.samples))
    # What is judged is the very text that is printed, with all its rules together.
    verdict = Verdict(fix, replay(recipe, fix, fix.old, comparer.starts))
    return Lesson(recipe, rules, verdict)


def _refuse_if_too_large(fix: HandFix) -> None:
    changed_lines = 0
    for path, old in fix.old.items():
        counts = Counter(old.splitlines())
        counts.subtract(fix.new[path].splitlines())
        changed_lines += sum(map(abs, counts.values()))
    if changed_lines > limits.LEARNT_LINES:
        raise PatcherError(
            f"{changed_lines:,} lines were added or removed, and the limit is "
            f"{limits.LEARNT_LINES:,}. Give only the files with the fix, or one commit."
        )
