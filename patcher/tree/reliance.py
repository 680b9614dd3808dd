"""What other code counts on. An edit that would let it down is not made."""

from collections.abc import Mapping
from typing import NamedTuple

from patcher.text.source import Span
from patcher.tree.values import Value

WrittenKeys = Mapping[str | None, Value]  # by their text. None stands for those that are not known.


class Lookup(NamedTuple):
    """A key that has to be found among some others."""

    span: Span
    key: Value
    keys: WrittenKeys


class KeySet(NamedTuple):
    """Keys that have to stay apart."""

    span: Span
    keys: WrittenKeys


class PickedWord(NamedTuple):
    """A word that is used by its position. A negative one counts from the end."""

    span: Span
    words: Value
    position: int
