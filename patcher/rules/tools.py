"""The programs that a rule is about, and what is known of their flags."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import product

from patcher.recipe.model import Flag, Tool
from patcher.rules.needed_text import Needle, OneOf, fixed_part, needle
from patcher.tree.nodes import Call, Program

_SHORT_NAME = 4
_AROUND_A_PROGRAM = (
    *product(("/", "\\", '"', "'"), ('"', "'", " ", ".exe")),
    *product(("!", "\n", "&& ", "; "), " "),
    (" ", " -"),
)


class KnownTool:
    def __init__(self, descriptions: Sequence[Tool]) -> None:
        """A rule may name several programs, which then count as one tool."""
        self.programs: list[str] = []
        self.variables: list[str] = []
        self.flags: dict[str, Flag] = {}
        self.flag_variables: dict[str, str] = {}
        self.name_suffixes: list[str] = []
        self.argument_end = ""
        for description in descriptions:
            self.programs += description.programs
            self.variables += description.variables
            self.flags.update(description.flags)
            self.flag_variables.update(description.flag_variables)
            self.name_suffixes += description.name_suffixes
            self.argument_end = self.argument_end or description.argument_end
        self.needs_argument = any(each.needs_argument for each in descriptions)
        self.is_compiled = all(each.compiled for each in descriptions)
        self.is_general_purpose = any(each.general_purpose for each in descriptions)
        self.holders = frozenset(name.upper() for name in self.variables)
        self._names = frozenset(self.programs)
        self._described: dict[str, Flag] = {}

    @classmethod
    def union(cls, tools: "Iterable[KnownTool]") -> "KnownTool":
        return cls([Tool(tuple(tool.programs), tuple(tool.variables)) for tool in tools])

    @cached_property
    def _globs(self) -> list[str]:
        return [name for name in self.programs if fixed_part(name) != name]

    @cached_property
    def mention(self) -> re.Pattern[str]:
        """Finds one of its programs' names in a text."""
        return re.compile("|".join(re.escape(name.strip("*")) for name in self.programs))

    def is_program(self, program: Program) -> bool:
        if program.holder in self.holders:
            return True
        name = program.name
        if name is None:
            return False
        return name in self._names or any(fnmatchcase(name, glob) for glob in self._globs)

    def is_run_by(self, call: Call) -> bool:
        return any(map(self.is_program, call.programs))

    def flag(self, name: str) -> Flag:
        """What is known of a flag. Its `spellings` are all of them, the given name first."""
        if name not in self._described:
            self._described[name] = self._describe(name)
        return self._described[name]

    def _describe(self, name: str) -> Flag:
        known = Flag()
        spellings = [name]
        for usual_name, flag in self.flags.items():
            if name == usual_name or name in flag.spellings:
                known = flag
                spellings += [usual_name, *flag.spellings]
                break
        for each in [each for each in spellings if " " in each]:
            if not each.endswith(tuple(self.name_suffixes)):
                spellings += [each + suffix for suffix in self.name_suffixes]
        spellings += [each.replace(" ", "") for each in spellings]  # -D NAME is also -DNAME
        return replace(known, spellings=tuple(dict.fromkeys(spellings)))

    @cached_property
    def needed_text(self) -> OneOf:
        """A name of a few letters is in nearly every file, though not as a word."""
        needles: list[Needle] = []
        for name in (*self.programs, *self.variables, *self.flag_variables):
            part = fixed_part(name)
            is_short = len(part.removesuffix(".py")) <= _SHORT_NAME
            if is_short and part != name:  # a part of a glob is no word, so it says nothing
                part = ""
            if self.is_general_purpose and part == name and name in self._names:
                needles.append(needle(name, whole_word=True))  # it may be a plain word
            else:
                needles.append(needle(part, any_case=True, whole_word=is_short))
        return frozenset(needles)

    @cached_property
    def has_plain_names(self) -> bool:
        """Its programs are called by words that code is full of, like `main`."""
        return self.is_general_purpose and self.is_compiled

    @cached_property
    def text_in_python(self) -> OneOf:
        """A plain word counts only where a string may hold it as a program."""
        if not self.has_plain_names or self._globs:
            return self.needed_text
        texts = list(self.variables)
        for name in self.programs:
            texts += [f"{before}{name}{after}" for before, after in _AROUND_A_PROGRAM]
        return frozenset(Needle(text.encode(), any_case=False, whole_word=False) for text in texts)


class Toolbox:
    """All the tools that a recipe knows. Rules on the same programs get the same tool."""

    def __init__(self, descriptions: Mapping[str, Tool]) -> None:
        self._descriptions = descriptions
        self._tools: dict[tuple[str, ...], KnownTool] = {}

    def tool(self, *names: str) -> KnownTool:
        if names not in self._tools:
            self._tools[names] = KnownTool([self._description(name) for name in names])
        return self._tools[names]

    def _description(self, name: str) -> Tool:
        if name in self._descriptions:
            described = self._descriptions[name]
            return replace(described, programs=described.programs or (name,))
        for described in self._descriptions.values():
            if any(fnmatchcase(name, glob) for glob in described.programs):
                return replace(described, programs=(name,))
        return Tool(programs=(name,))
