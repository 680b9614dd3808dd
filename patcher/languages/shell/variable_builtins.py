"""Builtins that set and unset variables by name."""

from functools import partial

from patcher.languages.shell import arrays, printf
from patcher.languages.shell.assignments import assign_expanded, write_named
from patcher.languages.shell.computed_names import note_astray, with_each_name
from patcher.languages.shell.invocation import Invocation, each_word, known_words
from patcher.languages.shell.process import Shell
from patcher.languages.shell.variables import ARGUMENTS
from patcher.text.source import Span
from patcher.tree.values import EMPTY, Literal, Origin, Pieces, Unknown, Value, known_text, text_of


def declare_late(shell: Shell, call: Invocation) -> Value:
    """As in `builtin export A=1`, where the words are expanded before the builtin sees them."""
    for word in each_word(call.options()[1]):
        assign_expanded(shell, word, call.span, exports=call.name == "export")
    return EMPTY


def unset(shell: Shell, call: Invocation) -> Value:
    options, words = call.options()
    for word in each_word(words):
        if "f" in options:
            shell.undefine(known_text(word))
        else:
            with_each_name(shell, word, call.span, partial(_unset, shell, call, "".join(options)))
    return EMPTY


def _unset(shell: Shell, call: Invocation, options: str, pieces: Pieces) -> None:
    name, bracket, key = text_of(pieces).partition("[")
    old = shell.variables.peek(name)
    if bracket and old:
        arrays.note_subscript(shell.flow, old, Literal(key.removesuffix("]"), call.span), call.span)
        shell.variables.write(name, arrays.without_element(old, key.removesuffix("]"), call.span))
    elif not bracket:
        if "n" in options:
            shell.variables.refer(name, None)
        if not old and not options:
            shell.undefine(name)
        shell.variables.unset(name, call.span)


def read(shell: Shell, call: Invocation) -> Value:
    """And `mapfile`."""
    options, words = call.options("adinNptu" if call.name == "read" else "dnOsuCc")
    origin = Origin.OUTSIDE if shell.input is EMPTY else Origin.OUTPUT
    unknown = Unknown(f"what `{call.name}` reads", origin, call.span, (shell.input,))
    as_array = call.name != "read" or "a" in options
    for word in each_word(options.get("a", words)):
        _write(shell, word, unknown, call.span, as_array=as_array)
    return EMPTY


def _write(shell: Shell, name: Value, value: Value, span: Span, *, as_array: bool = False) -> None:
    def write(pieces: Pieces) -> None:
        write_named(shell, text_of(pieces), value, as_array=as_array)

    if not with_each_name(shell, name, span, write):
        note_astray(shell, value)


def getopts(shell: Shell, call: Invocation) -> Value:
    arguments = shell.variables.read(ARGUMENTS)
    origin = arguments.origin if isinstance(arguments, Unknown) else Origin.TRANSFORMED
    unknown = Unknown("an option that `getopts` reads", origin, call.span, (arguments,))
    for name in ["OPTARG", *known_words(call.arguments)[1:2]]:
        shell.variables.write(name, unknown)
    return EMPTY


def print_formatted(shell: Shell, call: Invocation) -> Value:
    options, words = call.options("v")
    if "v" not in options and not shell.captured:
        return EMPTY
    value = printf.printed(words)
    if not value:
        value = Unknown("the output of `printf`", Origin.TRANSFORMED, call.span, (words,))
    if "v" in options:
        _write(shell, options["v"], value, call.span)
        return EMPTY
    line = printf.without_line_end(value)
    shell.prints(line or value, call.span, ends_line=bool(line))
    return EMPTY
