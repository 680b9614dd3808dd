"""`command`: each call of a program."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, ClassVar

from patcher.recipe.keys import Key, Strings
from patcher.rules.fault_patterns import FlagFault
from patcher.rules.flags import after_subcommand
from patcher.rules.needed_text import NeededText, fixed_part
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting
from patcher.rules.targets import CommandTarget, Target, ToolCall, tool_calls
from patcher.rules.tools import KnownTool
from patcher.tree.nodes import Tree


class CommandSelector(Selector):
    keys = {
        "command": Key(Strings, "The program, by base name, then any subcommand", ()),
        "subcommand": Key(
            Strings, "The first word after the program is one of these", (), needs="command"
        ),
    }
    chosen_by: ClassVar[Strings] = ("command",)
    target_kind: ClassVar[type[Target]] = CommandTarget
    tool: KnownTool

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self.commands = written["command"]
        self._subcommands: Strings = written["subcommand"]
        programs = [command.split()[0] for command in self.commands]
        self._program = programs[0]
        self.tool = setting.tools.tool(*programs)

        phrases = set()  # the words that must follow the program
        for command in self.commands:
            words = tuple(command.split()[1:])
            phrases.update([(*words, last) for last in self._subcommands] or [words])
        self._phrases = sorted(phrases)
        self.names = [*map(fixed_part, self.tool.programs), *chain.from_iterable(phrases)]

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        return self._calls(tree)

    def _calls(self, tree: Tree) -> Iterator[CommandTarget]:
        for call, tool, arguments in tool_calls(tree, self.tool):
            for phrase in self._phrases:
                label = " ".join([self._program, *phrase])
                for after in after_subcommand(arguments, phrase):
                    on = ToolCall(call, tool, after)
                    yield CommandTarget(label, call.span, call.guards, tree, on=on)

    def needed_text(self) -> NeededText:
        tool = self.tool.needed_text
        return NeededText(for_a_fault=[[tool]], for_a_target=[[tool]], in_a_statement=[tool])

    def fault(self) -> FlagFault | None:
        return None

    def shown(self) -> list[str]:
        subcommands = "|".join(self._subcommands)
        return [f"{command} {subcommands}".strip() for command in self.commands]
