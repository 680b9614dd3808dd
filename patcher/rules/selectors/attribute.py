"""`attribute`: each use of an attribute of a Python library's object."""

from collections.abc import Iterator, Mapping
from typing import Any

from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key, Strings
from patcher.rules.needed_text import NeededText
from patcher.rules.selectors.api_names import LIBRARY_ONLY, ApiNames
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting, any_file
from patcher.rules.targets import AttributeTarget, Target
from patcher.tree.nodes import Tree


class AttributeSelector(Selector):
    keys = {
        "attribute": Key(Strings, "A Python attribute, like 'pkg.Class().name'", ()),
        "library-only": LIBRARY_ONLY,
    }
    chosen_by = ("attribute",)
    target_kind = AttributeTarget
    is_on_python_names = True

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._attributes = ApiNames("attribute", written, setting.release_names)
        self.names = self._attributes.parts
        self.dotted_names = self._attributes.dotted_names

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        for use, label, is_unsure, rival in self._attributes.matches(tree.api_attributes, tree):
            yield AttributeTarget(
                label, use.span, use.guards, tree, is_unsure=is_unsure, rival=rival, use=use
            )

    def needed_text(self) -> NeededText:
        return self._attributes.needed_text()

    def sight(self, rough: RoughText) -> Iterator[Target]:
        from patcher.languages.rough.python_names import api_uses

        return self.select(api_uses(rough, self._attributes.last_steps), any_file)

    def shown(self) -> list[str]:
        return self._attributes.shown()
