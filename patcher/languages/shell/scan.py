"""One pass over a script that finds its quotes and expansions, and masks them for the parsers.

The mask has the length of the text, so offsets hold. It keeps only what gives a script its shape:
reserved words, operators and blanks. Every other word is filler.
"""

import re
from bisect import bisect_left

from patcher import limits
from patcher.languages.shell import quoting
from patcher.languages.shell.pieces import PieceReader, ScanError
from patcher.languages.shell.syntax import Part, Region, Text, Word, WordList, as_elements
from patcher.text.source import BOM, Source, Span

_FILLER = ord("x")
_KEPT = b"0123456789 \t\n;&|<>()"
_MASKING = bytes(c if c in _KEPT else 32 if c == 13 else _FILLER for c in range(256))
_RESERVED = (
    r"if|then|elif|else|fi|for|select|while|until|do|done|case|in|esac|function|time|coproc"
    r"|[{}!]|\[\[|\]\]"
)
_SPECIALS = (
    r"""[\\'"`$#()]|<<[<-]?|[<>]\(|<[>&]|>[|&]|&>|\|&|;;&?|;&|\[(?=[^\]\n]{0,200}\]\+?=)"""
    rf"|(?<![^\s;&|()`{BOM}])(?P<reserved>{_RESERVED})(?![^\s;&|()<>`])"
)
_SPECIAL = re.compile(_SPECIALS)
_SPECIAL_OR_NEWLINE = re.compile(_SPECIALS + r"|\n")
_CONTINUATION = re.compile(r"(?:\\(?:\r?\n|\Z))+")
_DELIMITER = re.compile(r"""[ \t]*((?:[^\s;&|<>()'"\\]|\\.|'[^']*'|"[^"]*")+)""")
_TIME_OPTION = re.compile(r"[ \t]+-p\b|(?![ \t]+-)")
_ARRAY_NAME = re.compile(r"\w\]?\+?=\Z")
_WORD = re.compile(rb"\S+")
_OPERATOR = re.compile(rb"[;&|<>()]")
_BEFORE_COMMAND = tuple(b"if then else do while until { } fi done esac".split())
_SEPARATORS = b" \t\n;&|<>()"


class Scanner(PieceReader):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.mask = bytearray(self.text.encode("ascii", "replace").translate(_MASKING))
        if self.text.startswith(BOM):
            self.mask[0] = 32
        self.comments: list[Span] = []
        self.heredocs: dict[int, Word] = {}  # by the offset of the operator
        self.substitutions: list[Region] = []
        self.negations: set[int] = set()  # where a command after `!` starts

    def region(self, start: int, limit: int, closer: str = "") -> tuple[Region, int]:
        """Scan up to the closer, or to the limit if there is none. Also gives where it stopped."""
        with self.nested(start):
            region, stop = _RegionScan(self, start, limit, closer).run()
        if closer == ")":
            self.substitutions.append(region)
        return region, stop

    def word(self, region: Region, start: int, end: int) -> Word:
        parts: list[Part] = []
        position = start
        for index in range(bisect_left(region.starts, start), len(region.starts)):
            if region.starts[index] >= end:
                break
            parts += self.plain(position, region.starts[index], quoting.bare, quoted=False)
            position, inner = region.constructs[index]
            parts += inner
        parts += self.plain(position, end, quoting.bare, quoted=False)
        return Word(Span(self.source, start, end), parts)

    def words(
        self, region: Region, start: int, end: int, word: re.Pattern[bytes] = _WORD
    ) -> list[Word]:
        base = region.start
        found = word.finditer(region.mask, start - base, end - base)
        return [self.word(region, base + each.start(), base + each.end()) for each in found]


