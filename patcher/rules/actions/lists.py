"""What `replace-item`, `remove-item` and `add-item` share.

One written item may be part of many lists, one for each path and each call. So every list is
looked at before any item is decided.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.rules.actions.proposals import Proposal, fix_or_remark, remark, shown, unseen
from patcher.rules.actions.respell import literals_only
from patcher.rules.fault_patterns import FaultPattern
from patcher.rules.targets import Target
from patcher.text.source import Edit
from patcher.tree.list_items import ListItem, items_of
from patcher.tree.values import Literal, Pieces
from patcher.tree.word_edits import remove_element, remove_leading_word, remove_words


class SpelledList(NamedTuple):
    target: Target
    pieces: Pieces
    items: list[ListItem]


def lists_of(targets: Sequence[Target]) -> list[SpelledList]:
    lists = []
    for target in targets:
        for pieces in target.value.spellings:
            lists.append(SpelledList(target, pieces, items_of(pieces, target.value.separators)))
    return lists


def not_followed(
    lists: Sequence[SpelledList], faulty: FaultPattern, advice: str
) -> Iterator[Proposal]:
    """The unknown parts of the lists, and faulty values that are only a part of an item."""
    for target, pieces, items in lists:
        yield from unseen(target, pieces, advice)
        for item in items:
            found = faulty.in_text(item.text.replace("\0", " "))
            if found and not item.matches_any(faulty.globs):
                text = (
                    f"{found[0][0]} is inside {shown(item.pieces)}, not an item of {target.label} "
                    "on its own. Check it by hand."
                )
                yield remark(target, item.pieces, "unresolved", text)


def leaving_aim(target: Target, item: ListItem) -> str:
    return f"{item.text} should leave {target.label}"


def take_out(target: Target, item: ListItem, staying: Sequence[ListItem]) -> Proposal:
    edits = partial(_without_item, item, staying)
    return fix_or_remark(target, item.pieces, leaving_aim(target, item), edits)


def _without_item(item: ListItem, staying: Sequence[ListItem]) -> list[Edit]:
    """An item goes with one of its separators, which must be written in the same place."""
    written = literals_only(item.pieces)
    # At the start of the list, the separator before an item goes with the item before.
    sides = []
    if item.number > staying[0].number:
        sides.append(item.before)
    if item.number < staying[-1].number:
        sides.append(item.after)
    for side in sides:
        if any(piece.has_breaks for piece in side):
            is_leading = item.number < staying[0].number
            return [remove_leading_word(written[0]) if is_leading else remove_words(written[0], 1)]
        going = [*literals_only(side), *written]
        if all(piece.quote and piece.words_around == written[0].words_around for piece in going):
            return [piece.erase() for piece in going]

    # The script joins the elements of an array, so the separators are not written at all.
    separators = (*item.before, *item.after)
    is_joined = not any(isinstance(piece, Literal) and piece.quote for piece in separators)
    if is_joined and len(written) == 1:
        return [remove_element(written[0])]
    raise CannotEdit("it and its separator are written in different places")
