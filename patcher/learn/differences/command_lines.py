"""A tree's commands as plain words: one line for each way that matters."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from patcher.recipe.catalogue import described_tools
from patcher.rules.tools import KnownTool, Toolbox
from patcher.text.source import Span
from patcher.tree.nodes import Call, Program, Tree
from patcher.tree.spellings import spellings
from patcher.tree.values import Literal, Pieces, text_of
from patcher.tree.words import spell_all_words, vanishes

_PROGRAM_NAME = re.compile(r"[\w.+@-]+")  # a Python call is among the calls too, as `name()`
_SUBCOMMAND = re.compile(r"[a-z][a-z_-]{2,}")
_NO_SUBCOMMANDS = ("model", "input", "output", "net", "network", "src")
# They pass a value on, or only look at it, so a fix is hardly ever about them.
_UTILITIES = re.compile(r"cd|cp|mv|rm|ls|ln|cat|tee|mkdir|rmdir|pushd|chmod|touch|test|tar|grep")


class CommandLine(NamedTuple):
    program: str
    words: tuple[str, ...]  # with a NUL for what is not known
    subcommand: tuple[str, ...] = ()  # those of its first words that look like one
    variable: str = ""  # it holds the program, and nothing else is known of that
    is_a_go_between: bool = False  # it starts another, or is a script that was entered

    @property
    def tool_name(self) -> str:
        """That of its description, which also covers its other names."""
        name = self.program.removesuffix(".py").rpartition(".")[2].rstrip("0123456789")
        tools = described_tools()
        return name if name in tools and self.program in tools[name].programs else self.program

    @property
    def tool(self) -> KnownTool:
        return Toolbox(described_tools()).tool(self.tool_name)

    @property
    def command(self) -> str:
        return " ".join([self.tool_name, *self.subcommand[:1]])

    @property
    def is_an_aside(self) -> bool:
        return self.is_a_go_between or bool(_UTILITIES.fullmatch(self.program))


def command_lines(tree: Tree) -> list[CommandLine]:
    found: dict[tuple[Span, CommandLine], None] = {}
    for call in tree.calls:
        for program in () if call.passive else call.programs:
            for line in _lines_of(call, program):
                found[call.span.anchor, line] = None
    for binding in tree.bindings:
        for name, tool in described_tools().items():
            if binding.name in tool.flag_variables:
                for pieces in spellings(binding.value):
                    words = text_of(pieces).split(tool.flag_variables[binding.name].strip() or None)
                    found[binding.span.anchor, CommandLine(name, tuple(words))] = None
    return [line for _, line in found]


def _lines_of(call: Call, program: Program) -> Iterator[CommandLine]:
    name, variable = program.name, ""
    if program.holder and not _PROGRAM_NAME.fullmatch(name or ""):
        name = _tool_held_by(program.holder)
        variable = "" if name else program.holder
        name = name or program.holder.lower()
    if program.guess or not name or not _PROGRAM_NAME.fullmatch(name):
        return
    is_a_go_between = program.wraps or call.is_followed
    seen: set[tuple[str, ...]] = set()
    for pieces in spell_all_words(program.arguments.remainder())[0]:
        words = _words(pieces)
        texts = tuple(map(text_of, words))
        # Forty optional flags have too many ways. Those that show something new are enough.
        neighbours = set(zip(("", *texts), (*texts, ""), strict=True))
        if not neighbours <= seen:
            seen |= neighbours
            subcommand = () if program.wraps and name.startswith("python") else _subcommand(words)
            yield CommandLine(name, texts, subcommand, variable, is_a_go_between)


def _tool_held_by(variable: str) -> str:
    for name, tool in described_tools().items():
        if variable in map(str.upper, tool.variables):
            return name
    return ""


def _words(pieces: Pieces) -> list[Pieces]:
    words: list[Pieces] = [()]
    for piece in pieces:
        if piece.has_breaks:
            words.append(())
        else:
            words[-1] += (piece,)
    return [word for word in words if not vanishes(*word)]


def _subcommand(words: list[Pieces]) -> tuple[str, ...]:
    found = []
    for word in words[:3]:
        text = text_of(word)
        is_written = len(word) == 1 and isinstance(word[0], Literal)
        if not is_written or not _SUBCOMMAND.fullmatch(text) or text in _NO_SUBCOMMANDS:
            break
        found.append(text)
    return tuple(found)
