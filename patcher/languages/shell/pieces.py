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
from patcher.text.source import Source, Span
from patcher.tree.values import Quoter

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
Read = tuple[int, list[Part]]  # where a piece ends, and its parts


class ScanError(Exception):
    """Something is opened at this offset and never closed."""


class PieceReader:
    def __init__(self, source: Source) -> None:
        self.source, self.text = source, source.text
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
        return [self._text(start, end, self.text[start:end], quote, quoted)] if start < end else []

    def _text(self, start: int, end: int, text: str, quote: Quoter, quoted: bool = True) -> Text:
        if self._in_backticks:
            quote = quoting.layered(quote, quoting.in_backticks)
        return Text(start, end, text, quote, quoted)

    def piece(self, start: int, limit: int, quote: Quoter = quoting.bare) -> Read:
        """The piece that a special character begins. `quote` is that of the text around it."""
        quoted = quote is not quoting.bare
        match self.text[start]:
            case "\\":
                return self._escape(start, limit, quote)
            case "'":
                end = self.text.find("'", start + 1, limit)
                if end < 0:
                    raise ScanError(start)
                if quoted:
                    return end + 1, self.plain(start, end + 1, quote, quoted=True)
                inside = self.text[start + 1 : end]
                return end + 1, [self._text(start + 1, end, inside, quoting.single)]
            case '"':
                end, parts = self._expanding(start + 1, limit, _IN_QUOTES, quoting.double)
                if end == limit:
                    raise ScanError(start)
                return end + 1, parts or [self._text(end, end, "", quoting.double)]
            case "`":
                return self._backticks(start, limit, quoted)
            case "$":
                return self._dollar(start, limit, quote)
        region, stop = self.region(start + 2, limit, ")")
        return stop + 1, [Substitution(start, stop + 1, region, True)]

    def _escape(self, start: int, limit: int, quote: Quoter) -> Read:
        if joint := _ESCAPED_NEWLINE.match(self.text, start, limit):
            return joint.end(), []
        escaped = self.text[start + 1 : min(start + 2, limit)]
        special = _ESCAPABLE.get(quote, '\\$`"}')
        if escaped and (quote is quoting.bare or escaped in special):
            return start + 2, [self._text(start, start + 2, escaped, quote)]
        return start + 1, self.plain(start, start + 1, quote, quoted=True)

    def _expanding(self, start: int, limit: int, special: re.Pattern[str], quote: Quoter) -> Read:
        parts: list[Part] = []
        while (found := special.search(self.text, start, limit)) and found[0] != '"':
            parts += self.plain(start, found.start(), quote, quoted=True)
            start, inner = self.piece(found.start(), limit, quote)
            parts += inner
        end = found.start() if found else limit
        return end, parts + self.plain(start, end, quote, quoted=True)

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
        quoted, depth = quote is not quoting.bare, 0
        run = position = start
        with self.nested(start):
            while found := _IN_BRACKETS.search(self.text, position, limit):
                position = found.end()
                if found[0] in "\\$`\"'":
                    parts += self.plain(run, found.start(), quote, quoted=quoted)
                    position, inner = self.piece(found.start(), limit, quote)
                    parts += inner
                    run = position
                elif found[0] == brackets[-1] and not depth:
                    parts += self.plain(run, found.start(), quote, quoted=quoted)
                    parts = parts or [self._text(start, start, "", quote, quoted)]
                    return Word(Span(self.source, start, found.start()), parts), found.start()
                elif found[0] in brackets:
                    depth += -1 if found[0] == brackets[-1] else 1
        raise ScanError(start)

    def _backticks(self, start: int, limit: int, quoted: bool) -> Read:
        found = _BACKTICKS.match(self.text, start, limit)
        if not found:
            raise ScanError(start)
        outer, self._in_backticks = self._in_backticks, True
        try:
            region = self.region(start + 1, found.end() - 1)[0]
        except ScanError:  # Bash only finds out when it runs the command
            region = Region(start + 1, b"(")
        self._in_backticks = outer
        return found.end(), [Substitution(start, found.end(), region, quoted)]

    def _dollar(self, start: int, limit: int, quote: Quoter) -> Read:
        quoted = quote is not quoting.bare
        following = self.text[start + 1 : min(start + 2, limit)]
        if name := _NAME.match(self.text, start + 1, limit):
            return name.end(), [Parameter(start, name.end(), name[0], quoted)]
        if following == "{":
            return self._braced(start, limit, quoted)
        if following == "(":
            if arithmetic := self.arithmetic(start, start + 1, limit):
                return arithmetic
            region, stop = self.region(start + 2, limit, ")")
            return stop + 1, [Substitution(start, stop + 1, region, quoted)]
        if following == "[":
            inside, close = self.enclosed(start + 2, limit, "[]")
            return close + 1, [Arithmetic(start, close + 1, inside)]
        if following == "'" and quote in (quoting.bare, quoting.quoted_default):
            return self._ansi_c(start, limit)
        if following == '"' and not quoted:
            return self.piece(start + 1, limit)
        return start + 1, self.plain(start, start + 1, quote, quoted=quoted)

    def _ansi_c(self, start: int, limit: int) -> Read:
        found = _ANSI_C.match(self.text, start, limit)
        if not found:
            raise ScanError(start)
        parts: list[Part] = []
        for piece in _ANSI_C_PIECE.finditer(self.text, start + 2, found.end() - 1):
            text = _ANSI_C_ESCAPES.get(piece[0][1], piece[0]) if piece[0][0] == "\\" else piece[0]
            parts.append(self._text(*piece.span(), text, quoting.ansi_c))
        return found.end(), parts or [self._text(start + 2, start + 2, "", quoting.ansi_c)]

    def _braced(self, start: int, limit: int, quoted: bool) -> Read:
        head = _BRACED_NAME.match(self.text, start + 2, limit)
        assert head
        position, subscript = head.end(), None
        if self.text.startswith("[", position):
            subscript, close = self.enclosed(position + 1, limit, "[]")
            position = close + 1
        operator = _OPERATOR.match(self.text, position, limit)
        assert operator
        quote = quoting.quoted_default if quoted else quoting.bare
        operand, close = self.enclosed(operator.end(), limit, "}", quote)
        symbol = operator[0] or ("@" if close > position else "")
        prefix = head[1] or ""
        parameter = Parameter(start, close + 1, head[2], quoted, prefix, subscript, symbol, operand)
        return close + 1, [parameter]

    def arithmetic(self, start: int, opener: int, limit: int) -> Read | None:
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
