"""Rules that repeat become one, with a longer table or a list of targets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from patcher.learn.guesses import LearntRule
from patcher.learn.wording import as_a_list

_WITH_TABLES = ("map", "replace", "replace-item", "replace-part", "rewrites")
# These selectors take several names, for an action that does not write the name.
_LISTS = ("command", "flag", "argument", "variable")
_FOR_ONE_NAME = ("rename", "add", "add-another", "before")


def merged(rules: Sequence[LearntRule]) -> list[LearntRule]:
    rules = [rule for rule in rules if not _moves_with_its_package(rule, rules)]
    while True:
        fewer: list[LearntRule] = []
        for rule in rules:
            _take_in(fewer, rule)
        if len(fewer) == len(rules):
            return fewer
        rules = fewer


def _moves_with_its_package(part: LearntRule, rules: Sequence[LearntRule]) -> bool:
    for rule in rules if "move-to" in part.action else ():
        if "move-to" in rule.action:
            rest = part.selector["module"].removeprefix(rule.selector["module"])
            if rest.startswith(".") and part.action["move-to"] == rule.action["move-to"] + rest:
                return True
    return False


def _take_in(rules: list[LearntRule], later: LearntRule) -> None:
    for index, rule in enumerate(rules):
        if (rule.when, rule.variable) != (later.when, later.variable):
            continue
        both = _one_action(rule, later) or _one_selector(rule, later) or _one_table(rule, later)
        if both:
            rules[index] = both
            return
    rules.append(later)


def _one_action(first: LearntRule, second: LearntRule) -> LearntRule | None:
    """For the same target."""
    if _differing(first.selector, second.selector) not in ([], ["after-arguments"]):
        return None
    selector = dict(first.selector)
    if "after-arguments" in selector.keys() | second.selector.keys():
        counts = [each.selector.get("after-arguments", 0) for each in (first, second)]
        selector["after-arguments"] = max(counts)
    if "replace" in first.action.keys() ^ second.action.keys():
        first, second = _as_a_replacement(first), _as_a_replacement(second)
    differing = _differing(first.action, second.action)
    if not differing:
        return replace(first, selector=selector, to_do=second.to_do | first.to_do)
    name = differing[0]
    if len(differing) > 1 or name not in first.action or name not in second.action:
        return None
    if name in _WITH_TABLES:
        table = first.action[name] | second.action[name] | first.action[name]
        return replace(first, action=first.action | {name: table})
    if name == "remove-item":
        return replace(first, action={name: _both(first.action[name], second.action[name])})
    return None


def _as_a_replacement(rule: LearntRule) -> LearntRule:
    """A flag's values may each become a flag of their own, and some keep a value."""
    if list(rule.action) != ["rename", "map"]:
        return rule
    table = {old: f"{rule.action['rename']}={new}" for old, new in rule.action["map"].items()}
    return replace(rule, action={"replace": table})


def _one_selector(first: LearntRule, second: LearntRule) -> LearntRule | None:
    """For the same action."""
    differing = _differing(first.selector, second.selector)
    if first.action != second.action or len(differing) != 1:
        return None
    name = differing[0]
    is_the_target = name == "flag" or "flag" not in first.selector
    is_for_one = is_the_target and first.action_name in _FOR_ONE_NAME
    if name not in _LISTS or name not in first.selector or name not in second.selector:
        return None
    names = _both(first.selector[name], second.selector[name])
    # The commands of one rule count as one tool, so each would get the others' subcommands.
    has_many_programs = name == "command" and len({each.split()[0] for each in names}) > 1
    if is_for_one or (has_many_programs and any(" " in each for each in names)):
        return None
    return replace(first, selector=first.selector | {name: names})


def _one_table(first: LearntRule, second: LearntRule) -> LearntRule | None:
    """Patterns that only rewrite, and say the same of their placeholders."""
    tables = [_as_rewrites(first), _as_rewrites(second)]
    where = first.selector.get("where")
    if not tables[0] or not tables[1] or where != second.selector.get("where"):
        return None
    if first.to_do != second.to_do:
        return None
    selector = {"where": where} if where else {}
    to_do = {key.replace("pattern", "rewrites"): text for key, text in first.to_do.items()}
    return replace(
        first, selector=selector, action={"rewrites": tables[0] | tables[1]}, to_do=to_do
    )


def _as_rewrites(rule: LearntRule) -> dict[str, str]:
    if list(rule.action) == ["rewrite"]:
        return {rule.selector["pattern"]: rule.action["rewrite"]}
    return dict(rule.action.get("rewrites", {}))


def _differing(first: dict[str, Any], second: dict[str, Any]) -> list[str]:
    return [key for key in first | second if first.get(key) != second.get(key)]


def _both(first: str | list[str], second: str | list[str]) -> list[str]:
    return list(dict.fromkeys([*as_a_list(first), *as_a_list(second)]))
