"""The values of the flags that a command keeps, and its positional words."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from patcher.learn.differences.command_pairs import CommandPair
from patcher.learn.differences.options import GivenFlag
from patcher.learn.differences.values import is_a_file_name, item_guesses, value_guesses
from patcher.learn.guesses import Difference, Guess, LearntRule, Rank
from patcher.learn.pairing import changed_pairs

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def differences(pair: CommandPair) -> Iterator[Difference]:
    for old, new in pair.kept:
        if old.name:
            yield from _of_its_value(pair, old, new)
            yield from _of_several_words(pair, old, new)
        yield from _of_positional_words(pair, old, new)


def _of_its_value(pair: CommandPair, old: GivenFlag, new: GivenFlag) -> Iterator[Difference]:
    described = pair.tool.flag(old.name)
    if old.value is None or new.value is None or old.value == new.value:
        return
    if old.joined is None and described.takes_value is False:
        return
    guesses = value_guesses(pair.selector(old), old.value, new.value, described.separator or (",",))
    shown = old.written if old.joined is not None else [*old.written, old.value]
    yield pair.difference(_rank(old.name, old.value, new.value), list(guesses), shown)


def _rank(flag: str, old: str, new: str) -> tuple[int, ...]:
    """A changed variable may also go into a path or a model's name. It is not about those."""
    if is_a_file_name(old):
        return Rank.LAST_RESORT, Rank.FLAG
    is_only_a_part = not set(re.split("[_-]", old)).isdisjoint(re.split("[_-]", new))
    return Rank.FLAG, 1, is_only_a_part, not flag.startswith("--")


def _of_several_words(pair: CommandPair, old: GivenFlag, new: GivenFlag) -> Iterator[Difference]:
    if old.joined is not None or old.following == new.following:
        return
    shown = [*old.written, *old.following]
    numbers, new_numbers = _first_numbers(old.following), _first_numbers(new.following)
    if len(numbers) > 1 and numbers != new_numbers:
        selector = pair.selector(old) | {"words": len(numbers)}
        rule = LearntRule(selector, {"map": {" ".join(numbers): new_numbers}})
        yield pair.difference((Rank.FLAG, 0), [[rule]], shown)
        return
    later_words = [*old.following[1:], *new.following[1:]]
    if old.following[1:] != new.following[1:] and not any(map(is_a_file_name, later_words)):
        selector = pair.selector(old) | {"words": "many"}
        guesses = list(item_guesses(selector, old.following, new.following))
        yield pair.difference((Rank.LAST_RESORT, Rank.FLAG), guesses, shown)


def _first_numbers(words: list[str]) -> list[str]:
    numbers = []
    for word in words:
        if not _NUMBER.fullmatch(word):
            break
        numbers.append(word)
    return numbers


def _of_positional_words(pair: CommandPair, old: GivenFlag, new: GivenFlag) -> Iterator[Difference]:
    replaced, gone, _ = changed_pairs(old.following, new.following, str, _likeness)
    actions: dict[str, dict[str, Any]] = {word: {"set": other} for word, other in replaced}
    for word in gone:
        if pair.lost_words[word]:
            actions[word] = {"remove": True}
    for word, action in actions.items():
        guess: Guess = [LearntRule({"command": pair.line.command, "argument": word}, action)]
        rank = Rank.LAST_RESORT if is_a_file_name(word) else Rank.ARGUMENT
        yield pair.difference((rank, Rank.ARGUMENT), [guess], [word])


def _likeness(old: str, new: str) -> float:
    return 1 + SequenceMatcher(None, old, new).ratio()
