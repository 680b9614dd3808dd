"""`call`: each call of a Python function or method."""

from collections.abc import Iterator, Mapping
from typing import Any

from patcher.recipe.keys import Key, Strings
from patcher.rules.needed_text import NeededText
from patcher.rules.selectors.api_names import ApiNames
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting
from patcher.rules.targets import ApiTarget, Target
from patcher.tree.nodes import Tree


class CallSelector(Selector):
    keys = {"call": Key(Strings, "A Python callable, like 'pkg.Class().method'", ())}
    chosen_by = ("call",)
    target_kind = ApiTarget

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._callees = ApiNames(written["call"])
        self.names = self._callees.parts

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        for use, label, is_unsure in self._callees.matches(tree.api_calls):
            yield ApiTarget(label, use.span, use.guards, tree, is_unsure=is_unsure, use=use)

    def needed_text(self) -> NeededText:
        return self._callees.needed_text()

    def fault(self) -> None:
        return None

    def shown(self) -> list[str]:
        return self._callees.shown()
