"""`command` and `argument`: a positional word of a program."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key, Strings
from patcher.rules.any_case import in_any_case
from patcher.rules.arguments import SortedWord, read_arguments
from patcher.rules.needed_text import NeededText, fixed_part, needle
from patcher.rules.selectors.base import SEPARATOR, IsNamed, SelectorSetting, any_file
from patcher.rules.selectors.command import CommandSelector
from patcher.rules.targets import ArgumentTarget, CommandTarget, Rival, Target, TargetValue
from patcher.text.file_kinds import host_language
from patcher.tree.held_words import HeldWords
from patcher.tree.leaves import text_finder
from patcher.tree.nodes import Tree
from patcher.tree.spellings import cut
from patcher.tree.values import Literal, Pieces, text_of, unknowns


class ArgumentSelector(CommandSelector):
    keys = {
        **CommandSelector.keys,
        "argument": Key(Strings, "A positional word that matches one of these globs", ()),
        "separator": SEPARATOR,
    }
    chosen_by = ("command", "argument")
    target_kind = ArgumentTarget

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        super().__init__(written, setting)
        self._written_globs: Strings = written["argument"]
        self._any_case: bool = written["any-case"]
        self._globs = self._written_globs
        if self._any_case:
            self._globs = tuple(map(in_any_case, self._globs))
        self._separators = written["separator"] or (",",)
        # An earlier edit to any word may make it one of these, or a flag's value.
        self.names = [""]

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        among_inputs = text_finder(lambda text: any(map(self._matches, text.split())))
        for call in self._calls(tree, with_held_words=True):
            arguments = list(read_arguments(call.on.arguments, self.tool))
            values = {each.pieces for each in arguments if each.is_a_value}
            positional = [each for each in arguments if not each.flag and not each.is_a_value]
            is_needed = self._are_all_that_it_has(call, positional)
            for argument in positional:
                pieces = self._up_to_its_end(argument.pieces)
                may_match = any(map(among_inputs.find, unknowns(pieces)))
                if may_match or self._matches(text_of(pieces)):
                    target = self._target(call, argument, pieces)
                    target.is_needed = is_needed
                    if argument.pieces in values:
                        target.rival = Rival("on another path it is a flag's value")
                    yield target

    def _are_all_that_it_has(self, call: CommandTarget, positional: Sequence[SortedWord]) -> bool:
        if not self.tool.needs_argument or isinstance(call.on.call, HeldWords):
            return False
        return all(self._matches(text_of(self._up_to_its_end(each.pieces))) for each in positional)

    def _matches(self, text: str) -> bool:
        return any(fnmatchcase(text, glob) for glob in self._globs)

    def _up_to_its_end(self, word: Pieces) -> Pieces:
        text = text_of(word)
        if not self.tool.argument_end or self.tool.argument_end not in text:
            return word
        return cut(word, 0, len(text.partition(self.tool.argument_end)[0].rstrip()))

    def _target(self, call: CommandTarget, argument: SortedWord, pieces: Pieces) -> ArgumentTarget:
        first = argument.pieces[0]
        span = first.span if isinstance(first, Literal) and first.quote else call.span
        guards = tuple(dict.fromkeys(call.guards + first.guards))
        value = TargetValue([pieces], separators=self._separators)
        label = f"an argument of {call.label}"
        target = ArgumentTarget(label, span, guards, call.tree, value, on=call.on, end=argument.end)
        target.rival = call.rival
        if argument.after_flag:
            doubt = f"the tool's description does not say if {argument.after_flag} takes a value"
            target.rival = Rival(doubt)
        return target

    def needed_text(self) -> NeededText:
        parts = map(fixed_part, self._written_globs)
        word = frozenset(needle(part, any_case=self._any_case) for part in parts)
        for_a_fault = [[*clause, word] for clause in super().needed_text().for_a_fault]
        return NeededText(for_a_fault, [[word]], [self.tool.needed_text])

    def sight(self, rough: RoughText) -> Iterator[Target]:
        if host_language(rough.source.path) != "requirements":
            return super().sight(rough)
        from patcher.languages.hosts.requirements import requirement_calls

        tree = Tree(rough.source)
        for call in requirement_calls(rough.source):
            if rough.may_be_run(call.span.start):
                tree.calls.append(call)
        return self.select(tree, any_file)

    def shown(self) -> list[str]:
        return [f"{command} {'|'.join(self._written_globs)}" for command in super().shown()]
