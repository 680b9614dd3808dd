"""Where values leave the program: as a command's arguments, as shell code, or into other code."""

import re
from collections.abc import Sequence
from functools import partial

from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.objects import (
    List,
    Nothing,
    Scalar,
    Table,
    is_text,
    may_be,
    may_be_string,
)
from patcher.languages.shell.carried_words import parted_again
from patcher.languages.shell.commands import invoke
from patcher.languages.shell.evaluation import evaluate_in_child
from patcher.text.source import Span
from patcher.tree.cursor import END, Cursor, next_words
from patcher.tree.nodes import Call, Program
from patcher.tree.values import EMPTY, Literal, Value, either, options_of
from patcher.tree.words import as_words, trimmed

_RUNS = re.compile(
    r"(?i)(?:^|_)(?:run|exec|execute|system|call|cmd|command|shell|sh|bash|spawn|popen|launch)"
    r"(?:$|_|cmd|command|shell)"
)
_PRINTS = re.compile(
    r"(?i)(?:^|[._])(?:p?print\w*|log(?:ger|ging)?|echo|secho|warn(?:ings?)?|info|debug|error"
    r"|std(?:out|err)\.write|exit|die|fail)(?:$|[._])|(?:Error|Exception)$"
)
_FLAG_OR_FILE = re.compile(r"^-[-A-Za-z]|[=/]|\.[a-z]")
_DEEPEST_NESTING = 3


def runs_commands(name: str) -> bool:
    """Whether a function, going by its name, runs the command that it is given."""
    return bool(_RUNS.search(name.rpartition(".")[2]))


def only_prints(name: str) -> bool:
    """Whether a function, going by its name, only shows its arguments."""
    return bool(_PRINTS.search(name)) and not runs_commands(name)


def run_command(
    py: Interpreter,
    command: Value,
    span: Span,
    environment: Value | None = None,
    reads: Value = EMPTY,
) -> None:
    """A list is a program and its arguments. A string is shell code."""
    variables = {}
    for table in options_of(environment or EMPTY):
        if isinstance(table, Table):
            variables.update(py.heap.rows(table))
    py.shell.input = reads
    py.flow.isolated(partial(_start, py, command, span, variables))
    py.shell.input = EMPTY


def _start(py: Interpreter, command: Value, span: Span, variables: dict[str | None, Value]) -> None:
    shell = py.shell
    for name, value in variables.items():
        if name:
            shell.variables.assign(name, py.heap.text(value), span)
            shell.variables.export(name)

    strings = []
    for option in options_of(command):
        if option in py.joined:
            invoke(shell, parted_again(py.joined[option]), span)
        elif isinstance(option, List):
            invoke(shell, py.heap.words(option), span)
        elif is_text(option):
            strings.append(option)
        elif shell.input is not EMPTY:
            note_reader(py, [shell.input], span, "a program that is not known")
    code = either(strings)
    if code is EMPTY:
        return
    child = shell.child((), fresh=False, reads=shell.input)
    if not evaluate_in_child(shell, child, code, EMPTY, span):
        note_reader(py, [code, shell.input], span, "a shell, in code that could not be read")


def note_reader(
    py: Interpreter, values: Sequence[Value], span: Span, by: str = "", *, passive: bool = False
) -> None:
    """Values that are used, though not as a command."""
    _note_dicts(py, values, span)
    inside = py.heap.inside(*values)
    if inside:
        programs = [Program(by, None, END)] if by else []
        call = Call(span, as_words(inside), programs, py.flow.guards, passive=passive)
        py.flow.tree.calls.append(call)


def hand_over(py: Interpreter, arguments: Arguments, name: str) -> None:
    """The arguments go to a function that cannot be seen, which may be a helper that runs them."""
    rest = arguments.all
    first = arguments.get(0) or next(iter(arguments.keywords.values()), None)
    if first and runs_commands(name):
        if _is_one_word(first) and _starts_with_string(arguments.words(1)):  # run("cc", "-O2")
            run_command(py, py.heap.new_list(arguments.words(), arguments.span), arguments.span)
            rest = list(arguments.keywords.values())
        elif may_be_string(first):
            run_command(py, first, arguments.span, arguments.keywords.get("env"))
            rest = [value for value in rest if value is not first]
    release(py, rest, arguments.span, f"{name}()")


def release(py: Interpreter, values: Sequence[Value], span: Span, to: str, depth: int = 0) -> None:
    """Values that pass out of sight. A list that has the shape of a command is taken to be run."""
    _note_dicts(py, values, span)
    others = []
    for value in values:
        for option in options_of(value):
            inner = _held_by(py, option)
            is_nested = any(isinstance(each, List | Table) for each in inner)
            if is_nested and depth < _DEEPEST_NESTING:
                release(py, inner, span, to, depth + 1)
            elif option in py.joined:
                run_command(py, option, span)
            elif isinstance(option, List) and _is_command(py, inner):
                _run_as_a_guess(py, option, inner, span)
            elif not isinstance(option, Nothing):
                others.append(option)
    note_reader(py, others, span, to)


def _run_as_a_guess(py: Interpreter, words: Value, items: Sequence[Value], span: Span) -> None:
    """Without a flag it may as well be a list of packages or of folders."""
    calls = py.flow.tree.calls
    count_before = len(calls)
    run_command(py, words, span)
    if len(calls) > count_before and not any(_first_text(each).startswith("-") for each in items):
        call = calls[count_before]
        call.programs = [program._replace(guess=True) for program in call.programs]


def _note_dicts(py: Interpreter, values: Sequence[Value], span: Span) -> None:
    if py.dicts.is_on and any(may_be(value, Table) for value in values):
        py.flow.tree.dict_readers.add(span)


def _held_by(py: Interpreter, container: Value) -> list[Value]:
    inner: list[Value] = []
    if isinstance(container, List):
        inner = [item.value for item in items_in(py.heap.words(container))]
    elif isinstance(container, Table):
        inner = list(py.heap.rows(container).values())
    py.heap.spend_on(len(inner))
    return inner


def _is_command(py: Interpreter, items: Sequence[Value]) -> bool:
    """It begins with a program, and then has a flag, the name of a file, or something unknown."""
    if len(items) < 2 or not any(map(py.strings.find, items)):
        return False
    if _first_text(items[0]).startswith("-"):
        return False
    return any(not text or _FLAG_OR_FILE.search(text) for text in map(_first_text, items[1:]))


def _first_literals(value: Value) -> list[Literal]:
    starts = [cursor.value for cursor in next_words(Cursor(value))]
    return [start for start in starts if isinstance(start, Literal)]


def _first_text(value: Value) -> str:
    starts = _first_literals(value)
    return starts[0].text if starts else ""


def _starts_with_string(words: Value) -> bool:
    return any(not isinstance(start, Scalar) for start in _first_literals(trimmed(words)))


def _is_one_word(value: Value) -> bool:
    return not may_be(value, List, Table) and " " not in _first_text(value)
