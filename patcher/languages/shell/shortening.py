"""Reading a script again after an edit, without the statements that could not matter before it.

Each stretch of such statements is read as `x #...`, a filler that keeps all offsets. That is right
only if the edit cannot have tied them to the rest, so any doubt leads to a whole reading.
"""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import NamedTuple

from patcher.languages.context import Revision
from patcher.languages.shell.code import Code
from patcher.languages.shell.statement_texts import StatementText
from patcher.text.changes import Change, apply_changes
from patcher.text.ranges import Range, Ranges
from patcher.text.source import Source

_FILLER = "x #"
# It has no expansion, quote or operator.
_PLAIN_TEXT = re.compile(r"[\w .,:=/+@-]*", re.ASCII)
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_WORD_CHARACTER = re.compile(r"\w", re.ASCII)


class Shortened(NamedTuple):
    code: Code
    stretches: list[Range]  # those that were left out


def idle_stretches(code: Code, needed: Collection[StatementText]) -> list[Range]:
    """Runs of the other statements. None has a part of a here-document or shares a line onward."""
    statements = code.texts.statements
    stretches: list[Range] = []
    is_in_a_run = False
    taken_up_to = 0  # by the statements so far, and their here-documents
    for each, following in zip_longest(statements, statements[1:]):
        _, start, end = each.spans[0]
        last_end = max(span.end for span in each.spans) if len(each.spans) > 1 else end
        waits_for_body = last_end > end
        is_line_shared = following and "\n" not in code.source.text[end : following.spans[0].start]
        is_idle = not (each in needed or waits_for_body or is_line_shared or start < taken_up_to)
        if is_idle and is_in_a_run:
            stretches[-1] = stretches[-1][0], end
        elif is_idle:
            stretches.append((start, end))
        is_in_a_run = is_idle
        taken_up_to = max(taken_up_to, last_end)
    return [(start, end) for start, end in stretches if end - start >= len(_FILLER)]


def shortened_code(source: Source, revision: Revision) -> Shortened | None:
    """None if the script has to be read whole."""
    if not revision.idle or not _leaves_idle_code_alone(revision):
        return None
    stretches = _moved(revision.idle, revision.changes)
    idle_text = "\n".join(source.text[start:end] for start, end in stretches)
    if any(name in idle_text for name in _edited_names(source.text, revision.changes)):
        return None

    fillers = [Change(start, end, _FILLER.ljust(end - start), ()) for start, end in stretches]
    code = Code(source, apply_changes(source.text, fillers))
    # A filler that has joined a neighbour shows that the edit changed where statements end.
    found = {(statement.start, statement.end) for statement in code.statements}
    if any((start, start + 1) not in found for start, _ in stretches):
        return None
    return Shortened(code, stretches)


def _leaves_idle_code_alone(revision: Revision) -> bool:
    idle = Ranges(revision.idle)
    for change in revision.changes:
        replaced = revision.text[change.start : change.end]
        if not _PLAIN_TEXT.fullmatch(replaced + change.text):
            return False
        if idle.touch(change.start, change.end):
            return False
    return True


def _moved(stretches: Sequence[Range], changes: Sequence[Change]) -> list[Range]:
    """To where they lie after the changes."""
    moved = []
    waiting = list(reversed(changes))
    growth = 0
    for start, end in stretches:
        while waiting and waiting[-1].start < start:
            growth += waiting.pop().growth
        moved.append((start + growth, end + growth))
    return moved


def _edited_names(text: str, changes: Sequence[Change]) -> set[str]:
    """The names in the new text that the changes wrote, or wrote a part of."""
    names: set[str] = set()
    growth = 0
    for change in changes:
        start = change.start + growth
        end = start + len(change.text)
        while start > 0 and _WORD_CHARACTER.match(text, start - 1):
            start -= 1
        while _WORD_CHARACTER.match(text, end):
            end += 1
        names.update(_NAME.findall(text, start, end))
        growth += change.growth
    return names
