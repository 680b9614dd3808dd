"""The standard library's functions that run a command, or that part or join one."""

import libcst as cst

from patcher.languages.python import processes, string_methods
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import List, Named
from patcher.languages.shell import carried_words, expand
from patcher.languages.shell.string_code import StringCode, code_variants
from patcher.languages.shell.syntax import Command
from patcher.languages.shell.variables import LAST_FOLDER
from patcher.text.source import Span
from patcher.tree.leaves import literals
from patcher.tree.values import (
    EMPTY,
    Literal,
    Origin,
    Pieces,
    Unknown,
    Value,
    concat,
    either,
    known_text,
    options_of,
)
from patcher.tree.words import BLANKS, as_words, first_word

QUOTING = ("shlex.quote", "pipes.quote")
_OUTPUT = "the output of a command"


class _Process(Named):
    """What `Popen` gives. Its input comes later."""

    def __init__(self, like: Unknown, command: Value, environment: Value | None) -> None:
        super().__init__(("subprocess.Popen()",), like)
        self.command = command
        self.environment = environment


def run(py: Interpreter, arguments: Arguments) -> Value | None:
    command = _command_in(py, arguments)
    return _output_of(py, command, arguments) if command else None


def _command_in(py: Interpreter, arguments: Arguments) -> Value | None:
    keywords = arguments.keywords
    command = arguments.get(0, "args") or keywords.get("cmd") or keywords.get("command")
    if not command or known_text(keywords.get("shell")) == "False" or "shell" not in keywords:
        return command
    return either([_for_a_shell(py, option, arguments.span) for option in options_of(command)])


def _for_a_shell(py: Interpreter, command: Value, span: Span) -> Value:
    """Of a list, the first item is the code, and the others are that shell's arguments.

    Where it is only a program's name, the list is meant for Windows, which passes all of it.
    """
    if not isinstance(command, List):
        return command
    words = py.heap.words(command)
    first = first_word(words)[0]
    if not first or not any(" " in each.text for each in literals(first)):
        return command
    shell = as_words([Literal("sh", span), Literal("-c", span)])
    return py.heap.new_list(concat([shell, words]), span)


def start(py: Interpreter, arguments: Arguments) -> Value | None:
    command = _command_in(py, arguments)
    if not command:
        return None
    return _Process(_output_of(py, command, arguments), command, arguments.keywords.get("env"))


def send_input(py: Interpreter, arguments: Arguments) -> Value | None:
    """`process.communicate(text)` and `process.stdin.write(text)`."""
    text = arguments.get(0, "input")
    method = arguments.node.func if arguments.node else None
    if not text or not isinstance(method, cst.Attribute):
        return None
    owner = method.value
    if isinstance(owner, cst.Attribute) and owner.attr.value == "stdin":
        owner = owner.value
    started = [each for each in options_of(py.evaluate(owner)) if isinstance(each, _Process)]
    for process in started:
        processes.run_command(
            py, process.command, arguments.span, process.environment, py.heap.text(text)
        )
    if not started:
        return None
    inputs = py.heap.inside(text, *started)
    return Unknown(_OUTPUT, Origin.OUTPUT, arguments.span, inputs, py.flow.guards)


def run_words(first: int, py: Interpreter, arguments: Arguments) -> Value:
    """The arguments from this position on are the command's words."""
    return _output_of(py, py.heap.new_list(arguments.words(first), arguments.span), arguments)


def run_list(position: int, py: Interpreter, arguments: Arguments) -> Value | None:
    command = arguments.get(position)
    return _output_of(py, command, arguments) if command else None


def _output_of(py: Interpreter, command: Value, arguments: Arguments) -> Unknown:
    keywords, span = arguments.keywords, arguments.span
    reads = py.heap.text(keywords.get("input", EMPTY))
    py.shell.variables.write(
        LAST_FOLDER, py.heap.text(keywords["cwd"]) if "cwd" in keywords else None
    )
    processes.run_command(py, command, span, keywords.get("env"), reads)
    if "cwd" in keywords:
        processes.note_reader(py, [keywords["cwd"]], span)
    inputs = py.heap.inside(command)
    return Unknown(_OUTPUT, Origin.OUTPUT, span, inputs, py.flow.guards)


def shell_split(py: Interpreter, arguments: Arguments) -> Value:
    text = py.heap.text(arguments.get(0, "s") or EMPTY)
    variants = [_shell_words(py, pieces, arguments.span) for pieces in code_variants(text)]
    return py.heap.new_list(either(variants), arguments.span)


def _shell_words(py: Interpreter, pieces: Pieces, span: Span) -> Value:
    code = StringCode(pieces, span)
    # With no shell there to read it, `$` is plain text.
    has_dollar = "$" in code.source.text
    match code.statements:
        case [Command(assignments=[], words=[_, *_], redirects=[]) as command] if not has_dollar:
            with py.shell.reading(code, py.source):
                return expand.words(py.shell, command.words, has_braces=False)
    return string_methods.split_words(concat(pieces), BLANKS)


def shell_join(py: Interpreter, arguments: Arguments) -> Value:
    words = py.heap.words(arguments.get(0, "split_command") or EMPTY)
    return string_methods.joined_command(py, carried_words.quoted(words), arguments.span)


def windows_join(py: Interpreter, arguments: Arguments) -> Value:
    words = carried_words.quoted_for_blanks(py.heap.words(arguments.get(0, "seq") or EMPTY))
    return string_methods.joined_command(py, words, arguments.span)


def shell_quote(py: Interpreter, arguments: Arguments) -> Value:
    return carried_words.quoted(py.heap.text(arguments.get(0, "s") or EMPTY))


def quote_each(py: Interpreter, items: Value, span: Span) -> Value:
    return py.heap.new_list(carried_words.quoted(py.heap.words(items)), span)