class _RegionScan:
    """Closers: `)` ends a substitution, `array` an array's `)`, and `]]` a test."""

    def __init__(self, scanner: Scanner, start: int, limit: int, closer: str) -> None:
        self.scanner, self.text, self.mask = scanner, scanner.text, scanner.mask
        self.region, self.limit, self.closer = Region(start), limit, closer
        self.has_commands = closer in ("", ")")
        self.open: list[str] = []  # "(", and for a case "pattern" or "arm"
        self.pending: list[tuple[int, str, bool]] = []  # here-documents that await their bodies
        self.head = ("", 0)  # the last `for`, `case` or `function`, and where it ends

    def run(self) -> tuple[Region, int]:
        position = start = self.region.start
        while found := (_SPECIAL_OR_NEWLINE if self.pending else _SPECIAL).search(
            self.text, position, self.limit
        ):
            if self._closes(found):
                stop = found.start()
                break
            position = self._special(found)
        else:
            if self.closer:
                raise ScanError(start)
            stop = self.limit
        self.region.mask = bytes(self.mask[start:stop])
        return self.region, stop

    def _closes(self, found: re.Match[str]) -> bool:
        if self.closer == "]]":
            return found[0] == "]]"
        return bool(self.closer) and found[0] == ")" and not self.open and self._is_operator(found)

    def _is_operator(self, found: re.Match[str]) -> bool:
        return self.mask[found.start()] != _FILLER

    def _special(self, found: re.Match[str]) -> int:
        token, (start, end) = found[0], found.span()
        if found["reserved"]:
            return self._reserved(token, start, end) if self.has_commands else end
        if token == "\\" and (joint := _CONTINUATION.match(self.text, start, self.limit)):
            return self._continuation(start, joint.end())
        if token in "\\'\"`$" or token in ("<(", ">("):
            return self._construct(start, *self.scanner.piece(start, self.limit))
        if token == "#":
            return self._comment(start) if self._at_word_start(start) else end
        if token == "[":
            close = self.text.index("]", start)
            if self.closer == "array" or self.text[start - 1].isalnum():
                self._fill(start, close)
            return end
        if token == "\n":
            return self._heredoc_bodies(end)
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
        else:
            # One spelling for each kind of redirection; the text still says which it is.
            self._write(start, b"> " if token == "&>" else token[0].encode().ljust(len(token)))
            if token == "&>" and self.text.startswith(">", end):
                self._write(end, b" ")
            if token in ("<<", "<<-"):
                return self._heredoc(start, end)
        return end

    def _parenthesis(self, start: int) -> int:
        if self._inside("pattern") and self._at_word_start(start):
            return start + 1
        before = self.text[start - 1 : start] if start > self.region.start else ""
        if before == "=" and _ARRAY_NAME.search(self.text, max(start - 4, 0), start):
            return self._word_list(start, start + 1, "array")
        if before and before in "@!*?+" and self.mask[start - 1] == _FILLER:
            close = self.scanner.enclosed(start + 1, self.limit, "()")[1]
            self._fill(start, close + 1)
            return start + 1
        if arithmetic := self.scanner.arithmetic(start, start, self.limit):
            return self._arithmetic_command(start, *arithmetic)
        self.open.append("(")
        if len(self.open) > limits.SHELL_NESTING:
            raise self.scanner.too_deep(start)
        return start + 1

    def _arithmetic_command(self, start: int, end: int, parts: list[Part]) -> int:
        self._construct(start, end, parts)
        if self.head[0] == "for" and not self.mask[self.head[1] : start].strip():
            self._write(start, b" ")
            self.region.starts[-1] += 1
            if not self.text[end : end + 80].lstrip(" \t").startswith((";", "\n", "\r")):
                self._write(end - 1, b";")
        return end

    def _word_list(self, start: int, inside: int, closer: str) -> int:
        region, stop = self.scanner.region(inside, self.limit, closer)
        if closer == "array" and _OPERATOR.search(region.mask):
            raise ScanError(start)
        words = as_elements(self.scanner.words(region, inside, stop))
        end = stop + inside - start
        return self._construct(start, end, [WordList(start, end, words)])

    def _reserved(self, word: str, start: int, end: int) -> int:
        head, head_end = self.head
        follows_head = bool(head) and len(self.mask[head_end:start].split(None, 2)) == 1
        if not self._at_word_start(start) or word == "]]":
            return end
        if word == "in":
            if not follows_head or head == "function":
                return end
            self.open += ["pattern"] * (head == "case")
        elif self._inside("pattern"):
            if word != "esac":
                return end
        elif word == "do" and follows_head and not self._at_command(start):
            self._write(start - 1, b";")
        elif not (self._at_command(start) or (follows_head and head == "function")):
            return end
        self.head = (word if word in ("for", "select", "case", "function") else "", end)
        if word == "[[":
            return self._word_list(start, end, "]]")
        if word in ("time", "coproc", "!"):
            return self._prefix(word, start, end)
        if word == "esac" and (self._inside("pattern") or self._inside("arm")):
            self.open.pop()
        self._write(start, word.encode())
        return end

    def _prefix(self, word: str, start: int, end: int) -> int:
        """Blank out a word that only changes how the next command is run."""
        if word == "time":
            option = _TIME_OPTION.match(self.text, end)
            if not option:
                return end
            end = option.end()
        if word == "!" and (following := _WORD.search(self.mask, end)):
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
        self.pending.append((start, delimiter[1], end - start == 3))
        self._fill(*delimiter.span(1))
        return delimiter.end()

    def _heredoc_bodies(self, position: int) -> int:
        for operator, written, strips_tabs in self.pending:
            name = re.sub(r"""\\(.)|['"]""", r"\1", written)
            tabs, paren = r"\t*" * strips_tabs, r"|(?=\))" * (self.closer == ")")
            last_line = re.compile(rf"^{tabs}{re.escape(name)}(?:\r?\n|\r?\Z{paren})", re.MULTILINE)
            found = last_line.search(self.text, position, self.limit)
            stop, end = found.span() if found else (self.limit, self.limit)
            parts: list[Part] = [
                Text(position, stop, self.text[position:stop], quoting.verbatim, True)
            ]
            if name == written:
                parts = self.scanner.heredoc_body(position, stop) or parts
            self.scanner.heredocs[operator] = Word(Span(self.scanner.source, position, stop), parts)
            self._write(position, b" " * (end - position))
            position = end
        self.pending.clear()
        return position

    def _construct(self, start: int, end: int, parts: list[Part]) -> int:
        self.region.starts.append(start)
        self.region.constructs.append((end, parts))
        self._fill(start, end)
        return end

    def _fill(self, start: int, end: int) -> None:
        self.mask[start:end] = b"x" * (end - start)

    def _write(self, start: int, shape: bytes) -> None:
        self.mask[start : start + len(shape)] = shape
