"""Where values leave the program: as a command's arguments, as shell code, or into other code."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from patcher.languages.python.objects import List, Nothing, Scalar, Table, is_text, items_in
from patcher.languages.shell import follow
from patcher.languages.shell.commands import invoke
from patcher.text.source import Span
from patcher.tree.cursor import END, Cursor, next_words
from patcher.tree.nodes import Call, Program
from patcher.tree.values import BREAK, EMPTY, Literal, Value, concat, either, options_of
from patcher.tree.words import trimmed

if TYPE_CHECKING:
    from patcher.languages.python.arguments import Arguments
    from patcher.languages.python.run import Interpreter

_RUNS = re.compile(
    r"(?i)(?:^|_)(?:run|exec|execute|system|call|cmd|command|shell|sh|bash|spawn|popen|launch)"
    r"(?:$|_|cmd|command|shell)"
)
_DEEPEST_NESTING = 3


def runs_commands(name: str) -> bool:
    """Whether a function, going by its name, runs the command that it is given."""
    return bool(_RUNS.search(name.rpartition(".")[2]))


def run_command(
    py: Interpreter, command: Value, span: Span, environment: Value | None = None
) -> None:
    """A list is a program and its arguments. A string is shell code."""
    shell, options = py.shell, options_of(command)
    passed = {
        name: py.heap.text(value)
        for table in options_of(environment or EMPTY)
        if isinstance(table, Table)
        for name, value in py.heap.rows(table).items()
        if name
    }

    def run() -> None:
        for name, value in passed.items():
            shell.variables.assign(name, value, span)
            shell.variables.export(name)
        for option in options:
            if isinstance(option, List) or option in py.joined:
                invoke(shell, py.joined.get(option) or py.heap.words(option), span)
        code = either(each for each in options if is_text(each) and each not in py.joined)
        if code is not EMPTY and not follow.in_child(shell, code, EMPTY, span, (), fresh=False):
            note_reader(py, [code], span, "a shell, in code that could not be read")

    py.flow.isolated(run)


def note_reader(
    py: Interpreter, values: Sequence[Value], span: Span, by: str = "", *, passive: bool = False
) -> None:
    """Values that are used, though not as a command."""
    if parts := [part for value in py.heap.inside(*values) for part in (value, BREAK)]:
        programs = [Program(by, None, END)] if by else []
        py.flow.tree.calls.append(
            Call(span, concat(parts), programs, py.flow.guards, passive=passive)
        )


def hand_over(
    py: Interpreter, arguments: Arguments, name: str, *, is_builtin: bool = False
) -> None:
    """The arguments go to a function that cannot be seen, which may be a helper that runs them."""
    rest = arguments.all
    if runs_commands(name) and not is_builtin:
        first = arguments.get(0) or next(iter(arguments.keywords.values()), None)
        following = arguments.words(1)
        if _starts_with_text(following) and first and _is_one_word(first):
            run_command(py, py.heap.new_list(arguments.words(), arguments.span), arguments.span)
            rest = list(arguments.keywords.values())
        elif first and any(is_text(o) and not isinstance(o, Scalar) for o in options_of(first)):
            run_command(py, first, arguments.span, arguments.keywords.get("env"))
            rest = [value for value in rest if value is not first]
    if is_builtin:
        note_reader(py, rest, arguments.span)
    else:
        release(py, rest, arguments.span, f"{name}()")


def release(py: Interpreter, values: Sequence[Value], span: Span, to: str, depth: int = 0) -> None:
    """Values that pass out of sight. A list that has the shape of a command is taken to be run."""
    others = []
    for option in (option for value in values for option in options_of(value)):
        inner: list[Value] = []
        if isinstance(option, List):
            inner = [item.value for item in items_in(py.heap.words(option))]
        elif isinstance(option, Table):
            inner = list(py.heap.rows(option).values())
        py.flow.steps -= len(inner) // 20
        is_nested = any(isinstance(each, List | Table) for each in inner)
        if is_nested and depth < _DEEPEST_NESTING:
            release(py, inner, span, to, depth + 1)
        elif option in py.joined or (isinstance(option, List) and _is_command(py, inner)):
            run_command(py, option, span)
        elif not isinstance(option, Nothing):
            others.append(option)
    note_reader(py, others, span, to)


def _is_command(py: Interpreter, items: Sequence[Value]) -> bool:
    """It begins with a program, and has a flag or a name of a file."""
    if not any(map(py.find_string, items)):
        return False
    texts = map(_first_text, items)
    return len(items) > 1 and not next(texts).startswith("-") and any(map(_is_telling, texts))


def _is_telling(text: str) -> bool:
    return not text or bool(re.search(r"^-[-A-Za-z]|[=/]|\.[a-z]", text))


def _first_text(value: Value) -> str:
    starts = next_words(Cursor(value))
    return next((each.value.text for each in starts if isinstance(each.value, Literal)), "")


def _starts_with_text(words: Value) -> bool:
    starts = next_words(Cursor(trimmed(words)))
    return any(
        isinstance(each.value, Literal) and not isinstance(each.value, Scalar) for each in starts
    )


def _is_one_word(value: Value) -> bool:
    return not any(
        isinstance(o, List | Table) for o in options_of(value)
    ) and " " not in _first_text(value)
