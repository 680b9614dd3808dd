"""The other chip's name, where it stands in the text of an arm that is copied."""

import os
import re
from collections.abc import Sequence
from functools import cached_property

from patcher.engine.findings import Report
from patcher.engine.ledger.accounts import Accounts
from patcher.errors import CannotEdit
from patcher.languages.context import Context
from patcher.languages.embedded import STAND_IN
from patcher.text.source import Span
from patcher.tree.ladders import bare_label
from patcher.tree.leaves import literals
from patcher.tree.letter_case import in_case_of
from patcher.tree.nodes import Tree

_PATH_CHARACTERS = r"[\w./${}-]*"


class Renamer:
    """Text is renamed, as is a file that is not there yet. Code and existing files are not."""

    def __init__(self, tree: Tree, context: Context, report: Report) -> None:
        self._tree = tree
        self._accounts = Accounts(tree)
        self._context = context
        self._report = report

    def renamed(self, body: Span, old: str, new: str) -> str:
        if STAND_IN in body.text:
            raise CannotEdit("values are filled into that arm")
        names = self._chips_set_in(body)
        if old and not re.search(r"[*?\[]", bare_label(old)):
            names[bare_label(old).lower()] = new
        names = {name: label for name, label in names.items() if name != label.lower()}
        if not names:
            return body.text

        def replacement(found: re.Match[str]) -> str:
            place = Span(body.source, body.start + found.start(), body.start + found.end())
            label = in_case_of(found[0], names[found[0].lower()])
            return label if self._may_rename(place, new) else found[0]

        any_name = "|".join(map(re.escape, names))
        return re.sub(rf"(?ai)(?<![a-z])(?:{any_name})(?![0-9a-z])", replacement, body.text)

    def _chips_set_in(self, body: Span) -> dict[str, str]:
        """Those that the arm picks for another ladder, each with the board's label for it."""
        board = self._context.board
        subjects = [ladder.subject for ladder in self._tree.ladders if ladder.subject]
        chips = [each.text for each in literals(*subjects) if body.holds(each.span)]
        return {chip.lower(): board.label_like(chip) for chip in filter(board.is_chip, chips)}

    def _may_rename(self, place: Span, new: str) -> bool:
        accounts, offset = self._accounts, (place.source, place.start)
        if accounts.inert.hold(*offset):
            return True
        word = _word_around(place)
        is_text = accounts.evaluated.hold(*offset) and word.anchor not in self._program_words
        is_a_path = "." in word.text.strip(".") or "/" in word.text
        if is_text and not is_a_path:
            return True
        is_an_input = "/" in word.text[place.end - word.start :] or self._exists(word)
        if is_text and not is_an_input:
            text = (
                f"the arm for {new} has its own name in place of {word.text}. Check that it fits."
            )
            self._report.add_side_effect(place, text)
            return True
        text = f"the arm for {new} is a copy of this one, and still uses {word.text}. Check that."
        self._report.add_side_effect(place, text)
        return False

    @cached_property
    def _program_words(self) -> Sequence[Span]:
        return [call.span.anchor for call in self._tree.calls if call.programs]

    def _exists(self, word: Span) -> bool:
        project = self._context.project
        if not project:
            return False
        folder = os.path.dirname(os.path.abspath(word.source.path))
        path = re.sub(r".*(?:\$\w+|\})/?", "", word.text)
        for start in project.folders.around(folder):
            if project.folders.has_file(os.path.normpath(os.path.join(start, path))):
                return True
        return False


def _word_around(place: Span) -> Span:
    text = place.source.text
    before = re.search(_PATH_CHARACTERS + r"\Z", text[max(place.start - 200, 0) : place.start])
    after = re.compile(_PATH_CHARACTERS).match(text, place.end)
    assert before and after
    return Span(place.source, place.start - len(before[0]), after.end())
