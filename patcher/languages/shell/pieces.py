"""Reading the pieces of a word: quotes, escapes, expansions and substitutions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from patcher import limits
from patcher.errors import PatcherError
from patcher.languages.shell import quoting
from patcher.languages.shell.syntax import (
    Arithmetic,
    Parameter,
    Part,
    Region,
    Substitution,
    Text,
    Word,
)
from patcher.text.source import Quoter, Source, Span

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_BRACED_NAME = re.compile(r"([!#](?=[\w@*]))?([A-Za-z_][A-Za-z0-9_]*|[0-9]+|[@*#?$!-]|)")
_OPERATOR = re.compile(r":?[-=?+]|%%?|##?|/[/#%]?|\^\^?|,,?|[:@]|")
_BACKTICKS = re.compile(r"`(?:[^`\\]|\\.)*+`", re.DOTALL)
_ANSI_C = re.compile(r"\$'(?:[^'\\]|\\.)*+'", re.DOTALL)
_ANSI_C_PIECE = re.compile(r"\\.|[^\\]+", re.DOTALL)
_ANSI_C_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}
_ESCAPED_NEWLINE = re.compile(r"\\\r?\n")
_PARENTHESES = re.compile(r"[()]")
_IN_QUOTES = re.compile(r'[\\$`"]')
_IN_HEREDOC = re.compile(r"[\\$`]")
_IN_BRACKETS = re.compile(r"""[\\$`"'()\[\]}]""")
_ESCAPABLE: dict[Quoter, str] = {quoting.heredoc: "\\$`", quoting.double: '\\$`"'}
Scanned = tuple[int, list[Part]]  # where a piece ends, and its parts


class ScanError(Exception):
    """Something is opened at this offset and never closed."""

    def __init__(self, offset: int) -> None:
        self.offset = offset


class PieceReader:
    def __init__(self, source: Source, text: str) -> None:
        self.source = source
        self.text = text
        self._depth = 0
        self._in_backticks = False

    def region(self, start: int, limit: int, closer: str = "") -> tuple[Region, int]:
        raise NotImplementedError

    def too_deep(self, offset: int) -> PatcherError:
        return PatcherError(
            f"nested more than {limits.SHELL_NESTING} levels deep. Move the inner part into a "
            "function, or mend this file by hand.",
            self.source.path,
            self.source.line(offset),
        )

    @contextmanager
    def nested(self, offset: int) -> Iterator[None]:
        if self._depth > limits.SHELL_NESTING:
            raise self.too_deep(offset)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def plain(self, start: int, end: int, quote: Quoter, *, quoted: bool) -> list[Part]:
        if start >= end:
            return []
        return [self._text(start, end, self.text[start:end], quote, quoted)]

    def _text(self, start: int, end: int, text: str, quote: Quoter, quoted: bool = True) -> Text:
        if self._in_backticks:
            quote = quoting.layered(quote, quoting.in_backticks)
        return Text(start, end, text, quote, quoted)

    def piece(self, start: int, limit: int, quote: Quoter = quoting.bare) -> Scanned:
        """The piece that a special character begins. `quote` is that of the text around it."""
        match self.text[start]:
            case "\\":
                return self._escape(start, limit, quote)
            case "'":
                return self._single_quotes(start, limit, quote)
            case '"':
                return self._double_quotes(start, limit)
            case "`":
                return self._backticks(start, limit, quoted=quote is not quoting.bare)
            case "$":
                return self._dollar(start, limit, quote)
        # What is left is <( ) or >( ), which gives one word.
        return self._substitution(start, limit, quoted=True)

    def _single_quotes(self, start: int, limit: int, quote: Quoter) -> Scanned:
        close = self.text.find("'", start + 1, limit)
        if close < 0:
            raise ScanError(start)
        if quote is not quoting.bare:  # inside other quotes, they are text
            return close + 1, self.plain(start, close + 1, quote, quoted=True)
        inside = self.text[start + 1 : close]
        return close + 1, [self._text(start + 1, close, inside, quoting.single)]

    def _double_quotes(self, start: int, limit: int) -> Scanned:
        close, parts = self._expanding(start + 1, limit, _IN_QUOTES, quoting.double)
        if close == limit:
            raise ScanError(start)
        return close + 1, parts or [self._text(close, close, "", quoting.double)]

    def _substitution(self, start: int, limit: int, *, quoted: bool) -> Scanned:
        region, close = self.region(start + 2, limit, ")")
        return close + 1, [Substitution(start, close + 1, region, quoted)]

    def _escape(self, start: int, limit: int, quote: Quoter) -> Scanned:
        continuation = _ESCAPED_NEWLINE.match(self.text, start, limit)
        if continuation:
            return continuation.end(), []
        escaped = self.text[start + 1 : min(start + 2, limit)]
        special = _ESCAPABLE.get(quote, '\\$`"}')
        if escaped and (quote is quoting.bare or escaped in special):
            return start + 2, [self._text(start, start + 2, escaped, quote)]
        return start + 1, self.plain(start, start + 1, quote, quoted=True)

    def _expanding(
        self, start: int, limit: int, special: re.Pattern[str], quote: Quoter
    ) -> Scanned:
        """Text in which `$` expands, up to a double quote or the limit."""
        parts: list[Part] = []
        while True:
            found = special.search(self.text, start, limit)
            end = found.start() if found else limit
            parts += self.plain(start, end, quote, quoted=True)
            if not found or found[0] == '"':
                return end, parts
            start, inner = self.piece(end, limit, quote)
            parts += inner

    def heredoc_body(self, start: int, end: int) -> list[Part] | None:
        try:
            return self._expanding(start, end, _IN_HEREDOC, quoting.heredoc)[1]
        except ScanError:  # Bash only finds out when it runs the command
            return None

    def enclosed(
        self, start: int, limit: int, brackets: str, quote: Quoter = quoting.bare
    ) -> tuple[Word, int]:
        """The word up to the closing bracket, and that bracket's offset."""
        parts: list[Part] = []
        quoted = quote is not quoting.bare
        closer = brackets[-1]
        depth = 0
        plain_start = position = start
        with self.nested(start):
            while found := _IN_BRACKETS.search(self.text, position, limit):
                position = found.end()
                if found[0] in "\\$`\"'":
                    parts += self.plain(plain_start, found.start(), quote, quoted=quoted)
                    position, inner = self.piece(found.start(), limit, quote)
                    parts += inner
                    plain_start = position
                elif found[0] == closer and depth == 0:
                    parts += self.plain(plain_start, found.start(), quote, quoted=quoted)
                    parts = parts or [self._text(start, start, "", quote, quoted)]
                    return Word(Span(self.source, start, found.start()), parts), found.start()
                elif found[0] == closer:
                    depth -= 1
                elif found[0] in brackets:
                    depth += 1
        raise ScanError(start)

    def _backticks(self, start: int, limit: int, *, quoted: bool) -> Scanned:
        found = _BACKTICKS.match(self.text, start, limit)
        if not found:
            raise ScanError(start)
        outer = self._in_backticks
        self._in_backticks = True
        try:
            region = self.region(start + 1, found.end() - 1)[0]
        except ScanError:  # Bash only finds out when it runs the command
            region = Region(start + 1, b"(")
        self._in_backticks = outer
        return found.end(), [Substitution(start, found.end(), region, quoted)]

    def _dollar(self, start: int, limit: int, quote: Quoter) -> Scanned:
        quoted = quote is not quoting.bare
        following = self.text[start + 1 : min(start + 2, limit)]
        name = _NAME.match(self.text, start + 1, limit)
        if name:
            return name.end(), [Parameter(start, name.end(), name[0], quoted)]
        if following == "{":
            return self._braced(start, limit, quoted)
        if following == "(":
            arithmetic = self.arithmetic(start, start + 1, limit)
            return arithmetic or self._substitution(start, limit, quoted=quoted)
        if following == "[":
            inside, close = self.enclosed(start + 2, limit, "[]")
            return close + 1, [Arithmetic(start, close + 1, inside)]
        if following == "'" and quote in (quoting.bare, quoting.quoted_default):
            return self._ansi_c(start, limit)
        if following == '"' and not quoted:
            return self.piece(start + 1, limit)
        return start + 1, self.plain(start, start + 1, quote, quoted=quoted)

    def _ansi_c(self, start: int, limit: int) -> Scanned:
        found = _ANSI_C.match(self.text, start, limit)
        if not found:
            raise ScanError(start)
        parts: list[Part] = []
        for piece in _ANSI_C_PIECE.finditer(self.text, start + 2, found.end() - 1):
            text = piece[0]
            if text.startswith("\\"):
                text = _ANSI_C_ESCAPES.get(text[1], text)
            parts.append(self._text(*piece.span(), text, quoting.ansi_c))
        return found.end(), parts or [self._text(start + 2, start + 2, "", quoting.ansi_c)]

    def _braced(self, start: int, limit: int, quoted: bool) -> Scanned:
        head = _BRACED_NAME.match(self.text, start + 2, limit)
        assert head
        prefix, name = head[1] or "", head[2]
        position = head.end()
        subscript = None
        if self.text.startswith("[", position):
            subscript, close = self.enclosed(position + 1, limit, "[]")
            position = close + 1
        if position < limit and self.text[position] == "}":
            return position + 1, [Parameter(start, position + 1, name, quoted, prefix, subscript)]

        operator = _OPERATOR.match(self.text, position, limit)
        assert operator
        quote = quoting.quoted_default if quoted else quoting.bare
        operand, close = self.enclosed(operator.end(), limit, "}", quote)
        symbol = operator[0] or "@"  # one that we do not know changes the value somehow
        parameter = Parameter(start, close + 1, name, quoted, prefix, subscript, symbol, operand)
        return close + 1, [parameter]

    def arithmetic(self, start: int, opener: int, limit: int) -> Scanned | None:
        """`((...))` at the opener, unless it is really one subshell inside another."""
        if not self.text.startswith("((", opener):
            return None
        depth = 0
        for found in _PARENTHESES.finditer(self.text, opener + 2, limit):
            depth += 1 if found[0] == "(" else -1
            if depth < 0:
                if not self.text.startswith("))", found.start()):
                    return None
                inside, close = self.enclosed(opener + 2, limit, "()")
                return close + 2, [Arithmetic(start, close + 2, inside)]
        return None
