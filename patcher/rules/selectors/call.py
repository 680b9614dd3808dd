"""`call`: each call of a Python function or method."""

from collections.abc import Iterator, Mapping
from typing import Any

from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key, Strings
from patcher.rules.needed_text import NeededText
from patcher.rules.selectors.api_names import LIBRARY_ONLY, ApiNames
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting, any_file
from patcher.rules.selectors.parameters import PARAMETERS, with_names
from patcher.rules.targets import ApiTarget, Target
from patcher.tree.nodes import ApiUse, Tree


class CallSelector(Selector):
    keys = {
        "call": Key(Strings, "A Python callable, like 'pkg.Class().method'", ()),
        "library-only": LIBRARY_ONLY,
        "parameters": PARAMETERS,
    }
    chosen_by = ("call",)
    target_kind = ApiTarget
    is_on_python_names = True

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._callees = ApiNames("call", written, setting.release_names)
        self._needs_arguments = any(each.keyword for each in setting.conditions.all)
        self._excusing = [each.keyword for each in setting.conditions.unless if each.keyword]
        self._is_about_a_lack = not any(each.keyword for each in setting.conditions.when)
        self._parameters: Strings = written["parameters"]
        self.follows_values = not self._callees.are_only_imported or asks_for_values(setting)
        self.names = self._callees.parts
        self.dotted_names = self._callees.dotted_names

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        uses = tree.api_calls
        if not self._needs_arguments:
            uses = _where_named(tree)
        for use, label, is_unsure, _ in self._callees.matches(uses, tree):
            # The keyword that it seems to lack may be among its **options.
            is_unsure |= bool(use.unnamed and self._excusing and self._is_about_a_lack)
            use = with_names(use, self._parameters)
            yield ApiTarget(label, use.span, use.guards, tree, is_unsure=is_unsure, use=use)

    def needed_text(self) -> NeededText:
        return self._callees.needed_text()

    def sight(self, rough: RoughText) -> Iterator[Target]:
        from patcher.languages.rough.python_names import api_uses

        tree = api_uses(rough, self._callees.last_steps)
        if self._needs_arguments:
            tree.api_calls = with_arguments(tree.api_calls)
        return self.select(tree, any_file)

    def shown(self) -> list[str]:
        return self._callees.shown()


def asks_for_values(setting: SelectorSetting) -> bool:
    """Whether a rule may miss a fault where the analysis has lost sight of a value."""
    if setting.action.edits and not setting.action.adds:
        return True
    for each in setting.conditions.all:
        if (each.value or each.item or each.chip) and not each.written:
            return True
    return False


def with_arguments(uses: list[ApiUse]) -> list[ApiUse]:
    """Prose writes `name()` for the function itself."""
    return [use for use in uses if use.keywords or use.hidden]


def _where_named(tree: Tree) -> list[ApiUse]:
    """A method that is taken as a value counts there, and not again where the value is called."""
    uses = [use for use in tree.api_calls if not use.is_indirect or not _is_a_method(use)]
    return uses + [use for use in tree.api_attributes if _is_a_method(use) and not use.is_assigned]


def _is_a_method(use: ApiUse) -> bool:
    return "()" in use.names[0] or use.names[0].startswith("?")
