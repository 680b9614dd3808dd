"""How a release answers a comparison with a number."""

import operator
import re

from patcher.tree.comparisons import Ordered

_OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_MAJOR = re.compile(r"major|\[0\]|-f ?1\b|%%\.\*")
_MINOR = re.compile(r"minor|\[1\]|-f ?2\b")
_LATER_PART = re.compile(r"patch|micro|build|revision|\[[2-9-]")
# 86 or 8601 is a whole version that is packed into one number, in a way that we cannot know.
_FARTHEST_MAJOR = 20


def numbers_in(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part)


def answer(comparison: Ordered, release: tuple[int, ...], origins: list[str]) -> bool | None:
    """None where the number does not settle it. `origins` is the code behind the subject."""
    if comparison.is_one_part:
        release = _compared_part(comparison, release, origins)
    if not release:
        return None
    compare = _OPERATORS[comparison.operator]
    shared = min(len(release), len(comparison.numbers))
    ours, theirs = release[:shared], comparison.numbers[:shared]
    if ours != theirs or comparison.is_one_part:
        return bool(compare(ours, theirs))
    # The release 10 stands for 10.0 and all that follow, so it is only known not to be below 10.0.
    if comparison.operator in ("<", ">=") and not any(comparison.numbers[shared:]):
        return comparison.operator == ">="
    return None


def _compared_part(
    comparison: Ordered, release: tuple[int, ...], origins: list[str]
) -> tuple[int, ...]:
    for code in (comparison.subject.lower(), *origins):
        if _LATER_PART.search(code):
            return ()
        if _MINOR.search(code):
            return () if _MAJOR.search(code) else release[1:2]
        if _MAJOR.search(code):
            break
    if release and abs(comparison.numbers[0] - release[0]) > _FARTHEST_MAJOR:
        return ()
    return release[:1]
