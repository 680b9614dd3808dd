"""A recipe's rules by the text that they need, so that rules which do not apply cost little."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from patcher.rules.needed_text import Clause, OneOf, fixed_part, one_of
from patcher.rules.rule import Rule
from patcher.rules.text_search import TextSearch, meets_any
from patcher.rules.tools import KnownTool
from patcher.tree.nodes import ApiUse, Call


def _groups_in(clauses: Iterable[Clause]) -> list[OneOf]:
    return list(chain.from_iterable(clauses))


def _any_of(groups: Iterable[OneOf]) -> OneOf:
    return frozenset(chain.from_iterable(groups))


def _faulty_values(rule: Rule) -> OneOf:
    return one_of(map(fixed_part, rule.action.faulty_values.globs))


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="replace")


class RuleIndex:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._needs = {rule: rule.selector.needed_text() for rule in rules}
        self.by_tool: dict[KnownTool, list[Rule]] = {}
        self.file_globs: list[str] = []
        self.config_globs: list[str] = []
        self._keywords: set[str] = set()
        for rule in rules:
            if rule.selector.tool:
                self.by_tool.setdefault(rule.selector.tool, []).append(rule)
            self.file_globs += rule.selector.file_globs
            self.config_globs += rule.selector.config_globs
            self._keywords.update(rule.selector.keywords)
        self._any_tool = KnownTool.union(self.by_tool)
        self.holders = self._any_tool.holders

        tools = [tool.needed_text for tool in self.by_tool]
        faults: list[Clause] = []
        targets: list[Clause] = []
        calls: list[Clause] = []
        followed_faults: list[Clause] = []
        starts = list(tools)
        self._python_starts: dict[Rule, OneOf] = {}
        for rule, needs in self._needs.items():
            faults += needs.for_a_fault
            targets += needs.for_a_target
            tool = rule.selector.tool
            # Nearly every file would lead to a plain word, so no value is followed to one.
            if not tool or not tool.has_plain_names:
                calls += rule.selector.text_of_a_call()
                followed_faults += needs.for_a_fault
            if rule.selector.is_on_python_names:
                self._python_starts[rule] = _any_of(needs.in_a_statement)
            else:
                starts += needs.in_a_statement
        self.in_files = TextSearch(
            [*_groups_in(faults), *_groups_in(calls), *tools], reads_much=True
        )
        values = {rule: _faulty_values(rule) for rule in rules if rule.selector.family}
        self._in_scripts = TextSearch([*_groups_in(targets), *tools, *values.values()])
        self._value_masks = {rule: self._in_scripts.mask([each]) for rule, each in values.items()}
        self._other_starts = _any_of(starts)
        self._other_starts_in_python = self._other_starts
        for tool in self.by_tool:
            if tool.has_plain_names:
                others = self._other_starts_in_python - tool.needed_text
                self._other_starts_in_python = others | tool.text_in_python
        self._in_statements = TextSearch(
            [self._other_starts, self._other_starts_in_python, *self._python_starts.values()]
        )

        self._fault_masks = list(set(map(self.in_files.mask, faults)))
        self._followed_masks = list(set(map(self.in_files.mask, [*calls, *followed_faults])))
        special = [tool.needed_text for tool in self.by_tool if not tool.is_general_purpose]
        self._tool_mask = self.in_files.mask(special)
        self._call_masks = list(set(map(self.in_files.mask, calls)))
        # Most files have the same few texts.
        self.may_have_fault = lru_cache(maxsize=1024)(self._may_have_fault)
        self.may_have_call = lru_cache(maxsize=1024)(self._may_have_call)
        self.rules_for = lru_cache(maxsize=1024)(self._rules_for)
        self.tools_named = lru_cache(maxsize=1024)(self._tools_named)

    # Which files to parse.

    def search_file(self, data: bytes) -> int:
        return self.in_files.search(data)

    def _may_have_fault(self, found_in_files: int) -> bool:
        return meets_any(found_in_files, self._fault_masks)

    def names_tool(self, found_in_files: int) -> bool:
        return bool(found_in_files & self._tool_mask)

    def names_any_tool(self, found_in_files: int) -> bool:
        """Also one that is for general use, if the call may be one that a rule is about."""
        return meets_any(found_in_files, self._call_masks)

    def _may_have_call(self, found_in_files: int) -> bool:
        """One that a rule is about, also if its fault is written in another file."""
        return meets_any(found_in_files, self._followed_masks)

    def is_about(self, text: str) -> bool:
        """Whether a file has a fault's text, or names a tool that is only for such work."""
        found = self.search_file(_as_bytes(text))
        return self.may_have_fault(found) or self.names_tool(found)

    @cached_property
    def checked_flags(self) -> list[bytes]:
        """Short of those that end in another, which finds them too."""
        flags: set[str] = set()
        for needs in self._needs.values():
            flags.update(needs.checked_flags)
        shortest = []
        for flag in flags:
            if flags.isdisjoint(flag[cut:] for cut in range(1, len(flag))):
                shortest.append(flag.encode())
        return shortest

    def config_formats(self, path: str) -> list[str]:
        formats = [rule.selector.config_format(path) for rule in self._needs]
        return list(dict.fromkeys(filter(None, formats)))

    # Which statements to walk.

    def concerns(self, code: str) -> bool:
        return bool(self._in_statements.search(_as_bytes(code)))

    def concerns_in_python(self, text: str) -> Callable[[str], bool]:
        """For one file. A common name like `size` counts only if its rule may apply there."""
        rules = self.rules_for(self.search_script(text))
        starts = [self._python_starts[rule] for rule in rules if rule in self._python_starts]
        mask = self._in_statements.mask([self._other_starts_in_python, *starts])
        return lambda code: bool(self._in_statements.search(_as_bytes(code)) & mask)

    def watches(self, call: Call | ApiUse) -> bool:
        if isinstance(call, ApiUse):
            return not self._keywords.isdisjoint(call.keywords)
        return self._any_tool.is_run_by(call)

    # Which rules to run.

    def search_script(self, text: str) -> int:
        return self._in_scripts.search(_as_bytes(text))

    @cached_property
    def _target_masks(self) -> dict[Rule, list[int]]:
        masks = {}
        for rule, needs in self._needs.items():
            masks[rule] = [self._in_scripts.mask(clause) for clause in needs.for_a_target]
        return masks

    def _rules_for(self, found_in_scripts: int) -> dict[Rule, None]:
        """In the recipe's order."""
        rules: dict[Rule, None] = {}
        for rule, masks in self._target_masks.items():
            if meets_any(found_in_scripts, masks):
                rules[rule] = None
        return rules

    def has_faulty_value(self, rule: Rule, found_in_scripts: int) -> bool:
        """For a rule that has a family."""
        return bool(found_in_scripts & self._value_masks[rule])

    def _tools_named(self, found_in_scripts: int) -> list[KnownTool]:
        tools = []
        for tool in self.by_tool:
            if found_in_scripts & self._in_scripts.mask([tool.needed_text]):
                tools.append(tool)
        return tools
