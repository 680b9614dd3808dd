"""From the tables of a recipe to rules: which selector and action each has, and if they fit."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from patcher.errors import PatcherError, suggestion
from patcher.recipe.catalogue import LoadedRecipe
from patcher.recipe.constants import Constant
from patcher.recipe.keys import Invalid, Key, Strings, Trail
from patcher.recipe.model import NOT_FOR, ONLY_FOR, RuleTable
from patcher.recipe.params import ParamValues, scope
from patcher.recipe.resolve import resolve
from patcher.recipe.templates import fill_all, in_words, names_in, whole_value
from patcher.recipe.validate import checked_table
from patcher.rules import any_case, conditions
from patcher.rules.actions.base import Action, ActionSetting
from patcher.rules.actions.registry import ACTIONS
from patcher.rules.conditions import Conditions
from patcher.rules.rule import Recipe, Rule
from patcher.rules.selectors.base import Selector, SelectorSetting
from patcher.rules.selectors.registry import SELECTORS
from patcher.rules.tools import Toolbox

_RELEASE_NUMBER = r"([0-9]{1,9}(\.[0-9]{1,9})*)?"
_PYTHON_NAME = r"[^\W\d]\w*(\.[^\W\d]\w*)*"


def _rule_keys() -> dict[str, Key]:
    keys = {
        "id": Key(str, "A short name. A rule replaces an included one of the same id"),
        "why": Key(str, "The reason, shown once when the rule changes something"),
        "only-for": Key(dict[str, Strings], ONLY_FOR, {}),
        "not-for": Key(dict[str, Strings], NOT_FOR, {}),
    }
    for selector in SELECTORS:
        keys.update(selector.keys)
    keys.update(conditions.KEYS)
    keys.update(any_case.KEYS)
    for action in ACTIONS:
        keys.update(action.keys)
    return keys


RULE_KEYS = _rule_keys()
_DEFAULTS = {name: key.default for name, key in RULE_KEYS.items()}
_CHOOSING_KEYS = frozenset().union(*(selector.chosen_by for selector in SELECTORS))


def compile_recipe(recipe: LoadedRecipe, settings: Mapping[str, str] | None) -> Recipe:
    """Without settings, a parameter that has no default is left as {name}, for display."""
    resolved = resolve(recipe, settings)
    tools = Toolbox(resolved.tools)
    compiler = _Compiler(tools, resolved.arguments, is_for_display=settings is None)
    rules: dict[str, Rule] = {}
    included_ids: set[str] = set()
    for each, includers in resolved.files:
        try:
            for rule in compiler.rules_of(each):
                for includer in includers:
                    included_ids.add(rule.id)
                    rule.id = includer.file.ids.get(rule.id, rule.id)
                rules.setdefault(rule.id, rule)
        except Invalid as error:
            raise each.error(error) from None
    for each, _ in resolved.files:
        _check_ids(each, included_ids)
    if not rules:
        raise PatcherError("the recipe has no rules. Add a [[rule]] or an include.", recipe.path)
    in_order = [rule for rule in rules.values() if rule.is_on]
    return Recipe(recipe.name, in_order, resolved.params, resolved.notes, resolved.chips)


def _check_ids(recipe: LoadedRecipe, included_ids: set[str]) -> None:
    for name in recipe.file.ids:
        if name not in included_ids:
            problem = f"no included rule has this id.{suggestion(name, included_ids, cutoff=0)}"
            raise recipe.error(Invalid(("ids", name), problem))


class _Compiler:
    def __init__(self, tools: Toolbox, arguments: ParamValues, *, is_for_display: bool) -> None:
        self._tools = tools
        self._arguments = arguments
        self._params = {name: in_words(value) for name, value in arguments.values.items()}
        self._is_for_display = is_for_display

    def rules_of(self, recipe: LoadedRecipe) -> Iterator[Rule]:
        ids = set()
        release = _release(recipe.file.release)
        for index, table in enumerate(recipe.file.rule):
            trail = ("rule", index)
            rule = self._rule(table, release, trail)
            if table["id"] in ids:
                raise Invalid((*trail, "id"), f"'{rule.id}' is used twice. Give each rule its own.")
            ids.add(table["id"])
            yield rule

    def _rule(self, table: RuleTable, release: dict[str, str], trail: Trail) -> Rule:
        unfilled = checked_table(RULE_KEYS, table, trail)
        written = dict(_DEFAULTS)
        for name, value in unfilled.items():
            written[name] = self._filled(name, value, trail)
        given = [name for name in unfilled if RULE_KEYS[name].is_given(written[name])]

        selector_kind = _selector_kind(given, trail)
        action_kind = _action_kind(given, selector_kind, trail)
        _check_values(written, given, trail)
        _check_options(action_kind, given, trail)
        sieve = Conditions(written, self._tools)
        sieve.check(selector_kind.target_kind, selector_kind.title(), trail)

        action = action_kind(written, ActionSetting(unfilled, self._params, sieve.read_value))
        selector = selector_kind(written, SelectorSetting(self._tools, sieve, action, [*release]))
        selector.check(trail)
        action.check(trail)
        lacks_a_value = not self._arguments.left_out.isdisjoint(names_in(table))
        has_placeholders = self._is_for_display or lacks_a_value
        # These are written into Python as code.
        for name in (*selector.python_names, *action.python_names):
            if not has_placeholders and not re.fullmatch(_PYTHON_NAME, name):
                raise Invalid(trail, f"{name!r} is not a Python name.")

        only_for, not_for = written["only-for"], written["not-for"]
        is_on = self._arguments.allow(only_for, not_for, trail) and not lacks_a_value
        rule = Rule(written["id"], written["why"], selector, sieve, action, release, is_on)
        rule.scope = scope(only_for, not_for)
        return rule

    def _filled(self, name: str, value: Any, trail: Trail) -> Any:
        """A parameter that is a number stays one, where the key takes numbers."""
        number = whole_value(value, self._arguments.values)
        if isinstance(number, int) and RULE_KEYS[name].kind == Constant | None:
            return number
        return fill_all(value, self._arguments.values, (*trail, name))


def _release(written: dict[str, str] | Strings) -> dict[str, str]:
    if not isinstance(written, dict):
        return dict.fromkeys(written, "")
    for name, number in written.items():
        if not re.fullmatch(_RELEASE_NUMBER, number):
            raise Invalid(("release", name), 'expected a number like "10.3", or "" for none.')
    return written


def _selector_kind(given: list[str], trail: Trail) -> type[Selector]:
    choosing = _CHOOSING_KEYS.intersection(given)
    for selector in SELECTORS:
        if choosing.issuperset(selector.chosen_by) and choosing.issubset(selector.keys):
            return selector
    choices = "; ".join(selector.title() for selector in SELECTORS)
    raise Invalid(trail, f"a rule selects one of: {choices}.")


def _action_kind(given: list[str], selector: type[Selector], trail: Trail) -> type[Action]:
    """One key may name several actions, each for its own kind of target."""
    fitting = {
        each.name: each for each in ACTIONS if issubclass(selector.target_kind, each.works_on)
    }
    names = list(dict.fromkeys(each.name for each in ACTIONS if each.name in given))
    borrowed = [fitting[name].borrows for name in names if name in fitting]
    names = [name for name in names if name not in borrowed]
    if len(names) == 1 and names[0] in fitting:
        return fitting[names[0]]

    problem = f"a rule on {selector.title()} has one action of {', '.join(fitting)}"
    raise Invalid(trail, f"{problem}; this one has {' and '.join(names) or 'none'}.")


def _check_options(action: type[Action], given: list[str], trail: Trail) -> None:
    if "any-case" in given and action.reads_value and not action.heeds_any_case:
        problem = f"'{action.name}' compares as written. List each spelling in its globs."
        raise Invalid((*trail, "any-case"), problem)
    if "python-module" in given and "python-module" not in action.keys:
        raise Invalid((*trail, "python-module"), "it only goes with a program's `rename`.")
    if "advice" in given and "advice" not in action.keys:
        takers = ", ".join(each.name for each in ACTIONS if "advice" in each.keys)
        raise Invalid((*trail, "advice"), f"it only has a meaning beside one of {takers}.")


def _check_values(written: Mapping[str, Any], given: list[str], trail: Trail) -> None:
    for name in given:
        needed, value = RULE_KEYS[name].needs, written[name]
        if needed and needed not in given:
            raise Invalid((*trail, name), f"it only has a meaning beside '{needed}'.")
        is_list_of_names = name in _CHOOSING_KEYS and isinstance(value, tuple)
        if is_list_of_names and not all(each.strip() for each in value):
            raise Invalid((*trail, name), "it cannot be empty.")
        if name == "separator" and "" in value:
            raise Invalid((*trail, name), "a separator cannot be empty.")
        if name == "words" and isinstance(value, int) and value < 1:
            raise Invalid((*trail, name), "it is at least 1.")
