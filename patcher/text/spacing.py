"""What else goes when a piece of a line is deleted, so that the result looks written by hand."""

import re

from patcher.text.source import Span

_LINE_END = re.compile(r"[ \t]*(?P<backslash>\\?)\r?\n")


def with_spacing(span: Span) -> Span:
    """A span to delete, with the blanks, or the line, that would be left over."""
    source, start, end = span
    text = source.text
    left = before_blanks(text, start)
    right = after_blanks(text, end)
    is_first_on_line = left == 0 or text[left - 1] == "\n"
    if not is_first_on_line:
        if left < start:
            return Span(source, left, end)
        return Span(source, start, right)

    end_above = left - (2 if text.endswith("\r\n", 0, left) else 1)
    is_continuation = left > 0 and text.endswith("\\", 0, end_above)
    line_end = _LINE_END.match(text, end)
    is_last = end == len(text) or (line_end and not line_end["backslash"])
    if is_continuation and is_last:
        return Span(source, before_blanks(text, end_above - 1), end)
    # A line that holds the only blank between its neighbours has to stay.
    holds_the_gap = is_continuation and text[end_above - 2] not in " \t"
    if line_end and not holds_the_gap:
        return Span(source, left, line_end.end())
    return Span(source, start, right)


def before_blanks(text: str, offset: int) -> int:
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return offset


def after_blanks(text: str, offset: int) -> int:
    while offset < len(text) and text[offset] in " \t":
        offset += 1
    return offset


def indentation(span: Span) -> str | None:
    """None if something stands before the span on its line."""
    before = span.source.text[span.source.line_start(span.start) : span.start]
    return None if before.strip() else before
