"""Commands: a program's name, and the words that follow it."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from patcher import limits
from patcher.errors import CannotEdit
from patcher.languages.rough.text import RoughText, stop_beyond
from patcher.text.source import Edit
from patcher.tree.cursor import Cursor
from patcher.tree.held_words import HeldWords
from patcher.tree.nodes import Call, Program, Tree
from patcher.tree.values import BREAK, Origin, Unknown, Value, concat, either
from patcher.tree.words import trimmed

_MOST_TOKENS = 400
_MOST_VALUES = 20  # of one variable
_DEEPEST_VARIABLE = 2
_SHORT_NAME = 3
_VARIABLE = r"\$[({]{0,2}[ \t]?(?:env[.:])?(?P<name>\w+)[ \t]?[)}]{0,2}|%(?P<batch>\w+)%"
_PIECE = re.compile(rf"""{_VARIABLE}|(?P<hole>\{{\w*\}}|<[\w -]+>|%[\w*])|["']""")
_TOKEN = re.compile(
    r"""(?P<goes_on>(?:[\\^,]|[ ]`)[ \t]*\r?\n|\r?\n(?=[ \t"'+<]*(?:- ["']?)?--?[A-Za-z]))"""
    r"""|(?P<end>[\n;|`&]|(?<=\s)#)"""
    r"""|(?P<word>(?:="[^"\n]*"|='[^'\n]*'|\$[({][\w. {]*[)}]+|,(?=[\w$%])|[^\s"'`;|&()\[\],\\^]"""
    r"""|\\(?=\w)){1,1000})"""
)
_BEFORE_NAME = re.compile(r"(?:\A|[^\w.-])\Z")
_AFTER_NAME = re.compile(r"""(?:\.exe)?[)}%]?(?=["',\s])""")
_AFTER_A_WORD = re.compile(r"(?<![\w-])(?!(?:RUN|CMD|call|do|exec|sudo|then|time) )[A-Za-z]+ \Z")
_FOLDER = re.compile(r"""[^\s"'`=(\[<>;|&,]*[/\\]\Z""")
_FLAG_OR_DOTS = re.compile(r"--?[A-Za-z]|\.\./|\.\.\Z")
_WORD_IN_QUOTES = re.compile(r"[^\s\\]+")
_TAKES_PACKAGES = re.compile(r"\w (?:-\S+ )*(?:add|install|purge|remove|uninstall|upgrade)\s")
_LONGEST_PACKAGE_LIST = 2000
_FILE = re.compile(r"[$%/]|\w\.\w")
_ASSIGNS = re.compile(r"""["'\]]*[ \t]*(?:[:?+]?=|:)?[ \t]*\\?["']?(?=-|\$)""")
_PROSE = re.compile(
    "an?|and|are|as|by|can|does|flag|for|has|in|is|it|of|on|option|or|takes|that|the|to|uses?"
    "|using|when|which|will|with|without"
)
_DEFINITION = re.compile(
    r"""(?im)^[ \t]*(?:(?:@?set|export|env|arg|override)[ \t]+["]?|\$)?"""
    r"""(\w+)[ \t]*(?:[:?+]?=|:[ \t])[ \t]*"""
)


class ToolNames(NamedTuple):
    programs: tuple[str, ...]  # globs
    variables: tuple[str, ...]  # that hold the program
    flag_variables: tuple[str, ...]
    subcommands: frozenset[str]
    is_general_purpose: bool


@lru_cache(maxsize=4)  # a tool has many rules
def commands(rough: RoughText, tool: ToolNames) -> Tree:
    """The calls of one tool, by the names of its programs and of variables that hold it."""
    programs = [glob.strip("*") for glob in tool.programs if glob.strip("*")]
    reader = _CommandReader(rough, tool)
    tree = Tree(rough.source)
    holders = [*tool.variables, *reader.variables_that_hold(programs)]
    stop_beyond(limits.OTHER_NAMES, len(set(holders)))
    size = 0
    for name in dict.fromkeys([*programs, *holders]):
        for found in rough.find(re.escape(name)):
            call = reader.call_at(found, is_variable=name not in programs)
            if call:
                tree.calls.append(call)
                size += call.words.size
                stop_beyond(limits.SIGHTINGS, size)
    for name in tool.flag_variables:
        for found in rough.find(re.escape(name)):
            tree.calls += filter(None, [reader.flags_assigned_at(found)])
            stop_beyond(limits.SIGHTINGS, len(tree.calls))
    return tree


