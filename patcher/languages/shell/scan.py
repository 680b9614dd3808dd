"""One pass over a script that finds its quotes and expansions, and masks them for the parsers.

The mask has the length of the text, so offsets hold. It keeps only what gives a script its shape:
reserved words, operators and blanks. Every other word is filler.
"""

import re
from bisect import bisect_left
from typing import NamedTuple

from patcher import limits
from patcher.languages.shell import quoting
from patcher.languages.shell.pieces import PieceReader, ScanError
from patcher.languages.shell.syntax import HereText, Part, Region, Text, Word, WordList
from patcher.text.source import BOM, Source, Span
from patcher.tree.written_words import as_siblings

_FILLER = ord("x")
_KEPT = b"0123456789 \t\n;&|<>()"
_MASKING = bytearray(byte if byte in _KEPT else _FILLER for byte in range(256))
_MASKING[ord("\r")] = ord(" ")
_RESERVED = (
    r"if|then|elif|else|fi|for|select|while|until|do|done|case|in|esac|function|time|coproc"
    r"|[{}!]|\[\[|\]\]"
)
_SPECIALS = (
    r"""[\\'"`$#()]|<<[<-]?|[<>]\(|<[>&]|>[|&]|&>|\|&|;;&?|;&|\[(?=[^\]\n]{0,200}\]\+?=)"""
    rf"|(?<![^\s;&|()`{BOM}])(?P<reserved>{_RESERVED})(?![^\s;&|()<>`])"
)
# Testing for their first characters first nearly halves the time of a search.
_SPECIAL = re.compile(rf"""(?=[\\'"`$#()<>&|;\[\]{{}}!cdefistuw])(?:{_SPECIALS})""")
# Most quotes and expansions are of these kinds, which hide nothing that the scan has to see.
_PLAIN_VARIABLE = r"\$(?:[A-Za-z_][A-Za-z0-9_]*+|\{[A-Za-z_][A-Za-z0-9_]*+\}|[0-9@])"
_PLAIN_PIECE = re.compile(rf"""{_PLAIN_VARIABLE}|'[^']*+'|"(?:[^"\\$`]++|{_PLAIN_VARIABLE})*+\"""")
_CONTINUATION = re.compile(r"(?:\\(?:\r?\n|\Z))+")
_DELIMITER = re.compile(r"""[ \t]*((?:[^\s;&|<>()'"\\]|\\.|'[^']*'|"[^"]*")+)""")
_TIME_OPTION = re.compile(r"[ \t]+-p\b|(?![ \t]+-)")
_ARRAY_NAME = re.compile(r"\w\]?\+?=\Z")
_WORD = re.compile(rb"\S+")
_OPERATOR = re.compile(rb"[;&|<>()]")
_BEFORE_COMMAND = tuple(b"if then else do while until { } fi done esac".split())
_BARE_IN_BACKTICKS = quoting.layered(quoting.bare, quoting.in_backticks)
_LEADING_TABS = re.compile(r"(?<=\n)\t+")
_SEPARATORS = b" \t\n;&|<>()"


