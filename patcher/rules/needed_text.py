"""The text without which a rule cannot matter. Each selector states its own."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_WILDCARD = re.compile(r"\[[^\]]*\]|[*?]")
_NOT_PLAIN_ASCII = re.compile(r"[^!-~]")


class Needle(NamedTuple):
    """A text to search for. An empty one is found everywhere."""

    text: bytes
    any_case: bool
    whole_word: bool
    as_code: bool = False  # a whole word that is neither in a path nor followed by prose


OneOf = frozenset[Needle]
Clause = Sequence[OneOf]  # it holds if each of these is found


class NeededText(NamedTuple):
    """To ask for too little costs time. To ask for too much passes over a fault in silence."""

    # A script in a folder is parsed if, with all that it sources, it meets one of these.
    for_a_fault: Sequence[Clause]
    # The rule is run on a parsed script if that meets one of these. They ask for less, as the
    # analysis also finds a name that is put together from pieces.
    for_a_target: Sequence[Clause]
    # The walk starts from the statements that have one of these.
    in_a_statement: Sequence[OneOf]
    # A script that has the tool but no fault is parsed too, unless it writes out their values.
    checked_flags: Sequence[str] = ()


def needle(text: str, *, any_case: bool = False, whole_word: bool = False) -> Needle:
    """Short of any character whose bytes depend on the file's encoding."""
    longest = max(_NOT_PLAIN_ASCII.split(text), key=len)
    is_whole = whole_word and longest == text
    if any_case:
        longest = longest.lower()
    return Needle(longest.encode(), any_case, is_whole)


def one_of(texts: Iterable[str], *, whole_word: bool = False) -> OneOf:
    return frozenset(needle(text, whole_word=whole_word) for text in texts)


def python_name(name: str) -> OneOf:
    """A name that code must spell: a module where it is imported, a keyword where it is given."""
    word = needle(name, whole_word=True)
    return frozenset([word._replace(as_code=word.whole_word)])


def fixed_part(glob: str) -> str:
    """The longest text that all its matches have."""
    return max(_WILDCARD.split(glob), key=len)
