"""Text that a command writes to a file. It is followed where that is a config or a program."""

from typing import NamedTuple

from patcher.errors import PatcherError
from patcher.languages import front_ends
from patcher.languages.embedded import text_of_pieces
from patcher.languages.flow.control import Flow
from patcher.languages.shell import expand, python_code
from patcher.languages.shell.invocation import Invocation
from patcher.languages.shell.process import Shell
from patcher.languages.shell.string_code import code_variants
from patcher.text.file_kinds import script_language
from patcher.text.source import Source, Span, whole
from patcher.tree.nodes import Call
from patcher.tree.spellings import spellings
from patcher.tree.values import EMPTY, Value, text_of


class _Writing(NamedTuple):
    file: Value
    text: Value
    appends: bool


def follow(shell: Shell, command: Invocation, call: Call) -> None:
    writing = _writing(shell, command)
    if not writing or writing.text is EMPTY:
        return
    shell.written.append((writing.file, writing.text))
    for name in dict.fromkeys(text_of(pieces, "x") for pieces in spellings(writing.file)):
        if writing.appends:  # what it is appended to decides what it means
            shell.flow.tree.appended_to.add(name)
        elif script_language(name) == "python":
            program = shell.child((), fresh=False, reads=EMPTY)
            call.passive = python_code.follow_code(program, writing.text, call.span)
        elif shell.flow.context.config_formats:
            for pieces in code_variants(writing.text):
                read_config(shell.flow, text_of_pieces(pieces, call.span), name, call.span)


def _writing(shell: Shell, command: Invocation) -> _Writing | None:
    if command.name == "tee":
        file = command.operand()
        return _Writing(file, shell.input, "a" in command.options()[0]) if file else None
    if not shell.to_file or not shell.output_file:
        return None
    file, appends = shell.output_file
    if command.name == "echo":
        options, words = command.options()
        return (
            None if "e" in options else _Writing(file, expand.joined(words, command.span), appends)
        )
    return None if command.operand() else _Writing(file, shell.input, appends)


def read_config(flow: Flow, text: Source, file: str, writer: Span) -> None:
    """If a rule on a key is about a file of that name."""
    formats = flow.context.config_formats(file) if flow.context.config_formats else ()
    for format_name in formats:
        flow.spend(len(text.text) // 20)
        configs = front_ends.read_config(text, file, format_name, flow.guards, writer)
        if isinstance(configs, PatcherError):
            flow.tree.unread += 1
        else:
            flow.tree.configs += configs
            flow.tree.keyed.append(whole(text))
