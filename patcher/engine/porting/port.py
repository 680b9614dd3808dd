"""The steps of a port. If one ladder cannot get its arm, none does."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from patcher import limits
from patcher.engine.findings import Report
from patcher.engine.ladder_messages import no_such_label
from patcher.engine.porting import PORT, sources
from patcher.engine.porting.chip_choices import ChipChoice, chip_choices
from patcher.engine.porting.chip_lists import joined_lists
from patcher.engine.porting.defaults import board_label, written_chips
from patcher.engine.porting.new_arms import LadderPort
from patcher.engine.porting.overrides import override, shared_faults
from patcher.engine.porting.renaming import Renamer
from patcher.engine.porting.survey import Survey
from patcher.engine.snapshot import Snapshot
from patcher.errors import CannotEdit
from patcher.text.source import Edit, Span
from patcher.tree.board import Board
from patcher.tree.guards import Fate, arms
from patcher.tree.ladders import ChipLadder, bare_label
from patcher.tree.leaves import literals
from patcher.tree.nodes import Tree
from patcher.tree.values import EMPTY, Literal

_NAMES_THE_DEFAULT = r"(?i)(?:default|默认)\W{0,3}(?:is |to )?\W?(%s)\b"


class Port:
    def __init__(self, start: Snapshot) -> None:
        self.snapshot = start
        self.report = Report()
        self._board: Board = start.job.context.board
        self._branch = self._board.branch
        self._sources: dict[Hashable, str] = {}  # the chip to follow, by a selector's marks
        self._ported: set[Hashable] = set()  # the ladders that have had their turn
        self._problems: list[tuple[Span, str]] = []

        if self._add_arms() and self._make(self._lists_and_defaults()):
            self._add_overrides()
            return
        self.snapshot = start
        self.report = Report()
        for span, problem in self._problems:
            self.report.add(span, "unresolved", problem)

    def _make(self, edits: Sequence[Edit]) -> bool:
        if not edits:
            return True
        edited = self.snapshot.with_edits([(PORT, edit) for edit in dict.fromkeys(edits)])
        if edited is None:
            self._refuse(edits[0].span, "the result would not parse")
            return False
        self.snapshot = edited
        return True

    def _refuse(self, span: Span, reason: str) -> None:
        text = f"--port cannot give this board an arm here: {reason}. Write one, and run again."
        self._problems.append((span, text))

    def _in_file(self, edit: Edit) -> Edit:
        edit = edit.in_file()
        if not self.snapshot.job.context.is_named(edit.span.source.path):
            raise CannotEdit(f"{edit.span.source.path} was not named")
        return edit

    # Arms.

    def _add_arms(self) -> bool:
        """An arm may hold ladders of its own, and a new row may settle another ladder's test."""
        for _ in range(limits.PORT_ROUNDS):
            self._problems = []
            arms_by_ladder = self._outermost_arms()
            if not arms_by_ladder:
                return not self._problems
            self._ported.update(arms_by_ladder)
            edits = list(chain.from_iterable(arms_by_ladder.values()))
            if not self._make(edits):
                return False
        self._refuse(edits[0].span, "its ladders are nested too deeply")
        return False

    def _outermost_arms(self) -> dict[Hashable, list[Edit]]:
        survey = Survey(self.snapshot)
        by_depth: dict[int, dict[Hashable, list[Edit]]] = {}
        for choice in self._relevant_choices(survey):
            if self._lacks_the_branch(choice, survey):
                continue
            source = self._source_for(choice, survey)
            for tree, ladder in choice.visits:
                key = self.snapshot.place(ladder.home.at_start()), ladder.labels
                if key in self._ported:
                    self._check_has_arm(choice, ladder)
                    continue
                try:
                    edits = list(
                        map(self._in_file, self._arms_for(tree, ladder, choice, source, survey))
                    )
                except CannotEdit as reason:
                    self._refuse(ladder.span, str(reason))
                    continue
                if edits:
                    by_depth.setdefault(len(arms(ladder.guards, *Fate)), {}).setdefault(key, edits)
        return by_depth[min(by_depth)] if by_depth else {}

    def _check_has_arm(self, choice: ChipChoice, ladder: ChipLadder) -> None:
        """A ladder that looks as it did was copied whole, as an `if` without an `else` is."""
        if not any(each.own for each in choice.ladders):
            self._refuse(ladder.span, "its labels hold more than a chip's name")

    def _lacks_the_branch(self, choice: ChipChoice, survey: Survey) -> bool:
        if not self._branch or any(ladder.label_for(self._branch) for ladder in choice.ladders):
            return False
        if sources.needs_a_source(choice, survey, self._board):
            self._problems.append(
                (choice.ladders[0].span, no_such_label(self._branch, choice.labels))
            )
        return True

    def _relevant_choices(self, survey: Survey) -> list[ChipChoice]:
        """A script's only selector counts, even if no word of the tool is seen to depend on it."""
        choices = chip_choices(self.snapshot)
        deciding = list(filter(survey.decides_the_build, choices))
        if not deciding and len(choices) == 1 and survey.has_targets:
            return choices
        return deciding

    def _source_for(self, choice: ChipChoice, survey: Survey) -> str | None:
        source = next((self._sources[mark] for mark in choice.marks if mark in self._sources), None)
        if not source and sources.needs_a_source(choice, survey, self._board):
            source = self._branch or sources.nearest_label(choice.ladders, survey, self._board)
        if source:
            self._sources.update(dict.fromkeys(choice.marks, source))
        return source

    def _arms_for(
        self, tree: Tree, ladder: ChipLadder, choice: ChipChoice, source: str | None, survey: Survey
    ) -> list[Edit]:
        theirs = ladder.label_for(source) if source and not ladder.own else None
        if not theirs and sources.lacks_an_arm(ladder, survey):
            theirs = ladder.label_for(self._branch or "")
            theirs = theirs or sources.nearest_label([ladder], survey, self._board)
        if not theirs and not sources.shares_a_fault(ladder, survey):
            return []

        like = theirs or next(filter(self._board.is_chip, ladder.labels))
        label = self._label_in(ladder, choice, bare_label(like))
        renamer = Renamer(tree, self.snapshot.job.context, self.report)
        port = LadderPort(ladder, label, survey, renamer)
        edits = list(port.following(theirs)) if theirs else []
        return edits or list(port.on_its_own())

    def _label_in(self, ladder: ChipLadder, choice: ChipChoice, like: str) -> str:
        """The one that other ladders have for the board, if they know the other chip so too."""
        for other in (ladder, *choice.ladders):
            own = [bare_label(label) for label in other.labels if self._board.is_named(label)]
            if own and (other is ladder or like in map(bare_label, other.labels)):
                return own[0]
        return self._board.label_like(like)

    def _add_overrides(self) -> None:
        """Each is kept only if the board then no longer gets the value that all chips share."""
        faults = shared_faults(self.snapshot)
        for place in list(faults)[: limits.PORT_OVERRIDES]:
            edit = override(faults[place]) if place in faults else None
            if not edit:
                continue
            with suppress(CannotEdit):
                edited = self.snapshot.with_edits([(PORT, self._in_file(edit))])
                left = shared_faults(edited) if edited else faults
                if edited and place not in left:
                    self.snapshot, faults = edited, left

    # What says which chips there are.

    def _lists_and_defaults(self) -> list[Edit]:
        survey, board = Survey(self.snapshot), self._board
        edits: list[Edit] = []
        chips: set[str] = set()
        built: list[Literal] = []
        for choice in self._relevant_choices(survey):
            others = [
                each for each in choice.labels if board.is_chip(each) and not board.is_named(each)
            ]
            chips.update(bare_label(label).lower() for label in others)
            written = written_chips(choice, board)
            for each in written:
                built += each.picked
                for default in each.defaults:
                    edits += _new_default(default, board_label(choice, board, default.text))
            if self._ported and not any(each.defaults or each.picked for each in written):
                self._say_what_to_pass(choice)
        for tree in self.snapshot.trees if survey.has_targets else ():
            edits += joined_lists(tree, board, chips, built, is_new=bool(self._ported))
        return list(self._those_that_can_be_made(edits))

    def _those_that_can_be_made(self, edits: Sequence[Edit]) -> Iterator[Edit]:
        for edit in edits:
            try:
                yield self._in_file(edit)
            except CannotEdit as reason:
                text = f"this should name the board, but {reason}. Change it by hand."
                self.report.add(edit.span, "unresolved", text)

    def _say_what_to_pass(self, choice: ChipChoice) -> None:
        for ladder in choice.ladders:
            written = [each.text for each in literals(ladder.subject or EMPTY)]
            if ladder.subject and not any(map(self._board.is_named, written)):
                label = board_label(choice, self._board)
                text = f"this has no default chip. Pass {label} to build for this board."
                self.report.add_side_effect(ladder.span, text)
                return


def _new_default(default: Literal, label: str) -> Iterator[Edit]:
    """With the help text beside it."""
    yield Edit(default.span, label)
    source, _, end = default.span
    nearby = "\n".join(source.text[end : end + 400].split("\n")[:4]).partition("add_argument")[0]
    said = re.search(_NAMES_THE_DEFAULT % re.escape(default.text), nearby)
    if said and re.search(r"help\s*=|#", nearby[: said.start()]):
        yield Edit(Span(source, end + said.start(1), end + said.end(1)), label)
