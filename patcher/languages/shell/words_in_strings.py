"""Words inside a string that a shell will part or run: where each ends, and how it is edited.

Python's strings are such strings too, once they are split or handed to a shell.
"""

import re
from collections.abc import Iterator, Sequence

from patcher.errors import CannotEdit
from patcher.text.mapped import MappedText
from patcher.text.source import Edit, Span
from patcher.text.spacing import with_spacing
from patcher.tree.written_words import APART, NO_PLACE, WrittenWord

_ENDS_A_COMMAND = ";&|<>)`"
_OPENING_QUOTE = re.compile(r"""(?<!\S)["']""")
_SPLITS_OR_EXPANDS = " \t\n*?["


class ShellString(WrittenWord):
    def replace_text(self, span: Span, text: str) -> Edit:
        """Other text, or none, in the place of some of this string."""
        return Edit(span, text)

    def inner_words(self, start: int, count: int, *, is_code: bool) -> list[Span]:
        words = []
        for word in self._words_from(start, is_code=is_code):
            words.append(word)
            if len(words) == count:
                break
        # After a last `=`, the value is written somewhere else.
        if len(words) < count or words[-1].text.endswith("="):
            raise CannotEdit(APART)
        return words

    def _words_from(self, offset: int, *, is_code: bool) -> Iterator[Span]:
        """Up to the end of the string or, in code, of the command."""
        source = self.span.source
        word: Span | None = None
        open_quote = ""
        text = MappedText(self.runs())
        if is_code:
            offset = _with_opening_quote(text, offset)
        for index, character in enumerate(text.text):
            _, start, end = text.outer_span(index, index + 1)
            if start < offset:
                continue
            if not open_quote and is_code and _ends_command(source.text, start, character):
                break
            if not open_quote and _parts_words(source.text, end, character):
                if word:
                    yield word
                word = None
                continue
            if is_code and character == open_quote:
                open_quote = ""
            elif is_code and not open_quote and character in "'\"":
                open_quote = character
            word = word.up_to(end) if word else Span(source, start, end)
        if word and not open_quote:
            yield word

    def replace_inner(self, words: Sequence[Span], spelled: Sequence[str]) -> Edit:
        return self.replace_text(_extent(words), self.joined_inner(spelled))

    def remove_inner(self, words: Sequence[Span], *, keeps_position: bool) -> Edit:
        span = _extent(words)
        if keeps_position and self.siblings and span == self.span:
            return Edit(span, '""')
        return self.replace_text(with_spacing(span), "")

    def joined_inner(self, spelled: Sequence[str]) -> str:
        is_in_quotes = self.span.text[-1:] in "'\"\n"  # a here-document ends with its line
        if len(spelled) > 1 and not is_in_quotes:
            raise CannotEdit(NO_PLACE)
        return " ".join(spelled)

    def check_survives_splitting(self, old: str, new: str) -> None:
        for character in _SPLITS_OR_EXPANDS:
            if character in new and character not in old:
                raise CannotEdit(f"{new!r} would be split or expanded there: put the use in quotes")


def _with_opening_quote(code: MappedText, offset: int) -> int:
    """A word in quotes begins before its text does."""
    for quote in _OPENING_QUOTE.finditer(code.text):
        _, start, end = code.outer_span(*quote.span())
        if end == offset:
            return start
    return offset


def _ends_command(text: str, start: int, character: str) -> bool:
    if character == "\n":
        return "\\" not in text[start - 2 : start]
    return character in _ENDS_A_COMMAND


def _parts_words(text: str, end: int, character: str) -> bool:
    continues_the_line = character == "\\" and text[end : end + 1] in "\r\n"
    return character.isspace() or continues_the_line


def _extent(words: Sequence[Span]) -> Span:
    span = words[0].up_to(words[-1].end)
    if span.text.count('"') % 2 or span.text.count("'") % 2:
        raise CannotEdit("it is written across quotes")
    return span
