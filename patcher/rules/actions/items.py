"""`replace-item`, `remove-item` and `add-item`.

One written item may be part of many lists, one for each path and each call. So every list is
looked at before any item is decided.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.recipe.model import Rule
from patcher.rules.actions.proposals import Proposal, propose, remark, shown, unseen
from patcher.rules.actions.respell import literals_only, respell
from patcher.rules.actions.values import too_many
from patcher.rules.fault_patterns import Faults
from patcher.rules.targets import Target
from patcher.text.source import Edit
from patcher.tree.list_items import Item, items_of
from patcher.tree.values import Break, Pieces, literals, text_of, unknowns
from patcher.tree.word_edits import add_words, remove_element, remove_words


class _List(NamedTuple):
    target: Target
    pieces: Pieces
    items: list[Item]


def _lists(targets: Sequence[Target]) -> list[_List]:
    return [
        _List(t, pieces, items_of(pieces, t.separators)) for t in targets for pieces in t.spellings
    ]


def _not_followed(rule: Rule, lists: list[_List], advice: str) -> Iterator[Proposal]:
    faults, globs = Faults(rule), [*rule.replace_item, *rule.remove_item]
    for target, pieces, items in lists:
        yield from unseen(target, pieces, advice)
        for item in items:
            found = next(faults.in_text(item.text.replace("\0", " ")), None)
            if found and not any(map(item.matches, globs)):
                text = (
                    f"{found[0]} is inside {shown(item.pieces)}, not an item of {target.label} on "
                    "its own. Check it by hand."
                )
                yield remark(target, item.pieces, "unresolved", text)


def replace_item(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    def result(item: Item) -> str:
        return next(
            (new for glob, new in rule.replace_item.items() if item.matches(glob)), item.text
        )

    lists = _lists(targets)
    advice = ", ".join(f"{new} in place of {old}" for old, new in rule.replace_item.items())
    yield from _not_followed(rule, lists, advice)
    # An item goes, and is not replaced, only if that would make a duplicate in each of its lists.
    hidden = [unknown for each in lists for unknown in unknowns(each.pieces)]
    in_unseen_lists = {literal.word for literal in literals(*hidden, deep=True)}
    needed = set()
    for target, _, items in lists:
        present = {item.text for item in items if result(item) == item.text}
        for item in items:
            is_shared = any(getattr(p, "word", None) in in_unseen_lists for p in item.pieces)
            if result(item) not in present or is_shared or not target.complete:
                needed.add(item.place)
            present.add(result(item))
    for each in lists:
        staying = [i.number for i in each.items if result(i) == i.text or i.place in needed]
        for item in each.items:
            if result(item) != item.text and item.place not in needed:
                aim = f"{item.text} should leave {each.target.label}"
                yield propose(each.target, item.pieces, aim, partial(_take_out, item, staying))
            elif result(item) != item.text:
                aim = f"{item.text} in {each.target.label} should be {result(item)}"
                yield propose(
                    each.target, item.pieces, aim, partial(respell, item.pieces, result(item))
                )


def remove_item(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    lists = _lists(targets)
    yield from _not_followed(rule, lists, f"no {', '.join(rule.remove_item)}")
    going = [[i for i in each.items if any(map(i.matches, rule.remove_item))] for each in lists]
    last_ones = {
        item.place
        for each, items in zip(lists, going, strict=True)
        if len(items) == len(each.items)
        for item in items
    }
    for each, items in zip(lists, going, strict=True):
        leaving = {item.number for item in items}
        staying = [item.number for item in each.items if item.number not in leaving]
        for item in items:
            aim = f"{item.text} should leave {each.target.label}"
            if item.place in last_ones:
                text = f"{aim}, but that would leave the list empty. Choose another item."
                yield remark(each.target, item.pieces, "unresolved", text)
            else:
                yield propose(each.target, item.pieces, aim, partial(_take_out, item, staying))


def _take_out(item: Item, staying: list[int]) -> list[Edit]:
    """An item goes with one of its separators, which must be written in the same place."""
    written = literals_only(item.pieces)
    # At the start of the list, the separator before an item goes with the item before.
    sides = [item.before] * (item.number > staying[0]) + [item.after] * (item.number < staying[-1])
    for side in sides:
        if any(isinstance(piece, Break) for piece in side):
            return [remove_words(written[0], 1)]
        separator = literals_only(side)
        if all(piece.quote and piece.homes == written[0].homes for piece in [*separator, *written]):
            return [piece.erase() for piece in [*separator, *written]]
    # The script joins the elements of an array, so the separators are not written at all.
    if len(written) == 1 and not any(getattr(p, "quote", None) for p in item.before + item.after):
        return [remove_element(written[0])]
    raise CannotEdit("it and its separator are written in different places")


def add_item(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    yield from (too_many(target) for target in targets if not target.complete)
    new, lacking, taken = rule.add_item, [], set()
    for each in _lists([target for target in targets if target.complete]):
        if any(item.text == new for item in each.items):
            taken |= {item.place for item in each.items}
        elif not each.items or any(not unknowns(item.pieces) for item in each.items):
            lacking.append(each)
        else:
            yield from unseen(each.target, each.pieces, f"a list with {new}")
    # The item that most of the lists share is the place that serves them all, once.
    shared = Counter(item.place for each in lacking for item in each.items)
    chosen = set()
    for each in lacking:
        aim = f"{each.target.label} should have {new}"
        if not each.items:
            yield propose(each.target, each.pieces, aim, partial(_fill, each, new))
            continue
        written = [item for item in reversed(each.items) if not unknowns(item.pieces)]
        item = max(
            written, key=lambda i: (i.place in chosen, i.place not in taken, shared[i.place])
        )
        chosen.add(item.place)
        yield propose(each.target, item.pieces, aim, partial(_append, each, item, new))


def _fill(empty: _List, new: str) -> list[Edit]:
    if empty.target.keyword and not empty.pieces:
        raise CannotEdit("the list is empty")
    return respell(empty.pieces, new)


def _append(whole: _List, item: Item, new: str) -> list[Edit]:
    last = literals_only(item.pieces)[-1]
    own = next((other.after for other in whole.items[:-1]), None)
    if not whole.target.separators or (own and any(isinstance(piece, Break) for piece in own)):
        return [add_words(last, [new])]
    if last.doubtful:
        raise CannotEdit("it is not certain which word is the list")
    separator = text_of(own) if own else whole.target.separators[0]
    return [last.rewrite(last.text + separator + new)]
