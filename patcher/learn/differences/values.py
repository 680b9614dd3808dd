"""How one value became another, whatever holds it."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from patcher.learn.guesses import Guess, LearntRule
from patcher.learn.pairing import changed_pairs, common_start, differing_blocks
from patcher.recipe.constants import Constant
from patcher.tree.nodes import Keyword
from patcher.tree.values import options_of, text_of

UNKNOWN = "\0"
# By each separator, the values that look like its lists. A sentence and a web address are none.
_LISTS = {
    ",": re.compile(r"[^\s,]+(?:, ?[^\s,]+)+"),
    ";": re.compile(r"[^\s;]+(?:; ?[^\s;]+)+;?"),
    " ": re.compile(r"\S+(?: +\S+){1,15}"),
    ":": re.compile(r"[/.\0][^\s:]*(?::[/.\0][^\s:]*)+"),
}
_LONGEST_VALUE = 200
_FILE_NAME = re.compile(r"/|\.[A-Za-z]\w*\Z")
_SHAPE = re.compile(r"[\[(]?-?\d+(?:(?:, ?| )-?\d+){2,}[\])]?|[\[({].*|.*[\])}]")
_NAME = re.compile(r"\w+(?:[.-]\w+)*|.", re.DOTALL)
_WORD = re.compile(r"[A-Za-z][\w.,+-]+")
_NAMES_ONE_CALL = re.compile(r"(?i)name|model|file|path|dir|input|output|\A-[a-z]\Z")
_TRUTHS = {"true": True, "false": False}


def is_a_file_name(text: str) -> bool:
    return bool(_FILE_NAME.search(text))


def is_a_kind(name: str, value: str) -> bool:
    """Whether a setting sorts calls into kinds, as a chip does, and not only tells them apart."""
    is_a_word = bool(_WORD.fullmatch(value)) and not is_a_file_name(value)
    return is_a_word and not _NAMES_ONE_CALL.search(name)


def changed_texts(old: Sequence[str], new: Sequence[str]) -> list[tuple[str, str]]:
    """Of a value that has several spellings."""
    return changed_pairs(old, new, key=str, likeness=lambda one, other: 1).pairs


def value_guesses(
    selector: dict[str, Any], old: str, new: str, usual_separators: Sequence[str] = (",",)
) -> Iterator[Guess]:
    """The narrowest first. Each names the old value, so that it leaves every other."""
    if "\n" in old.strip():  # a text or a script, which no other file will have as it is
        return
    for separator in _separators_of(old, new, usual_separators):
        of_a_list = (
            selector if separator in usual_separators else selector | {"separator": separator}
        )
        yield from item_guesses(of_a_list, _items(old, separator), _items(new, separator))
    if UNKNOWN not in old + new:
        if len(old) <= _LONGEST_VALUE:
            yield [LearntRule(selector, {"map": {old: new}})]
        return
    if parts := _replaced_names(old, new):
        yield [LearntRule(selector, {"replace-part": parts})]
    if old.endswith(UNKNOWN) and new.startswith(old) and "command" in selector:
        yield [LearntRule(selector, {"add-suffix": new.removeprefix(old)})]


def _separators_of(old: str, new: str, usual: Sequence[str]) -> list[str]:
    if not old or _SHAPE.fullmatch(old):  # in 1,3,8,8 it is the position that counts
        return []
    found = [separator for separator in usual if separator in old + new]
    for separator, pattern in _LISTS.items():
        if separator not in found and (pattern.fullmatch(old) or pattern.fullmatch(new)):
            found.append(separator)
    return found


def _items(text: str, separator: str) -> list[str]:
    return [item.strip() for item in text.split(separator) if item.strip()]


def item_guesses(selector: dict[str, Any], old: list[str], new: list[str]) -> Iterator[Guess]:
    if len(old) != len(new) and set(old).isdisjoint(new):  # it is another value altogether
        return
    replaced, gone, added = changed_pairs(old, new, key=str, likeness=_likeness_of_items)
    actions: list[dict[str, Any]] = []
    if replaced:
        actions.append({"replace-item": dict(replaced)})
    actions += [{"remove-item": item} for item in gone]
    actions += [{"add-item": item} for item in added]
    if actions:
        yield [LearntRule(selector, action) for action in actions]


def _likeness_of_items(old: str, new: str) -> float:
    """Any item may take another's place. One that begins alike is likelier to."""
    return 1 + common_start(old, new) / len(old + new)


def _replaced_names(old: str, new: str) -> dict[str, str]:
    old_names, new_names = _NAME.findall(old), _NAME.findall(new)
    table = {}
    for block in differing_blocks(old_names, new_names):
        if len(block.old) != 1 or len(block.new) != 1:
            return {}
        table[old_names[block.old.start]] = new_names[block.new.start]
    return table


def constant_of(code: str) -> Constant | None:
    """None if a recipe cannot write it."""
    if code in _TRUTHS:
        return _TRUTHS[code]
    with suppress(ValueError, SyntaxError, MemoryError, RecursionError, TypeError):
        return _as_a_constant(ast.literal_eval(code.strip()))
    return None


def _as_a_constant(value: object) -> Constant | None:
    if isinstance(value, list):
        items = [item for item in map(_as_a_constant, value) if item is not None]
        return tuple(items) if len(items) == len(value) else None
    return value if isinstance(value, str | bool | int | float) else None


class HeldValue:
    """One spelling of a keyword's or a key's value."""

    def __init__(self, items: list[str], *, is_text: bool, is_a_list: bool) -> None:
        self.items = items
        self.text = " ".join(items)
        self.is_text = is_text
        self.is_a_list = is_a_list

    @property
    def key(self) -> tuple[object, ...]:
        return *self.items, self.is_text, self.is_a_list

    @property
    def constant(self) -> Constant | None:
        if UNKNOWN in self.text:
            return None
        if not self.is_a_list:
            return self.text if self.is_text else constant_of(self.text)
        items = []
        for item in self.items:
            number = constant_of(item)
            items.append(number if isinstance(number, int | float) else item)
        return tuple(items)


def held_values(holder: Keyword, *, is_a_list: bool = False) -> list[HeldValue]:
    found = []
    for option in options_of(holder.value):
        for pieces in holder.spellings(option)[0]:
            items = [""]
            for piece in pieces:
                if piece.has_breaks:
                    items.append("")
                else:
                    items[-1] += text_of([piece])
            is_listed = is_a_list or len(items) > 1
            found.append(HeldValue(items, is_text=holder.is_text(option), is_a_list=is_listed))
    return found


def held_guesses(
    selector: dict[str, Any], old: HeldValue, new: HeldValue, separators: Sequence[str] = ()
) -> Iterator[Guess]:
    """For a value that has a type."""
    if old.is_text and new.is_text and not old.is_a_list and not new.is_a_list:
        yield from value_guesses(selector, old.text, new.text, separators)
        return
    if old.is_a_list and not new.is_a_list and old.items == new.items:
        yield [LearntRule(selector, {"unwrap": True})]
    elif (old.is_a_list or new.is_a_list) and not _SHAPE.fullmatch(old.text):
        yield from item_guesses(selector, old.items, new.items)
    if new.constant is not None:
        yield [LearntRule(selector, {"map": {old.text: new.constant}})]


def changed_values(
    old: Sequence[HeldValue], new: Sequence[HeldValue]
) -> list[tuple[HeldValue, HeldValue]]:
    return changed_pairs(old, new, lambda value: value.key, lambda one, other: 1).pairs
