"""The items of a Python list, which is stored as a row of words."""

from typing import NamedTuple

from patcher.tree.leaves import marked
from patcher.tree.values import (
    BREAK,
    Break,
    Choice,
    Concat,
    Origin,
    Unknown,
    Value,
    concat,
    either,
    is_many,
)
from patcher.tree.words import has_moved


class Item(NamedTuple):
    value: Value
    is_sure: bool  # False if it is there on only some paths

    @property
    def has_one_position(self) -> bool:
        return self.is_sure and not is_many(self.value)

    def picked(self) -> Value:
        """The item, as it is used on its own. It then cannot leave its list."""
        if is_many(self.value):
            return self.value.but(many=False)
        return marked(self.value, pinned=True)


def no_item() -> Unknown:
    return Unknown("an empty list", Origin.NEVER)


def items_in(words: Value, *, is_sure: bool = True) -> list[Item]:
    items: list[Item] = []
    pieces: list[Value] = []
    stack = [words]
    while stack:
        value = stack.pop()
        if isinstance(value, Break):
            if pieces:
                items.append(Item(concat(pieces), is_sure))
            pieces = []
        elif isinstance(value, Choice) and value.has_breaks:
            # What the options share, such as the end of their last word, stands outside them.
            for option in value.parts:
                items += items_in(concat([*pieces, option, BREAK]), is_sure=False)
            pieces = []
        elif isinstance(value, Concat) and (value.has_breaks or not value.parts):
            stack += reversed(value.parts)
        else:
            pieces.append(value)
    return items


def item_at(words: Value, index: str | None) -> Value:
    """Any of the items, unless the index and all the positions up to it are certain."""
    items = items_in(words)
    if not items:
        return no_item()
    if index and index.removeprefix("-").isdecimal() and len(index) < 9:
        number = int(index)
        passed = items[: number + 1] if number >= 0 else items[number:]
        is_fixed = all(item.has_one_position for item in passed) and not has_moved(words)
        if is_fixed and -len(items) <= number < len(items):
            return items[number].picked()
        items = [Item(marked(item.value, doubtful=True), item.is_sure) for item in items]
    return either(item.picked() for item in items)
