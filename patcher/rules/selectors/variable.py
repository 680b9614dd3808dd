"""`variable`: each assignment of a variable."""

from collections.abc import Iterator, Mapping
from typing import Any

from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key, Strings
from patcher.rules.needed_text import NeededText, one_of
from patcher.rules.selectors.base import SEPARATOR, IsNamed, Selector, SelectorSetting, any_file
from patcher.rules.targets import Target, TargetValue, VariableTarget, possible
from patcher.tree.cursor import Cursor
from patcher.tree.nodes import Tree
from patcher.tree.spellings import spell


class VariableSelector(Selector):
    keys = {
        "variable": Key(Strings, "A variable that the script assigns", ()),
        "separator": SEPARATOR,
    }
    chosen_by = ("variable",)
    target_kind = VariableTarget

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self.names = written["variable"]
        self._separators = written["separator"] or (",",)

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        for binding in tree.bindings:
            if binding.name in self.names:
                spelled = spell(Cursor(binding.value))
                spellings = possible(spelled.distinct())
                value = TargetValue(spellings, spelled.complete, self._separators)
                yield VariableTarget(binding.name, binding.span, binding.guards, tree, value)

    def needed_text(self) -> NeededText:
        name = one_of(self.names, whole_word=True)
        return NeededText(for_a_fault=[[name]], for_a_target=[[name]], in_a_statement=[name])

    def sight(self, rough: RoughText) -> Iterator[Target]:
        from patcher.languages.rough.assignments import assignments

        return self.select(assignments(rough, self.names), any_file)

    def shown(self) -> list[str]:
        return [f"{name}=" for name in self.names]
