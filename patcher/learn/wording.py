"""A learnt rule in words: its id, and a sentence that stands until the user gives the reason."""

import re
from collections.abc import Sequence
from typing import Any

from patcher.learn.guesses import LearntRule
from patcher.recipe.constants import as_text

_MOST_LISTED = 3
_LONGEST_TEXT = 40
# By the action: {what} is the rule's target, {whose} what that belongs to, {value} the action's.
_SENTENCES = {
    "add": "{whose} needs {what}.",
    "add-another": "{whose} also needs {what} {value}.",
    "add-item": "{target} needs {value}.",
    "add-suffix": "{target} must end with {value}.",
    "before": "{target} needs these lines first.",
    "end-with-empty-line": "{target} must end with an empty line.",
    "ensure-line": "{target} needs the line {value}.",
    "move-to": "{target} is now {value}.",
    "remove": "{target} must go.",
    "remove-item": "{target} must not have {value}.",
    "rename": "{target} is now {value}.",
    "repeat": "{target} takes one value each time.",
    "rewrite": "{target} is now written another way.",
    "rewrites": "{target} are now written another way.",
    "set": "{target} must be {value}.",
    "to-argument": "{target} is now a positional word.",
    "unwrap": "{target} takes one value, not a list.",
}
_LIBRARY = re.compile(r"\w+")
_FOR_A_TABLE = "{target}: {value}."
_TARGET_KEYS = ("flag", "keyword", "argument", "key", "variable", "module", "pattern", "files")


def reason_for(rule: LearntRule) -> str:
    what, whose = _what(rule), _whose(rule)
    target = f"{what} of {whose}" if what and whose else what or whose
    sentence = _SENTENCES.get(rule.action_name, _FOR_A_TABLE)
    value = _listed(rule.action[rule.action_name])
    return sentence.format(what=what, whose=whose or "The config", target=target, value=value)


def summary_of(rules: Sequence[LearntRule]) -> str:
    subjects: dict[str, None] = {}
    for rule in rules:
        subjects.update(dict.fromkeys(_subjects(rule)))
    return f"A fix for {_listed(list(subjects))}"


def _subjects(rule: LearntRule) -> list[str]:
    """The programs or the libraries that it is about, or else its targets."""
    if "command" in rule.selector:
        return [command.split()[0] for command in as_a_list(rule.selector["command"])]
    names = [rule.selector.get(key, "") for key in ("call", "module", "pattern")]
    names += [*rule.selector.get("where", {}).values(), *rule.action.get("rewrites", ())]
    libraries = [found[0] for found in map(_LIBRARY.match, names) if found]
    return libraries or [_what(rule)]


def as_a_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def id_for(rule: LearntRule, taken: set[str]) -> str:
    """It is added to `taken`."""
    first = (_what(rule) or _whose(rule)).split(", ")[0].split(" and ")[0]
    words = re.findall(r"[a-z0-9]+", first.removeprefix("-D ").lower())
    stem = "-".join(words) or "fix"
    name = stem
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name


def _what(rule: LearntRule) -> str:
    if rule.action_name == "rewrites":
        return _listed([_name_in(pattern) for pattern in rule.action["rewrites"]])
    if "pattern" in rule.selector:
        return _name_in(rule.selector["pattern"])
    for key in _TARGET_KEYS:
        if key in rule.selector:
            return _listed(rule.selector[key])
    return ""


def _whose(rule: LearntRule) -> str:
    if "call" in rule.selector:
        steps = rule.selector["call"].replace("()", "").split(".")
        return ".".join(steps[-2:])
    return _listed(rule.selector.get("command", ""))


def _name_in(pattern: str) -> str:
    without_placeholders = re.sub(r"\$+\w*", " ", pattern)
    found = re.search(r"\w*\.[\w.]+", without_placeholders)
    return found[0].lstrip(".") if found else pattern


def _listed(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{_short(old)} becomes {_short(new) or 'nothing'}" for old, new in value.items()]
    elif not isinstance(value, list):
        return _short(value)
    texts = [as_text(each) for each in value]
    if len(texts) > _MOST_LISTED:
        texts[_MOST_LISTED:] = [f"{len(texts) - _MOST_LISTED} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))


def _short(value: Any) -> str:
    text = " ".join(as_text(tuple(value) if isinstance(value, list) else value).split())
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 3]}..."
