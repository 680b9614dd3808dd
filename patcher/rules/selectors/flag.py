"""`command` and `flag`: a flag of a program, with its value."""

import glob
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal

from patcher import limits
from patcher.recipe.keys import Key, Strings
from patcher.recipe.model import Flag
from patcher.rules.fault_patterns import FaultPattern, FlagFault
from patcher.rules.flags import find_flag, searched_name
from patcher.rules.needed_text import (
    Clause,
    NeededText,
    Needle,
    OneOf,
    fixed_part,
    needle,
    one_of,
)
from patcher.rules.selectors.base import SEPARATOR, IsNamed, SelectorSetting
from patcher.rules.selectors.command import CommandSelector
from patcher.rules.targets import CommandTarget, FlagTarget, Rival, Target, flag_targets
from patcher.text.source import Span
from patcher.tree.held_words import HeldWords
from patcher.tree.nodes import Tree
from patcher.tree.values import Value, either

_GIVEN_TWICE = "another caller passes it to this line, so it would be given twice"
_NAME_PART = re.compile("[A-Za-z0-9]+")
_STEM = re.compile("[A-Za-z]{4,}")


class FlagSelector(CommandSelector):
    keys = {
        **CommandSelector.keys,
        "flag": Key(Strings, "The flag: '--name', 'name' for name=value, or '-D NAME'", ()),
        "takes-value": Key(bool | None, "Whether a value follows the flag", None),
        "separator": SEPARATOR,
        "words": Key(
            int | Literal["many"] | None, "How many words the flag's value has", None, needs="flag"
        ),
    }
    chosen_by = ("command", "flag")
    target_kind = FlagTarget

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        super().__init__(written, setting)
        self._action = setting.action
        self.flags = written["flag"]
        self._described = {name: self._describe(name, written) for name in self.flags}
        self._spellings: list[str] = []
        for flag in self._described.values():
            self._spellings += flag.spellings
        # `-D NAME` is two words, of which the last is the telling one.
        self._last_words = [spelling.split()[-1] for spelling in self._spellings]
        self.names = [*self.names, *map(searched_name, self._last_words)]
        if self._action.faulty_values and not setting.conditions.all:
            self.family = tuple(written[key] for key in self.keys), self._action.word_count

    def _describe(self, name: str, written: Mapping[str, Any]) -> Flag:
        """What the rule says of the flag comes before what the tool's description says."""
        known = self.tool.flag(name)
        words = written["words"] or known.words or self._action.word_count
        takes_value = written["takes-value"]
        if takes_value is None:
            takes_value = known.takes_value
        if words:
            takes_value = True
        return Flag(known.spellings, takes_value, written["separator"] or known.separator, words)

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        if self._action.adds:
            return self._calls_that_need_it(tree)
        return self._flags_in(tree)

    def _calls_that_need_it(self, tree: Tree) -> Iterator[Target]:
        flag = self._described[self.flags[0]]
        targets = list(self._calls(tree))
        having_it: dict[Span, list[Value]] = {}
        for target in targets:
            if any(find_flag(target.on.arguments, flag, with_value=False)):
                having_it.setdefault(target.span.in_file(), []).append(target.on.call.words)
        rivals = {span: Rival(_GIVEN_TWICE, either(words)) for span, words in having_it.items()}
        for target in targets:
            target.wanted_flag = flag
            target.rival = target.rival or rivals.get(target.span.in_file())
            yield target

    def _flags_in(self, tree: Tree) -> Iterator[Target]:
        allowance = limits.SPELLED_IN_ALL + sum(len(source.text) for source in tree.sources)
        on_command_lines: set[Span] = set()
        for call in self._calls(tree, with_held_words=True):
            is_held = isinstance(call.on.call, HeldWords)
            targets = self._flags_on(call)
            while allowance >= 0 and (target := next(targets, None)):
                allowance -= sum(map(len, target.value.spellings))
                if not is_held and self.tool.flag_variables:
                    on_command_lines.add(target.span.anchor)
                # Where a variable's flag is seen to reach a call, that shows more of its context.
                if not is_held or target.span.anchor not in on_command_lines:
                    yield target
            if allowance < 0:
                tree.gaps.append((call.span, "the values here have too many spellings"))

    def _flags_on(self, call: CommandTarget) -> Iterator[FlagTarget]:
        for flag in self._described.values():
            with_value = self._setting.reads_value
            for target in flag_targets(call.tree, call.on, flag, with_value=with_value):
                target.rival = call.rival
                yield target

    def needed_text(self) -> NeededText:
        if self._action.adds:
            return super().needed_text()
        name = one_of(word.lstrip("-") for word in self._last_words)
        if self._action.faulty_values:
            return self._text_of_faulty_values(name)

        tool = self.tool.needed_text
        # A long flag that the tool's description knows is hardly another program's.
        is_telling = all(flag in self.tool.flags for flag in self.flags)
        is_telling &= all(len(needle.text) > 1 for needle in name)
        if is_telling and self._action.right_value is not None:
            return NeededText(self._text_of_the_flag(name), self._parts_of_names(), [name])
        starts = [tool]
        if self._action.edits:  # it is then also reported on a program that is not known
            starts.append(one_of(self._last_words))
        return NeededText([[tool, name]], self._parts_of_names(), starts)

    def _text_of_the_flag(self, name: OneOf) -> list[Clause]:
        """A plain word says nothing without its dash, or the tool.

        That is any flag of a general tool, and the start of a flag, such as `acc`.
        """
        telling: set[Needle] = set()
        for word in self._last_words:
            is_a_start = any(each != word and each.startswith(word) for each in self._last_words)
            if self.tool.is_general_purpose:
                telling.add(needle(word))
            elif is_a_start:
                telling.add(needle(word, whole_word=True))
            else:
                telling.add(needle(word.lstrip("-")))
        return [[frozenset(telling)], [self.tool.needed_text, name]]

    def _text_of_faulty_values(self, name: OneOf) -> NeededText:
        value = one_of(map(_stem, self._action.faulty_values.globs))
        for_a_target: list[Clause] = [[value]]
        for parts_of_flag in self._parts_of_names():
            for parts_of_tool in self._parts_of_the_tool():
                for_a_target.append([*parts_of_flag, *parts_of_tool])
        if self.tool.is_general_purpose:
            with_the_flag = [[value, *clause] for clause in self._text_of_the_flag(name)]
            return NeededText(with_the_flag, for_a_target, [value])
        for_a_fault = [[value, name], [value, self.tool.needed_text]]
        return NeededText(for_a_fault, for_a_target, [value], self._last_words)

    def _parts_of_names(self) -> list[Clause]:
        """A name may be put together, as in --size-$unit, or from a keyword like size_kb."""
        clauses: list[Clause] = []
        for spelling in self._spellings:
            clauses.append([one_of([part]) for part in _NAME_PART.findall(spelling)])
        return clauses

    def _parts_of_the_tool(self) -> list[Clause]:
        clauses: list[Clause] = []
        for name in (*self.tool.programs, *self.tool.variables, *self.tool.flag_variables):
            parts = _NAME_PART.findall(fixed_part(name))
            clauses.append([frozenset([needle(part, any_case=True)]) for part in parts])
        return clauses

    def fault(self) -> FlagFault | None:
        return None if self._action.adds else self._fault

    @cached_property
    def _fault(self) -> FlagFault:
        action = self._action
        is_unconditional = not self._setting.conditions.all
        return FlagFault(
            command=self.commands[0],
            tool=self.tool,
            flags=self._described,
            names=FaultPattern([glob.escape(spelling) for spelling in self._spellings]),
            values=action.faulty_values or self._reported_values(),
            is_the_flag=is_unconditional and action.condemns_target,
            right_value=action.right_value if is_unconditional else None,
            is_mended=action.edits,
            has_subcommand=any(self._phrases),
        )

    def _reported_values(self) -> FaultPattern:
        """A general tool's flags are often handed to a build system, out of sight."""
        conditions = self._setting.conditions
        if self._action.edits or not self.tool.is_general_purpose or len(conditions.all) != 1:
            return FaultPattern()
        own = [each for each in conditions.when if not each.flag]
        return FaultPattern(own[0].value if own else ())

    def shown(self) -> list[str]:
        shown = []
        for command in super().shown():
            shown += [f"{command} {flag}" for flag in self.flags]
        return shown


def _stem(faulty_glob: str) -> str:
    """A value's number may be written apart from its name, as in name$VERSION."""
    fixed = fixed_part(faulty_glob)
    letters = _STEM.match(fixed)
    return letters[0] if letters else fixed
