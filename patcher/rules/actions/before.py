"""`before`: lines that must run before a command."""

from collections.abc import Iterator, Sequence

from patcher.errors import CannotEdit
from patcher.recipe.model import Rule
from patcher.rules.actions.proposals import Fix, Proposal, remark
from patcher.rules.targets import Target


def run_before(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    lines = rule.before.strip("\n").splitlines()
    earliest: dict[object, Fix] = {}
    for target in targets:
        assert target.call and target.call.preamble
        aim = f"{target.label} needs the lines of the rule '{rule.id}' to run first"
        try:
            if missing := target.call.preamble.missing(lines, rule.params):
                edit = target.call.preamble.insert(missing, rule.shell)
                fix = Fix(target, target.guards, target.span, aim, [edit])
                # The lines before the first call serve the later ones too.
                first = earliest.setdefault(edit.span.source, fix)
                if edit.span.start < first.edits[0].span.start:
                    earliest[edit.span.source] = fix
        except CannotEdit as reason:
            text = f"{aim}, but {reason}. `patcher show` prints the lines."
            yield remark(target, (), "unresolved", text)
    yield from earliest.values()
