"""Which selectors, conditions and actions make sense together in one rule."""

import re

from patcher.recipe.model import Condition, Rule
from patcher.recipe.validate import Invalid, Trail, keys_of

_REPORTS = ("warn", "unresolved")
_ON_VALUES = ("set", "map", "replace-item", "add-item", "remove-item", *_REPORTS)
_ACTIONS_BY_SELECTOR = {
    ("command", "flag"): (*_ON_VALUES, "rename", "replace", "remove", "add"),
    ("command",): ("before", *_REPORTS),
    ("variable",): _ON_VALUES,
    ("call", "keyword"): (*_ON_VALUES, "rename", "remove", "add"),
    ("call",): _REPORTS,
    ("attribute",): ("to-method", *_REPORTS),
    ("module",): ("move-to", *_REPORTS),
    ("files",): ("ensure-line", "end-with-empty-line", *_REPORTS),
}
_SELECTORS = ("command", "flag", "variable", "call", "keyword", "attribute", "module", "files")
_NEEDS = {"subcommand": "command", "shell": "before", "arguments": "to_method", "words": "flag"}
_DOTTED_NAME = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")


def _is_given(rule: Rule, name: str) -> bool:
    value = getattr(rule, name.replace("-", "_"))
    return value is not None if name in ("set", "add") else bool(value)


def action_of(rule: Rule, trail: Trail) -> str:
    """The rule's one action. Raises Invalid if the rule's keys do not fit together."""
    selector = tuple(name for name in _SELECTORS if _is_given(rule, name))
    if selector not in _ACTIONS_BY_SELECTOR:
        choices = "; ".join(" and ".join(each) for each in _ACTIONS_BY_SELECTOR)
        raise Invalid(trail, f"a rule selects one of: {choices}.")
    allowed = _ACTIONS_BY_SELECTOR[selector]
    actions = [
        n for n, key in keys_of(Rule).items() if "action" in key.metadata and _is_given(rule, n)
    ]
    if sorted(actions) == ["map", "rename"]:
        actions.remove("map")
    if len(actions) != 1 or actions[0] not in allowed:
        found = " and ".join(actions) or "none"
        raise Invalid(
            trail,
            f"a rule on {' and '.join(selector)} has one action of {', '.join(allowed)}; "
            f"this one has {found}.",
        )
    for name, needed in _NEEDS.items():
        if _is_given(rule, name) and not _is_given(rule, needed):
            raise Invalid((*trail, name), f"it only has a meaning beside '{needed}'.")
    for name in _SELECTORS:
        value = getattr(rule, name)
        if isinstance(value, tuple) and not all(each.strip() for each in value):
            raise Invalid((*trail, name), "it cannot be empty.")
    if "" in rule.separator or (isinstance(rule.words, int) and rule.words < 1):
        raise Invalid(trail, "a separator cannot be empty, and `words` is at least 1.")
    for name in ("when", "unless"):
        for condition in getattr(rule, name):
            _check_condition(condition, selector, (*trail, name))
    return actions[0]


def _check_condition(condition: Condition, selector: tuple[str, ...], trail: Trail) -> None:
    has_value = bool(condition.flag) or selector[-1] in ("flag", "variable", "keyword", "module")
    misfits = {
        "flag": condition.flag and "command" not in selector,
        "value, item or chip": (condition.value or condition.item or condition.chip)
        and not has_value,
        "passed-to": condition.passed_to and "variable" not in selector,
    }
    for name, misfit in misfits.items():
        if misfit:
            raise Invalid(trail, f"{name} does not apply to a rule on {' and '.join(selector)}.")
    if condition.passed_to and len(condition.passed_to.split()) < 2:
        raise Invalid(trail, "passed-to is a command and a flag, like 'cc --target'.")


def check_code(rule: Rule, trail: Trail) -> None:
    """Names that are written into Python as code must be names."""
    names = [rule.keyword, rule.move_to, rule.to_method, *rule.arguments]
    for name in filter(None, [*names, rule.rename if rule.keyword else ""]):
        if not _DOTTED_NAME.fullmatch(name):
            raise Invalid(trail, f"{name!r} is not a Python name.")
