"""Following a call into a function."""

import re
from functools import partial

from patcher.languages.shell.process import Shell, ShellFunction
from patcher.languages.uncalled import OutsideCall
from patcher.text.source import Span
from patcher.tree.values import EMPTY, Origin, Unknown, Value

_WORD = r"[^\s;&|()`]+"


def call(shell: Shell, function: ShellFunction, arguments: Value, span: Span) -> bool:
    """False if it was not followed."""
    flow, definition = shell.flow, function.definition

    def walk_body() -> None:
        with shell.reading(function.code, function.file), flow.under(*function.guards):
            flow.land("return", partial(shell.run, [definition.body]))

    shell.uncalled.note_call(definition)
    walk = partial(shell.variables.in_frame, arguments, walk_body)
    if not shell.captured and not shell.output_file and shell.input is EMPTY:
        walk = partial(shell.repeated_calls.call, definition, arguments, span, walk)
    was_followed = flow.enter(definition, span, walk, repeats=2)
    if not was_followed:
        flow.tree.astray.append((arguments, "a call that is recursive or too deep"))
    return was_followed


def call_from_outside(shell: Shell, function: ShellFunction) -> OutsideCall:
    """With arguments that are not known."""
    definition, code = function.definition, function.code

    def walk() -> None:
        arguments = Unknown(f"the arguments of {definition.name}", Origin.OUTSIDE, many=True)
        shell.position = function.position
        call(shell, function, arguments, code.span(definition.start, definition.end))

    body = code.source.text[definition.body.start : definition.end]
    return OutsideCall(definition.name, re.findall(_WORD, body), walk, function.file.path)
