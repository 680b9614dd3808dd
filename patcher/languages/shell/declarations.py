"""`export`, `local` and their like. They read their arguments as assignments, without splitting."""

from patcher.languages.shell import expand
from patcher.languages.shell.arrays import Associative
from patcher.languages.shell.assignments import assign, assign_expanded, assigned_name
from patcher.languages.shell.invocation import each_word
from patcher.languages.shell.loadings import UNKNOWN_NAME
from patcher.languages.shell.process import Shell
from patcher.languages.shell.syntax import Command, Word
from patcher.languages.shell.variables import NO_TARGET_YET
from patcher.tree.leaves import leaves
from patcher.tree.spellings import known_texts, spellings
from patcher.tree.values import (
    EMPTY,
    Literal,
    Origin,
    Unknown,
    Value,
    either,
    known_text,
    text_of,
    unknowns,
)


def declare(shell: Shell, command: Command) -> None:
    builtin = command.words[0].written
    options = "".join(word.written for word in command.words if word.written.startswith("-"))
    if not set(options).isdisjoint("fFp"):  # it is about functions, or only prints
        return
    scope = ""
    if builtin in ("local", "declare", "typeset"):
        scope = "global" if "g" in options else "local"
    exports = builtin == "export" or "x" in options
    is_reference = "n" in options and builtin != "export"

    for word in command.words[1:]:
        if word.written.startswith(("-", "+")):
            continue
        name = word.written if word.written.isidentifier() else assigned_name(word)
        if not name:
            _assign_expanded(shell, word, command, is_local=scope == "local", exports=exports)
            continue
        if is_reference:  # the assignment is to the reference itself, not through it
            shell.variables.refer(name, None)
        if not assign(shell, word, scope=scope):
            _declare_without_value(shell, word, is_local=scope == "local", is_table="A" in options)
        if exports:
            shell.variables.export(name)
        if is_reference:
            shell.variables.refer(name, _targets(shell, name, word))
        elif builtin != "export":
            _apply_attributes(shell, name, options)


def _declare_without_value(shell: Shell, word: Word, *, is_local: bool, is_table: bool) -> None:
    is_new = is_local and shell.variables.make_local(word.written)
    if is_table:
        shell.variables.write(word.written, Associative())
    elif is_new:
        shell.variables.write(word.written, Literal("", shell.word_span(word)))


def _assign_expanded(
    shell: Shell, word: Word, command: Command, *, is_local: bool, exports: bool
) -> None:
    """Such a word is split like any other, as in `export $SETTINGS`."""
    words, span = expand.words(shell, [word]), shell.span(command)
    if unknowns(leaves(words)):
        shell.record_reader(words, span)
    for each in each_word(words):
        name = text_of(spellings(each)[0]).partition("=")[0]
        if is_local and name.isidentifier():
            shell.variables.make_local(name)
        assign_expanded(shell, each, span, exports=exports)


def _targets(shell: Shell, name: str, word: Word) -> Value:
    """The names that a reference may stand for."""
    value, span = shell.variables.read(name), shell.word_span(word)
    shell.flow.steer_by(value)
    if word.written == name and not known_text(value):
        return NO_TARGET_YET
    names = known_texts(value)
    if not names:
        return Unknown(UNKNOWN_NAME, Origin.OUTSIDE, span)
    return either([Literal(each, span) for each in names])


def _apply_attributes(shell: Shell, name: str, options: str) -> None:
    value = shell.variables.peek(name)
    if "A" in options and value is EMPTY:
        shell.variables.write(name, Associative())
    elif value and ("l" in options or "u" in options):
        reason = f"${name}, whose letter case is changed"
        shell.variables.write(name, Unknown(reason, Origin.TRANSFORMED, inputs=(value,)))
