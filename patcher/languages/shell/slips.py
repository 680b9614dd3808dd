"""Slips that end a command, or one of its words, where its author did not mean it to."""

import re

from patcher.languages.shell.code import Code
from patcher.languages.shell.syntax import Command, Text
from patcher.text.source import Span

MISSING_BACKSLASH = "the command ends here, but flags follow. Join the lines with a backslash"

# The last is a no-break space in Latin-1, unless it is half of a character in another encoding.
_FALSE_SPACE = "[\xa0\u2007\u202f\u3000]|(?<![^\0-\x7f])\udca0"
_NOTHING_MORE_ON_LINE = re.compile(r"[ \t]*(?:#|\r?\n|\Z)")
_COMMENT_IN_CONTINUATION = re.compile(r"[ \t]*\\\r?\n[ \t]*#.*\n(?:[ \t]*#.*\n)*[ \t]*-")
_FLAG_ON_NEXT_LINE = re.compile(r"[ \t]*(?:\\\r?\n[ \t]*)?(?:#.*)?\r?\n\s*--?[A-Za-z]")


def cut_short(code: Code, command: Command) -> tuple[Span, str] | None:
    """The place of such a slip, and what to say of it."""
    text = code.source.text
    written = text[command.start : command.end]
    if "\\" in written or not written.isascii():
        for word in command.words:
            for part in word.parts:
                cause = _slip_in(text, part) if isinstance(part, Text) else None
                if cause:
                    return code.span(part.start, part.end), cause

    cause = _slip_after(text, command.end)
    if cause:
        return code.span(command.end - 1, command.end), cause
    return None


def _slip_in(text: str, part: Text) -> str | None:
    written = text[part.start : part.end]
    if written in ("\\ ", "\\\t") and _NOTHING_MORE_ON_LINE.match(text, part.end):
        return "a space after the backslash ends the command here. Remove the space"
    is_bare_and_odd = not part.quoted and not written.isascii()
    if written == "\\\xa0" or (is_bare_and_odd and re.search(_FALSE_SPACE, written)):
        return "a no-break or wide space here does not part words. Type a plain one"
    return None


def _slip_after(text: str, end: int) -> str | None:
    if _COMMENT_IN_CONTINUATION.match(text, end):
        return "a comment after the backslash ends the command here. Move the comment"
    if _FLAG_ON_NEXT_LINE.match(text, end) and not text.startswith("\n", end - 1):
        return MISSING_BACKSLASH
    return None
