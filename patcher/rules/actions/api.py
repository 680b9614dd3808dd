"""`move-to` and `to-method`: a library's names have changed."""

from collections.abc import Iterator, Sequence
from functools import partial

from patcher.recipe.model import Rule
from patcher.rules.actions.proposals import Proposal, propose
from patcher.rules.targets import Target


def move_module(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    for target in targets:
        assert target.module
        edits = partial(target.module.move, target.label, rule.move_to)
        yield propose(target, (), f"{target.label} should be {rule.move_to}", edits)


def to_method(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    for target in targets:
        assert target.use and target.use.to_method
        edits = partial(target.use.to_method, rule.to_method, rule.arguments)
        yield propose(target, (), f"{target.label} should be a call of {rule.to_method}", edits)
