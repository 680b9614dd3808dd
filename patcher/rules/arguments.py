"""Telling a command's flags, their values and its positional words apart."""

from collections.abc import Iterator
from typing import NamedTuple

from patcher.recipe.model import Flag
from patcher.rules.flags import LOOKS_LIKE_FLAG, option_starts
from patcher.rules.tools import KnownTool
from patcher.tree.cursor import Cursor, Spelling, next_words, word_ends
from patcher.tree.spellings import spell
from patcher.tree.values import Literal, Origin, Pieces, Unknown, text_of, unknowns
from patcher.tree.words import vanishes

_ANY_NUMBER = -1


class SortedWord(NamedTuple):
    start: Cursor
    pieces: Pieces
    end: Cursor
    flag: str = ""  # the name of the flag that it is
    is_a_value: bool = False  # of a flag, surely
    after_flag: str = ""  # it follows this flag, of which it is not known if it takes a value


class _Awaited(NamedTuple):
    """What the words so far say of the next."""

    values: int = 0
    after_flag: str = ""
    takes_flags: bool = True


def read_arguments(
    arguments: Cursor, tool: KnownTool, *, only_flags: bool = False
) -> Iterator[SortedWord]:
    """Each spelling of each word, once for each part that it plays on some path.

    With `only_flags`, a word that is surely no flag is given only by its start.
    """
    options = set(option_starts(arguments))
    stack = [(start, _Awaited()) for start in reversed(next_words(arguments))]
    seen = set()
    while stack:
        state = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        start, awaited = state
        if only_flags and _is_no_flag(start):
            spellings = [Spelling((start.value,), end) for end in word_ends(start)]
        else:
            spellings = list(dict.fromkeys(spell(start).found))
        for pieces, end in spellings:
            text = text_of(pieces)
            is_an_option = awaited.takes_flags and start in options
            if vanishes(*pieces):
                following = awaited
            elif text == "--" and awaited.takes_flags:
                following = _Awaited(takes_flags=False)
            elif is_an_option and LOOKS_LIKE_FLAG.match(text):
                yield SortedWord(start, pieces, end, flag=text.partition("=")[0])
                following = _after_flag(text, tool)
            else:
                yield SortedWord(start, pieces, end, "", bool(awaited.values), awaited.after_flag)
                left = awaited.values - 1 if awaited.values > 0 else awaited.values
                following = _Awaited(left, takes_flags=awaited.takes_flags)
            stack += [(each, following) for each in reversed(next_words(end))]


def _is_no_flag(start: Cursor) -> bool:
    first = start.value
    return isinstance(first, Literal) and bool(first.text) and not first.text.startswith("-")


def _after_flag(text: str, tool: KnownTool) -> _Awaited:
    if "=" in text:
        return _Awaited()
    flag = _described(text, tool)
    if flag.words:
        return _Awaited(_ANY_NUMBER if flag.words == "many" else flag.words)
    if flag.takes_value is None:
        return _Awaited(after_flag=text)
    return _Awaited(int(flag.takes_value))


def _described(text: str, tool: KnownTool) -> Flag:
    """Letters may share a dash, as in `-qr`. One that takes a value takes the rest of the word."""
    flag = tool.flag(text)
    if flag.takes_value is not None or flag.words or text.startswith("--"):
        return flag
    for position, letter in enumerate(text[1:], 2):
        flag = tool.flag(f"-{letter}")
        if flag.takes_value and position < len(text):
            return Flag(takes_value=False)
        if flag.takes_value is None:
            break
    return flag


def hidden_flags(argument: SortedWord) -> Unknown | None:
    """What is not known of a word that may turn out to be flags."""
    hidden = unknowns(argument.pieces)
    if not hidden or argument.is_a_value or hidden[0].is_placeholder:
        return None
    if hidden[0].origin is Origin.NEVER or text_of(argument.pieces).strip("\0"):
        return None
    if argument.after_flag and not hidden[0].many:
        return None
    return hidden[0]
