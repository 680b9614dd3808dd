"""Report the faults that still stand after a rule on a flag has run, and may reach its tool.

It starts from the text and from every literal, not from what the rule found. So a gap in a front
end tends to end as a message, not as silence.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from patcher.engine.findings import Report
from patcher.rules.fault_patterns import FlagFault
from patcher.rules.targets import FlagTarget, Target, ToolCall, flag_targets
from patcher.text.ranges import Ranges
from patcher.text.source import Source, Span
from patcher.tree.cursor import Cursor, next_words, word_leaves, word_starts
from patcher.tree.guards import is_for_board
from patcher.tree.leaves import leaves, literals, text_finder
from patcher.tree.nodes import Call, Tree
from patcher.tree.spellings import cut, spell
from patcher.tree.values import Literal, Origin, Unknown, Value, concat, text_of, unknowns
from patcher.tree.words import split

_ASSIGNED = r"(?<![\w-])\w*\+?=[^\s=]*\Z"


def report_leftover_faults(
    fault: FlagFault, tree: Tree, targets: Sequence[Target], report: Report
) -> None:
    leftovers = _Leftovers(fault, tree, targets, report)
    has_flag = any(map(fault.names.in_text, {literal.text for literal in tree.literals}))
    for call in tree.calls:
        if not is_for_board(call.guards):
            continue
        if fault.tool.is_run_by(call):
            leftovers.on_the_tool(call)
        elif has_flag and call.programs and not call.passive:
            leftovers.on_another_program(call)
    if fault.values:
        leftovers.by_unseen_ways()
        leftovers.lost_from_sight()
    leftovers.in_unread_text()


class _Leftovers:
    def __init__(
        self, fault: FlagFault, tree: Tree, targets: Sequence[Target], report: Report
    ) -> None:
        self._fault = fault
        self._tree = tree
        self._report = report
        self._live_targets = [target for target in targets if is_for_board(target.guards)]
        self._faulty = fault.pattern.finder()
        self._flag_names = fault.names.finder()
        self._tool_names = text_finder(fault.tool.mention.search)

        # Where the faults begin that have been dealt with, in one way or another.
        self._claimed: set[tuple[Source, int]] = set()
        # As in `--flag=a, b`, where the shell ends the value at the space.
        self._with_open_list: set[Call] = set()
        for target in targets:
            assert isinstance(target, FlagTarget)
            self._note_target(target)

    def _note_target(self, target: FlagTarget) -> None:
        self._claim(set(target.found.name).union(*target.value.spellings))
        if self._fault.values:
            for text in map(text_of, target.each_spelling()):
                if not text or text.endswith(tuple(target.value.separators)):
                    self._with_open_list.add(target.on.call)

    def _claim(self, values: Iterable[Value]) -> None:
        for value in values:
            self._claimed.update(span.anchor for span in self._fault.pattern.in_literal(value))

    def _unclaimed(self, values: Iterable[Value]) -> Iterator[Span]:
        for value in values:
            for span in self._fault.pattern.in_literal(value):
                if span.anchor not in self._claimed and is_for_board(value.guards):
                    yield span

    def _may_reach(self, span: Span, way: str) -> None:
        fault = self._fault
        self._claimed.add(span.anchor)
        goal = fault.command if fault.is_the_flag else next(iter(fault.flags))
        text = f"{span.text} may reach {goal} {way}. Check it by hand."
        self._report.add(span, "unresolved", text)

    def on_the_tool(self, call: Call) -> None:
        """The flag and its faulty value are among the words, but not as a flag and its value."""
        if self._fault.has_subcommand:  # this may be a call of another one
            return
        if not self._faulty.find(call.words) and not self._faulty.find(call.reads):
            return
        for span in self._unclaimed(leaves(*_after_unknown_flags(call.words), deep=True)):
            self._may_reach(span, "through a flag whose name is not known")

        hidden: list[Value] = []
        for unknown in unknowns(leaves(call.words)):
            if self._flag_names.find(unknown):
                hidden += unknown.inputs
        if any(program.name == "xargs" for program in call.programs):
            hidden.append(call.reads)
        suspects = list(leaves(*hidden, deep=True))
        for literal in literals(call.words):
            if call in self._with_open_list or self._fault.names.in_text(literal.text):
                suspects.append(literal)
        for span in self._unclaimed(suspects):
            self._may_reach(span, "by a way that is not followed")

    def on_another_program(self, call: Call) -> None:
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
            for target in flag_targets(self._tree, on, flag):
                if self._is_faulty(target, is_suspect=is_suspect, is_telling=is_telling):
                    self._warn_of_passing_on(call, target.span, name)
        if fault.values and names_tool:
            self._on_a_line_with_the_flag(call, words)

    def _is_faulty(self, target: FlagTarget, *, is_suspect: bool, is_telling: bool) -> bool:
        fault, spellings = self._fault, target.value.spellings
        if not is_for_board(target.guards) or target.span.anchor in self._claimed:
            return False
        if fault.values:
            found = list(self._unclaimed(set().union(*spellings)))
            self._claimed.update(span.anchor for span in found)
            return bool(found)
        if fault.right_value is not None:
            known = {text_of(pieces) for pieces in spellings if not unknowns(pieces)}
            return bool(known - {fault.right_value}) and (is_suspect or is_telling)
        return fault.is_the_flag and is_suspect

    def _on_a_line_with_the_flag(self, call: Call, words: Value) -> None:
        inputs: list[Value] = []
        for unknown in unknowns(leaves(call.words, call.reads)):
            inputs += unknown.inputs
        for span in self._unclaimed(leaves(words, *inputs)):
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
        self._report.add(span, "warning", text)

    def by_unseen_ways(self) -> None:
        """The flag's value comes from somewhere unseen, and a faulty value stands in live code."""
        hidden: list[Unknown] = []
        for target in self._live_targets:
            for pieces in target.value.spellings:
                hidden += unknowns(pieces)
        if not hidden:
            return
        self._claim(leaves(*hidden, deep=True))
        computed = [unknown for unknown in hidden if unknown.origin is not Origin.OUTSIDE]
        only_shown, printed = _only_shown(self._tree), _printed_in_place(self._tree)
        for literal in self._tree.literals:
            for span in self._unclaimed([literal]):
                before = literal.text[: span.start - literal.span.start]
                if computed and literal not in only_shown:
                    self._may_reach(span, f"through {computed[0].reason}")
                elif re.search(_ASSIGNED, before) and literal not in printed:
                    self._may_reach(span, "by an assignment that is not followed")

    def lost_from_sight(self) -> None:
        if not self._live_targets:
            return
        seen: set[Value] = set()
        for value, way in self._tree.astray:
            for span in self._unclaimed(leaves(value, deep=True, seen=seen)):
                self._may_reach(span, f"through {way}")

    def in_unread_text(self) -> None:
        """Text that the walk neither evaluated nor knows to be harmless."""
        source = self._tree.sources[0]
        found = self._fault.pattern.in_text(source.text)
        if not found or not re.search(self._fault.tool.mention.pattern, source.text, re.IGNORECASE):
            return
        spans = [*self._tree.inert, *(literal.span for literal in self._tree.literals)]
        read = Ranges((span.start, span.end) for span in spans if span.source is source)
        for word in found:
            if not read.hold(word.start()):
                self._may_reach(Span(source, *word.span()), "from code that was not followed")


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


def _only_shown(tree: Tree) -> set[Value]:
    """Leaves that are printed or tested, and are assigned to no variable."""
    shown: list[Value] = []
    for call in tree.calls:
        if call.passive or not call.programs:
            shown += (call.words, call.reads)
    assigned = leaves(*(binding.value for binding in tree.bindings))
    return set(leaves(*shown)).difference(assigned)


def _printed_in_place(tree: Tree) -> set[Value]:
    """Literals that are written on a command which only prints them."""
    printed: set[Value] = set()
    for call in tree.calls:
        if not call.passive or not call.programs:
            continue
        for literal in literals(call.words, call.reads):
            if literal.span.source is call.span.source and literal.span.start >= call.span.start:
                printed.add(literal)
    return printed
