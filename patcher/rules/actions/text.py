"""Actions on a file as plain text."""

import re
from collections.abc import Iterator, Sequence

from patcher.recipe.model import Rule
from patcher.rules.actions.proposals import Fix, Proposal
from patcher.rules.targets import Target
from patcher.text.source import BOM, Edit, Span

_EMPTY_LAST_LINE = re.compile(r"\n\r?\n\Z")


def _append(target: Target, line: str, aim: str) -> Fix:
    source = target.span.source
    is_open = source.text.removeprefix(BOM) and not source.text.endswith("\n")
    text = ("\n" if is_open else "") + line + "\n"
    end = Span(source, len(source.text), len(source.text))
    return Fix(target, (), end, aim, [Edit(end, text.replace("\n", source.newline))])


def ensure_line(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    for target in targets:
        present = {line.strip() for line in target.span.source.text.removeprefix(BOM).split("\n")}
        lines = rule.ensure_line.strip("\n").split("\n")
        if missing := [line for line in lines if line.strip() not in present]:
            yield _append(target, "\n".join(missing), f"the file should have {missing[0]!r}")


def end_with_empty_line(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    for target in targets:
        text = target.span.source.text
        if text and not _EMPTY_LAST_LINE.search(text[-3:]):
            yield _append(target, "", "the file should end with an empty line")
