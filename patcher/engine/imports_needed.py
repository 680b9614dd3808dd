"""Which imported names an analysis left unread, though a rule's work depends on them."""

from collections.abc import Iterable, Sequence

from patcher.engine.values_read import values_read
from patcher.rules.rule import Rule
from patcher.rules.targets import ApiTarget, Target, tool_calls
from patcher.rules.tools import KnownTool
from patcher.tree.crossings import ImportedName, made_by
from patcher.tree.cursor import word_starts
from patcher.tree.leaves import leaves
from patcher.tree.nodes import Tree
from patcher.tree.values import Value


def imports_needed(
    tree: Tree, targets: Iterable[tuple[Rule, Sequence[Target]]], tools: Iterable[KnownTool]
) -> list[ImportedName]:
    values: list[Value] = []
    heads: list[Value | None] = []  # of these, the arguments that they were made with do not count
    for rule, selected in targets:
        values += values_read(rule, selected)
        for target in selected:
            if isinstance(target, ApiTarget) and target.is_unsure:
                heads.append(target.use.owner)
    for tool in tools:
        for on in tool_calls(tree, tool):
            heads += [start.value for start in word_starts(on.arguments)]
    if values or heads:
        values += [ladder.subject for ladder in tree.ladders if ladder.subject]
    if tree.ladders:
        heads += tree.chip_lists

    needed = [leaf for leaf in leaves(*values, deep=True) if isinstance(leaf, ImportedName)]
    for head in heads:
        needed += filter(None, map(made_by, leaves(head) if head else ()))
    return needed
