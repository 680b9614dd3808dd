"""Tries the guesses for each difference, and keeps those that the replay bears out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from patcher import limits
from patcher.errors import PatcherError
from patcher.learn.comparison import Comparer
from patcher.learn.guesses import Difference, Guess, LearntRule, Sample
from patcher.learn.hand_fix import HandFix, document
from patcher.learn.merging import merged
from patcher.learn.replay import regions_of, replay
from patcher.learn.writing import can_be_written, recipe_text
from patcher.text.changes import Change, apply_changes

_TRIED_ONE_BY_ONE = 20


class _Trial(NamedTuple):
    guess: Guess
    files: dict[str, bytes]  # with only those of its edits that the fix has too
    gain: int
    detour: int
    extras: int  # places that the fix left, or changed in another way
    places: int  # that it made right, or more nearly so
    is_exact: bool  # nothing is left to do at those

    def is_better_than(self, other: "_Trial") -> bool:
        if (self.detour, self.extras) != (other.detour, other.extras):
            return (self.detour, self.extras) < (other.detour, other.extras)
        # A wider rule may gain more. Only the same one, in a better layout, is welcome to.
        rule, rival = self.guess[0], other.guess[0]
        is_the_same = (rule.selector, rule.action_name) == (rival.selector, rival.action_name)
        return is_the_same and self.gain > other.gain


class RuleSearch:
    """Each rule that is kept is made in the working files. What is left is compared anew."""

    def __init__(self, fix: HandFix, comparer: Comparer) -> None:
        self._fix = fix
        self._comparer = comparer
        self._working = dict(fix.old)
        self._tried: set[str] = set()
        self.rules: list[LearntRule] = []
        self.samples: list[Sample] = []
        while self._explain_one_more():
            pass

    def _explain_one_more(self) -> bool:
        differences = self._comparer.differences(self._working)
        for difference in differences:
            key = repr((difference.guesses, difference.marks))
            if key in self._tried or len(self._tried) == limits.LEARNT_DIFFERENCES:
                continue
            self._tried.add(key)
            best = self._with_its_like(difference, differences) or self._best_trial(difference)
            if best:
                self._working.update(best.files)
                self.rules += best.guess
                self.samples += filter(None, [difference.sample])
                return True
        return False

    def _with_its_like(self, first: Difference, differences: list[Difference]) -> _Trial | None:
        """One table for many values of one flag, as a replay for each would take too long."""
        likeliest = [each.guesses[0] for each in differences if each.guesses]
        if not first.guesses or len(likeliest) <= _TRIED_ONE_BY_ONE:
            return None
        selector = first.guesses[0][0].selector
        rules = merged([guess[0] for guess in likeliest if guess[0].selector == selector])
        if len(rules) > 1 or rules == first.guesses[0]:
            return None
        trial = next(self._trials([rules]), None)
        return trial if trial and not trial.detour and not trial.extras else None

    def _best_trial(self, difference: Difference) -> _Trial | None:
        best = None
        for trial in self._trials(difference.guesses):
            if not best or trial.is_better_than(best):
                best = trial
            if best.is_exact and not best.extras:
                break
        if best and (best.extras or self._has_a_narrowed_twin(best.guess[0])):
            return self._narrowed(best, difference) or best
        return best

    def _has_a_narrowed_twin(self, rule: LearntRule) -> bool:
        """The fix changed one thing in two ways, so neither rule is for all other calls."""
        return any(each.selector == rule.selector and "when" in each.to_do for each in self.rules)

    def _narrowed(self, wide: _Trial, difference: Difference) -> _Trial | None:
        """With a condition that holds just where the fix was made, if there is one."""
        guesses = [_only_where(mark, wide.guess) for mark in difference.marks]
        for trial in self._trials(list(filter(None, guesses))):
            if not trial.extras and trial.places == wide.places:
                return trial
        return None

    def _trials(self, guesses: list[Guess]) -> Iterator[_Trial]:
        for guess in filter(can_be_written, guesses):
            try:
                changed = replay(
                    recipe_text(guess), self._fix, self._working, self._comparer.starts
                )
            except PatcherError:  # the script's text makes no valid rule
                continue
            trial = self._judged(guess, changed)
            if trial.gain > trial.detour:
                yield trial

    def _judged(self, guess: Guess, changed: Mapping[str, bytes]) -> _Trial:
        files = {}
        gain = detour = extras = places = 0
        is_exact = True
        for path in changed:
            kept = []
            for region in regions_of(path, self._working, changed, self._fix.new):
                if region.replayed == region.old:
                    continue
                progress = region.progress
                if progress.gain <= 0:
                    extras += 1
                    continue
                gain += progress.gain
                detour += progress.detour
                places += 1
                is_exact &= region.replayed == region.wanted
                end = region.old_start + len(region.old)
                kept.append(Change(region.old_start, end, region.replayed, ()))
            working = document(path, self._working)
            files[path] = working.encode(apply_changes(working.source.text, kept))
        return _Trial(guess, files, gain, detour, extras, places, is_exact)


def _only_where(mark: Mapping[str, str], guess: Guess) -> Guess:
    if any(rule.when for rule in guess):
        return []
    advice = {"when": "this spares the places that you left. Remove it if they need the fix too"}
    return [replace(rule, when=dict(mark), to_do=rule.to_do | advice) for rule in guess]
