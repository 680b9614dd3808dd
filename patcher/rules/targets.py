"""Targets: the places in a tree that a rule selects. An action says which kinds it works on."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import ClassVar, NamedTuple, Self

from patcher.errors import CannotEdit
from patcher.recipe.model import Flag
from patcher.rules.flag_variables import flags_in_variables
from patcher.rules.flags import FoundFlag, find_flag
from patcher.rules.program_mentions import Mention
from patcher.rules.tools import KnownTool
from patcher.text.source import Span
from patcher.tree.cursor import Cursor
from patcher.tree.entries import Entry
from patcher.tree.guards import Guards
from patcher.tree.nodes import ApiUse, Call, Keyword, ModuleUse, Program, Tree
from patcher.tree.program_names import is_run_by_python
from patcher.tree.values import Literal, Origin, Pieces, Value, unknowns

HIDDEN_ARGUMENTS = "arguments that are passed by position or with **"


class TargetValue(NamedTuple):
    spellings: Sequence[Pieces] = ()
    complete: bool = True  # False if the spellings are only a sample
    separators: Sequence[str] = (",",)  # of its items, as a list
    partial: bool = False  # it has other spellings, for which the conditions do not hold


class ToolCall(NamedTuple):
    call: Call
    tool: KnownTool
    arguments: Cursor  # after any subcommand
    programs: tuple[Program, ...] = ()  # the tool's, among those that the call may run


class Rival(NamedTuple):
    """Another visit to a target's place, for which a fix would be wrong."""

    problem: str  # as it follows "but" in a message
    words: Value | None = None  # of that visit. If given, only a fix to one of them is wrong.


@dataclass(eq=False, repr=False)
class Target:
    has_value: ClassVar[bool] = False  # conditions may test it
    is_on_a_command: ClassVar[bool] = False  # conditions may test its other flags

    label: str  # how messages name it
    span: Span
    guards: Guards
    tree: Tree
    value: TargetValue = TargetValue()  # noqa: RUF009
    on: ToolCall | None = None
    is_unsure: bool = False  # it is on an object of unknown type
    rival: Rival | None = None

    @property
    def owner(self) -> Hashable:
        """Targets with one owner give their values to the same thing."""
        if self.on:
            return self.on.call
        return self.tree, self.label

    def each_spelling(self) -> Sequence[Pieces]:
        """A target without a value counts as one empty spelling."""
        return self.value.spellings or [()]

    def with_spellings(self, spellings: Sequence[Pieces], *, partial: bool = False) -> Self:
        value = self.value._replace(spellings=spellings, partial=partial or self.value.partial)
        return replace(self, value=value)

    def guards_with(self, pieces: Iterable[Value]) -> Guards:
        """Its own guards, and those under which these pieces were written."""
        guards = self.guards
        for piece in pieces:
            guards += piece.guards
        return guards


class ValueTarget(Target):
    """Something whose value can be changed."""

    has_value = True


class VariableTarget(ValueTarget):
    pass


class FileTarget(Target):
    pass


@dataclass(eq=False, repr=False, kw_only=True)
class CommandTarget(Target):
    is_on_a_command = True

    on: ToolCall
    wanted_flag: Flag | None = None  # for a rule that adds one
    subcommand: Sequence[Pieces] = ()  # the words that the rule names after the program
    mention: Mention | None = None  # the program is only looked for here, and not run


@dataclass(eq=False, repr=False, kw_only=True)
class ArgumentTarget(ValueTarget):
    """One spelling of a positional word."""

    is_on_a_command = True

    on: ToolCall
    end: Cursor
    is_needed: bool = False  # the call cannot do without it and the rule's other words


@dataclass(eq=False, repr=False, kw_only=True)
class FlagTarget(ValueTarget):
    is_on_a_command = True

    on: ToolCall
    flag: Flag
    found: FoundFlag


@dataclass(eq=False, repr=False, kw_only=True)
class ApiTarget(Target):
    use: ApiUse

    @property
    def owner(self) -> Hashable:
        return self.use


class AttributeTarget(ApiTarget):
    pass


@dataclass(eq=False, repr=False, kw_only=True)
class KeywordTarget(ApiTarget, ValueTarget):
    holder: ClassVar[str] = "the call"  # as messages name these two
    unseen_others: ClassVar[str] = HIDDEN_ARGUMENTS

    keyword: Keyword | None  # None if the call does not visibly have it

    def written_keyword(self) -> Keyword:
        if self.keyword is None:
            raise CannotEdit(f"it is among {HIDDEN_ARGUMENTS}")
        return self.keyword


@dataclass(eq=False, repr=False, kw_only=True)
class KeyTarget(KeywordTarget):
    """A key of a config. Its `use` stands for the mapping that holds it."""

    holder = "its section"
    unseen_others = "entries that are not written out here"

    writer: Span | None = None  # the command that writes the config

    @property
    def entry(self) -> Entry | None:
        return self.keyword if isinstance(self.keyword, Entry) else None


@dataclass(eq=False, repr=False, kw_only=True)
class ModuleTarget(Target):
    has_value = True

    use: ModuleUse


def tool_calls(tree: Tree, tool: KnownTool) -> Iterator[ToolCall]:
    for call in chain(tree.calls, flags_in_variables(tree, tool)):
        readings: dict[Cursor, list[Program]] = {}
        for program in filter(tool.is_program, call.programs):
            if not tool.is_compiled or not is_run_by_python(call, program):
                readings.setdefault(program.arguments, []).append(program)
        for arguments, programs in readings.items():
            yield ToolCall(call, tool, arguments, tuple(programs))


def flag_targets(
    tree: Tree, on: ToolCall, flag: Flag, *, with_value: bool = True
) -> Iterator[FlagTarget]:
    separators = flag.separator
    if not separators and not flag.words:
        separators = (",",)
    for found in find_flag(on.arguments, flag, with_value=with_value):
        first = found.name[0]
        assert isinstance(first, Literal)
        span = first.span if first.quote else on.call.span
        guards = tuple(dict.fromkeys(on.call.guards + first.guards))
        value = TargetValue(possible(found.spellings), found.complete, separators)
        label = flag.spellings[0]
        yield FlagTarget(label, span, guards, tree, value, on=on, flag=flag, found=found)


def possible(spellings: Sequence[Pieces]) -> list[Pieces]:
    """Without paths that cannot be taken, or on which a variable was declared and never set."""
    reachable = []
    for pieces in spellings:
        if all(unknown.origin is not Origin.NEVER for unknown in unknowns(pieces)):
            reachable.append(pieces)
    return [pieces for pieces in reachable if not all(map(_is_unset, pieces))] or reachable[:1]


def _is_unset(piece: Value) -> bool:
    return isinstance(piece, Literal) and not piece.text and not piece.quote
