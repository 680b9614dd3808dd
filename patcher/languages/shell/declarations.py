"""`export`, `local` and their like."""

from __future__ import annotations

from typing import TYPE_CHECKING

from patcher.languages.shell.assignments import assign, assign_pieces, empty_table
from patcher.languages.shell.syntax import Command
from patcher.tree.cursor import spellings
from patcher.tree.values import BREAK, EMPTY, Literal, Origin, Unknown, concat, known_text

if TYPE_CHECKING:
    from patcher.languages.shell.run import Shell

DECLARATIONS = ("export", "readonly", "local", "declare", "typeset")


def declare(shell: Shell, command: Command) -> None:
    """These read their arguments as assignments, without splitting."""
    builtin, *words = command.words
    variables, name = shell.variables, builtin.span.text
    options = "".join(word.span.text for word in words if word.span.text.startswith("-"))
    local = name in ("local", "declare", "typeset") and "g" not in options
    for word in words:
        text = word.span.text
        if text.startswith(("-", "+")):
            continue
        if text.isidentifier():
            declared: str | None = text
            if (local and variables.make_local(text)) or "A" in options:
                unset = Literal("", shell.code.span(word.span.start, word.span.end))
                variables.write(text, empty_table() if "A" in options else unset)
        elif not (declared := assign(shell, word, local=local)):
            value = shell.expand.text(word)
            assigned = [assign_pieces(shell, pieces) for pieces in spellings(value)]
            if not (declared := assigned[0]):
                shell.record_reader(concat([value, BREAK]), shell.span(command))
        if declared and (name == "export" or "x" in options):
            variables.export(declared)
        if declared and name != "export":
            _apply_attributes(shell, declared, options)


def _apply_attributes(shell: Shell, name: str, options: str) -> None:
    value = shell.variables.read(name)
    if "n" in options and (target := known_text(value)):
        shell.variables.references[name] = target
    elif "A" in options and value is EMPTY:
        shell.variables.write(name, empty_table())
    elif "l" in options or "u" in options:
        reason = f"${name}, whose letter case is changed"
        shell.variables.write(name, Unknown(reason, Origin.TRANSFORMED, inputs=(value,)))
