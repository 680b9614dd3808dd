"""Which statements a `# patcher: ignore` comment covers."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from patcher.text.source import Source, Span

_IGNORE = re.compile(r"#[ \t]*patcher:[ \t]*ignore\b")
_COMMENT_LINES = re.compile(r"\r?(?:\n[ \t]*#[^\n]*)*\n")


class Exemptions:
    def __init__(self, source: Source, comments: Sequence[Span]) -> None:
        self._source = source
        self._lines_below: set[int] = set()
        self._trailing: list[int] = []
        for comment in comments if "patcher:" in source.text else ():
            if not _IGNORE.search(comment.text):
                continue
            if source.text[source.line_start(comment.start) : comment.start].strip():
                self._trailing.append(comment.start)
            elif below := _COMMENT_LINES.match(source.text, comment.end):
                self._lines_below.add(below.end())
        self._trailing.sort()

    def cover(self, start: int, end: int, *, from_inside: bool) -> bool:
        """`from_inside`: a comment on any of the statement's lines counts, not only on its last."""
        if self._lines_below and self._source.line_start(start) in self._lines_below:
            return True
        index = bisect_left(self._trailing, start if from_inside else end)
        return index < len(self._trailing) and self._source.line_start(self._trailing[index]) <= end
