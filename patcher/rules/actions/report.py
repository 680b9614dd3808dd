"""`warn` and `unresolved`: nothing changes, and the rule has its say."""

from collections.abc import Iterator, Sequence

from patcher.engine.findings import Level
from patcher.recipe.model import Rule
from patcher.rules.actions.proposals import Proposal, Remark, guards_of, shown
from patcher.rules.targets import Target, reads_value


def report(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    for target in targets:
        level: Level = "warning" if rule.warn or target.unsure else "unresolved"
        for pieces in target.spellings if reads_value(rule) else [()]:
            what = f"{target.label} is {shown(pieces)}" if pieces else target.label
            text = f"{what}: {rule.warn or rule.unresolved}"
            yield Remark(target, guards_of(target, pieces), target.span, level, text)
