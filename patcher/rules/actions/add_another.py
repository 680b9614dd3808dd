"""`add-another`: a flag that may be repeated is given once more, with this value."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from patcher.errors import CannotEdit
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, Reach
from patcher.rules.actions.proposals import Proposal, fix_or_remark, too_many_values, unseen
from patcher.rules.actions.respell import literals_only
from patcher.rules.targets import FlagTarget
from patcher.text.source import Edit
from patcher.tree.cursor import END, reach
from patcher.tree.values import Literal, Pieces, text_of
from patcher.tree.word_edits import add_words

# What may stand between the pieces of a flag and its value, if they are written as one phrase.
_FILLER = " \t\r\n\\'\",="


class AddAnother(Action):
    name = "add-another"
    keys = {name: Key(str, "Where the flag is given, it is given once more with this value", "")}
    works_on = (FlagTarget,)
    reach = Reach.WORDS
    reads_value = True

    def propose(self, targets: Sequence[FlagTarget]) -> Iterator[Proposal]:
        by_call: dict[Hashable, list[FlagTarget]] = {}
        for target in targets:
            by_call.setdefault(target.owner, []).append(target)
        for flags in by_call.values():
            yield from self._on_one_call(flags)

    def _on_one_call(self, flags: Sequence[FlagTarget]) -> Iterator[Proposal]:
        new: str = self._written
        if any(text_of(pieces) == new for flag in flags for pieces in flag.value.spellings):
            return
        doubts: list[Proposal] = []
        for flag in flags:
            if not flag.value.complete:
                doubts.append(too_many_values(flag))
            for pieces in flag.value.spellings:
                doubts += unseen(flag, pieces, f"{new} among its values")
        if doubts:
            yield from doubts
            return
        for flag in _neighbours(flags):
            aim = f"the call should also have {flag.label} {new}"
            yield fix_or_remark(flag, flag.found.name, aim, partial(_edits, flag, new))


def _neighbours(flags: Sequence[FlagTarget]) -> list[FlagTarget]:
    """Beside which it goes: the last that is on every path, or else the first of each path."""
    arguments = flags[0].on.arguments
    for flag in reversed(flags):
        if END not in reach([arguments], {flag.found.start}.__contains__):
            return [flag]
    starts = {flag.found.start for flag in flags}
    reached = set(reach([arguments], starts.__contains__))
    return [flag for flag in flags if flag.found.start in reached]


def _edits(flag: FlagTarget, new: str) -> list[Edit]:
    name = literals_only([piece for piece in flag.found.name if not piece.has_breaks])
    written_name = text_of(name)
    if len(name) < len(flag.found.name) or not flag.found.spellings:
        raise CannotEdit("it is not a flag of one word with a value")
    end = _end_of_phrase(name[-1], flag.found.spellings)
    if end and flag.found.is_joined:
        return [add_words(end, [f"{written_name}={new}"])]
    if end:
        return [add_words(end, [written_name, new])]

    # The value is written somewhere else, where no words may be added.
    if flag.found.is_joined and not name[-1].is_among_words:
        return [add_words(name[-1], [f"{written_name}={new}"])]
    return [add_words(name[-1], [new, written_name])]


def _end_of_phrase(name: Literal, spellings: Sequence[Pieces]) -> Literal | None:
    """The last piece of the value, if all of it is written right after the name."""
    if len(spellings) > 1:
        return None
    phrase = [name, *literals_only(spellings[0])]
    for one, following in pairwise(phrase):
        source, _, end = one.span
        if following.span.source is not source or following.span.start < end:
            return None
        if source.text[end : following.span.start].strip(_FILLER):
            return None
    return phrase[-1]
