"""`before`: lines that must run before a command."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from patcher.errors import CannotEdit
from patcher.recipe.keys import Key
from patcher.recipe.templates import fill
from patcher.rules.actions.base import Action, ActionSetting
from patcher.rules.actions.proposals import Fix, Proposal, remark
from patcher.rules.targets import CommandTarget
from patcher.text.source import Edit, Source


class Before(Action):
    name = "before"
    keys = {
        name: Key(str, "Shell lines that must run before the command", ""),
        "shell": Key(str, "The shell that the `before` lines need", "", needs=name),
    }
    works_on = (CommandTarget,)

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        # The lines are code, so a parameter is quoted when it is known where it stands.
        self._code: str = setting.unfilled["before"].strip("\n")
        self._params = setting.params
        self._shell: str = written["shell"]
        self._rule_id: str = written["id"]

    def propose(self, targets: Sequence[CommandTarget]) -> Iterator[Proposal]:
        # The lines before the first call serve the later ones too.
        earliest: dict[Source, Fix] = {}
        for target in targets:
            aim = f"{target.label} needs the lines of the rule '{self._rule_id}' to run first"
            try:
                edit = self._insertion(target)
            except CannotEdit as reason:
                text = f"{aim}, but {reason}. `patcher show` prints the lines."
                yield remark(target, (), "unresolved", text)._replace(aim=aim)
                continue
            if not edit:
                continue
            first = earliest.get(edit.span.source)
            if not first or edit.span.start < first.edits[0].span.start:
                earliest[edit.span.source] = Fix(target, target.guards, target.span, aim, [edit])
        yield from earliest.values()

    def _insertion(self, target: CommandTarget) -> Edit | None:
        preamble = target.on.call.preamble
        assert preamble
        missing = preamble.missing(self._code.splitlines(), self._params)
        if not missing:
            return None
        edit = preamble.insert(missing, self._shell)
        edit.in_file()  # raises if the text around a region has no room for more lines
        return edit

    def shown(self) -> list[str]:
        lines = fill(self._code, self._params).split("\n")
        return ["run first:", *(f"| {line}" for line in lines)]
