"""`-i`: asking about each change."""

import sys
from collections.abc import Iterator, Mapping, Sequence

from patcher.batch.results import FileResult
from patcher.cli import output, streams
from patcher.engine.porting import PORT, WHY_PORT
from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.front_ends import analyse
from patcher.rules.index import RuleIndex
from patcher.rules.rule import Recipe
from patcher.text import diff
from patcher.text.changes import Change, apply_changes
from patcher.text.source import Source

_ANSWERS = ("yes", "no", "all", "quit")
_HELP = """\
y - make this change
n - do not make this change
a - make this change and all the later ones
q - quit; keep the changes accepted so far, and make no later one"""


class Reviewer:
    """The answers all and quit also hold for the later recipes of a run."""

    def __init__(self) -> None:
        self.declined = 0
        self._answer = ""

    def review(self, results: Sequence[FileResult], recipe: Recipe) -> None:
        """Leaves in each result the changes that the user accepts."""
        reasons = {rule.id: rule.why for rule in recipe.rules} | {PORT: WHY_PORT}
        questions = {result: list(_questions(result)) for result in results if result.changes}
        total = sum(map(len, questions.values()))
        formats = RuleIndex(recipe.rules).config_formats
        parsing_only = Context(concerns=lambda code: False, config_formats=formats)
        number = 0
        for result, on_this_file in questions.items():
            accepted: list[Change] = []
            for changes in on_this_file:
                number += 1
                if self.is_asking:
                    _show(result, changes, reasons)
                    self._answer = _ask(f"({number}/{total}) Make this change [y,n,a,q,?]? ")
                if self._answer in ("yes", "all"):
                    accepted += changes
                else:
                    self.declined += 1
            _keep_only(result, accepted, parsing_only)

    @property
    def is_asking(self) -> bool:
        return self._answer not in ("all", "quit")


def _questions(result: FileResult) -> Iterator[list[Change]]:
    """What one rule does on the same lines stands or falls together."""
    for lines in diff.changed_lines(result.text, result.changes):
        by_rules: dict[tuple[str, ...], list[Change]] = {}
        for change in lines.changes:
            by_rules.setdefault(change.rules, []).append(change)
        yield from by_rules.values()


def _show(result: FileResult, changes: Sequence[Change], reasons: Mapping[str, str]) -> None:
    output.say(f"\n{output.visible(result.path)}")
    output.diff(diff.hunks(result.text, changes), result.encode, sys.stderr)
    for why in dict.fromkeys(reasons[rule] for rule in changes[0].rules):
        output.say(f"why: {output.visible(why)}")


def _ask(prompt: str) -> str:
    while True:
        output.say(prompt, end="")
        line = _read_answer()
        if not line or not sys.stdin.isatty():  # no Enter was echoed
            output.say("")
        if not line:
            return "quit"
        typed = line.decode(errors="replace").strip().lower()
        for answer in _ANSWERS:
            if typed and answer.startswith(typed):
                return answer
        output.say(_HELP)


def _read_answer() -> bytes:
    failure = streams.failure(sys.stderr)  # nobody can answer a question that was not shown
    if not failure:
        try:
            return sys.stdin.buffer.readline()
        except OSError as error:
            failure = error
    output.say("")
    raise PatcherError(f"cannot ask: {failure.strerror}. Nothing was written. Run without -i.")


def _keep_only(result: FileResult, accepted: list[Change], context: Context) -> None:
    is_partial = 0 < len(accepted) < len(result.changes)
    result.changes = sorted(accepted)
    result.right = False
    if is_partial and _would_break(result, context):
        result.fail(PatcherError("those changes alone would break this file. Accept all or none."))


def _would_break(result: FileResult, context: Context) -> bool:
    new = Source(result.path, apply_changes(result.text, result.changes))
    try:
        unread = analyse(new, result.language, context).unread
        return unread > analyse(Source(result.path, result.text), result.language, context).unread
    except PatcherError:
        return True
