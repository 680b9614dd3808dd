"""A requirements file: each line holds arguments of `pip install`.

pip's own parser is no public API and gives no places, so the lines are found by pattern.
"""

import re
from collections.abc import Iterator, Sequence

from patcher.errors import CannotEdit
from patcher.languages.context import Context
from patcher.languages.exemptions import exemption
from patcher.text.file_kinds import REQUIREMENTS_COMMAND
from patcher.text.source import Edit, Source, Span
from patcher.tree.cursor import Cursor
from patcher.tree.held_words import HeldWords
from patcher.tree.leaves import literals
from patcher.tree.nodes import Program, Tree
from patcher.tree.values import Literal, concat
from patcher.tree.words import as_words
from patcher.tree.written_words import NO_PLACE, WrittenWord, as_siblings

_LINE = re.compile(
    r"[ \t]*(?P<code>(?:\\\r?\n|[^#\r\n]|(?<=\S)#)*+)(?P<comment>#[^\r\n]*)?(?:\r\n?|\n|\Z)"
)
_OPTION_WORD = re.compile(r"[^\s\\]+")
# It ends before a marker, an option or a continuation.
_REQUIREMENT = re.compile(r"(?:[^\s;\\]|\\(?!\s)|[ \t]++(?![-;\\]|\Z))+")
_BLANKS_AT_A_SIGN = re.compile(r"[ \t]*([<>=!~,\[\]])[ \t]*")
_ENDS_THE_TEXT = re.compile(r"[\r\n]|(?:\A|\s)#|\\\Z")


def analyse(source: Source, context: Context) -> Tree:
    tree = Tree(source)
    tree.hosts.add(source)
    for call in requirement_calls(source):
        tree.calls.append(call)
        tree.literals += [literal for literal in literals(call.words) if literal.quote]
    return tree


def requirement_calls(source: Source) -> Iterator[HeldWords]:
    program, subcommand = REQUIREMENTS_COMMAND.split()
    for line in _LINE.finditer(source.text, source.line_start(0)):
        code = Span(source, *line.span("code"))
        written = _words(code, Span(source, *line.span()))
        if written:
            guards = exemption(code)
            words = [Literal(each.text, each.span, each.quote, each, guards) for each in written]
            arguments = concat([as_words([Literal(subcommand, code.at_start())]), as_words(words)])
            yield HeldWords(code, arguments, [Program(program, None, Cursor(arguments))], guards)


class _LineWord(WrittenWord):
    """A requirement, or a word of an option."""

    def __init__(self, span: Span, line: Span) -> None:
        self.span = span
        self.text = _BLANKS_AT_A_SIGN.sub(r"\1", span.text)
        self._line = line

    def quote(self, text: str, span: Span) -> str:
        if "--hash" in self._line.text:
            raise CannotEdit("the hashes on this line are those of the old requirement")
        if _ENDS_THE_TEXT.search(text):
            raise CannotEdit(f"{text!r} cannot be written in a requirements file")
        has_marker = self.span.at_end().up_to(self._line.end).text.lstrip().startswith(";")
        if has_marker and ";" in text:
            raise CannotEdit("this line has a marker already")
        return text

    def element(self, words: Sequence[str]) -> str:
        return " ".join(self.quote(word, self.span) for word in words)

    def remove_elements(self, last: WrittenWord) -> Edit:
        if self.index > 0 or last is not self.siblings[-1]:
            raise CannotEdit("its line has other words too")
        return Edit(self._line, "")

    def insert_after(self, words: Sequence[str]) -> Edit:
        raise CannotEdit(NO_PLACE)

    def join_next(self) -> Edit:
        return Edit(self.span.at_end().up_to(self.sibling(1).span.start), "")


def _words(code: Span, line: Span) -> list[_LineWord]:
    source, start, end = code
    if code.text.startswith("-"):
        found = list(_OPTION_WORD.finditer(source.text, start, end))
    else:
        found = list(filter(None, [_REQUIREMENT.match(source.text, start, end)]))
    return as_siblings([_LineWord(Span(source, *each.span()), line) for each in found])
