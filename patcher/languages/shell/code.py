"""Parsed shell code, and the way from its offsets back to what is written in a file."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod

from patcher.errors import CannotEdit, PatcherError
from patcher.languages.exemptions import Exemptions
from patcher.languages.shell import quoting
from patcher.languages.shell.outline import outline
from patcher.languages.shell.pieces import ScanError
from patcher.languages.shell.scan import Scanner
from patcher.languages.shell.syntax import Region, Statement, Text, Unread, Word
from patcher.text.source import BOM, Edit, Source, Span
from patcher.tree.guards import Guards
from patcher.tree.values import (
    Choice,
    Concat,
    Holder,
    Literal,
    Pieces,
    Value,
    concat,
    finder,
    transform,
)
from patcher.tree.word_edits import WrittenWord
from patcher.tree.words import split

_STAND_IN = "\ue000"
_SHELL_SYNTAX = re.compile(r"""['"\\$`;&|<>()#\n]""")
_PLAIN_PIPELINE = re.compile(rb"(?: *+[x0-9][x0-9 ]*+(?:\|(?=.)|\Z))*+")
# Slips that the parsers let through and Bash may not.
_PASSES_THE_PARSERS = re.compile(
    r"""(?<![^\s;&|(){`])(?:
        (?:\w++|(?<=\())\[[^\]\n]{0,500}+$                     # a subscript that is left open
      | (?!\w++(?:\[[^\]\n]{0,500}+\])?\+?=\()[^\s;&|(){`]*?=\(  # an array with no plain name
      | (?:do|then|else)[ \t]*+[;&|]                            # a keyword with nothing after it
      | for(?:[ \t]++\w++[ \t]++in)?[ \t]*+[\r\n]
    )
    | (?:^|[;&|])[ \t]*+\]\] | (?:[&|]|;;)[ \t]*+(?:do|then)\b  # one out of place
    | (?:\$\{|<<\w*+)\$[({] | \)\w++\+?=\( | =\w++\( | \r(?!\n)""",
    re.MULTILINE | re.VERBOSE,
)
_MOST_VARIANTS = 32


class Code:
    """The code of a file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.scanner = Scanner(source)
        self._checked = False
        try:
            region = self.scanner.region(0, len(source.text))[0]
        except ScanError as error:
            self._doubt(error.args[0])
            region = Region(0, outline=[Unread(0, len(source.text))])
        if odd := _PASSES_THE_PARSERS.search(source.text):
            self._doubt(odd.start())
        self._exemptions = Exemptions(source, self.scanner.comments)
        self.statements = self.outline(region)
        # A script that is broken inside $( ) is refused, also if the walk never gets there.
        for inner in self.scanner.substitutions:
            if not _PLAIN_PIPELINE.fullmatch(inner.mask):
                self.outline(inner)

    def outline(self, region: Region) -> list[Statement]:
        return outline(self.scanner, region, self._exemptions, self._doubt)

    def here_documents(self) -> Iterator[tuple[int, str]]:
        """The text of each, with the index of the top-level statement that reads it."""
        for operator, body in self.scanner.heredocs.items():
            yield bisect_right(self.statements, operator, key=lambda s: s.start) - 1, body.span.text

    def _doubt(self, offset: int) -> None:
        if not self._checked:
            self._checked = True
            _ask_bash(self.source, offset)

    def span(self, start: int, end: int) -> Span:
        return Span(self.source, start, end)

    def literal(self, part: Text, home: Word, guards: Guards) -> Value:
        return Literal(part.text, Span(self.source, part.start, part.end), part.quote, home, guards)

    def word(self, word: Word) -> WrittenWord:
        return word


@lru_cache(maxsize=8)
def parse_file(source: Source) -> Code:
    return Code(source)


def _ask_bash(source: Source, offset: int) -> None:
    """Where a parser stumbles says nothing of whether a script is broken, so Bash is asked."""
    import os
    import subprocess

    text = source.text.removeprefix(BOM).replace("\r\n", "\n")
    try:
        check = subprocess.run(
            ["bash", "-O", "extglob", "-n"],
            input=text.encode(errors="surrogateescape"),
            capture_output=True,
            env={"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"},
        )
    except OSError:
        raise PatcherError(
            "this may be a syntax error, and bash is not here to say. Install bash and run again.",
            source.path,
            source.line(offset),
        ) from None
    if check.returncode:
        complaints = re.findall(
            r"line (\d+): (?!warning)(.*)", check.stderr.decode(errors="replace")
        )
        line, complaint = complaints[0] if complaints else (source.line(offset), "a syntax error")
        raise PatcherError(
            f"bash cannot parse this script: {complaint}. Mend that first (`bash -n` checks it).",
            source.path,
            min(int(line), source.line(len(source.text) - 1)),
        )


class StringCode(Code):
    """Code that is held in a value, as for `eval`. Each piece that is not text has a stand-in."""

    def __init__(self, pieces: Pieces, site: Span) -> None:
        self._site = site
        self._pieces: list[Value] = []
        self._starts: list[int] = []
        texts: list[str] = []
        length = 0
        for piece in pieces:
            text = piece.text if isinstance(piece, Literal) else _STAND_IN
            # An empty value after `=` is a place to write; elsewhere it would hide a keyword.
            if text or isinstance(piece, Holder) or (texts and texts[-1].endswith("=")):
                self._pieces.append(piece)
                self._starts.append(length)
                texts.append(text or _STAND_IN)
                length += len(texts[-1])
        super().__init__(Source(site.source.path, "".join(texts), lambda offset: site.line))

    def _doubt(self, offset: int) -> None:
        pass

    def _between(self, start: int, end: int) -> list[Value]:
        found: list[Value] = []
        for index in range(max(bisect_right(self._starts, start) - 1, 0), len(self._starts)):
            piece, offset = self._pieces[index], self._starts[index]
            if offset >= max(end, start + 1):
                break
            if isinstance(piece, Literal) and piece.text:
                found.append(piece.slice(max(start - offset, 0), end - offset))
            elif start < end:
                found.append(piece)
        return found

    def span(self, start: int, end: int) -> Span:
        written = [p.span for p in self._between(start, end) if isinstance(p, Literal) and p.quote]
        if not written:
            return self._site
        first, last = written[0], written[-1]
        in_order = last.source is first.source and last.end >= first.end
        return first._replace(end=last.end) if in_order else first

    def literal(self, part: Text, home: Word, guards: Guards) -> Value:
        if len(part.text) != part.end - part.start:
            return Literal(part.text, self.span(part.start, part.end), guards=guards)

        def embed(leaf: Value) -> Value:
            if not isinstance(leaf, Literal):
                return leaf
            quote = leaf.quote and quoting.layered(part.quote, leaf.quote)
            return leaf.but(
                quote=quote, embedded=(*leaf.embedded, home), guards=leaf.guards + guards
            )

        pieces = []
        for piece in self._between(part.start, part.end):
            is_text = isinstance(piece, Literal) and piece.text
            embedded = transform(piece, embed)
            pieces.append(embedded if part.quoted or is_text else split(embedded))
        return concat(pieces)

    def word(self, word: Word) -> WrittenWord:
        return _WordInString(self, word)

    def insert(self, offset: int, text: str) -> Edit:
        """Write at an offset, through the text on one side of it."""
        for piece in self._between(offset - 1, offset):
            if isinstance(piece, Literal) and piece.quote and piece.text:
                return piece.slice(1).rewrite(text)
        for piece in self._between(offset, offset + 1):
            if isinstance(piece, Literal) and piece.quote and piece.text:
                return piece.slice(0, 0).rewrite(text)
        raise CannotEdit("the command is put together from parts that are written elsewhere")


class _WordInString(WrittenWord):
    def __init__(self, code: StringCode, word: Word) -> None:
        self._code, self._word = code, word
        self.span = code.span(word.span.start, word.span.end)

    def insert_after(self, words: Sequence[str]) -> Edit:
        return self._code.insert(self._word.span.end, " " + self._word.element(words))


def code_variants(value: Value) -> list[Pieces]:
    """The texts that a value may be as code.

    Only a choice with shell syntax in it needs a text for each option. Where those are many, each
    option is used once, not in every combination.
    """
    has_syntax = finder(lambda v: isinstance(v, Literal) and bool(_SHELL_SYNTAX.search(v.text)))

    def variants(value: Value) -> list[Pieces]:
        if isinstance(value, Choice) and has_syntax(value):
            return [variant for option in value.parts for variant in variants(option)]
        if not isinstance(value, Concat):
            return [(value,)]
        each = [variants(part) for part in value.parts]
        if prod(map(len, each)) <= _MOST_VARIANTS:
            picks = list(product(*each))
        else:
            picks = [tuple(v[i % len(v)] for v in each) for i in range(max(map(len, each)))]
        return [tuple([piece for pieces in pick for piece in pieces]) for pick in picks]

    return variants(value)
