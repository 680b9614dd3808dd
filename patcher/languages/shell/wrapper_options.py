"""One word among a wrapper's options, read as `getopt` reads it."""

from functools import cache
from typing import NamedTuple

from patcher.languages.shell.wrappers import Wrapper


class OptionWord(NamedTuple):
    """One way to read the word."""

    names: tuple[str, ...]  # several for `-it`; only the last can have a value
    value_at: int | None = None  # where in the word its value begins
    takes_next: bool = False  # its value is the next word
    is_guess: bool = False  # the wrapper is not known to have it

    def has(self, options: str) -> bool:
        return not _each(options).isdisjoint(self.names)


@cache
def _each(options: str) -> frozenset[str]:
    return frozenset(options.split())


def is_option(wrapper: Wrapper, text: str) -> bool:
    if text == "-":
        return text in _each(wrapper.switches)
    return text.startswith("-")


def readings(wrapper: Wrapper, text: str) -> list[OptionWord]:
    """Two, where it is not known whether the next word is a value."""
    if text.startswith("--"):
        return _long_option(wrapper, text)
    if text == "-" or text[1:].isdecimal():  # as in `nice -10`
        return [OptionWord((text,))]
    return _letters(wrapper, text)


def _long_option(wrapper: Wrapper, text: str) -> list[OptionWord]:
    name, equals, _ = text.partition("=")
    if equals:
        return [OptionWord((name,), value_at=len(name) + 1)]
    if name in _each(wrapper.valued):
        return [OptionWord((name,), takes_next=True)]
    if name in _each(wrapper.switches):
        return [OptionWord((name,))]
    return _both_ways((name,))


def _letters(wrapper: Wrapper, text: str) -> list[OptionWord]:
    names: dict[str, None] = {}
    for end, letter in enumerate(text[1:], 2):
        name = f"-{letter}"
        names[name] = None
        if name in _each(wrapper.switches):
            continue
        is_valued = name in _each(wrapper.valued)
        if is_valued and end == len(text):
            return [OptionWord(tuple(names), takes_next=True)]
        if is_valued or name in _each(wrapper.optional):
            value_at = end + 1 if text[end : end + 1] == "=" else end
            return [OptionWord(tuple(names), value_at)]
        if not text[end:].replace("\0", "").isalpha() and text[end:]:
            return [OptionWord(tuple(names), value_at=end)]  # no letters follow, so a value does
        return _both_ways(tuple(names))
    return [OptionWord(tuple(names))]


def _both_ways(names: tuple[str, ...]) -> list[OptionWord]:
    return [OptionWord(names, is_guess=True), OptionWord(names, takes_next=True, is_guess=True)]
