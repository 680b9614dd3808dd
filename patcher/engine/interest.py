"""The part of a recipe that another file may give a value to."""

import re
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
    def _without_flags(self) -> RuleIndex:
        on_values = filter(_reads_values, self._rules)
        return RuleIndex([rule for rule in on_values if not rule.selector.flags])

    @cached_property
    def _flags(self) -> re.Pattern[bytes]:
        """`-size` is not in `batch-size`, nor `--size` in `--sizes`."""
        spellings: set[bytes] = set()
        for rule in self._rules:
            tool = rule.selector.tool
            for flag in rule.selector.flags:
                assert tool
                spellings.update(each.split()[-1].encode() for each in tool.flag(flag).spellings)
        patterns = []
        for spelling in sorted(spellings):
            text = re.escape(spelling)
            end = rb"(?![\w-])" if spelling.startswith(b"--") else b""  # `-j4` has its value there
            patterns.append(rb"%b(?<![\w-]%b)%b" % (text, text, end))
        return re.compile(b"|".join(patterns) or b"(?!)")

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
        found = self.search(data)
        if not self._index.may_have_call(found):
            return False
        return self._index.names_any_tool(found) or self.spells_a_target(data)

    def spells_a_target(self, data: bytes) -> bool:
        if self.spells_a_flag(data):
            return True
        return self._without_flags.may_have_fault(self._without_flags.search_file(data))

    def spells_a_flag(self, data: bytes) -> bool:
        """A flag's bare name, such as `processor`, is in too many programs to count."""
        return bool(self._flags.search(data))

    def waits_for_a_flag(self, data: bytes) -> bool:
        return not self._index.names_tool(self.search(data)) and not self.spells_a_target(data)

    def is_enough(self, found: int) -> bool:
        return self._index.may_have_fault(found) or self._index.names_tool(found)

    def concerns_in(self, text: str) -> Callable[[str], bool]:
        return self._index.concerns_in_python(text)


def _reads_values(rule: Rule) -> bool:
    selector, when = rule.selector, rule.conditions.when
    # Such a rule only remarks on what the text shows, and asks nothing of a value from outside.
    if when and all(each.written for each in when) and not rule.action.edits:
        return False
    if not selector.is_on_python_names:
        return True
    # A module's value is its own name, which no caller gives it.
    return selector.follows_values and (rule.action.reads_value or rule.conditions.read_value)
