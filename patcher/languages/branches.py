"""The arms of a test, where a function's arguments may settle it for the call at hand.

Every arm is mended. But in `build cpu old`, the word `old` must not be followed into the arm that
only `build npu ...` takes.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import Protocol

from patcher.languages.flow.control import Branch, Walk
from patcher.tree.comparisons import Is, Test, holds
from patcher.tree.guards import Guards
from patcher.tree.values import Origin, Unknown

NOT_THIS_CALL = Unknown("an argument of another call", Origin.NEVER)


class HasArguments(Protocol):
    # Set inside an arm that the arguments rule out. They then read as NOT_THIS_CALL.
    ruled_out: bool


def branches_of(
    tests: Sequence[Test],
    walks: Sequence[Walk],
    guards: Sequence[Guards],
    caller: HasArguments,
    *,
    has_default: bool,
) -> list[Branch]:
    branches = []
    is_settled = False
    for test, walk, arm_guards in zip(tests, walks, guards, strict=True):
        result = holds(test, known_answer)
        is_ruled_out = is_settled or result is False
        if is_ruled_out:
            walk = partial(_ruled_out, caller, walk)
        branches.append(Branch(test, walk, arm_guards, is_ruled_out))
        is_settled |= result is True
    branches[-1] = branches[-1]._replace(is_written=has_default)
    return branches


def known_answer(comparison: Is) -> bool | None:
    if comparison.known is None:
        return None
    return fnmatchcase(comparison.known, comparison.label)


def _ruled_out(caller: HasArguments, walk: Walk) -> object:
    outer = caller.ruled_out
    caller.ruled_out = True
    result = walk()
    caller.ruled_out = outer
    return result
