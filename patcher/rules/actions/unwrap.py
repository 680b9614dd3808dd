"""`unwrap`: a list of one item becomes that item."""

from collections.abc import Iterator, Sequence

from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, Reach
from patcher.rules.actions.proposals import Proposal, fix_or_remark
from patcher.rules.targets import KeywordTarget
from patcher.tree.list_arguments import ListArgument


class Unwrap(Action):
    name = "unwrap"
    keys = {name: Key(bool, "A keyword's list of one item becomes that item", False)}
    works_on = (KeywordTarget,)
    reach = Reach.WORDS

    def propose(self, targets: Sequence[KeywordTarget]) -> Iterator[Proposal]:
        for target in targets:
            argument = target.keyword
            if isinstance(argument, ListArgument) and argument.may_be_a_list():
                aim = f"{target.label} should be one value and not a list"
                yield fix_or_remark(target, (), aim, argument.unwrap)
