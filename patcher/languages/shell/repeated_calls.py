"""Passing over the calls of a function that a driver makes by the hundred, to no rule's concern.

A script that runs others is walked whole, and its list of test cases can be most of that work. A
call is passed over if it differs from the last one only in plain words, and that one led nowhere.
The variables that it sets get a mark. If the mark reaches a rule, every call is walked after all.
"""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Sequence
from typing import NamedTuple

from patcher.languages.flow.control import Flow
from patcher.languages.flow.journal import Writes
from patcher.languages.project.project_file import names_one_of
from patcher.languages.shell.variables import LAST_FOLDER, VariableKey, Variables
from patcher.languages.skipped_calls import SKIPPED
from patcher.text.source import Span
from patcher.tree.guards import Arm, Guards
from patcher.tree.leaves import leaves, literals
from patcher.tree.nodes import Call, Tree
from patcher.tree.release_guards import ReleaseGuard
from patcher.tree.values import Literal, Unknown, Value, either, known_text

ALWAYS_WALKED = 3  # of the calls of one function


class _IdleCall(NamedTuple):
    inputs: Writes  # what it read of the state before it
    written: Writes


class RepeatedCalls:
    """Of one shell process."""

    def __init__(self, flow: Flow, variables: Variables) -> None:
        self._flow = flow
        self._variables = variables
        self._counts: Counter[Hashable] = Counter()
        self._last: dict[Hashable, _IdleCall] = {}

    def call(
        self, function: Hashable, arguments: Value, span: Span, walk: Callable[[], object]
    ) -> None:
        context = self._flow.context
        self._counts[function] += 1
        is_frequent = self._counts[function] > ALWAYS_WALKED
        may_skip = is_frequent and context.leads and not context.walks_every_call
        if not may_skip or not self._are_plain(arguments, span):
            walk()
            return
        kind = function, _circumstances(self._flow.guards)
        if not self._skip(kind):
            self._walk_and_remember(kind, literals(arguments), walk)

    def _are_plain(self, arguments: Value, span: Span) -> bool:
        """They are written in the call itself, and name nothing that a rule knows."""
        context = self._flow.context
        if any(isinstance(leaf, Unknown) for leaf in leaves(arguments)):
            return False
        for word in literals(arguments):
            if not span.holds(word.span) or context.board.is_chip(word.text):
                return False
        if not context.concerns or context.concerns(span.text):
            return False
        return not names_one_of(span.text, context.leads)

    def _skip(self, kind: Hashable) -> bool:
        flow, last = self._flow, self._last.get(kind)
        if not last or any(flow.get(key) is not value for key, value in last.inputs.items()):
            return False
        for key, value in last.written.items():
            if value and _variable_name(key):
                flow.set(key, either(filter(None, [flow.get(key), value, SKIPPED])))
            else:
                flow.set(key, value)
        flow.tree.has_skipped_calls = True
        return True

    def _walk_and_remember(
        self, kind: Hashable, words: Sequence[Literal], walk: Callable[[], object]
    ) -> None:
        flow, tree = self._flow, self._flow.tree
        first_call, first_binding, other_finds = len(tree.calls), len(tree.bindings), _finds(tree)
        with self._variables.noting_reads() as reads:
            before, written = flow.changes_by(walk)
        calls = tree.calls[first_call:]

        self._last.pop(kind, None)
        names = " ".join({binding.name for binding in tree.bindings[first_binding:]})
        assert flow.context.concerns
        if flow.has_ended or _finds(tree) != other_finds or flow.context.concerns(names):
            return
        if not self._may_lead_on(calls, words) and not _steers_the_shell(written, words):
            self._last[kind] = _IdleCall(_inputs(before, written, reads), written)

    def _may_lead_on(self, calls: Sequence[Call], words: Sequence[Literal]) -> bool:
        """With these words or others, to a tool or to more code."""
        context = self._flow.context
        given = " ".join(word.text for word in words)
        for call in calls:
            if context.watches(call) or (_may_be_a_function(call) and not _is_by_its_name(call)):
                return True
            for program in call.programs:
                if program.name and (program.name in given or program.name in ("source", ".")):
                    return True
        return names_one_of("\n".join({call.span.text for call in calls}), context.leads)


def _may_be_a_function(call: Call) -> bool:
    """Or a script that was entered."""
    return call.is_followed or any(
        each.direct and each.path.isidentifier() for each in call.programs
    )


def _is_by_its_name(call: Call) -> bool:
    """With other words it runs the same function, whose own calls are looked at too."""
    name = call.programs[0].path if call.programs else ""
    return name.isidentifier() and name in call.span.text.split()


def _circumstances(guards: Guards) -> frozenset[Hashable]:
    """One chip's arm is as good as another's with the same fate. Other tests concern targets."""
    circumstances: set[Hashable] = set()
    for guard in guards:
        if isinstance(guard, Arm):
            circumstances.add(guard.fate)
        elif not isinstance(guard, ReleaseGuard):
            circumstances.add(guard)
    return frozenset(circumstances)


def _inputs(before: Writes, written: Writes, reads: Container[object]) -> Writes:
    """The current folder is none: it only decides which script is run, and none was named."""
    inputs = {}
    for key, value in before.items():
        is_the_folder = isinstance(key, VariableKey) and key.name in ("PWD", LAST_FOLDER)
        if not is_the_folder and (key not in written or (key, value) in reads):
            inputs[key] = value
    return inputs


def _finds(tree: Tree) -> tuple[int, ...]:
    return len(tree.api_calls), len(tree.configs), len(tree.gaps), len(tree.regions)


def _variable_name(key: Hashable) -> str:
    if isinstance(key, VariableKey) and key.name.isidentifier():
        return key.name
    return ""


def _steers_the_shell(written: Writes, words: Sequence[Literal]) -> bool:
    """Whether a word chose the variable that was set, or stays in the shell's own state."""
    for key, value in written.items():
        name = _variable_name(key)
        if name and any(word.text in name for word in words):
            return True
        if name == "PWD" and value and known_text(value):
            return True
        if not name and value and not set(words).isdisjoint(literals(value, deep=True)):
            return True
    return False
