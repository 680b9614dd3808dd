"""Following a command into code that a string holds."""

from functools import partial

from patcher.languages.shell.code import Code
from patcher.languages.shell.process import Shell
from patcher.languages.shell.string_code import StringCode, code_variants
from patcher.languages.shell.syntax import Unread
from patcher.languages.shell.variables import ARGUMENTS, OUTPUT, SOURCED, VariableKey
from patcher.text.source import Span
from patcher.tree.values import EMPTY, Value


def evaluate(shell: Shell, value: Value, span: Span, *, is_written_there: bool = False) -> bool:
    """Walk a value as code in this shell. False if it could not be read as code."""
    variants = [
        StringCode(pieces, span, is_written_at_site=is_written_there)
        for pieces in code_variants(value)
    ]
    for code in variants:
        if any(isinstance(statement, Unread) for statement in code.statements):
            return False
    walks = [partial(_walk, shell, code) for code in variants]
    return shell.flow.enter(span, span, partial(shell.flow.any_of, walks), repeats=3)


def _walk(shell: Shell, code: Code) -> None:
    shell.flow.spend(len(code.source.text) // 20)
    for comment in code.scanner.comments:
        shell.flow.tree.inert.append(code.span(comment.start, comment.end))
    with shell.reading(code, shell.file):
        shell.run(code.statements)


def evaluate_in_child(
    shell: Shell, child: Shell, code: Value, arguments: Value, span: Span
) -> bool:
    """The same, in a new shell process."""
    was_followed = False

    def walk() -> None:
        nonlocal was_followed
        child.variables.write(ARGUMENTS, arguments)
        if not child.variables.is_fresh:
            child.variables.write(SOURCED, shell.variables.peek(SOURCED))
        was_followed = evaluate(child, code, span)

    written = shell.flow.isolated(walk).writes
    shell.prints(written.get(VariableKey(child.variables, OUTPUT)) or EMPTY, span)
    return was_followed
