"""The standard library's functions that run a command, or that part or join one."""

from patcher.languages.python import processes, string_methods
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.shell import expand
from patcher.languages.shell.string_code import StringCode, code_variants
from patcher.languages.shell.syntax import Command
from patcher.text.source import Span
from patcher.tree.values import EMPTY, Literal, Origin, Pieces, Unknown, Value, concat, either
from patcher.tree.words import BLANKS


def run(py: Interpreter, arguments: Arguments) -> Value | None:
    keywords = arguments.keywords
    command = arguments.get(0, "args") or keywords.get("cmd") or keywords.get("command")
    return _output_of(py, command, arguments) if command else None


def run_words(start: int, py: Interpreter, arguments: Arguments) -> Value:
    """The arguments from this position on are the command's words."""
    return _output_of(py, py.heap.new_list(arguments.words(start), arguments.span), arguments)


def run_list(position: int, py: Interpreter, arguments: Arguments) -> Value | None:
    command = arguments.get(position)
    return _output_of(py, command, arguments) if command else None


def _output_of(py: Interpreter, command: Value, arguments: Arguments) -> Value:
    keywords, span = arguments.keywords, arguments.span
    processes.run_command(py, command, span, keywords.get("env"))
    also_used = [value for name, value in keywords.items() if name in ("cwd", "input")]
    processes.note_reader(py, also_used, span)
    inputs = py.heap.inside(command)
    return Unknown("the output of a command", Origin.OUTPUT, span, inputs, py.flow.guards)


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
                return expand.words(py.shell, command.words)
    return string_methods.split_words(concat(pieces), BLANKS)


def shell_join(py: Interpreter, arguments: Arguments) -> Value:
    words = py.heap.words(arguments.get(0) or EMPTY)
    return string_methods.joined_command(py, words, arguments.span)


def shell_quote(py: Interpreter, arguments: Arguments) -> Value:
    quote = Literal("'", arguments.span)
    return concat([quote, py.heap.text(arguments.get(0) or EMPTY), quote])
