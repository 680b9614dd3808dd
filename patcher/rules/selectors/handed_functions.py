"""Where a library's function is taken as a value, so that its calls are not seen."""

import re

from patcher.rules.selectors.api_names import ApiNames
from patcher.tree.nodes import ApiUse, Tree

_BEFORE_A_KEPT_VALUE = re.compile(r"(?:(?<![=!])=|:|\breturn|\bpartial\()\s*\Z")
_AFTER_A_KEPT_VALUE = re.compile(r"\s*(?![\s.(])")


def handed_on(callees: ApiNames, keyword: str, tree: Tree) -> list[ApiUse]:
    """Those places that do not give it the keyword."""
    as_arguments = _sure(callees, [use for use in tree.implied_calls if not use.add], tree)
    found = [use for use in as_arguments if keyword not in use.keywords]

    as_values = _sure(callees, tree.api_attributes, tree)
    indirect = _sure(callees, [use for use in tree.api_calls if use.is_indirect], tree)
    is_followed = any(use.add or keyword in use.keywords for use in indirect)
    is_replaced = any(use.is_assigned for use in as_values)  # so it is kept to be put back
    if not as_arguments and not is_followed and not is_replaced:
        found += filter(_is_kept, as_values)
    return found


def _sure(callees: ApiNames, uses: list[ApiUse], tree: Tree) -> list[ApiUse]:
    return [each.use for each in callees.matches(uses, tree) if not each.is_unsure]


def _is_kept(use: ApiUse) -> bool:
    """In a variable or a table, or for a caller. A class is named as often for its type."""
    source, start, end = use.span
    before = _BEFORE_A_KEPT_VALUE.search(source.text[max(start - 200, 0) : start])
    if not before or not _AFTER_A_KEPT_VALUE.match(source.text, end):
        return False
    is_a_class = use.names[0].rpartition(".")[2][:1].isupper()
    return not is_a_class or before[0].startswith("partial")
