"""`call` and `keyword`: a keyword argument of a Python call, with its value."""

from collections.abc import Iterator, Mapping
from typing import Any

from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key
from patcher.rules.needed_text import NeededText, python_name
from patcher.rules.selectors.api_names import ApiNames
from patcher.rules.selectors.base import SEPARATOR, IsNamed, Selector, SelectorSetting, any_file
from patcher.rules.selectors.call import CallSelector
from patcher.rules.targets import HIDDEN_ARGUMENTS, KeywordTarget, Rival, Target, TargetValue
from patcher.tree.nodes import ApiUse, Tree, keyword_spellings
from patcher.tree.values import Origin, Unknown

_GIVEN_TWICE = Rival("another caller passes it to this line, so it would be given twice")


class KeywordSelector(Selector):
    keys = {
        **CallSelector.keys,
        "keyword": Key(str, "A keyword argument of that call", ""),
        "separator": SEPARATOR,
    }
    chosen_by = ("call", "keyword")
    target_kind = KeywordTarget
    is_on_python_names = True

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._callees = ApiNames("call", written, setting.release_names)
        self._name: str = written["keyword"]
        self._separators = written["separator"]
        self._setting = setting
        self.keywords = self.python_names = [self._name]
        self.names = [self._name, *self._callees.parts]

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        matched = list(self._callees.matches(tree.api_calls, tree))
        may_have_it = set()
        for use, *_ in matched:
            if self._name in use.keywords or use.hidden:
                may_have_it.add(use.span)

        for use, _, is_unsure, rival in matched:
            target = self._target(use, tree)
            if not target or (is_unsure and not target.keyword):
                continue
            target.is_unsure = is_unsure
            target.rival = rival
            if self._setting.action.adds and use.span in may_have_it:
                target.rival = rival or _GIVEN_TWICE
            yield target

    def _target(self, use: ApiUse, tree: Tree) -> KeywordTarget | None:
        keyword = use.keywords.get(self._name)
        span, value = use.span, TargetValue(separators=self._separators)
        if keyword:
            span, value = keyword.span, TargetValue(*keyword_spellings(keyword), self._separators)
        elif self._setting.action.adds:
            if not use.add:
                return None
        elif use.hidden and self._setting.reads_value:
            value = self._hidden_value(use)
        else:
            return None
        return KeywordTarget(self._name, span, use.guards, tree, value, use=use, keyword=keyword)

    def _hidden_value(self, use: ApiUse) -> TargetValue:
        unknown = Unknown(HIDDEN_ARGUMENTS, Origin.OUTPUT, inputs=use.hidden)
        return TargetValue([(unknown,)], separators=self._separators)

    def needed_text(self) -> NeededText:
        needed = self._callees.needed_text()
        # Such a rule also has a word to say on a call that does not spell the keyword.
        if self._setting.action.adds or self._setting.reads_value:
            return needed
        name = python_name(self._name)
        clauses = [[*clause, name] for clause in needed.for_a_fault]
        return NeededText(clauses, clauses, needed.in_a_statement)

    def sight(self, rough: RoughText) -> Iterator[Target]:
        from patcher.languages.rough.python_names import api_uses

        return self.select(api_uses(rough, self._callees.last_steps), any_file)

    def shown(self) -> list[str]:
        return [f"{callee}({self._name}=)" for callee in self._callees.shown()[:1]]
