"""How to spell a text in each of Bash's quoting contexts, so that it stays text."""

import re
import shlex

from patcher.errors import CannotEdit
from patcher.text.source import Quoter, Span

_OPEN_NAME = re.compile(r"\$[A-Za-z_]\w*\Z")


def _after_name(text: str, span: Span) -> bool:
    """Whether the text would run into the name of an unbraced `$NAME` before it."""
    before = _OPEN_NAME.search(span.source.text, max(span.start - 200, 0), span.start)
    return bool(before and re.match(r"\w", text))


def bare(text: str, span: Span) -> str:
    quoted = shlex.quote(text)
    return f'""{quoted}' if _after_name(quoted, span) else quoted


def single(text: str, span: Span) -> str:
    return text.replace("'", "'\\''")


def double(text: str, span: Span) -> str:
    quoted = re.sub(r'[\\"$`]', r"\\\g<0>", text)
    return f'""{quoted}' if _after_name(quoted, span) else quoted


def ansi_c(text: str, span: Span) -> str:
    return re.sub(r"[\\']", r"\\\g<0>", text)


def heredoc(text: str, span: Span) -> str:
    if _after_name(text, span):
        raise CannotEdit("the new text would run into the variable's name before it")
    return re.sub(r"[\\$`]", r"\\\g<0>", verbatim(text, span))


def verbatim(text: str, span: Span) -> str:
    return _without("\n", text, "a here-document")


def quoted_default(text: str, span: Span) -> str:
    """Inside "${X:-...}", where a lone single quote has no spelling."""
    if "<(" in text or ">(" in text:  # Bash looks for its end, in spite of the quotes
        raise CannotEdit(f"{text!r} cannot be written safely inside a quoted default")
    return double(_without("'", text, "a quoted default"), span).replace("}", "\\}")


def in_backticks(text: str, span: Span) -> str:
    return _without("\\`", text, "backticks")


def _without(characters: str, text: str, place: str) -> str:
    if any(character in text for character in characters):
        raise CannotEdit(f"{text!r} cannot be written safely inside {place}")
    return text


def layered(inner: Quoter, outer: Quoter) -> Quoter:
    """For code that is itself inside a string."""
    return lambda text, span: outer(inner(text, span), span)
