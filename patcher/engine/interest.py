"""The part of a recipe that another file may give a value to."""

from collections.abc import Callable, Sequence
from functools import cached_property

from patcher.rules.index import RuleIndex
from patcher.rules.rule import Rule


class RulesOnValues:
    """A rule on a library's name alone has nothing to learn from a caller."""

    def __init__(self, rules: Sequence[Rule], index: RuleIndex) -> None:
        self._rules = rules
        self._whole_index = index

    @cached_property
    def _index(self) -> RuleIndex:
        on_values = list(filter(_reads_values, self._rules))
        return self._whole_index if len(on_values) == len(self._rules) else RuleIndex(on_values)

    @cached_property
    def libraries(self) -> set[str]:
        roots: set[str] = set()
        for rule in self._rules:
            if rule.selector.is_on_python_names:
                roots.update(name.partition(".")[0] for name in rule.selector.shown())
        return roots

    def search(self, data: bytes) -> int:
        return self._index.search_file(data)

    def takes_values(self, data: bytes) -> bool:
        return self._index.may_have_call(self.search(data))

    def is_enough(self, found: int) -> bool:
        return self._index.may_have_fault(found) or self._index.names_tool(found)

    def concerns_in(self, text: str) -> Callable[[str], bool]:
        return self._index.concerns_in_python(text)


def _reads_values(rule: Rule) -> bool:
    selector = rule.selector
    return not selector.is_on_python_names or rule.action.reads_value or rule.conditions.read_value
