"""Edits that are decided but not yet made, and whether a later rule must wait for them.

A rule may be decided on a snapshot that lacks earlier rules' edits, if it would decide the same
with them. Each doubt is settled by a new analysis. A property test holds the two ways equal.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from patcher.engine.decision import Decision
from patcher.engine.dropped_fixes import Places
from patcher.engine.snapshot import Place, RuleEdit, Snapshot
from patcher.engine.values_read import spans_read, written_spans
from patcher.rules.actions.base import Reach
from patcher.rules.flags import searched_name
from patcher.rules.rule import Rule
from patcher.text.source import Span, keeps_the_words
from patcher.tree.values import Value


class PendingEdits:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.edits: list[RuleEdit] = []
        self._found_text = snapshot.found_text
        self._changes_only_values = True
        self._may_change_imports = False
        self._extended: set[Span] = set()  # the targets whose fixes insert text

    def add(self, decision: Decision) -> None:
        edits = decision.edits
        self.edits += edits
        self._may_change_imports |= decision.may_change_imports
        for fix in decision.fixes:
            if any(not edit.span.text for edit in fix.edits):
                self._extended.add(fix.target.span)
        index = self._snapshot.job.index
        self._found_text |= index.search_script("\n".join(each.edit.text for each in edits))
        for rule, edit in edits:
            if rule.action.reach is not Reach.VALUE or not keeps_the_words(edit):
                self._changes_only_values = False

    def may_apply(self, rule: Rule) -> bool:
        """Once the edits are made."""
        index = self._snapshot.job.index
        if rule in self._snapshot.idle and self._changes_only_values:
            return index.has_faulty_value(rule, self._found_text)
        return rule in index.rules_for(self._found_text)

    def surely_affect(self, rule: Rule) -> bool:
        """What can be told before the rule is decided."""
        if not self.edits:
            return False
        if self._may_change_imports or any(each.contains for each in rule.conditions.all):
            return True
        if rule.action.reach is Reach.FILE:
            return True
        if any(_may_matter_anywhere(each, rule) for each in self.edits):
            return True
        changed = "\n".join(f"{edit.span.text}\n{edit.text}" for _, edit in self.edits)
        return any(name in changed for name in _names_looked_for(rule))

    def affect(self, decision: Decision) -> bool:
        """Whether a decision that was made without these edits might differ with them."""
        if not self.edits:
            return False
        edited = [_place(each.edit.span) for each in self.edits]
        if decision.may_change_imports or self._steering.touch(edited):
            return True
        # Text that is put after an unknown value touches nothing that was read.
        if any(target.span in self._extended for target in decision.selected):
            return True
        own_edits = decision.edits
        needed = spans_read(decision.rule, decision.selected)
        needed += [each.edit.span for each in own_edits]
        if Places(edited).touch(map(_place, needed)):
            return True
        # Which blank, comma or line goes with a word depends on the words around it.
        return _add_or_remove_words(self.edits) and _add_or_remove_words(own_edits)

    @cached_property
    def _steering(self) -> Places:
        values: list[Value] = []
        for tree in self._snapshot.trees:
            values += tree.steering
        return Places(map(_place, written_spans(values, deep=False)))


def _place(span: Span) -> Place:
    """Here all spans are of one snapshot, so their offsets can be compared as they are."""
    source, start, end = span.in_file()
    return Place(source.path, start, end)


def _names_looked_for(rule: Rule) -> Iterator[str]:
    yield from rule.selector.names
    yield from rule.action.names
    for condition in rule.conditions.all:
        if condition.flag:
            yield searched_name(condition.flag)
        if condition.keyword:
            yield condition.keyword
        if condition.passed_to:
            yield searched_name(condition.passed_to)


def _may_matter_anywhere(pending: RuleEdit, rule: Rule) -> bool:
    """A value that becomes empty, or several words, may change any command that it is used in."""
    if _gives_a_type(pending, rule.selector.names_of_types):
        return True
    reach = pending.rule.action.reach
    if reach is Reach.MATCH:
        reads_values = rule.action.reads_value or rule.conditions.read_value
        return reads_values or not rule.selector.is_on_python_names
    return reach is Reach.FILE or (reach is Reach.VALUE and not keeps_the_words(pending.edit))


def _gives_a_type(pending: RuleEdit, names: Collection[str]) -> bool:
    """Whether it writes a name that `where` knows an object by, in the place of none."""
    old, new = pending.edit.span.text, pending.edit.text
    return any(name in new for name in names) and not any(name in old for name in names)


def _add_or_remove_words(edits: Iterable[RuleEdit]) -> bool:
    for rule, edit in edits:
        if rule.action.reach is not Reach.MATCH and not keeps_the_words(edit):
            return True
    return False
