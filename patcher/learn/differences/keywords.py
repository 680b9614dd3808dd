"""The keyword arguments of calls into a library."""

import glob
import json
import re
import sys
from collections.abc import Iterator
from typing import Any

from patcher.learn.differences.sides import Side
from patcher.learn.differences.values import (
    HeldValue,
    changed_values,
    constant_of,
    held_guesses,
    held_values,
    is_a_kind,
)
from patcher.learn.guesses import Difference, Guess, LearntRule, Rank, Sample
from patcher.learn.pairing import best_pairs, changed_pairs, overlap
from patcher.tree.nodes import ApiUse, Keyword, Tree

_POSITION = "if you know its position, give that as `position` instead"


class _LibraryCall:
    def __init__(self, use: ApiUse) -> None:
        self.use = use
        self.name = use.names[0]
        self.values: dict[str, list[HeldValue]] = {}
        for name, keyword in use.keywords.items():
            self.values[name] = held_values(keyword, is_a_list=_code_of(keyword).startswith("["))
        self.key = self.name, *((name, self.value_key(name)) for name in sorted(self.values))

    def value_key(self, keyword: str) -> tuple[object, ...]:
        return tuple(value.key for value in self.values[keyword])


def differences(old: Side, new: Side) -> Iterator[Difference]:
    calls = _calls(old.tree), _calls(new.tree)
    for before, after in changed_pairs(*calls, lambda call: call.key, _likeness).pairs:
        is_standard = before.name.partition(".")[0] in sys.stdlib_module_names
        rank = Rank.LAST_RESORT if is_standard else Rank.KEYWORD
        for name, guesses, shown in _guesses(before, after, new.tree):
            is_prose = any(
                each.is_text and " " in each.text for each in before.values.get(name, ())
            )
            if not (is_standard and is_prose):  # such as an option's help
                yield Difference(
                    (rank,), guesses, _sample(before.name, shown), _marks(before, name)
                )


def _calls(tree: Tree) -> list[_LibraryCall]:
    found = {}
    for use in tree.api_calls:
        if not use.names[0].startswith(("?", "builtins.")):
            call = _LibraryCall(use)
            found[use.span.in_file(), call.key] = call
    return list(found.values())


def _likeness(old: _LibraryCall, new: _LibraryCall) -> float:
    return 1 + overlap(old.key, new.key) if old.name == new.name else 0


def _code_of(keyword: Keyword) -> str:
    """Its value as it is written, in a call or in a dict that `**` hands over."""
    return re.sub(r"\A[^=:]*[=:]\s*", "", keyword.span.text)


def _guesses(
    old: _LibraryCall, new: _LibraryCall, new_tree: Tree
) -> Iterator[tuple[str, list[Guess], str]]:
    """For each keyword that differs: its name, the guesses, and a sample of it as it was."""

    def selector(name: str) -> dict[str, Any]:
        return {"call": glob.escape(old.name), "keyword": name}

    def likeness(gone: str, added: str) -> float:
        codes = _code_of(old.use.keywords[gone]), _code_of(new.use.keywords[added])
        if codes[0] == codes[1]:
            return 2
        return list(old.values).index(gone) == list(new.values).index(added)

    renamed, gone, added = best_pairs(
        [name for name in old.values if name not in new.values],
        [name for name in new.values if name not in old.values],
        likeness,
    )
    for name, new_name in renamed:
        action: dict[str, Any] = {"rename": new_name}
        for before, after in changed_values(old.values[name], new.values[new_name]):
            if after.constant is not None:
                action["map"] = {before.text: after.constant}
        yield name, [[LearntRule(selector(name), action)]], _as_an_argument(name, old.values[name])
    for name in gone:
        rule = LearntRule(selector(name), {"remove": True})
        yield name, [[rule]], _as_an_argument(name, old.values[name])
    for name in added:
        addition = _addition(new, name, new_tree)
        if addition and len(new.use.positional) == len(old.use.positional):
            rule = LearntRule(selector(name), addition)
            if old.use.positional:
                rule.selector["after-arguments"] = len(old.use.positional)
                rule.to_do["after-arguments"] = _POSITION
            yield name, [[rule]], "x" if old.use.positional else ""
    for name in filter(new.values.__contains__, old.values):
        for before, after in changed_values(old.values[name], new.values[name]):
            guesses = list(held_guesses(selector(name), before, after))
            yield name, guesses, _as_an_argument(name, [before])


def _addition(call: _LibraryCall, name: str, tree: Tree) -> dict[str, Any] | None:
    keyword = call.use.keywords[name]
    code = _code_of(keyword)
    if (constant := constant_of(code)) is not None:
        return {"add": constant}
    for use in tree.api_calls:
        if use.span.text == code and code.endswith("()") and "(" not in use.names[0]:
            return {"add": f"{use.names[0]}()", "as-code": True}
    for module_use in tree.module_uses:
        if module_use.span.text == code:
            return {"add": module_use.name, "as-code": True}
    return None


def _marks(call: _LibraryCall, changed: str) -> list[dict[str, str]]:
    marks = []
    for name, values in call.values.items():
        if name != changed and len(values) == 1 and is_a_kind(name, values[0].text):
            marks.append({"keyword": name, "value": values[0].text})
    return marks


def _as_an_argument(name: str, values: list[HeldValue]) -> str:
    constant = values[0].constant if values else None
    if constant is None:
        return f"{name}=x"
    return f"{name}={constant if isinstance(constant, bool) else json.dumps(constant)}"


def _sample(callee: str, argument: str) -> Sample:
    module = callee.partition("(")[0].rpartition(".")[0]
    module = re.sub(r"\.[A-Z].*", "", module)  # short of a class
    return Sample("example.py", (f"import {module}", f"{callee}({argument})"))
