"""`command`: each call of a program."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, ClassVar

from patcher.languages.rough.commands import commands
from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key, Strings
from patcher.rules.flags import after_subcommand
from patcher.rules.needed_text import NeededText, fixed_part
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting, any_file
from patcher.rules.targets import CommandTarget, Rival, Target, ToolCall, tool_calls
from patcher.rules.tools import KnownTool
from patcher.text.source import Span
from patcher.tree.cursor import Cursor, next_words
from patcher.tree.guards import is_for_board
from patcher.tree.nodes import Tree
from patcher.tree.spellings import spell_next_word
from patcher.tree.values import Value, either, text_of

_OTHER_SUBCOMMAND = "this line also runs a subcommand that the rule is not about"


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
        targets: list[CommandTarget] = []
        strangers: dict[Span, list[Value]] = {}  # the words of calls with other subcommands
        for call, tool, arguments in tool_calls(tree, self.tool):
            count_before = len(targets)
            for phrase in self._phrases:
                label = " ".join([self._program, *phrase])
                for after in after_subcommand(arguments, phrase):
                    on = ToolCall(call, tool, after)
                    targets.append(CommandTarget(label, call.span, call.guards, tree, on=on))
            is_stranger = len(targets) == count_before or self._may_be_another(arguments)
            if is_stranger and is_for_board(call.guards):
                strangers.setdefault(call.span.in_file(), []).append(call.words)

        rivals = {
            span: Rival(_OTHER_SUBCOMMAND, either(words)) for span, words in strangers.items()
        }
        for target in targets:
            target.rival = rivals.get(target.span.in_file())
            yield target

    def _may_be_another(self, arguments: Cursor) -> bool:
        """Whether the first word is sometimes a subcommand that is not the rule's."""
        if not all(self._phrases):
            return False
        ours = {phrase[0] for phrase in self._phrases}
        for word in spell_next_word(arguments):
            text = text_of(word.pieces)
            if text not in ours and text[:1].isalpha() and "\0" not in text:
                return True
        return False

    def needed_text(self) -> NeededText:
        tool = self.tool.needed_text
        return NeededText(for_a_fault=[[tool]], for_a_target=[[tool]], in_a_statement=[tool])

    def sight(self, rough: RoughText) -> Iterator[Target]:
        tree = commands(rough, tuple(self.tool.programs), tuple(self.tool.variables))
        for target in self.select(tree, any_file):
            # A subcommand with nothing after it is only being named.
            if not isinstance(target, CommandTarget) or next_words(target.on.arguments):
                yield target

    def shown(self) -> list[str]:
        subcommands = "|".join(self._subcommands)
        return [f"{command} {subcommands}".strip() for command in self.commands]
