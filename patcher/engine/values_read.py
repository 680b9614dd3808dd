"""What a rule looks at to decide on its targets."""

from collections.abc import Iterable, Sequence

from patcher.rules.rule import Rule
from patcher.rules.targets import ApiTarget, FlagTarget, Target
from patcher.text.source import Span
from patcher.tree.leaves import literals
from patcher.tree.values import Value


def values_read(rule: Rule, targets: Sequence[Target]) -> list[Value]:
    tests_other_flags = any(each.flag for each in rule.conditions.all)
    values: list[Value] = []
    for target in targets:
        for pieces in target.value.spellings:
            values += pieces
        if isinstance(target, FlagTarget):
            values += target.found.name
        if target.on and tests_other_flags:
            values.append(target.on.call.words)
        if isinstance(target, ApiTarget):
            tested = [target.use.keywords.get(each.keyword) for each in rule.conditions.all]
            values += [keyword.value for keyword in tested if keyword]
    return values


def spans_read(rule: Rule, targets: Sequence[Target]) -> list[Span]:
    """Where that is written."""
    spans = [target.span for target in targets]
    return spans + written_spans(values_read(rule, targets), deep=True)


def written_spans(values: Iterable[Value], *, deep: bool) -> list[Span]:
    return [literal.span for literal in literals(*values, deep=deep) if literal.quote]
