"""The words of a flag as a whole, for `rename`, `replace` and `remove`."""

from patcher.errors import CannotEdit
from patcher.rules.actions.respell import literals_only
from patcher.rules.targets import FlagTarget, Target
from patcher.tree.values import Literal, Pieces


def name_pieces(target: Target) -> Pieces:
    """A keyword's name is code, so it has none."""
    return target.found.name if isinstance(target, FlagTarget) else ()


def first_literal(target: FlagTarget) -> Literal:
    if target.value.partial:
        raise CannotEdit("the rule applies to only some of the values that it may have")
    return literals_only(target.found.name[:1])[0]


def word_count(target: FlagTarget) -> int:
    """The words of the flag's name, and of its value if that stands apart."""
    counts = {_words_in(pieces) for pieces in target.found.spellings}
    if len(counts) > 1:
        raise CannotEdit("the number of words in its value is not certain")
    if target.found.is_joined or not counts:
        return _words_in(target.found.name)
    return _words_in(target.found.name) + counts.pop()


def _words_in(pieces: Pieces) -> int:
    return 1 + sum(piece.has_breaks for piece in pieces)
