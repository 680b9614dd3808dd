"""`attribute`: each use of an attribute of a Python library's object."""

from collections.abc import Iterator, Mapping
from typing import Any

from patcher.recipe.keys import Key, Strings
from patcher.rules.needed_text import NeededText
from patcher.rules.selectors.api_names import ApiNames
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting
from patcher.rules.targets import AttributeTarget, Target
from patcher.tree.nodes import Tree


class AttributeSelector(Selector):
    keys = {
        "attribute": Key(
            Strings, "A Python attribute that is assigned, like 'pkg.Class().name'", ()
        )
    }
    chosen_by = ("attribute",)
    target_kind = AttributeTarget

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._attributes = ApiNames(written["attribute"])
        self.names = self._attributes.parts

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        for use, label, is_unsure in self._attributes.matches(tree.api_attributes):
            yield AttributeTarget(label, use.span, use.guards, tree, is_unsure=is_unsure, use=use)

    def needed_text(self) -> NeededText:
        return self._attributes.needed_text()

    def fault(self) -> None:
        return None

    def shown(self) -> list[str]:
        return self._attributes.shown()
