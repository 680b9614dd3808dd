"""Which statements a `# patcher: ignore` comment covers."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from patcher.text.source import Source, Span
from patcher.text.spacing import indentation
from patcher.tree.guards import IGNORED, Guards

_IGNORE = r"#[ \t]*patcher:[ \t]*ignore\b"
_IN_ANY_COMMENT = r"(?:#|;|//)[ \t]*patcher:[ \t]*ignore\b"
_LONGEST_COMMENT = 1000
_COMMENT_LINES = r"\r?(?:\n[ \t]*#[^\n]*)*\n"


class Exemptions:
    def __init__(self, source: Source, comments: Sequence[Span]) -> None:
        self._source = source
        self._lines_below: set[int] = set()  # where the line under such a comment starts
        self._trailing: list[int] = []  # where such a comment starts, after code
        if "patcher:" in source.text:
            for comment in comments:
                if re.search(_IGNORE, comment.text):
                    self._add(comment)
        self._trailing.sort()
        self.exist = bool(self._lines_below or self._trailing)

    def _add(self, comment: Span) -> None:
        if indentation(comment) is None:
            self._trailing.append(comment.start)
            return
        rest_of_comment = re.compile(_COMMENT_LINES).match(self._source.text, comment.end)
        if rest_of_comment:
            self._lines_below.add(rest_of_comment.end())

    def cover(self, start: int, end: int, *, from_inside: bool) -> bool:
        """`from_inside`: a comment on any of the statement's lines counts, not only on its last."""
        if self._source.line_start(start) in self._lines_below:
            return True
        index = bisect_left(self._trailing, start if from_inside else end)
        return index < len(self._trailing) and self._source.line_start(self._trailing[index]) <= end


def exemption(span: Span) -> Guards:
    """For a host's or a config's own line, by a comment above it or at the end of it."""
    source, start, _ = span
    line_start = source.line_start(start)
    above = source.text[max(line_start - _LONGEST_COMMENT, 0) : line_start].splitlines()[-1:]
    own_line = source.text[start : start + _LONGEST_COMMENT].partition("\n")[0]
    if re.search(_IN_ANY_COMMENT, own_line):
        return (IGNORED,)
    return (IGNORED,) if above and re.match(_IN_ANY_COMMENT, above[0].lstrip()) else ()
