"""Variables. One whose value reaches a flag or a keyword is learnt as that instead."""

import shlex
from collections.abc import Iterator

from patcher.learn.differences.sides import Side
from patcher.learn.differences.values import UNKNOWN, changed_texts, value_guesses
from patcher.learn.guesses import Difference, Rank, Sample
from patcher.learn.pairing import changed_pairs
from patcher.text.source import Span
from patcher.tree.nodes import Tree
from patcher.tree.spellings import spellings
from patcher.tree.values import text_of

_Assignment = tuple[str, tuple[str, ...]]  # a name, and the spellings of its value


def differences(old: Side, new: Side) -> Iterator[Difference]:
    assignments = _assignments(old.tree), _assignments(new.tree)
    for (name, before), (_, after) in changed_pairs(*assignments, tuple, _likeness).pairs:
        for old_text, new_text in changed_texts(before, after):
            guesses = list(value_guesses({"variable": name}, old_text, new_text))
            line = f"{name}={shlex.quote(old_text.replace(UNKNOWN, 'x'))}"
            # A variable that is made from the changed one has a longer value.
            yield Difference((Rank.VARIABLE, len(old_text)), guesses, Sample("example.sh", (line,)))


def _assignments(tree: Tree) -> list[_Assignment]:
    found: dict[tuple[Span, _Assignment], None] = {}
    for binding in tree.bindings:
        assignment = binding.name, tuple(map(text_of, spellings(binding.value)))
        found[binding.span.anchor, assignment] = None
    return [assignment for _, assignment in found]


def _likeness(old: _Assignment, new: _Assignment) -> float:
    return old[0] == new[0]
