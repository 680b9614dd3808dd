"""`call` and `keyword`: a keyword argument of a Python call, with its value."""

from collections.abc import Iterator, Mapping
from typing import Any

from patcher.recipe.keys import Key
from patcher.rules.needed_text import NeededText
from patcher.rules.selectors.api_names import ApiNames
from patcher.rules.selectors.base import SEPARATOR, IsNamed, Selector, SelectorSetting
from patcher.rules.selectors.call import CallSelector
from patcher.rules.targets import HIDDEN_ARGUMENTS, KeywordTarget, Target, TargetValue
from patcher.tree.nodes import ApiUse, Tree, keyword_spellings
from patcher.tree.values import Origin, Unknown


class KeywordSelector(Selector):
    keys = {
        **CallSelector.keys,
        "keyword": Key(str, "A keyword argument of that call", ""),
        "separator": SEPARATOR,
    }
    chosen_by = ("call", "keyword")
    target_kind = KeywordTarget

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._callees = ApiNames(written["call"])
        self._name: str = written["keyword"]
        self._separators = written["separator"]
        self._setting = setting
        self.keywords = self.python_names = [self._name]
        self.names = [self._name, *self._callees.parts]

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        for use, _, is_unsure in self._callees.matches(tree.api_calls):
            keyword = use.keywords.get(self._name)
            if keyword:
                span, value = (
                    keyword.span,
                    TargetValue(*keyword_spellings(keyword), self._separators),
                )
            elif is_unsure:
                continue
            elif self._setting.action.adds:
                span, value = use.span, TargetValue(separators=self._separators)
            elif use.hidden and self._setting.reads_value:
                span, value = use.span, self._hidden_value(use)
            else:
                continue
            yield KeywordTarget(
                self._name,
                span,
                use.guards,
                tree,
                value,
                is_unsure=is_unsure,
                use=use,
                keyword=keyword,
            )

    def _hidden_value(self, use: ApiUse) -> TargetValue:
        unknown = Unknown(HIDDEN_ARGUMENTS, Origin.OUTPUT, inputs=use.hidden)
        return TargetValue([(unknown,)], separators=self._separators)

    def needed_text(self) -> NeededText:
        return self._callees.needed_text()

    def fault(self) -> None:
        return None

    def shown(self) -> list[str]:
        return [f"{callee}({self._name}=)" for callee in self._callees.shown()[:1]]
