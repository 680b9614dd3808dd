"""Shell code that is held in a value, as for `eval`, `bash -c` or Python's `os.system`."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, product
from math import prod

from patcher.errors import CannotEdit
from patcher.languages.shell import quoting
from patcher.languages.shell.code import Code
from patcher.languages.shell.syntax import Text, Word
from patcher.text.source import Edit, Source, Span
from patcher.tree.guards import Guards
from patcher.tree.leaves import LeafFinder, text_finder, transform
from patcher.tree.values import Choice, Concat, Holder, Literal, Pieces, Value, concat
from patcher.tree.words import split
from patcher.tree.written_words import WrittenWord

_STAND_IN = "\ue000"
_SHELL_SYNTAX = re.compile(r"""['"\\$`;&|<>()#\n]""")
_MOST_VARIANTS = 32


class StringCode(Code):
    """The pieces are joined and parsed. Each piece that is not text has a stand-in."""

    def __init__(self, pieces: Pieces, site: Span) -> None:
        self._site = site
        self._pieces: list[Value] = []
        self._starts: list[int] = []
        texts: list[str] = []
        length = 0
        for piece in pieces:
            text = piece.text if isinstance(piece, Literal) else _STAND_IN
            # An empty value after `=` is a place to write; elsewhere it would hide a keyword.
            follows_equals = bool(texts) and texts[-1].endswith("=")
            if text or follows_equals or isinstance(piece, Holder):
                self._pieces.append(piece)
                self._starts.append(length)
                texts.append(text or _STAND_IN)
                length += len(texts[-1])
        super().__init__(Source(site.source.path, "".join(texts), lambda offset: site.line))

    def _doubt(self, offset: int) -> None:
        """A string that does not parse is no error: it may never be run."""

    def _pieces_between(self, start: int, end: int) -> list[Value]:
        found: list[Value] = []
        first = max(bisect_right(self._starts, start) - 1, 0)
        for index in range(first, len(self._starts)):
            piece, offset = self._pieces[index], self._starts[index]
            if offset >= max(end, start + 1):
                break
            if isinstance(piece, Literal) and piece.text:
                found.append(piece.slice(max(start - offset, 0), end - offset))
            elif start < end:
                found.append(piece)
        return found

    def _written_between(self, start: int, end: int) -> list[Literal]:
        pieces = self._pieces_between(start, end)
        return [piece for piece in pieces if isinstance(piece, Literal) and piece.quote]

    def span(self, start: int, end: int) -> Span:
        written = self._written_between(start, end)
        if not written:
            return self._site
        first, last = written[0].span, written[-1].span
        if last.source is first.source and last.end >= first.end:
            return first.up_to(last.end)
        return first

    def literal(self, part: Text, word: Word, guards: Guards) -> Value:
        is_escape = len(part.text) != part.end - part.start
        if is_escape:
            return Literal(part.text, self.span(part.start, part.end), guards=guards)

        def embed(leaf: Value) -> Value:
            if not isinstance(leaf, Literal):
                return leaf
            quote = leaf.quote and quoting.layered(part.quote, leaf.quote)
            embedded = (*leaf.embedded, word)
            return leaf.but(quote=quote, embedded=embedded, guards=leaf.guards + guards)

        pieces = []
        for piece in self._pieces_between(part.start, part.end):
            embedded = transform(piece, embed)
            has_stand_in = not (isinstance(piece, Literal) and piece.text)
            if has_stand_in and not part.quoted:
                embedded = split(embedded)
            pieces.append(embedded)
        return concat(pieces)

    def written_word(self, word: Word) -> WrittenWord:
        return _WordInString(self, word)

    def insert(self, offset: int, text: str) -> Edit:
        """Write at an offset, through the text on one side of it."""
        for before in self._written_between(offset - 1, offset):
            if before.text:
                return before.slice(1).rewrite(text)
        for after in self._written_between(offset, offset + 1):
            if after.text:
                return after.slice(0, 0).rewrite(text)
        raise CannotEdit("the command is put together from parts that are written elsewhere")


class _WordInString(WrittenWord):
    def __init__(self, code: StringCode, word: Word) -> None:
        self._code = code
        self._word = word
        self.span = code.span(word.span.start, word.span.end)

    def insert_after(self, words: Sequence[str]) -> Edit:
        return self._code.insert(self._word.span.end, " " + self._word.element(words))


def code_variants(value: Value) -> list[Pieces]:
    """The texts that a value may be as code.

    Only a choice with shell syntax in it needs a text for each option. Where those are many, each
    option is used once, not in every combination.
    """
    return _variants(value, text_finder(_SHELL_SYNTAX.search))


def _variants(value: Value, syntax: LeafFinder) -> list[Pieces]:
    if isinstance(value, Choice) and syntax.find(value):
        variants = []
        for option in value.parts:
            variants += _variants(option, syntax)
        return variants
    if not isinstance(value, Concat):
        return [(value,)]

    by_part = [_variants(part, syntax) for part in value.parts]
    if prod(map(len, by_part)) <= _MOST_VARIANTS:
        picks = list(product(*by_part))
    else:
        picks = []
        for turn in range(max(map(len, by_part))):
            picks.append(tuple(options[turn % len(options)] for options in by_part))
    return [tuple(chain.from_iterable(pick)) for pick in picks]
