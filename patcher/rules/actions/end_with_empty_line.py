"""`end-with-empty-line`: for programs that misread a file's last line otherwise."""

from collections.abc import Iterator, Sequence

from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action
from patcher.rules.actions.ensure_line import append_lines
from patcher.rules.actions.proposals import Proposal
from patcher.rules.targets import FileTarget


class EndWithEmptyLine(Action):
    name = "end-with-empty-line"
    keys = {name: Key(bool, "The file ends with an empty line", False)}
    works_on = (FileTarget,)

    def propose(self, targets: Sequence[FileTarget]) -> Iterator[Proposal]:
        for target in targets:
            text = target.span.source.text
            if text and not text.endswith(("\n\n", "\n\r\n")):
                yield append_lines(target, [""], "the file should end with an empty line")
