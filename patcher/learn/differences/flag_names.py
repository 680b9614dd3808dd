"""The flags that a command loses or gains, and those that get another name."""

import glob
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from patcher.learn.differences.command_pairs import CommandPair
from patcher.learn.differences.options import GivenFlag
from patcher.learn.guesses import Difference, LearntRule, Rank
from patcher.learn.pairing import best_pairs

# A new flag comes last, as its place shows best once the others are right.
_REMOVED = Rank.FLAG, 0
_ADDED = Rank.FLAG, 9


def differences(pair: CommandPair) -> Iterator[Difference]:
    renamed, gone, added = best_pairs(pair.gone, pair.added, partial(_likeness, pair))
    for old, new in renamed:
        yield pair.difference(_REMOVED, _each_alone(_renamings(pair, old, new)), old.words)
    for old in gone:
        found = pair.difference(_REMOVED, _each_alone(_removals(pair, old)), old.words)
        if old.has_a_value and old.value:  # it may be wrong with only this one
            found = found._replace(marks=[{"value": old.value}, *found.marks])
        yield found
    for new in added:
        yield pair.difference(_ADDED, _each_alone(_additions(pair, new)), [])


def _each_alone(rules: Iterator[LearntRule]) -> list[list[LearntRule]]:
    return [[rule] for rule in rules]


def _likeness(pair: CommandPair, old: GivenFlag, new: GivenFlag) -> float:
    """Only a flag that stands in the other's place can stand for it."""
    staying = {flag.name for flag, _ in pair.kept}
    if old.name in staying or new.name in staying:
        return 0
    before_old = {flag.name for flag in pair.old[: pair.old.index(old)]}
    before_new = {flag.name for flag in pair.new[: pair.new.index(new)]}
    if before_old & staying != before_new & staying:
        return 0
    alike = SequenceMatcher(None, old.name.lower(), new.name.lower()).ratio()
    if old.value and new.value and new.value.endswith(old.value):
        return 4 + alike
    if old.has_a_value == new.has_a_value:
        return 2 + alike
    return 1 + alike


def _renamings(pair: CommandPair, old: GivenFlag, new: GivenFlag) -> Iterator[LearntRule]:
    selector = pair.selector(old)
    new_words = " ".join(new.words)
    if old.value and new.joined and new.joined != old.value and new.joined.endswith(old.value):
        prefix = new.joined.removesuffix(old.value)
        yield LearntRule(selector, {"rename": f"{new.name}={prefix}"})
    elif old.has_a_value and old.value != new.value:
        if new.has_a_value:
            yield LearntRule(selector, {"rename": new.name, "map": {old.value: new.value}})
        yield LearntRule(selector, {"replace": {old.value: new_words}})
    elif new.has_a_value and not old.has_a_value:
        yield LearntRule(selector | {"takes-value": False}, {"replace": {"": new_words}})
    yield LearntRule(selector, {"rename": new.name})


def _removals(pair: CommandPair, old: GivenFlag) -> Iterator[LearntRule]:
    selector = pair.selector(old)
    takes_value = pair.tool.flag(old.name).takes_value
    if _is_now_the_first_word(pair, old):
        # `cc --fast m` may as well have lost a flag without a value.
        was_first = pair.old[1] is old and not pair.old[0].following
        if old.joined is not None or takes_value or not was_first:
            yield LearntRule(pair.selector(old), {"to-argument": True})

    if len(old.own_words) > 1:
        selector["words"] = len(old.own_words)
    elif old.has_a_value and not takes_value:
        selector["takes-value"] = True
    elif not old.has_a_value and old.following and takes_value is None:
        selector["takes-value"] = False
    rule = LearntRule(selector, {"remove": True})
    if old.value and any(flag.name == old.name for flag in pair.new):
        rule.when = {"value": old.value}
    yield rule


def _is_now_the_first_word(pair: CommandPair, flag: GivenFlag) -> bool:
    """Of its value."""
    return pair.new[0].following[:1] == [flag.value] and pair.old[0].following[:1] != [flag.value]


def _additions(pair: CommandPair, new: GivenFlag) -> Iterator[LearntRule]:
    if any(flag.name == new.name for flag in pair.old):
        if not new.has_a_value:
            yield LearntRule(pair.selector(new), {"repeat": True})
        yield LearntRule(pair.selector(new), {"add-another": new.value or ""})
        return

    action: dict[str, Any] = {"add": new.own_words or True}
    if new.joined is not None:
        action["add"] = new.joined
    rule = LearntRule(pair.selector(new), action)
    if len(new.written) == 1:  # as in -DNAME
        rule.selector["flag"] = new.name.replace(" ", "")
    if pair.tool.is_general_purpose and not pair.line.subcommand and pair.old[1:]:
        # Such a tool has calls of other kinds, which would refuse the flag.
        first_flag = pair.old[1].name.split()[0]
        rule.when = {"word": f"{glob.escape(first_flag)}*"}
        rule.to_do["when"] = "check that this picks the calls that need it"
    yield rule
    yield replace(rule, action=action | {"after": _words_before(pair, new)})


def _words_before(pair: CommandPair, flag: GivenFlag) -> str:
    """As globs, in which any value will do."""
    previous = pair.new[pair.new.index(flag) - 1]
    words = [glob.escape(word) for word in previous.written]
    if previous.joined is not None:
        words[-1] = f"{words[-1].partition('=')[0]}=*"
    if not previous.name:
        words = [pair.line.command.split()[-1]]
    return " ".join(words + ["*"] * len(previous.following))