class Scanner(PieceReader):
    def __init__(self, source: Source, shortened: str | None = None) -> None:
        super().__init__(source, shortened or source.text)
        self.mask = bytearray(self.text.encode("ascii", "replace").translate(_MASKING))
        if self.text.startswith(BOM):
            self.mask[0] = ord(" ")
        self.comments: list[Span] = []
        self.heredocs: dict[int, Word] = {}  # by the offset of the operator
        self.substitutions: list[Region] = []
        self.negations: set[int] = set()  # where a command after `!` starts

    def region(self, start: int, limit: int, closer: str = "") -> tuple[Region, int]:
        """Scan up to the closer, or to the limit if there is none. Also gives where it stopped."""
        with self.nested(start):
            region, stop = _RegionScan(self, start, limit, closer).run()
        region.is_in_backticks = self._in_backticks
        if closer == ")":
            self.substitutions.append(region)
        return region, stop

    def piece_or_its_end(self, start: int, limit: int) -> tuple[int, list[Part] | None]:
        """Few words are ever walked, so a plain piece is left for `word` to read."""
        plain = None if self._in_backticks else _PLAIN_PIECE.match(self.text, start, limit)
        return (plain.end(), None) if plain else self.piece(start, limit)

    def word(self, region: Region, start: int, end: int) -> Word:
        parts: list[Part] = []
        position = start
        # Words are read after the scan, when the scanner is no longer inside the backticks.
        bare = _BARE_IN_BACKTICKS if region.is_in_backticks else quoting.bare
        for index in range(bisect_left(region.starts, start), len(region.starts)):
            if region.starts[index] >= end:
                break
            parts += self.plain(position, region.starts[index], bare, quoted=False)
            position, inner = region.constructs[index]
            parts += self.piece(region.starts[index], position)[1] if inner is None else inner
        parts += self.plain(position, end, bare, quoted=False)
        return Word(Span(self.source, start, end), parts)

    def words(
        self, region: Region, start: int, end: int, word: re.Pattern[bytes] = _WORD
    ) -> list[Word]:
        base = region.start
        found = word.finditer(region.mask, start - base, end - base)
        return [self.word(region, base + each.start(), base + each.end()) for each in found]


class _HereDocument(NamedTuple):
    operator: int  # its offset
    delimiter: str  # as it is written
    strips_tabs: bool


