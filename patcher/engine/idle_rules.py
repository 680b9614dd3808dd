"""Rules that look for a faulty value which is not there, though the text of their flag is.

A recipe may have hundreds of those for one flag. They share their targets, so one look at the
values settles them all.
"""

from collections.abc import Callable, Hashable, Iterable

from patcher.rules.index import RuleIndex
from patcher.rules.rule import Rule
from patcher.rules.targets import Target
from patcher.tree.values import text_of, unknowns


def idle_rules(
    rules: Iterable[Rule],
    index: RuleIndex,
    found_text: int,
    targets_of: Callable[[Rule], list[Target]],
) -> set[Rule]:
    """Those that would neither edit nor report anything."""
    families: dict[Hashable, list[Rule]] = {}
    for rule in rules:
        if rule.selector.family and not index.has_faulty_value(rule, found_text):
            families.setdefault(rule.selector.family, []).append(rule)

    idle: set[Rule] = set()
    for first, *others in families.values():
        targets = targets_of(first)
        if not targets:
            idle.update([first, *others])
            continue
        # The first one runs in any case: it notes that the flag was seen.
        values = _known_values(targets) if others else None
        if values is not None:
            in_values = index.search_script(values)
            idle.update(rule for rule in others if not index.has_faulty_value(rule, in_values))
    return idle


def _known_values(targets: Iterable[Target]) -> str | None:
    """As they are spelled, since a fault may be put together from pieces."""
    texts = []
    for target in targets:
        if not target.value.complete:
            return None
        for pieces in target.value.spellings:
            if unknowns(pieces):
                return None
            texts.append(text_of(pieces))
    return "\n".join(texts)
