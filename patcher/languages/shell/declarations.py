"""`export`, `local` and their like. They read their arguments as assignments, without splitting."""

from patcher.languages.shell import expand
from patcher.languages.shell.arrays import Associative
from patcher.languages.shell.assignments import assign, assign_pieces, assigned_name
from patcher.languages.shell.process import Shell
from patcher.languages.shell.syntax import Command, Word
from patcher.tree.spellings import spellings
from patcher.tree.values import EMPTY, Literal, Origin, Unknown, known_text
from patcher.tree.words import as_words


def declare(shell: Shell, command: Command) -> None:
    builtin = command.words[0].written
    options = "".join(word.written for word in command.words if word.written.startswith("-"))
    is_local = builtin in ("local", "declare", "typeset") and "g" not in options
    for word in command.words[1:]:
        if word.written.startswith(("-", "+")):
            continue
        redirected = assigned_name(word) if "n" in options and builtin != "export" else None
        if redirected:  # the assignment is to the reference itself, not through it
            shell.variables.refer(redirected, None)

        if word.written.isidentifier():
            name: str | None = word.written
            _declare_without_value(shell, word, is_local=is_local, is_table="A" in options)
        else:
            name = assign(shell, word, local=is_local) or _assign_expanded(shell, word, command)
        if not name:
            continue
        if builtin == "export" or "x" in options:
            shell.variables.export(name)
        if builtin != "export":
            _apply_attributes(shell, name, options, word)


def _declare_without_value(shell: Shell, word: Word, *, is_local: bool, is_table: bool) -> None:
    is_new = is_local and shell.variables.make_local(word.written)
    if is_table:
        shell.variables.write(word.written, Associative())
    elif is_new:
        shell.variables.write(word.written, Literal("", shell.word_span(word)))


def _assign_expanded(shell: Shell, word: Word, command: Command) -> str | None:
    value = expand.text(shell, word)
    shell.flow.steer_by(value)
    names = [assign_pieces(shell, pieces) for pieces in spellings(value)]
    if not names[0]:
        shell.record_reader(as_words([value]), shell.span(command))
    return names[0]


def _apply_attributes(shell: Shell, name: str, options: str, word: Word) -> None:
    value = shell.variables.read(name)
    target = known_text(value) if "n" in options else None
    if target:
        shell.flow.steer_by(value)
        shell.variables.refer(name, Literal(target, shell.word_span(word)))
    elif "A" in options and value is EMPTY:
        shell.variables.write(name, Associative())
    elif "l" in options or "u" in options:
        reason = f"${name}, whose letter case is changed"
        shell.variables.write(name, Unknown(reason, Origin.TRANSFORMED, inputs=(value,)))
