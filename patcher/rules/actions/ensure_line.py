"""`ensure-line`: a line is appended to a file, unless the file has it."""

from collections.abc import Iterator, Sequence

from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action
from patcher.rules.actions.proposals import Fix, Proposal
from patcher.rules.targets import FileTarget
from patcher.text.source import BOM, Edit, Span


class EnsureLine(Action):
    name = "ensure-line"
    keys = {name: Key(str, "The file has this line", "")}
    works_on = (FileTarget,)

    def propose(self, targets: Sequence[FileTarget]) -> Iterator[Proposal]:
        wanted = self._written.strip("\n").split("\n")
        for target in targets:
            text = target.span.source.text.removeprefix(BOM)
            present = {line.strip() for line in text.split("\n")}
            missing = [line for line in wanted if line.strip() not in present]
            if missing:
                yield append_lines(target, missing, f"the file should have {missing[0]!r}")


def append_lines(target: FileTarget, lines: Sequence[str], aim: str) -> Fix:
    source = target.span.source
    text = "".join(line + source.newline for line in lines)
    last_line_is_open = source.text.removeprefix(BOM) and not source.text.endswith("\n")
    if last_line_is_open:
        text = source.newline + text
    end = Span(source, len(source.text), len(source.text))
    return Fix(target, (), end, aim, [Edit(end, text)])
