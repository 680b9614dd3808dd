"""Whether an analysis that left out code on trial gives the result that a whole one would."""

from collections.abc import Sequence

from patcher.engine.values_read import values_read
from patcher.rules.rule import Rule
from patcher.rules.targets import Target
from patcher.text.ranges import Ranges
from patcher.tree.leaves import leaves
from patcher.tree.values import Literal, Unknown


class TrialFailed(Exception):
    """The work has to start again, with all the code that can matter."""


def check_trial(rule: Rule, targets: Sequence[Target], sure: Ranges) -> None:
    """Raises TrialFailed if the rule reads a value that the missing code may have a part in."""
    # To add a flag is to know that no other word is that flag.
    if targets and rule.action.adds:
        raise TrialFailed
    for leaf in leaves(*values_read(rule, targets)):
        if isinstance(leaf, Unknown):
            raise TrialFailed
        if isinstance(leaf, Literal) and not sure.hold(leaf.span.start):
            raise TrialFailed
