"""What every host does: it starts processes, gives them values, and runs regions in them."""

import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial

from patcher.languages.context import Context
from patcher.languages.embedded import Filled, ValueText, hole
from patcher.languages.flow.control import Flow
from patcher.languages.shell.function_calls import call_from_outside
from patcher.languages.shell.process import Shell, ShellFunction
from patcher.languages.shell.regions import host_value, run_region
from patcher.languages.shell.slips import MISSING_BACKSLASH
from patcher.languages.shell.variables import ARGUMENTS, unset_value, worked_out_path
from patcher.languages.shell.walker import ShellWalker
from patcher.languages.siblings import DEFINITION, Sibling, sibling_arms
from patcher.languages.uncalled import OutsideCall, Uncalled
from patcher.text.mapped import Run, plain_run
from patcher.text.source import Quoter, Source, Span, whole
from patcher.tree.cursor import END
from patcher.tree.guards import Guards
from patcher.tree.leaves import literals
from patcher.tree.nodes import Call, Program, Tree
from patcher.tree.reliance import KeySet
from patcher.tree.values import EMPTY, Origin, Unknown, Value, known_text
from patcher.tree.words import as_words

Parts = Sequence[Run | Filled]

_FLAG_ON_NEXT_LINE = re.compile(r"[ \t]*\r?\n\s*--[A-Za-z]")
_VARIABLES_PER_STEP = 10


class HostWalk:
    def __init__(
        self,
        source: Source,
        context: Context,
        unset: Callable[[Hashable], Value | None] = unset_value,
    ) -> None:
        self.tree = Tree(source)
        self.tree.hosts.add(source)
        self.flow = Flow(self.tree, context, unset)
        self.folder = os.path.dirname(os.path.abspath(source.path))  # in which commands run
        self._uncalled: Uncalled[ShellFunction] = Uncalled(self.flow)
        self._has_given_up = False

    def value(self, parts: Parts, *, takes_blanks: bool = True) -> Value:
        """One that is written in the host's own syntax."""
        value = host_value(ValueText(parts), self.flow.guards, takes_blanks=takes_blanks)
        self.tree.literals += literals(value)
        return value

    def bind(self, name: str, span: Span, value: Value, *, extends: bool = False) -> None:
        """Note an assignment, for the rules on variables."""
        self.flow.bind((self, name), name, span, value, extends=extends)

    def note_reader(self, values: Iterable[Value], span: Span, by: str = "") -> None:
        """The host itself uses these values or, with `by`, hands them to something not followed."""
        words = as_words(values)
        if words is not EMPTY:
            programs = [Program(by, None, END)] if by else []
            self.tree.calls.append(Call(span, words, programs, self.flow.guards))

    def note_alternatives(self, values: Iterable[Value], span: Span) -> None:
        """Values that have to stay apart, as those of a matrix do."""
        self.tree.key_sets.append(KeySet(span, {known_text(value): value for value in values}))

    def arms(self, names: Iterable[tuple[Hashable, Span, str]]) -> dict[Hashable, Guards]:
        """Stages, targets, jobs or sections that are each named for another chip."""
        candidates = [Sibling(node, span, DEFINITION, name) for node, span, name in names]
        return {node: (arm,) for node, arm in sibling_arms(self.flow, candidates).items()}

    def process(
        self,
        walk: Callable[[Shell], object],
        environment: Mapping[str, Value] | None = None,
        parent: Shell | None = None,
    ) -> None:
        """Walk what one shell does. All that it sets ends with it."""
        self.flow.isolated(partial(self._process, walk, environment or {}, parent))

    def _process(
        self,
        walk: Callable[[Shell], object],
        environment: Mapping[str, Value],
        parent: Shell | None,
    ) -> None:
        shell = parent.child((), fresh=False, reads=parent.input) if parent else self._new_shell()
        shell.uncalled = self._uncalled
        self.flow.spend(len(environment) // _VARIABLES_PER_STEP)
        if self.flow.is_exhausted:
            environment = {}
        for name, value in environment.items():
            shell.variables.write(name, value)
            shell.variables.export(name)
        walk(shell)
        for trap in list(shell.traps):
            trap()
        shell.uncalled.call_all(partial(self._outside_call, shell))

    def _new_shell(self) -> Shell:
        shell = ShellWalker(self.flow)
        start = Span(self.tree.sources[0], 0, 0)
        shell.variables.write("PWD", worked_out_path(self.folder, start))
        shell.variables.write(ARGUMENTS, Unknown("the arguments", Origin.OUTSIDE, many=True))
        return shell

    def _outside_call(self, shell: Shell, function: ShellFunction) -> OutsideCall | None:
        if not self.flow.context.is_named(function.file.path):
            return None
        return call_from_outside(shell, function)

    def run(self, shell: Shell, text: Source, *, takes_lines: bool = False) -> bool:
        """Walk a region of shell code. False if it does not parse."""
        if not self.flow.is_exhausted:
            return run_region(shell, text, takes_lines=takes_lines)
        self.give_up(whole(text))
        return True

    def give_up(self, place: Span) -> None:
        if not self._has_given_up:
            self.tree.gaps.append((place, "there is too much code from here on"))
        self._has_given_up = True

    def run_alone(
        self, text: Source, environment: Mapping[str, Value], *, takes_lines: bool = False
    ) -> None:
        """One line of the host, in a shell of its own."""
        calls_before = len(self.tree.calls)
        self.process(partial(self.run, text=text, takes_lines=takes_lines), environment)
        file, _, end = whole(text).at_end().in_file()
        if len(self.tree.calls) > calls_before and _FLAG_ON_NEXT_LINE.match(file.text, end):
            self.tree.calls[-1].cut_short = Span(file, end, end), MISSING_BACKSLASH


def with_holes(
    span: Span,
    pattern: re.Pattern[str],
    value_of: Callable[[Span], Value | str | None],
    quote: Quoter,
) -> list[Run | Filled]:
    """A host's text. Each match stands for a value, for other text, or (as None) for itself."""
    found = pattern.finditer(span.source.text, span.start, span.end)
    return with_holes_at(span, [Span(span.source, *each.span()) for each in found], value_of, quote)


def with_holes_at(
    span: Span,
    places: Iterable[Span],
    value_of: Callable[[Span], Value | str | None],
    quote: Quoter,
) -> list[Run | Filled]:
    source, position, end = span
    parts: list[Run | Filled] = []
    for written in places:
        meaning = value_of(written)
        if meaning is None:
            continue
        if position < written.start:
            parts.append(plain_run(Span(source, position, written.start), quote))
        if isinstance(meaning, Value):
            parts.append(hole(meaning, written, quote))
        elif meaning:
            parts.append(Run(meaning, written, quote))
        position = written.end
    if position < end or not parts:
        parts.append(plain_run(Span(source, position, end), quote))
    return parts