class _CommandReader:
    def __init__(self, rough: RoughText, tool: ToolNames) -> None:
        self._rough = rough
        self._tool = tool
        self._text = rough.text
        self._values: dict[tuple[str, int], Value] = {}
        self._read_up_to = (0, 0)

    @cached_property
    def _definitions(self) -> dict[str, list[int]]:
        """Where each value of each variable starts."""
        starts: dict[str, list[int]] = {}
        if not self._rough.is_a_script:  # or the analysis has followed them
            for found in _DEFINITION.finditer(self._text):
                starts.setdefault(found[1], []).append(found.end())
        return starts

    def variables_that_hold(self, programs: Sequence[str]) -> list[str]:
        names = []
        endings = tuple(f"/{program}" for program in programs)
        for name, starts in self._definitions.items():
            for start in starts[:_MOST_VALUES]:
                value = self._text[start : start + 200].partition("\n")[0].strip(" \"'\r")
                if f"/{value}".replace("\\", "/").removesuffix(".exe").endswith(endings):
                    names.append(name)
        return names

    def call_at(self, name: re.Match[str], *, is_variable: bool) -> Call | None:
        if self._read_up_to[0] < name.start() < self._read_up_to[1]:
            return None  # it is an argument of the last call
        before = self._text[max(name.start() - 40, 0) : name.start()]
        after = _AFTER_NAME.match(self._text, name.end())
        if not after or not _BEFORE_NAME.search(before) or not self._rough.may_be_run(name.start()):
            return None
        if is_variable and not before.endswith(("$", "$(", "${", "%")):
            return None
        tokens = self._tokens(after.end())
        folder = _FOLDER.search(self._text, max(name.start() - 200, 0), name.start())
        if self._tool.is_general_purpose and not is_variable:
            is_a_command = self._is_a_general_command(before, folder[0] if folder else "", tokens)
            is_a_command = is_a_command and not self._is_a_package(name.start())
        else:
            may_be_prose = len(name[0]) <= _SHORT_NAME and not is_variable
            may_be_prose |= not self._rough.is_a_script and bool(_AFTER_A_WORD.search(before))
            is_a_command = not may_be_prose or any(token[0].startswith("-") for token in tokens)
        if not tokens or not is_a_command:
            return None

        self._read_up_to = name.start(), tokens[-1].end()
        path = self._rough.literal(folder.start() if folder else name.start(), name.end())
        arguments = concat([BREAK, self._words(tokens, depth=0)])
        program = Program(self._program_named(name[0]), None, Cursor(arguments), path=path.text)
        call = Call(self._rough.span(*name.span()), concat([path, arguments]), [program], ())
        call.preamble = _RoughPreamble(self._text)
        return call

    def _is_a_general_command(
        self, before: str, folder: str, tokens: Sequence[re.Match[str]]
    ) -> bool:
        """Such a name is also in much text that is no command."""
        if not tokens or before.endswith(":") or "://" in folder:  # an image's tag, an address
            return False
        first = tokens[0][0]
        if first in self._tool.subcommands or (folder and _FILE.search(first)):
            return True
        return any(_FLAG_OR_DOTS.match(token[0]) for token in tokens)

    def _is_a_package(self, offset: int) -> bool:
        before = self._text[max(offset - _LONGEST_PACKAGE_LIST, 0) : offset]
        command_so_far = re.split(r"[;&|`\n]", re.sub(r"\\\r?\n", " ", before))[-1]
        return bool(_TAKES_PACKAGES.search(command_so_far))

    def _program_named(self, name: str) -> str:
        return name if name in self._tool.programs else self._tool.programs[0]

    def flags_assigned_at(self, name: re.Match[str]) -> Call | None:
        sign = _ASSIGNS.match(self._text, name.end())
        before = self._text[max(name.start() - 1, 0) : name.start()]
        # A name like EXTRA_ARGS usually ends up in ARGS.
        if not sign or not sign[0] or before.isalnum() or not self._rough.may_be_run(sign.end()):
            return None
        tokens = self._tokens(sign.end())
        end = self._text.find(sign[0][-1], sign.end(), sign.end() + 50 * _MOST_TOKENS)
        if sign[0].endswith(('"', "'")) and end >= 0:  # a `;` in the quotes ends nothing
            tokens = list(_WORD_IN_QUOTES.finditer(self._text, sign.end(), end))[:_MOST_TOKENS]
            if "=" not in sign[0]:  # as in `set(ARGS "-a" "b")`
                tokens += self._tokens(end + 1)
        words = self._words(tokens, depth=0)
        program = Program(self._tool.programs[0], None, Cursor(words))
        return HeldWords(self._rough.span(*name.span()), words, [program], ())

    def _tokens(self, start: int) -> list[re.Match[str]]:
        """Up to the end of the command, or to where it turns out to be a sentence."""
        tokens: list[re.Match[str]] = []
        for token in _TOKEN.finditer(self._text, start, start + 50 * _MOST_TOKENS):
            if token["end"] or len(tokens) == _MOST_TOKENS:
                break
            follows_flag = bool(tokens) and tokens[-1][0].startswith("-")
            if _PROSE.fullmatch(token[0]) and not follows_flag:
                break
            if token["word"] and token[0] not in ("+", "<<", "-"):
                tokens.append(token)
        return tokens

    def _words(self, tokens: Sequence[re.Match[str]], depth: int) -> Value:
        parts: list[Value] = []
        for token in tokens:
            position = token.start()
            for piece in _PIECE.finditer(self._text, *token.span()):
                if position < piece.start():
                    parts.append(self._rough.literal(position, piece.start()))
                if piece[0] not in "\"'":
                    parts.append(self._value_of(piece["name"] or piece["batch"] or "", depth))
                position = piece.end()
            if position < token.end():
                parts.append(self._rough.literal(position, token.end()))
            parts.append(BREAK)
        return concat(parts)

    def _value_of(self, name: str, depth: int) -> Value:
        starts = self._definitions.get(name, [])[:_MOST_VALUES]
        if not starts or depth == _DEEPEST_VARIABLE:
            return Unknown("text that is filled in", Origin.OUTSIDE, many=bool(name))
        if (name, depth) not in self._values:
            values = [self._words(self._tokens(start), depth + 1) for start in starts]
            self._values[name, depth] = either(map(trimmed, values))
        return self._values[name, depth]


class _RoughPreamble:
    """Lines count as there if the text names each file that they name."""

    def __init__(self, text: str) -> None:
        self._text = text

    def missing(self, lines: Sequence[str], params: Mapping[str, str]) -> list[str]:
        missing = []
        for line in lines:
            if any(file not in self._text for file in re.findall(r"/([\w.-]+)(?!\S)", line)):
                missing.append(line)
        return missing

    def insert(self, lines: Sequence[str], shell: str) -> Edit:
        raise CannotEdit("this text is not parsed")
