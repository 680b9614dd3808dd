"""A rule's faulty values that still stand in a script, though the rule did not come upon them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from patcher.engine.findings import Level, Report
from patcher.engine.ledger.accounts import Accounts
from patcher.rules.rule import Rule
from patcher.rules.targets import FlagTarget, Target
from patcher.text.source import Source, Span
from patcher.tree.guards import is_for_board
from patcher.tree.leaves import leaves, literals
from patcher.tree.nodes import Call, Tree
from patcher.tree.values import Origin, Unknown, Value, unknowns

_ASSIGNED = r"(?<![\w-])(?P<name>\w*)\+?=[^\s=]*\Z"
# A Python function or object that is not this file's. Its name stands for the program.
_UNSEEN_CODE = re.compile(r".*\(\)|`.*`")
_TAKES_A_FILES_NAME = re.compile(r"(?:os|shutil|glob|re|json|Path|pathlib)\b")


class StrayValues:
    def __init__(
        self, rule: Rule, accounts: Accounts, targets: Sequence[Target], report: Report
    ) -> None:
        self.rule = rule
        self.tree = accounts.tree
        self.targets = targets
        self._accounts = accounts
        self._report = report
        self._fault = rule.selector.fault()
        self.pattern = self._fault.pattern if self._fault else rule.action.faulty_values
        self._live = [target for target in targets if is_for_board(target.guards)]
        for target in targets:
            self.settle(set().union(*target.value.spellings))
            if isinstance(target, FlagTarget):
                self.settle(target.found.name)

    def settle(self, values: Iterable[Value]) -> None:
        for value in values:
            self._accounts.settled.update(span.anchor for span in self.pattern.in_literal(value))

    def is_settled(self, span: Span) -> bool:
        return span.anchor in self._accounts.settled

    def open_in(self, values: Iterable[Value]) -> Iterator[Span]:
        for value in values:
            for span in self.pattern.in_literal(value):
                if not self.is_settled(span) and is_for_board(value.guards):
                    yield span

    def say(self, span: Span, level: Level, text: str) -> None:
        self._accounts.settled.add(span.anchor)
        self._report.add(span, level, text)

    def may_reach(self, span: Span, way: str, level: Level = "unresolved") -> None:
        if not self._fault:
            goal = self._live[0].label
        elif self._fault.is_the_flag:
            goal = self._fault.command
        else:
            goal = next(iter(self._fault.flags))
        self.say(span, level, f"{span.text} may reach {goal} {way}. Check it by hand.")

    def report(self) -> None:
        if self._live and self.rule.action.faulty_values:
            self._by_unseen_ways()
            self._lost_from_sight()
            self._through_other_code()
        if self._fault:
            for code in _first_code(self.tree):
                self._in_unread_text(code, self._fault.tool.mention.pattern)

    def _by_unseen_ways(self) -> None:
        """The value comes from somewhere unseen, and a faulty one stands in live code."""
        hidden: list[Unknown] = []
        for target in self._live:
            for pieces in target.value.spellings:
                hidden += unknowns(pieces)
        if not hidden:
            return
        self.settle(leaves(*hidden, deep=True))
        level: Level = "unresolved" if self._fault else "warning"
        computed = [unknown for unknown in hidden if unknown.origin is not Origin.OUTSIDE]
        only_shown, printed = _only_shown(self.tree), _printed_in_place(self.tree)
        for literal in self.tree.literals:
            for span in self.open_in([literal]):
                before = literal.text[: span.start - literal.span.start]
                if computed and literal not in only_shown:
                    self.may_reach(span, f"through {computed[0].reason}", level)
                elif _may_be_assigned(span, before, hidden) and literal not in printed:
                    self.may_reach(span, "by an assignment that is not followed", level)

    def _lost_from_sight(self) -> None:
        seen: set[Value] = set()
        for value, way in self.tree.astray:
            for span in self.open_in(leaves(value, deep=True, seen=seen)):
                self.may_reach(span, f"through {way}")

    def _through_other_code(self) -> None:
        """Unlike another program, a function can put the value where this script reads it."""
        seen: set[Value] = set()
        for call in filter(_goes_to_unseen_code, self.tree.calls):
            for span in self.open_in(leaves(call.words, seen=seen)):
                self.may_reach(span, f"through {call.programs[0].name}", "warning")

    def _in_unread_text(self, source: Source, tool_names: str) -> None:
        """Text that the walk neither evaluated nor knows to be harmless."""
        accounts = self._accounts
        found = self.pattern.in_text(source.text)
        if not found or not re.search(tool_names, source.text, re.IGNORECASE):
            return
        for word in found:
            place = source, word.start()
            if not accounts.evaluated.hold(*place) and not accounts.inert.hold(*place):
                self.may_reach(Span(source, *word.span()), "from code that was not followed")


def _may_be_assigned(fault: Span, before: str, hidden: Sequence[Unknown]) -> bool:
    """A bare number is given to many names, so it counts only for one that the value comes from."""
    assigned = re.search(_ASSIGNED, before)
    if not assigned or any(map(str.isalpha, fault.text)):
        return bool(assigned)
    return any(assigned["name"] in unknown.reason for unknown in hidden)


def _first_code(tree: Tree) -> list[Source]:
    """The script itself, or a host's regions."""
    if tree.sources[0] in tree.hosts:
        return [region.text for region in tree.regions if not region.is_nested]
    return tree.sources[:1]


def _goes_to_unseen_code(call: Call) -> bool:
    if call.passive or not call.programs or not is_for_board(call.guards):
        return False
    name = call.programs[0].name or ""
    return bool(_UNSEEN_CODE.fullmatch(name)) and not _TAKES_A_FILES_NAME.match(name)


def _only_shown(tree: Tree) -> set[Value]:
    """Leaves that are printed or tested, and are assigned to no variable."""
    shown: list[Value] = []
    for call in tree.calls:
        if call.passive or not call.programs:
            shown += (call.words, call.reads)
    assigned = leaves(*(binding.value for binding in tree.bindings))
    return set(leaves(*shown)).difference(assigned)


def _printed_in_place(tree: Tree) -> set[Value]:
    """Literals that are written on a command which only prints them."""
    printed: set[Value] = set()
    for call in tree.calls:
        if not call.passive or not call.programs:
            continue
        for literal in literals(call.words, call.reads):
            written, command = literal.span.anchor, call.span.anchor
            if written.source is command.source and written.start >= command.start:
                printed.add(literal)
    return printed
