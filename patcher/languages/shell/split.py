"""Splits a masked command into words and redirections. The only module that imports bashlex."""

import re
from functools import lru_cache
from typing import NamedTuple

Range = tuple[int, int]
_WORD = re.compile(rb"\S+")
_REDIRECT = re.compile(rb"[0-9]*+(?:>>?|<)\s*+([^\s<>]++)")
_WORDS_THEN_REDIRECTS = re.compile(
    rb"((?:\s*+[^\s<>]++(?![<>]))*+)(?:\s++[0-9]*+(?:>>?|<)\s*+[^\s<>]++)*+"
)
_LONG_GAP_OR_WORD = re.compile(rb"(\s+)|([0-9]+(?=[<>])|[<>]+)|[^\s<>]+")


class Split(NamedTuple):
    words: list[Range]
    redirects: list[tuple[int, Range]]  # where each starts, and its target


def split_command(mask: bytes) -> Split | None:
    """None if bashlex does not read it as one simple command."""
    # Loading bashlex takes as long as the rest of a run, so the usual shape is read without it.
    if usual := _WORDS_THEN_REDIRECTS.fullmatch(mask):
        redirects = _REDIRECT.finditer(mask, usual.end(1))
        return Split(
            [word.span() for word in _WORD.finditer(mask, 0, usual.end(1))],
            [(redirect.start(), redirect.span(1)) for redirect in redirects],
        )
    return _by_bashlex(mask)


def _by_bashlex(mask: bytes) -> Split | None:
    # bashlex is slow by the character, so it gets each run of filler or blanks as one.
    runs = list(_LONG_GAP_OR_WORD.finditer(mask))
    short = [b" " if run[1] else run[2] or b"x" for run in runs]
    offsets = [
        run.start() + i for run, text in zip(runs, short, strict=True) for i in range(len(text))
    ]
    offsets.append(len(mask))
    shape = _parse(b"".join(short).decode())
    if shape is None:
        return None
    return Split(
        [(offsets[start], offsets[end]) for start, end in shape.words],
        [(offsets[at], (offsets[start], offsets[end])) for at, (start, end) in shape.redirects],
    )


@lru_cache(maxsize=1024)
def _parse(command: str) -> Split | None:
    import bashlex

    try:
        node = bashlex.parsesingle(command, expansionlimit=0)
    except bashlex.errors.ParsingError:
        return None
    if node.kind != "command":
        return None
    return Split(
        [part.pos for part in node.parts if part.kind != "redirect"],
        [(part.pos[0], part.output.pos) for part in node.parts if part.kind == "redirect"],
    )
