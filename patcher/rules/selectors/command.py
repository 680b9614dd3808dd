"""`command`: each call of a program."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, ClassVar

from patcher.languages.rough.commands import ToolNames, commands
from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key, Strings
from patcher.rules.flags import find_subcommand
from patcher.rules.needed_text import Clause, NeededText, fixed_part, one_of
from patcher.rules.program_mentions import program_mentions
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting, any_file
from patcher.rules.targets import CommandTarget, Rival, Target, ToolCall, tool_calls
from patcher.rules.tools import KnownTool
from patcher.text.file_kinds import host_language
from patcher.text.source import Span
from patcher.tree.cursor import END, Cursor, next_words
from patcher.tree.guards import is_for_board
from patcher.tree.held_words import HeldWords
from patcher.tree.leaves import leaves
from patcher.tree.nodes import Tree
from patcher.tree.spellings import spell_next_word
from patcher.tree.values import Value, either, text_of, unknowns

_FLAG_OR_PATH = re.compile(r"\A--?[A-Za-z]|\A\.\.?\Z|[/\0]")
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
        self._setting = setting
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
        if not self._setting.action.condemns_target:
            yield from self._calls(tree)
            return
        # It is the program that is wrong, so each that a call may run is a target of its own.
        for target in self._calls(tree):
            for program in target.on.programs:
                if not (program.direct and target.on.call.is_followed):  # a function of that name
                    yield replace(target, on=target.on._replace(programs=(program,)))
        if not any(self._phrases):
            yield from self._lookups(tree)

    def _lookups(self, tree: Tree) -> Iterator[CommandTarget]:
        for mention in program_mentions(tree, self.tool):
            if mention.is_a_lookup:
                call = mention.call
                on = ToolCall(call, self.tool, END, (mention.program,))
                yield CommandTarget(
                    self._program, call.span, call.guards, tree, on=on, mention=mention
                )

    def _calls(self, tree: Tree, *, with_held_words: bool = False) -> Iterator[CommandTarget]:
        targets: list[CommandTarget] = []
        strangers: dict[Span, list[Value]] = {}  # the words of calls with other subcommands
        for on in tool_calls(tree, self.tool):
            call = on.call
            if isinstance(call, HeldWords) and not with_held_words:
                continue
            if self._may_be_no_command(on) and not unknowns(leaves(call.words)):
                continue
            count_before = len(targets)
            for phrase in self._phrases:
                label = " ".join([self._program, *phrase])
                for words, after in find_subcommand(on.arguments, phrase):
                    later = on._replace(arguments=after)
                    target = CommandTarget(label, call.span, call.guards, tree, on=later)
                    target.subcommand = words
                    targets.append(target)
            is_stranger = len(targets) == count_before or self._may_be_another(on.arguments)
            if is_stranger and is_for_board(call.guards):
                strangers.setdefault(call.span.in_file(), []).append(call.words)

        rivals = {
            span: Rival(_OTHER_SUBCOMMAND, either(words)) for span, words in strangers.items()
        }
        for target in targets:
            target.rival = rivals.get(target.span.in_file())
            if self._may_be_no_command(target.on):
                target.rival = Rival("it is not seen whether this list is run")
            yield target

    def _may_be_no_command(self, on: ToolCall) -> bool:
        """A general tool's bare name also begins lists of other things, and lines of a guide."""
        first = on.call.programs[0]
        if not self.tool.is_general_purpose or any(self._phrases):
            return False
        if not first.direct or first not in on.programs:
            return False
        if first.guess or host_language(on.call.span.source.path) != "markdown":
            return first.guess
        words = list(leaves(on.arguments.remainder()))
        return not any(_FLAG_OR_PATH.search(text_of([word])) for word in words)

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
        return NeededText(self.text_of_a_call(), for_a_target=[[tool]], in_a_statement=[tool])

    def text_of_a_call(self) -> Sequence[Clause]:
        tool = self.tool.needed_text
        if not self.tool.is_general_purpose:
            return [[tool]]
        # Its name alone says too little.
        last_words = [phrase[-1] if phrase else "" for phrase in self._phrases]
        subcommand = one_of(last_words, whole_word=True)
        return [[tool, subcommand, *clause] for clause in self._setting.conditions.needed_text()]

    def sight(self, rough: RoughText) -> Iterator[Target]:
        tool = self.tool
        names = ToolNames(
            tuple(tool.programs),
            tuple(tool.variables),
            tuple(tool.flag_variables),
            frozenset(phrase[0] for phrase in self._phrases if phrase),
            tool.is_general_purpose,
        )
        action = self._setting.action
        is_renamed = action.condemns_target and action.edits
        for target in self.select(commands(rough, names), any_file):
            # A subcommand with nothing after it is only being named.
            if (
                not isinstance(target, CommandTarget)
                or next_words(target.on.arguments)
                or is_renamed
            ):
                yield target

    def shown(self) -> list[str]:
        subcommands = "|".join(self._subcommands)
        return [f"{command} {subcommands}".strip() for command in self.commands]
