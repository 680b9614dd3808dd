"""Which thing before a fix became which thing after it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import Generic, NamedTuple, TypeVar

from patcher import limits

_Item = TypeVar("_Item")


class ChangedRun(NamedTuple):
    """A run of old items, and the run of new ones in its place. Either may be empty."""

    old: range
    new: range


class Paired(NamedTuple, Generic[_Item]):
    pairs: list[tuple[_Item, _Item]]
    gone: list[_Item]
    added: list[_Item]


def common_start(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    length = 0
    while length < min(len(old), len(new)) and old[length] == new[length]:
        length += 1
    return length


def differing_blocks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[ChangedRun]:
    # Without the common ends, difflib is quick, and does not take a line for its twin elsewhere.
    shorter = min(len(old), len(new))
    start = common_start(old, new)
    end = 0
    while end < shorter - start and old[-1 - end] == new[-1 - end]:
        end += 1
    matcher = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end])
    blocks = []
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            old_run = range(start + old_start, start + old_end)
            blocks.append(ChangedRun(old_run, range(start + new_start, start + new_end)))
    return blocks


def changed_pairs(
    old: Sequence[_Item],
    new: Sequence[_Item],
    key: Callable[[_Item], Hashable],
    likeness: Callable[[_Item, _Item], float],
) -> Paired[_Item]:
    """Of the items that are not the same on both sides, by their keys."""
    gone: list[_Item] = []
    added: list[_Item] = []
    for block in differing_blocks(list(map(key, old)), list(map(key, new))):
        gone += [old[index] for index in block.old]
        added += [new[index] for index in block.new]
    return best_pairs(gone, added, likeness)


def best_pairs(
    old: Sequence[_Item], new: Sequence[_Item], likeness: Callable[[_Item, _Item], float]
) -> Paired[_Item]:
    """In order, with the greatest sum of likeness. Items whose likeness is 0 are no pair."""
    places = paired_places(old, new, likeness)
    old_places, new_places = {each for each, _ in places}, {each for _, each in places}
    return Paired(
        [(old[left], new[right]) for left, right in places],
        [item for index, item in enumerate(old) if index not in old_places],
        [item for index, item in enumerate(new) if index not in new_places],
    )


def paired_places(
    old: Sequence[_Item], new: Sequence[_Item], likeness: Callable[[_Item, _Item], float]
) -> list[tuple[int, int]]:
    if len(old) * len(new) > limits.LEARNT_PAIRS:
        side_by_side = range(min(len(old), len(new)))
        return [(index, index) for index in side_by_side if likeness(old[index], new[index])]

    # best[i][j] is the most that old[i:] and new[j:] can give.
    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for left in reversed(range(len(old))):
        for right in reversed(range(len(new))):
            as_a_pair = likeness(old[left], new[right]) + best[left + 1][right + 1]
            best[left][right] = max(as_a_pair, best[left + 1][right], best[left][right + 1])
    places = []
    left = right = 0
    while best[left][right]:
        score = likeness(old[left], new[right])
        if score and best[left][right] == score + best[left + 1][right + 1]:
            places.append((left, right))
            left, right = left + 1, right + 1
        elif best[left][right] == best[left + 1][right]:
            left += 1
        else:
            right += 1
    return places


def overlap(old: Iterable[Hashable], new: Iterable[Hashable]) -> float:
    """From 0, with nothing in common, to 1."""
    old_counts, new_counts = Counter(old), Counter(new)
    total = old_counts.total() + new_counts.total()
    return 2 * (old_counts & new_counts).total() / total if total else 1.0
