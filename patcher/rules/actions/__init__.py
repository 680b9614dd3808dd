"""One module for each kind of action. An action proposes fixes, or says why it cannot."""

from collections.abc import Callable, Iterator, Sequence

from patcher.recipe.model import Rule
from patcher.rules.actions import add, api, arguments, before, items, report, text, values
from patcher.rules.actions.proposals import Proposal
from patcher.rules.targets import Target

ACTIONS: dict[str, Callable[[Rule, Sequence[Target]], Iterator[Proposal]]] = {
    "set": values.set_value,
    "map": values.map_value,
    "replace-item": items.replace_item,
    "add-item": items.add_item,
    "remove-item": items.remove_item,
    "rename": arguments.rename,
    "replace": arguments.replace,
    "remove": arguments.remove,
    "add": add.add,
    "before": before.run_before,
    "ensure-line": text.ensure_line,
    "end-with-empty-line": text.end_with_empty_line,
    "move-to": api.move_module,
    "to-method": api.to_method,
    "warn": report.report,
    "unresolved": report.report,
}
