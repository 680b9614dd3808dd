"""Shell code that is held in a value, as for `eval`, `bash -c` or Python's `os.system`."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, product
from math import prod

from patcher.errors import CannotEdit
from patcher.languages.embedded import Filled, ValueText, hole
from patcher.languages.shell import carried_words, quoting
from patcher.languages.shell.code import Code
from patcher.languages.shell.syntax import Text, Word
from patcher.text.mapped import Run
from patcher.text.source import Edit, Span
from patcher.tree.guards import Guards
from patcher.tree.leaves import LeafFinder, leaves, transform
from patcher.tree.values import Choice, Concat, Holder, Literal, Pieces, Value, concat, text_of
from patcher.tree.word_edits import add_words
from patcher.tree.words import split
from patcher.tree.written_words import WrittenWord

_SHELL_SYNTAX = re.compile(r"""['"\\$`;&|<>()#\n]""")
_MOST_VARIANTS = 32


class StringCode(Code):
    """The pieces are joined and parsed. What is not text, or is quoted, has a stand-in."""

    def __init__(self, pieces: Pieces, site: Span, *, is_written_at_site: bool = False) -> None:
        """`is_written_at_site`: a command counts as there, though its first word is a value."""
        self._is_written_at_site = is_written_at_site
        self._site = site
        self._text = ValueText(_parts(pieces, site) or [Run("", site)])
        self._pieces = [part.value for part in self._text.parts]
        super().__init__(self._text)

    def _doubt(self, offset: int) -> None:
        """A string that does not parse is no error: it may never be run."""

    def _pieces_between(self, start: int, end: int) -> list[Value]:
        found: list[Value] = []
        for part, low, high in self._text.parts_between(start, end):
            if isinstance(part.value, Literal) and not part.is_hole:
                found.append(part.value.slice(low, high))
            elif part.value and start < end:
                found.append(part.value)
        return found

    def _written_between(self, start: int, end: int) -> list[Literal]:
        pieces = self._pieces_between(start, end)
        return [piece for piece in pieces if isinstance(piece, Literal) and piece.quote]

    def span(self, start: int, end: int) -> Span:
        written = self._written_between(start, end)
        if self._is_written_at_site:
            written = [piece for piece in written if self._site.holds(piece.span)] or written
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

        pieces = self._pieces_between(part.start, part.end)
        return concat(
            read_as_code(piece, part, word, guards, is_parsed=_is_parsed(piece)) for piece in pieces
        )

    def written_word(self, word: Word) -> WrittenWord:
        return _WordInString(self, word)

    def insert_after(self, word: Word, words: Sequence[str]) -> Edit:
        """As elements of a list that is joined, or else through the text on one side of the gap."""
        _, start, end = word.span
        pieces = self._pieces_between(start, end)
        first = pieces[0] if pieces else None
        if isinstance(first, Literal) and _are_one_element(first, pieces):
            return add_words(_as_read(first), words)

        text = " " + word.element(words)
        for before in self._written_between(end - 1, end):
            if self._is_own_text(before):
                return before.slice(1).rewrite(text)
        for after in self._written_between(end, end + 1):
            if self._is_own_text(after):
                return after.slice(0, 0).rewrite(text)
        raise CannotEdit("the command is put together from parts that are written elsewhere")

    def append(self, word: Word, text: str) -> Edit:
        """Through the text on one side of the word's end."""
        end = word.span.end
        spelled = quoting.bare(text, word.span.at_end())
        for before in self._written_between(end - 1, end):
            if self._is_own_text(before):
                return before.slice(1).rewrite(spelled)
        for after in self._written_between(end, end + 1):
            if self._is_own_text(after):
                return after.slice(0, 0).rewrite(spelled)
        raise CannotEdit("its end is written elsewhere")

    def _is_own_text(self, literal: Literal) -> bool:
        """A single value that is filled into the code may have other uses, so it takes no word."""
        if not _is_parsed(literal) or literal.as_element:
            return False
        if len(self._pieces) == 1 or literal.word in self._strings_with_blanks:
            return True
        source, start, end = self._site
        return literal.span.source is source and start <= literal.span.start < end

    @cached_property
    def _strings_with_blanks(self) -> set[WrittenWord | None]:
        strings = set()
        for piece in self._pieces:
            if isinstance(piece, Literal) and re.search(r"\s", piece.text):
                strings.add(piece.word)
        return strings


def _parts(pieces: Pieces, site: Span) -> list[Filled]:
    parts: list[Filled] = []
    for piece in pieces:
        if isinstance(piece, Literal) and _is_parsed(piece):
            parts.append(Filled(Run(piece.text, piece.span), piece))
            continue
        is_empty = isinstance(piece, Literal) and not piece.quotings
        # An empty value after `=` is a place to write; elsewhere it would hide a keyword.
        follows_equals = bool(parts) and parts[-1].run.text.endswith("=")
        if not is_empty or follows_equals or isinstance(piece, Holder):
            parts.append(hole(piece, site.at_start()))
    return parts


def read_as_code(piece: Value, part: Text, word: Word, guards: Guards, *, is_parsed: bool) -> Value:
    """A value that lies in a word of the code. One that had a stand-in has yet to be split."""

    def embed(leaf: Value) -> Value:
        read = carried_words.read_by_shell(leaf, part.quote, in_quotes=part.quoted)
        if not isinstance(read, Literal):
            return read
        stays_one_word = part.quoted and not is_parsed
        if leaf.quotings or stays_one_word or carried_words.is_element(read):
            return read.but(guards=read.guards + guards)
        return read.but(embedded=(*read.embedded, word), guards=read.guards + guards)

    def embed_and_split(leaf: Value) -> Value:
        is_element = isinstance(leaf, Literal) and leaf.text and carried_words.is_element(leaf)
        if leaf.quotings or is_element:
            return embed(leaf)
        return split(embed(leaf))

    return transform(piece, embed if is_parsed or part.quoted else embed_and_split)


def _is_parsed(piece: Value) -> bool:
    """Whether its own text is in the code, not a stand-in."""
    return isinstance(piece, Literal) and bool(piece.text) and not piece.quotings


def _are_one_element(first: Literal, pieces: Sequence[Value]) -> bool:
    if not carried_words.is_element(first) or first.pinned or first.is_among_words:
        return False
    for piece in pieces:
        if isinstance(piece, Literal) and not piece.quotings and not piece.as_element:
            return False
    return True


def _as_read(literal: Literal) -> Literal:
    read = carried_words.read_by_shell(literal, quoting.bare, in_quotes=False)
    assert isinstance(read, Literal)
    return read


class _WordInString(WrittenWord):
    def __init__(self, code: StringCode, word: Word) -> None:
        self._code = code
        self._word = word
        self.span = code.span(word.span.start, word.span.end)

    def insert_after(self, words: Sequence[str]) -> Edit:
        return self._code.insert_after(self._word, words)

    def append(self, text: str) -> Edit:
        return self._code.append(self._word, text)


def has_syntax(value: Value) -> bool:
    """Whether a shell that reads it as code finds more than plain words."""
    return any(map(_has_syntax, leaves(value)))


def code_variants(value: Value) -> list[Pieces]:
    """The texts that a value may be as code.

    Only a choice with shell syntax in it needs a text for each option. Where those are many, each
    option is used once, not in every combination.
    """
    return _variants(value, LeafFinder(_has_syntax))


def _has_syntax(leaf: Value) -> bool:
    return _is_parsed(leaf) and bool(_SHELL_SYNTAX.search(text_of([leaf])))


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
