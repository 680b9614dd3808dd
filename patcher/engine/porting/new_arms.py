"""The edits after which the board does in one ladder what another chip does there."""

import re
from collections.abc import Iterator

from patcher.engine.porting.renaming import Renamer
from patcher.engine.porting.survey import Survey
from patcher.errors import CannotEdit
from patcher.languages.arm_text import NOT_WRITTEN_OUT, is_only_a_list, written
from patcher.text.source import Edit, Span
from patcher.tree.comparisons import Is
from patcher.tree.guards import Fate
from patcher.tree.ladders import ChipLadder, NewArm


class LadderPort:
    def __init__(self, ladder: ChipLadder, label: str, survey: Survey, renamer: Renamer) -> None:
        """`label` is the board's, as this script would write it."""
        self._ladder = ladder
        self._label = label
        self._survey = survey
        self._renamer = renamer
        self._ours = ladder.with_fate(Fate.SHARED)

    def following(self, source: str) -> Iterator[Edit]:
        """`source` is the other chip's label in this ladder. Raises CannotEdit."""
        ladder = self._ladder
        theirs = ladder.taken_by(source)
        for index in sorted(theirs - self._ours):
            before = min(each for each in self._ours if each > index or each not in theirs)
            is_named = any(each.label == source for each in ladder.compared_in(index))
            test = index if is_named else before
            has_work = self._survey.work_in(ladder, [index])
            if has_work or (is_named and not self._lists_several(index)):
                yield self._copy(index, self._comparison(test, source), before)
            else:
                yield self._join(test, source)

    def on_its_own(self) -> Iterator[Edit]:
        """A copy of each arm that the board shares with others, and that has to change."""
        ladder = self._ladder
        for index in sorted(self._ours):
            if not self._survey.work_in(ladder, [index]):
                continue
            own = [each for each in ladder.compared_in(index) if each.label in ladder.own]
            model = (own or ladder.compared_in(index) or ladder.compared_in(0))[:1]
            if not model:
                raise CannotEdit(NOT_WRITTEN_OUT)
            yield self._copy(index, model[0], before=index)
            if own and own[0].label == self._label and own[0].written:
                yield from _out_of_its_list(own[0].written.label)

    def _lists_several(self, index: int) -> bool:
        ladder = self._ladder
        return len(ladder.compared_in(index)) > 1 and is_only_a_list(ladder.tests[index])

    def _comparison(self, index: int, label: str) -> Is:
        for comparison in self._ladder.compared_in(index):
            if comparison.label == label:
                return comparison
        raise CannotEdit("its tests are too mixed")

    def _join(self, index: int, source: str) -> Edit:
        """After the last label of that test that is written like the source's."""
        model = self._comparison(index, source)
        for later in self._ladder.compared_in(index):
            if (
                later.written
                and later.written.is_written_out
                and later.label.count("*") == source.count("*")
            ):
                model = later
        return written(model).join(model.label, self._label)

    def _copy(self, index: int, model: Is, before: int) -> Edit:
        writer = self._ladder.writer
        if not writer:
            raise CannotEdit("patcher cannot write an arm into this kind of branch")
        old = model.label if index in self._ladder.taken_by(model.label) else ""
        body = self._renamer.renamed(writer.body(index), old, self._label)
        return writer.insert(NewArm(self._label, model, body, index, before))


def _out_of_its_list(label: Span) -> Iterator[Edit]:
    """From among the patterns of a `case`. In another test it stays, and is never reached."""
    text = label.source.text
    before = re.search(r"(?<![| \t])[ \t]*\|[ \t]*\Z", text[max(label.start - 20, 0) : label.start])
    after = re.compile(r"[ \t]*\|(?!\|)[ \t]*").match(text, label.end)
    if after:
        yield Edit(label.up_to(after.end()), "")
    elif before:
        yield Edit(Span(label.source, label.start - len(before[0]), label.end), "")
