"""What stands for the result of a call that was not walked, and whether a rule needs that result.

`shell/repeated_calls.py` says which calls those are.
"""

from patcher.languages.context import Context
from patcher.tree.leaves import leaves
from patcher.tree.nodes import Tree
from patcher.tree.values import Origin, Unknown

_REASON = "a function that is called many times"
SKIPPED = Unknown(_REASON, Origin.OUTPUT)


def needs_skipped_calls(tree: Tree, context: Context) -> bool:
    if not tree.has_skipped_calls:
        return False
    needed = list(tree.steering)
    needed += [call.words for call in tree.calls if call.is_followed or context.watches(call)]
    for use in filter(context.watches, tree.api_calls):
        needed += [keyword.value for keyword in use.keywords.values()]
    for binding in tree.bindings:
        if context.concerns and context.concerns(binding.name):
            needed.append(binding.value)
    for leaf in leaves(*needed, deep=True):
        if isinstance(leaf, Unknown) and leaf.reason == _REASON:
            return True
    return False
