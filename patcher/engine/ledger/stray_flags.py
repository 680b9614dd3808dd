"""A faulty flag that still stands in a command, where the rule did not take it for the tool's."""

from dataclasses import replace

from patcher.engine.ledger.stray_values import StrayValues
from patcher.recipe.model import Flag
from patcher.rules.fault_patterns import FlagFault
from patcher.rules.targets import FlagTarget, ToolCall, flag_targets
from patcher.text.source import Span
from patcher.tree.cursor import Cursor, next_words, word_leaves, word_starts
from patcher.tree.guards import is_for_board
from patcher.tree.leaves import leaves, literals, text_finder
from patcher.tree.nodes import Call
from patcher.tree.spellings import cut, spell, spell_next_word
from patcher.tree.values import Literal, Value, concat, text_of, unknowns
from patcher.tree.words import split

_SHORT_FLAG = len("-x")


class StrayFlags:
    def __init__(self, fault: FlagFault, values: StrayValues) -> None:
        self._fault = fault
        self._values = values
        self._tree = values.tree
        self._faulty = fault.pattern.finder()
        self._flag_names = fault.names.finder()
        self._tool_names = text_finder(fault.tool.mention.search)
        # As in `--flag=a, b`, where the shell ends the value at the space.
        self._with_open_list: set[Call] = set()
        for target in values.targets if fault.values else ():
            assert target.on
            for text in map(text_of, target.each_spelling()):
                if not text or text.endswith(tuple(target.value.separators)):
                    self._with_open_list.add(target.on.call)

    def report(self) -> None:
        fault, tree = self._fault, self._tree
        has_flag = any(map(fault.names.in_text, {literal.text for literal in tree.literals}))
        for call in tree.calls:
            if not is_for_board(call.guards):
                continue
            if fault.tool.is_run_by(call):
                self._on_the_tool(call)
            elif has_flag and call.programs and not call.passive:
                self._on_another_program(call)
                if fault.is_the_flag and _is_a_define(fault):
                    self._inside_another_word(call)

    def _on_the_tool(self, call: Call) -> None:
        """The flag and its faulty value are among the words, but not as a flag and its value."""
        values = self._values
        if not self._faulty.find(call.words) and not self._faulty.find(call.reads):
            return
        if self._fault.has_subcommand:
            self._under_unknown_subcommand(call)
            return
        for span in values.open_in(leaves(*_after_unknown_flags(call.words), deep=True)):
            values.may_reach(span, "through a flag whose name is not known")

        hidden: list[Value] = []
        for unknown in unknowns(leaves(call.words)):
            if self._flag_names.find(unknown):
                hidden += unknown.inputs
        if any(program.name == "xargs" for program in call.programs):
            hidden.append(call.reads)
        suspects = list(leaves(*hidden, deep=True))
        wrappers_own = _short_flags_of_wrappers(call, self._fault)
        for literal in literals(call.words):
            if literal in wrappers_own:
                continue
            if call in self._with_open_list or self._fault.names.in_text(literal.text):
                suspects.append(literal)
        for span in values.open_in(suspects):
            values.may_reach(span, "by a way that is not followed")

    def _under_unknown_subcommand(self, call: Call) -> None:
        for program in filter(self._fault.tool.is_program, call.programs):
            if any(unknowns(word.pieces) for word in spell_next_word(program.arguments)):
                for span in self._values.open_in(leaves(call.words, deep=True)):
                    self._values.may_reach(span, "under a subcommand that is not known", "warning")

    def _on_another_program(self, call: Call) -> None:
        """It may be a script that passes its arguments on."""
        if not self._flag_names.find(call.words) and not self._flag_names.find(call.reads):
            return
        fault = self._fault
        words = split(concat([call.words, call.reads]))
        names_tool = bool(self._tool_names.find(words))
        is_unknown = not any(program.name for program in call.programs)
        is_suspect = names_tool or (is_unknown and fault.is_mended)

        on = ToolCall(call, fault.tool, Cursor(words))
        for name, flag in fault.flags.items():
            # A long flag that a tool's description knows is hardly another program's.
            is_telling = name in fault.tool.flags and len(name) > 2
            for target in flag_targets(self._tree, on, _without_abbreviations(flag)):
                if self._is_faulty(target, is_suspect=is_suspect, is_telling=is_telling):
                    self._warn_of_passing_on(call, target.span, name)
        if fault.values and names_tool:
            self._on_a_line_with_the_flag(call, words)

    def _is_faulty(self, target: FlagTarget, *, is_suspect: bool, is_telling: bool) -> bool:
        fault, spellings = self._fault, target.value.spellings
        if not is_for_board(target.guards) or self._values.is_settled(target.span):
            return False
        if fault.values:
            pieces = set().union(*spellings)
            found = list(self._values.open_in(pieces))
            self._values.settle(pieces)
            return bool(found)
        if fault.right_value is not None:
            known = {text_of(pieces) for pieces in spellings if not unknowns(pieces)}
            return bool(known - {fault.right_value}) and (is_suspect or is_telling)
        return fault.is_the_flag and (is_suspect or _is_a_define(fault))

    def _inside_another_word(self, call: Call) -> None:
        """As in `--settings args=-DNAME=1`."""
        for span in self._values.open_in(leaves(call.words)):
            self._warn_of_passing_on(call, span, span.text)

    def _on_a_line_with_the_flag(self, call: Call, words: Value) -> None:
        inputs: list[Value] = []
        for unknown in unknowns(leaves(call.words, call.reads)):
            inputs += unknown.inputs
        for span in self._values.open_in(leaves(words, *inputs)):
            before = span.source.text[span.source.line_start(span.start) : span.start]
            if self._fault.names.in_text(before):
                self._warn_of_passing_on(call, span, next(iter(self._fault.flags)))

    def _warn_of_passing_on(self, call: Call, span: Span, flag: str) -> None:
        names = [program.name for program in call.programs if program.name and not program.guess]
        program = names[-1] if names else "an unknown program"
        text = (
            f"{flag} goes to {program} here, so it was left. "
            f"If that passes it on to {self._fault.command}, change it by hand."
        )
        self._values.say(span, "warning", text)


def _is_a_define(fault: FlagFault) -> bool:
    """The name in `-D NAME` is its project's own, whichever program it is given to."""
    return all(" " in name for name in fault.flags)


def _short_flags_of_wrappers(call: Call, fault: FlagFault) -> set[Literal]:
    """As the -m of `python -m tool`."""
    arguments = [
        each.arguments.remainder() for each in call.programs if fault.tool.is_program(each)
    ]
    before = set(literals(call.words)).difference(literals(*arguments))
    return {literal for literal in before if len(literal.text) == _SHORT_FLAG}


def _without_abbreviations(flag: Flag) -> Flag:
    """Every program has an -o."""
    name, *others = flag.spellings
    return replace(flag, spellings=(name, *(each for each in others if len(each) > _SHORT_FLAG)))


def _after_unknown_flags(words: Value) -> list[Value]:
    """What may be the value of a word like `--$name=value`, or like `$flag value`."""
    values: list[Value] = []
    flag_ends = []
    for start in word_starts(Cursor(words))[1:]:
        if isinstance(start.value, Literal) and start.value.text.lstrip("-"):
            continue
        for pieces, after in spell(start).found:
            name, equals, _ = text_of(pieces).partition("=")
            if equals and name.lstrip("-").startswith("\0"):
                values += cut(pieces, len(name))
            elif name.lstrip("-") == "\0":
                flag_ends.append(after)
    return values + word_leaves(next_words(*flag_ends))
