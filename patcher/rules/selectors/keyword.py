"""`call` and `keyword`: a keyword argument of a Python call, with its value."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Invalid, Key, Strings, Trail
from patcher.rules.actions.base import Reach
from patcher.rules.needed_text import NeededText, python_name
from patcher.rules.selectors.api_names import ApiNames
from patcher.rules.selectors.base import SEPARATOR, IsNamed, Selector, SelectorSetting, any_file
from patcher.rules.selectors.call import CallSelector, asks_for_values, with_arguments
from patcher.rules.selectors.handed_functions import handed_on
from patcher.rules.selectors.parameters import with_names
from patcher.rules.targets import HIDDEN_ARGUMENTS, KeywordTarget, Rival, Target, TargetValue
from patcher.tree.nodes import ApiUse, Keyword, Tree, keyword_spellings
from patcher.tree.values import Origin, Unknown, Value

_GIVEN_TWICE = Rival("another caller passes it to this line, so it would be given twice")
_FROM_ITS_CALLER = Unknown("the code that calls it", Origin.OUTSIDE)
_KEYWORD_ONLY = "keyword-only"
_POSITION = Key(
    int | Literal["keyword-only"] | None,
    "The keyword's place among the arguments, counted from 1",
    None,
    needs="keyword",
)


class KeywordSelector(Selector):
    keys = {
        **CallSelector.keys,
        "keyword": Key(str, "A keyword argument of that call", ""),
        "position": _POSITION,
        "after-arguments": Key(
            int | None, "The keyword is none of the first so many arguments", None, needs="keyword"
        ),
        "separator": SEPARATOR,
    }
    chosen_by = ("call", "keyword")
    target_kind = KeywordTarget
    is_on_python_names = True

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._callees = ApiNames("call", written, setting.release_names)
        self._name: str = written["keyword"]
        self._position: int | str | None = written["position"]
        self._after_arguments: int | None = written["after-arguments"]
        self._has_a_place = self._position is not None or self._after_arguments is not None
        self._parameters: Strings = written["parameters"]
        self._separators = written["separator"]
        self._setting = setting
        self.keywords = self.python_names = [self._name]
        self.follows_values = not self._callees.are_only_imported or asks_for_values(setting)
        self.names = [self._name, *self._callees.parts]
        self.dotted_names = self._callees.dotted_names

    def check(self, trail: Trail) -> None:
        if isinstance(self._position, int) and self._position < 1:
            problem = f'the first argument is 1. Give a number from 1 on, or "{_KEYWORD_ONLY}".'
            raise Invalid((*trail, "position"), problem)
        if self._after_arguments is not None and (self._position or self._after_arguments < 1):
            problem = "it is a number from 1 on, for a rule without a `position`."
            raise Invalid((*trail, "after-arguments"), problem)
        if self._name in self._parameters:
            problem = f"{self._name} is the rule's own keyword. Give its `position` instead."
            raise Invalid((*trail, "parameters"), problem)

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        targets = list(self._in_calls(tree))
        action = self._setting.action
        if action.edits:
            only_values = action.reach is Reach.VALUE
            self._setting.conditions.note_keyword_rivals(targets, only_values=only_values)
        yield from targets
        if action.adds:
            yield from self._handed_on(tree)

    def _in_calls(self, tree: Tree) -> Iterator[KeywordTarget]:
        calls = tree.api_calls + [use for use in tree.implied_calls if use.add]
        matched = list(self._callees.matches(list(map(_as_a_call_of_its_class, calls)), tree))
        may_have_it = set()
        for use, *_ in matched:
            if self._argument(use) or self._hiding(use):
                may_have_it.add(use.span)

        for use, _, is_unsure, rival in matched:
            target = self._target(use, tree)
            if not target:
                continue
            if is_unsure and not target.keyword and not self._callees.is_spelled_out(use):
                continue
            target.is_unsure = is_unsure
            target.rival = rival
            if self._setting.action.adds and use.span in may_have_it:
                target.rival = rival or _GIVEN_TWICE
            yield target

    def _handed_on(self, tree: Tree) -> Iterator[Target]:
        for use in handed_on(self._callees, self._name, tree):
            # Whoever calls it gives the other arguments.
            use = with_names(replace(use, unplaced=(_FROM_ITS_CALLER,)), self._parameters)
            yield KeywordTarget(self._name, use.span, use.guards, tree, use=use, keyword=None)

    def _argument(self, use: ApiUse) -> Keyword | None:
        """What the call visibly gives to the parameter."""
        if self._name in use.keywords:
            return use.keywords[self._name]
        if isinstance(self._position, int) and self._position <= len(use.positional):
            return use.positional[self._position - 1]
        return None

    def _hiding(self, use: ApiUse) -> tuple[Value, ...]:
        """The arguments among which it may be."""
        if self._after_arguments is not None:
            later = tuple(each.value for each in use.positional[self._after_arguments :])
            return later + use.unnamed + use.unplaced
        if self._position is None:
            return use.hidden
        if self._position == _KEYWORD_ONLY:
            return use.unnamed
        return use.unnamed + use.unplaced

    def _target(self, use: ApiUse, tree: Tree) -> KeywordTarget | None:
        action = self._setting.action
        keyword, hiding = self._argument(use), self._hiding(use)
        span, value = use.span, TargetValue(separators=self._separators)
        if keyword:
            if self._name not in use.keywords and action.new_names and not action.reads_value:
                return None  # by position, it has no name to change
            span, value = keyword.span, TargetValue(*keyword_spellings(keyword), self._separators)
        elif action.adds:
            if not use.add:
                return None
        elif hiding and self._setting.reads_value:
            unknown = Unknown(HIDDEN_ARGUMENTS, Origin.OUTPUT, inputs=hiding)
            value = TargetValue([(unknown,)], separators=self._separators)
        else:
            return None
        if self._has_a_place:
            # Actions and conditions then see it as if it had been given by name.
            keywords = {**use.keywords, self._name: keyword} if keyword else use.keywords
            use = replace(use, keywords=keywords, hidden=hiding)
        use = with_names(use, self._parameters)
        return KeywordTarget(self._name, span, use.guards, tree, value, use=use, keyword=keyword)

    def needed_text(self) -> NeededText:
        needed = self._callees.needed_text()
        # Such a rule also has a word to say on a call that does not spell the keyword.
        has_a_position = isinstance(self._position, int)
        if self._setting.action.adds or self._setting.reads_value or has_a_position:
            return needed
        name = python_name(self._name)
        for_a_fault = [[*clause, name] for clause in needed.for_a_fault]
        for_a_target = [[*clause, name] for clause in needed.for_a_target]
        return NeededText(for_a_fault, for_a_target, needed.in_a_statement)

    def sight(self, rough: RoughText) -> Iterator[Target]:
        from patcher.languages.rough.python_names import api_uses

        tree = api_uses(rough, self._callees.last_steps)
        if self._has_a_place:
            tree.api_calls = with_arguments(tree.api_calls)
        return self.select(tree, any_file)

    def shown(self) -> list[str]:
        return [f"{callee}({self._name}=)" for callee in self._callees.shown()[:1]]


def _as_a_call_of_its_class(use: ApiUse) -> ApiUse:
    """`super().__init__(a)` and `Base.__init__(self, a)` take the arguments of `Base(a)`."""
    if not use.names[0].endswith(".__init__"):
        return use
    owners = [name.removesuffix(".__init__") for name in use.names]
    classes = [owner.removesuffix("()") for owner in owners]
    takes_self = owners == classes
    positional = use.positional[1:] if takes_self else use.positional
    return replace(use, names=(*use.names, *classes), positional=positional)