class _RegionScan:
    """Closers: `)` ends a substitution, `array` an array's `)`, and `]]` a test."""

    def __init__(self, scanner: Scanner, start: int, limit: int, closer: str) -> None:
        self.scanner = scanner
        self.text = scanner.text
        self.mask = scanner.mask
        self.region = Region(start)
        self.limit = limit
        self.closer = closer
        self.has_commands = closer in ("", ")")
        self.open: list[str] = []  # "(", and for a case "pattern" or "arm"
        self.pending: list[_HereDocument] = []  # those that await their bodies
        self.head = ""  # the last reserved word, if that was `for`, `case` or `function`
        self.head_end = 0

    def run(self) -> tuple[Region, int]:
        stop = self._scan_to_closer()
        if stop is None:
            if self.closer:
                raise ScanError(self.region.start)
            stop = self.limit
        self.region.mask = bytes(self.mask[self.region.start : stop])
        return self.region, stop

    def _scan_to_closer(self) -> int | None:
        position = self.region.start
        while True:
            found = _SPECIAL.search(self.text, position, self.limit)
            if self.pending:
                line_end = self.text.find("\n", position, found.start() if found else self.limit)
                if line_end >= 0:
                    position = self._heredoc_bodies(line_end + 1)
                    continue
            if not found:
                return None
            if self.closer and self._closes(found):
                return found.start()
            position = self._special(found)

    def _closes(self, found: re.Match[str]) -> bool:
        if self.closer == "]]":
            return found[0] == "]]"
        return found[0] == ")" and not self.open and self._is_operator(found)

    def _is_operator(self, found: re.Match[str]) -> bool:
        return self.mask[found.start()] != _FILLER

    def _special(self, found: re.Match[str]) -> int:
        """Deal with a token, and give the offset from which to go on."""
        token = found[0]
        start, end = found.span()
        if found["reserved"]:
            return self._reserved(token, start, end) if self.has_commands else end
        if token == "\\":
            continuation = _CONTINUATION.match(self.text, start, self.limit)
            if continuation:
                return self._continuation(start, continuation.end())
        if token in "\\'\"`$" or token in ("<(", ">("):
            return self._construct(start, *self.scanner.piece_or_its_end(start, self.limit))
        if token == "#":
            return self._comment(start) if self._at_word_start(start) else end
        if token == "[":  # the subscript of an assignment may hold blanks
            if self.closer == "array" or self.text[start - 1].isalnum():
                self._fill(start, self.text.index("]", start))
            return end
        if self.closer == "]]" or not self._is_operator(found):
            return end
        return self._operator(token, start, end)

    def _operator(self, token: str, start: int, end: int) -> int:
        if token == "(":
            return self._parenthesis(start)
        if token == ")":
            if self._inside("pattern"):
                self.open[-1] = "arm"
            elif self._inside("("):
                self.open.pop()
        elif token[0] == ";":
            self._write(start, b";;".ljust(len(token)))
            if self._inside("arm"):
                self.open[-1] = "pattern"
        # One spelling for each kind of redirection; the text still says which it is.
        elif token == "&>":
            self._write(start, b">  " if self.text.startswith(">", end) else b"> ")
        else:
            self._write(start, token[0].encode().ljust(len(token)))
            if token in ("<<", "<<-"):
                return self._heredoc(start, end)
        return end

    def _parenthesis(self, start: int) -> int:
        if self._inside("pattern") and self._at_word_start(start):
            return start + 1
        before = self.text[start - 1 : start] if start > self.region.start else ""
        if before == "=" and _ARRAY_NAME.search(self.text, max(start - 4, 0), start):
            return self._word_list(start, start + 1, "array")
        is_extended_glob = before and before in "@!*?+" and self.mask[start - 1] == _FILLER
        if is_extended_glob:
            close = self.scanner.enclosed(start + 1, self.limit, "()")[1]
            self._fill(start, close + 1)
            return start + 1
        arithmetic = self.scanner.arithmetic(start, start, self.limit)
        if arithmetic:
            return self._arithmetic_command(start, *arithmetic)
        self.open.append("(")
        if len(self.open) > limits.SHELL_NESTING:
            raise self.scanner.too_deep(start)
        return start + 1

    def _arithmetic_command(self, start: int, end: int, parts: list[Part]) -> int:
        self._construct(start, end, parts)
        # `for((...)) do` is given the shape `for x; do`.
        if self.head == "for" and not self.mask[self.head_end : start].strip():
            self._write(start, b" ")
            self.region.starts[-1] += 1
            if not self.text[end : end + 80].lstrip(" \t").startswith((";", "\n", "\r")):
                self._write(end - 1, b";")
        return end

    def _word_list(self, start: int, inside: int, closer: str) -> int:
        region, stop = self.scanner.region(inside, self.limit, closer)
        if closer == "array" and _OPERATOR.search(region.mask):
            raise ScanError(start)
        words = as_siblings(self.scanner.words(region, inside, stop))
        end = stop + inside - start
        return self._construct(start, end, [WordList(start, end, words)])

    def _reserved(self, word: str, start: int, end: int) -> int:
        if not self._is_reserved_here(word, start):
            return end
        if word == "in" and self.head == "case":
            self.open.append("pattern")
        if word == "do" and not self._at_command(start):  # as in `for name do`
            self._write(start - 1, b";")
        self.head = word if word in ("for", "select", "case", "function") else ""
        self.head_end = end
        if word == "[[":
            return self._word_list(start, end, "]]")
        if word in ("time", "coproc", "!"):
            return self._prefix(word, start, end)
        if word == "esac" and (self._inside("pattern") or self._inside("arm")):
            self.open.pop()
        self._write(start, word.encode())
        return end

    def _is_reserved_here(self, word: str, start: int) -> bool:
        """Elsewhere it is a word like any other, as in `echo done`."""
        if not self._at_word_start(start) or word == "]]":
            return False
        follows_name = bool(self.head) and len(self.mask[self.head_end : start].split(None, 2)) == 1
        if word == "in":
            return follows_name and self.head != "function"
        if self._inside("pattern"):
            return word == "esac"
        if follows_name and (word == "do" or self.head == "function"):
            return True
        return self._at_command(start)

    def _prefix(self, word: str, start: int, end: int) -> int:
        """Blank out a word that only changes how the next command is run."""
        if word == "time":
            option = _TIME_OPTION.match(self.text, end)
            if not option:
                return end
            end = option.end()
        if word == "!":
            following = _WORD.search(self.mask, end)
            if following:
                self.scanner.negations.add(following.start())
        self._write(start, b" " * (end - start))
        return end

    def _inside(self, kind: str) -> bool:
        return bool(self.open) and self.open[-1] == kind

    def _at_word_start(self, position: int) -> bool:
        return position == self.region.start or self.mask[position - 1] in _SEPARATORS

    def _at_command(self, position: int) -> bool:
        while position > self.region.start and self.mask[position - 1] in b" \t":
            position -= 1
        if position == self.region.start or self.mask[position - 1] in b"\n;&|()":
            return True
        return self.mask.endswith(_BEFORE_COMMAND, self.region.start, position)

    def _continuation(self, start: int, end: int) -> int:
        ends_word = end == self.limit or self.mask[end] in _SEPARATORS
        if ends_word or self._at_word_start(start):
            self._write(start, b" " * (end - start))
            return end
        return self._construct(start, end, [])

    def _comment(self, start: int) -> int:
        end = self.text.find("\n", start, self.limit)
        end = self.limit if end < 0 else end
        self.scanner.comments.append(Span(self.scanner.source, start, end))
        self._write(start, b" " * (end - start))
        return end

    def _heredoc(self, start: int, end: int) -> int:
        delimiter = _DELIMITER.match(self.text, end, self.limit)
        if not delimiter:
            raise ScanError(start)
        self.pending.append(_HereDocument(start, delimiter[1], self.text[start:end] == "<<-"))
        self._fill(*delimiter.span(1))
        return delimiter.end()

    def _heredoc_bodies(self, position: int) -> int:
        for document in self.pending:
            position = self._heredoc_body(document, position)
        self.pending.clear()
        return position

    def _heredoc_body(self, document: _HereDocument, start: int) -> int:
        name = re.sub(r"""\\(.)|['"]""", r"\1", document.delimiter)
        indent = r"\t*" if document.strips_tabs else ""
        line_end = r"\r?\n|\r?\Z"
        if self.closer == ")":
            line_end += r"|(?=\))"
        last_line = re.compile(rf"^{indent}{re.escape(name)}(?:{line_end})", re.MULTILINE)
        found = last_line.search(self.text, start, self.limit)
        body_end, end = found.span() if found else (self.limit, self.limit)

        body = Span(self.scanner.source, start, body_end)
        parts = None
        is_quoted = name != document.delimiter
        if not is_quoted:
            parts = self.scanner.heredoc_body(start, body_end)
        if not parts:
            parts = [Text(start, body_end, body.text, quoting.verbatim, quoted=True)]
        word = HereText(body, _without_tabs(parts, self.text) if document.strips_tabs else parts)
        word.strips_tabs = document.strips_tabs
        self.scanner.heredocs[document.operator] = word
        self._write(start, b" " * (end - start))
        return end

    def _construct(self, start: int, end: int, parts: list[Part] | None) -> int:
        self.region.starts.append(start)
        self.region.constructs.append((end, parts))
        self._fill(start, end)
        return end

    def _fill(self, start: int, end: int) -> None:
        self.mask[start:end] = b"x" * (end - start)

    def _write(self, start: int, shape: bytes) -> None:
        self.mask[start : start + len(shape)] = shape


def _without_tabs(parts: list[Part], text: str) -> list[Part]:
    """As `<<-` drops them from the start of each line."""
    kept: list[Part] = []
    for part in parts:
        if not isinstance(part, Text) or len(part.text) != part.end - part.start:
            kept.append(part)
            continue
        start = part.start
        for tabs in _LEADING_TABS.finditer(text, part.start, part.end):
            if start < tabs.start():
                kept.append(Text(start, tabs.start(), text[start : tabs.start()], part.quote, True))
            start = tabs.end()
        if start < part.end:
            kept.append(Text(start, part.end, text[start : part.end], part.quote, True))
    return kept or parts
