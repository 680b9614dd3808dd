"""Parsed shell code, and the way from its offsets back to what is written in a file."""

import re
from functools import cached_property, lru_cache

from patcher.languages.exemptions import Exemptions
from patcher.languages.shell.bash_check import ask_bash, find_slip
from patcher.languages.shell.outline import outline
from patcher.languages.shell.pieces import ScanError
from patcher.languages.shell.scan import Scanner
from patcher.languages.shell.statement_texts import FileTexts
from patcher.languages.shell.syntax import Region, Statement, Text, Unread, Word
from patcher.text.source import Source, Span
from patcher.tree.guards import Guards
from patcher.tree.values import Literal, Value
from patcher.tree.written_words import WrittenWord

_PLAIN_PIPELINE = re.compile(rb"(?: *+[x0-9][x0-9 ]*+(?:\|(?=.)|\Z))*+")


class Code:
    """The code of a file. Raises PatcherError if Bash would not take it."""

    def __init__(self, source: Source, shortened: str | None = None) -> None:
        """`shortened` is read in the place of the file's text. It has the same length."""
        self.source = source
        self.scanner = Scanner(source, shortened)
        self._is_checked = False
        region = self._scan()
        slip = find_slip(self.scanner.text)
        if slip is not None:
            self._doubt(slip)
        self._exemptions = Exemptions(source, self.scanner.comments)
        self.statements = self.outline(region)
        # A script that is broken inside $( ) is refused, also if the walk never gets there.
        for inner in self.scanner.substitutions:
            if not _PLAIN_PIPELINE.fullmatch(inner.mask):
                self.outline(inner)

    def _scan(self) -> Region:
        end = len(self.source.text)
        try:
            return self.scanner.region(0, end)[0]
        except ScanError as error:
            self._doubt(error.offset)
        region = Region(0)
        region.outline = [Unread(0, end)]
        return region

    def _doubt(self, offset: int) -> None:
        if not self._is_checked:
            self._is_checked = True
            ask_bash(self.source, offset)

    def outline(self, region: Region) -> list[Statement]:
        return outline(self.scanner, region, self._exemptions, self._doubt)

    @cached_property
    def texts(self) -> FileTexts:
        return FileTexts(self.scanner, self.statements)

    def span(self, start: int, end: int) -> Span:
        return Span(self.source, start, end)

    def literal(self, part: Text, word: Word, guards: Guards) -> Value:
        return Literal(part.text, Span(self.source, part.start, part.end), part.quote, word, guards)

    def written_word(self, word: Word) -> WrittenWord:
        return word


@lru_cache(maxsize=16)
def parse_sourced_file(source: Source) -> Code:
    """A file that many scripts source is parsed once."""
    return Code(source)


# A script and the index of its running top-level statement. Lines can be put in before that.
Position = tuple[Code, int]
