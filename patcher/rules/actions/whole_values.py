"""Giving a target another value as a whole, for `set`, `map` and `at-most`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.recipe.constants import Constant, as_text, words_of
from patcher.rules.actions.proposals import (
    Proposal,
    fix_or_remark,
    remark,
    shown,
    too_many_values,
    unseen,
)
from patcher.rules.actions.respell import literals_only, respell
from patcher.rules.targets import FlagTarget, KeywordTarget, Target
from patcher.text.source import Edit
from patcher.tree.list_items import items_of
from patcher.tree.nodes import Keyword
from patcher.tree.values import Literal, Pieces, options_of, text_of, unknowns
from patcher.tree.word_edits import add_words, remove_words


class ValueChange(NamedTuple):
    wanted: Callable[[str], Constant | None]  # for an old text; None if that stays
    advice: str
    # It changes whatever stands there, so it must be sure that the word is the value.
    is_by_position: bool
    keeps_text: bool = False  # a new number is written as text where the old one was

    def propose(self, target: Target) -> Iterator[Proposal]:
        if not target.value.complete:
            yield too_many_values(target)
            return
        if isinstance(target, FlagTarget) and not target.found.spellings:
            text = f"{target.label} has no value here. Give it {self.advice}."
            yield remark(target, (), "warning", text)

        remaining = list(target.value.spellings)
        if isinstance(target, KeywordTarget) and target.keyword:
            yield from self._replace_objects(target, target.keyword, remaining)
        for pieces in remaining:
            new = self.wanted(text_of(pieces))
            if unknowns(pieces):
                yield from unseen(target, pieces, self.advice)
            elif new is not None and as_text(new) != text_of(pieces):
                aim = f"{target.label} should be {as_text(new)}, not {shown(pieces)}"
                yield fix_or_remark(target, pieces, aim, partial(self._edits, target, pieces, new))

    def _replace_objects(
        self, target: Target, keyword: Keyword, remaining: list[Pieces]
    ) -> Iterator[Proposal]:
        """A value that is not text, or is to become something else, is replaced as code.

        The spellings that this deals with are taken out of `remaining`.
        """
        for option in options_of(keyword.value):
            own = [pieces for pieces in keyword.spellings(option)[0] if pieces in remaining]
            if not own or any(map(unknowns, own)):
                continue
            new = self.wanted(text_of(own[0]))
            may_be_text = isinstance(new, str) or self.keeps_text
            if new is None or (may_be_text and keyword.is_text(option)):
                continue
            remaining[:] = [pieces for pieces in remaining if pieces not in own]
            if not keyword.equals(option, new):
                aim = f"{target.label} should be {as_text(new)}"
                yield fix_or_remark(target, own[0], aim, partial(keyword.assign, option, new))

    def _edits(self, target: Target, pieces: Pieces, new: Constant) -> list[Edit]:
        is_doubtful = any(isinstance(piece, Literal) and piece.doubtful for piece in pieces)
        if is_doubtful and self.is_by_position:
            raise CannotEdit("it is not certain which word is the value")
        if isinstance(target, FlagTarget) and target.flag.words:
            return _word_by_word(target, pieces, several_words(new))
        return respell(pieces, as_text(new))


def several_words(value: Constant) -> list[str]:
    """For a flag whose value has several."""
    return value.split() if isinstance(value, str) else words_of(value)


def _word_by_word(target: FlagTarget, pieces: Pieces, new: Sequence[str]) -> list[Edit]:
    old = items_of(pieces, separators=())
    edits = []
    for item, word in zip(old, new, strict=False):
        if item.text != word:
            edits += respell(item.pieces, word)
    if len(new) > len(old):
        if not old or target.found.is_joined:
            raise CannotEdit("there is no place for another word")
        edits.append(add_words(literals_only(old[-1].pieces)[-1], new[len(old) :]))
    for item in old[len(new) :]:
        edits.append(remove_words(literals_only(item.pieces)[0], 1))
    return edits
