"""`add-item`: the list gets an item, with the list's own separator."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from patcher.errors import CannotEdit
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, Reach
from patcher.rules.actions.lists import SpelledList, lists_of
from patcher.rules.actions.proposals import Proposal, fix_or_remark, too_many_values, unseen
from patcher.rules.actions.respell import literals_only, respell
from patcher.rules.targets import KeyTarget, KeywordTarget, ValueTarget
from patcher.text.source import Edit
from patcher.tree.entries import Entry
from patcher.tree.list_items import ListItem
from patcher.tree.values import text_of, unknowns
from patcher.tree.word_edits import add_words


class AddItem(Action):
    name = "add-item"
    keys = {name: Key(str, "The list gets this item", "")}
    works_on = (ValueTarget,)
    reach = Reach.VALUE
    reads_value = True

    def propose(self, targets: Sequence[ValueTarget]) -> Iterator[Proposal]:
        new: str = self._written
        for target in targets:
            if not target.value.complete:
                yield too_many_values(target)

        lacking = []
        places = _Places()
        for each in lists_of([target for target in targets if target.value.complete]):
            if any(item.text == new for item in each.items):
                places.in_lists_that_have_it.update(item.place for item in each.items)
            elif each.items and not _written_items(each):
                yield from unseen(each.target, each.pieces, f"a list with {new}")
            else:
                lacking.append(each)
                places.in_lacking_lists.update(item.place for item in each.items)

        for each in lacking:
            aim = f"{each.target.label} should have {new}"
            entry = each.target.entry if isinstance(each.target, KeyTarget) else None
            if entry and (entry.is_null or not entry.takes_items or not each.pieces):
                yield fix_or_remark(each.target, each.pieces, aim, partial(_start, entry, new))
            elif each.items:
                item = places.choose(_written_items(each))
                edits = partial(_append, each, item, new)
                yield fix_or_remark(each.target, item.pieces, aim, edits)
            else:
                yield fix_or_remark(each.target, each.pieces, aim, partial(_fill, each, new))


class _Places:
    """After which written item the new one goes: where it serves most lists, and each only once."""

    def __init__(self) -> None:
        self.in_lists_that_have_it: set[tuple[object, ...]] = set()
        self.in_lacking_lists: Counter[tuple[object, ...]] = Counter()
        self._chosen: set[tuple[object, ...]] = set()

    def choose(self, items: Sequence[ListItem]) -> ListItem:
        """Of equally good ones, the last."""
        item = max(reversed(items), key=self._merit)
        self._chosen.add(item.place)
        return item

    def _merit(self, item: ListItem) -> tuple[bool, bool, int]:
        place = item.place
        makes_no_duplicate = place not in self.in_lists_that_have_it
        return place in self._chosen, makes_no_duplicate, self.in_lacking_lists[place]


def _written_items(whole: SpelledList) -> list[ListItem]:
    return [item for item in whole.items if not unknowns(item.pieces)]


def _start(entry: Entry, new: str) -> list[Edit]:
    if not entry.is_null and not entry.takes_items:
        raise CannotEdit("it is not a list of single values")
    return entry.assign(entry.value, (new,))


def _fill(empty: SpelledList, new: str) -> list[Edit]:
    if isinstance(empty.target, KeywordTarget) and not empty.pieces:
        raise CannotEdit("the list is empty")
    return respell(empty.pieces, new)


def _append(whole: SpelledList, item: ListItem, new: str) -> list[Edit]:
    last = literals_only(item.pieces)[-1]
    separators = whole.target.value.separators
    own_separator = whole.items[0].after if len(whole.items) > 1 else ()
    if not separators or any(piece.has_breaks for piece in own_separator):
        return [add_words(last, [new])]
    if last.doubtful:
        raise CannotEdit("it is not certain which word is the list")
    separator = text_of(own_separator) or separators[0]
    return [last.rewrite(last.text + separator + new)]
