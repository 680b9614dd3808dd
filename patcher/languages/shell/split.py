"""Parts a masked command into words and redirections. The only module that calls bashlex.

bashlex is slow by the character, and commands differ mostly in their words. So it is given only a
command's shape, like `x x 2>x`, and is asked once for each shape.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from patcher.languages.shell.bashlex_loading import load_bashlex
from patcher.text.ranges import Range

# A descriptor, an operator, or a word. A mask and its shape have the same tokens.
_TOKEN = re.compile(rb"[0-9]+(?=[<>])|[<>]+|[^\s<>]+")
_WORD = re.compile(rb"(?<![^\s<>])(?![0-9]+[<>])[^\s<>]+")


class SplitCommand(NamedTuple):
    words: list[Range]
    redirects: list[tuple[int, Range]]  # where each starts, and its target


def split_command(mask: bytes) -> SplitCommand | None:
    """None if bashlex does not read it as one simple command."""
    shape = b" ".join(_WORD.sub(b"x", mask).split())
    by_number = _split_shape(shape)
    if by_number is None:
        return None
    tokens = [token.span() for token in _TOKEN.finditer(mask)]
    words = [(tokens[first][0], tokens[last][1]) for first, last in by_number.words]
    redirects = []
    for operator, (first, last) in by_number.redirects:
        redirects.append((tokens[operator][0], (tokens[first][0], tokens[last][1])))
    return SplitCommand(words, redirects)


@lru_cache(maxsize=1024)
def _split_shape(shape: bytes) -> SplitCommand | None:
    """With the numbers of the first and last token in the place of offsets."""
    bashlex = load_bashlex()
    try:
        node = bashlex.parsesingle(shape.decode(), expansionlimit=0)
    except bashlex.errors.ParsingError:
        return None
    if node is None or node.kind != "command":
        return None

    token_at: dict[int, int] = {}
    for number, token in enumerate(_TOKEN.finditer(shape)):
        token_at.update(dict.fromkeys(range(*token.span()), number))

    def tokens_of(part: Any) -> Range:
        start, end = part.pos
        return token_at[start], token_at[end - 1]

    split = SplitCommand([], [])
    for part in node.parts:
        if part.kind == "redirect":
            split.redirects.append((tokens_of(part)[0], tokens_of(part.output)))
        else:
            split.words.append(tokens_of(part))
    return split
