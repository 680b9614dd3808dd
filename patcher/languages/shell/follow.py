"""Following a command into other code: a function, a sourced file, or a string."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from patcher.errors import PatcherError
from patcher.languages.shell.code import Code, StringCode, code_variants, parse_file
from patcher.languages.shell.syntax import Function, Unread
from patcher.languages.shell.variables import ARGUMENTS, SOURCED
from patcher.text.source import Source, Span
from patcher.tree.guards import IGNORED, Guards
from patcher.tree.values import EMPTY, Origin, Unknown, Value, known_text
from patcher.tree.words import first_word

if TYPE_CHECKING:
    from patcher.languages.shell.run import Shell


class Definition(NamedTuple):
    function: Function
    code: Code
    file: Source
    guards: Guards
    position: tuple[Code, int] | None


def define(shell: Shell, function: Function) -> None:
    # A definition under a branch does not surely replace the one before.
    guards = shell.flow.guards
    kept = [
        earlier
        for earlier in shell.functions.get(function.name, [])
        if earlier.function is not function and earlier.guards[: len(guards)] != guards
    ]
    definition = Definition(function, shell.code, shell.file, guards, shell.position)
    shell.functions[function.name] = [*kept, definition]
    shell.uncalled.setdefault(function, definition)


def call(shell: Shell, definition: Definition, arguments: Value, span: Span) -> bool:
    flow = shell.flow

    def body() -> None:
        inherited = [guard for guard in definition.guards if guard not in flow.guards]
        with shell.reading(definition.code, definition.file), flow.under(*inherited):
            flow.land("return", partial(shell.run, [definition.function.body]))

    in_frame = partial(shell.variables.in_frame, arguments, body)
    # What an exempt or dead caller skips is still code that others may call.
    if IGNORED not in flow.guards:
        shell.uncalled[definition.function] = None
    if not (was_followed := flow.enter(definition.function, span, in_frame, repeats=2)):
        flow.tree.astray.append((arguments, "a call that is recursive or too deep"))
    return was_followed


def run_traps(shell: Shell) -> None:
    """They also see the values that the script ends with."""
    for action, guards in shell.traps[:]:
        shell.flow.isolated(action, guards)


def call_the_uncalled(shell: Shell) -> None:
    """A function that nothing here calls is called from elsewhere, with unknown arguments."""
    flow = shell.flow
    while waiting := [definition for definition in shell.uncalled.values() if definition]:
        # Callers go first, so that what they call is seen with its real arguments.
        mentions = Counter(
            word
            for function, code, *_ in waiting
            for word in re.findall(
                r"[^\s;&|()`]+", code.source.text[function.body.start : function.end]
            )
        )
        for definition in sorted(waiting, key=lambda each: each.function.name in mentions):
            function = definition.function
            if shell.uncalled[function] and flow.context.is_named(definition.file.path):
                span = definition.code.span(function.start, function.end)
                reason = f"the arguments of {function.name}"
                arguments = Unknown(reason, Origin.OUTSIDE, many=True)
                shell.position, flow.ending, flow.guards = definition.position, None, ()
                flow.maybe(partial(call, shell, definition, arguments, span))
            shell.uncalled[function] = None


def evaluate(shell: Shell, value: Value, span: Span) -> bool:
    """Run a value as code in this shell. False if it could not be read as code."""
    flow = shell.flow
    codes = [StringCode(pieces, span) for pieces in code_variants(value)]
    if any(isinstance(each, Unread) for code in codes for each in code.statements):
        return False

    def run(code: Code) -> None:
        flow.steps -= len(code.source.text) // 20
        flow.tree.inert += [code.span(each.start, each.end) for each in code.scanner.comments]
        with shell.reading(code, shell.file):
            shell.run(code.statements)

    def run_any() -> None:
        flow.merge([flow.attempt(partial(run, code)) for code in codes])

    return flow.enter(span, span, run_any, repeats=3)


def in_child(
    shell: Shell, code: Value, arguments: Value, span: Span, passed: Collection[str], *, fresh: bool
) -> bool:
    """Run code in a new shell process. A fresh one gets only the variables that are passed."""
    child = type(shell)(shell.flow, shell, {*passed, *(() if fresh else shell.variables.exported)})
    child.position = None if fresh else shell.position
    followed = []

    def run() -> None:
        child.variables.write(ARGUMENTS, arguments)
        child.variables.write(SOURCED, None if fresh else shell.variables.peek(SOURCED))
        followed.append(evaluate(child, code, span))

    shell.flow.isolated(run)
    return followed[0]


def source(shell: Shell, paths: list[str], arguments: Value, span: Span) -> bool:
    """False if none of the paths leads to a file."""
    flow = shell.flow

    def run(file: Source, code: Code) -> None:
        outer = shell.variables.peek(ARGUMENTS)
        has_arguments = first_word(arguments)[0] is not None
        if has_arguments:
            shell.variables.write(ARGUMENTS, arguments)
        with shell.reading(code, file):
            flow.land("return", partial(shell.run, code.statements))
        if has_arguments:
            shell.variables.write(ARGUMENTS, outer)

    outcomes = []
    for path in dict.fromkeys(paths):
        try:
            if not (file := _find(shell, path)):
                continue
            code = parse_file(file)
        except PatcherError as error:
            flow.tree.gaps.append((span, f"{error.path} cannot be read: {error.text.rstrip('.')}"))
            continue
        if file not in flow.tree.sources:
            flow.add_source(file)
            flow.tree.inert += code.scanner.comments
        outcomes.append(flow.attempt(partial(flow.enter, file, span, partial(run, file, code))))
    flow.merge(outcomes)
    return bool(outcomes)


def _find(shell: Shell, path: str) -> Source | None:
    """A script is usually run from its own folder, and otherwise from where we are."""
    folders = [
        known_text(shell.variables.peek("PWD") or EMPTY),
        os.path.dirname(shell.flow.tree.sources[0].path) or ".",
        ".",
    ]
    found = (shell.flow.context.load(os.path.join(folder, path)) for folder in folders if folder)
    return next(filter(None, found), None)
