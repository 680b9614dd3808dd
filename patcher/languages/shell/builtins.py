"""Commands whose effect on variables, control flow or output the analysis follows."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from patcher.languages.flow import Ending
from patcher.languages.shell import follow
from patcher.languages.shell.assignments import assign_pieces
from patcher.languages.shell.variables import ALIAS, ARGUMENTS, SOURCED, worked_out_path
from patcher.text.documents import script_language
from patcher.text.source import Span
from patcher.tree.cursor import cut, spellings
from patcher.tree.guards import is_for_board
from patcher.tree.values import (
    EMPTY,
    Literal,
    Origin,
    Unknown,
    Value,
    concat,
    either,
    known_text,
    text_of,
)
from patcher.tree.words import first_word, moved

if TYPE_CHECKING:
    from patcher.languages.shell.run import Shell


_UNKNOWN_NAME = "a variable whose name is not known"


class Invocation(NamedTuple):
    name: str
    arguments: Value
    span: Span

    def options(self, valued: str = "") -> tuple[dict[str, Value], Value]:
        """The leading options, by letter, and the words after them."""
        found: dict[str, Value] = {}
        words = self.arguments
        while True:
            word, rest = first_word(words)
            text = known_text(word) if word else None
            if text == "--":
                return found, rest
            if not text or not re.fullmatch(r"-[A-Za-z]+", text):
                return found, words
            found |= dict.fromkeys(text[1:], EMPTY)
            if text[-1] in valued:
                value, rest = first_word(rest)
                found[text[-1]] = value or EMPTY
            words = rest

    def operand(self) -> Value | None:
        return first_word(self.options()[1])[0]


def _names(words: Value) -> list[str]:
    names = []
    while (word := first_word(words))[0] and (name := known_text(word[0])):
        names.append(name)
        words = word[1]
    return names


def _declare_late(shell: Shell, call: Invocation) -> Value:
    """As in `builtin export A=1`, where the words are expanded before the builtin sees them."""
    word, rest = first_word(call.options()[1])
    while word:
        for pieces in spellings(word):
            if (name := assign_pieces(shell, pieces)) and call.name == "export":
                shell.variables.export(name)
        word, rest = first_word(rest)
    return EMPTY


def _unset(shell: Shell, call: Invocation) -> Value:
    options, words = call.options()
    for name in () if "f" in options else _names(words):
        array, bracket, _ = name.partition("[")
        if not bracket:
            shell.variables.unset(name, call.span)
        elif elements := shell.variables.peek(array):
            shell.variables.write(array, moved(elements))
    return EMPTY


def _set(shell: Shell, call: Invocation) -> Value:
    words = call.options("o")[1]
    first = first_word(words)[0]
    if (first and not (known_text(first) or "").startswith("+")) or _names(call.arguments) == [
        "--"
    ]:
        shell.variables.write(ARGUMENTS, words)
    return EMPTY


def _count(call: Invocation) -> int:
    text = known_text(call.operand() or EMPTY) or ""
    return int(text) if re.fullmatch("[0-9]{1,3}", text) else 1


def _shift(shell: Shell, call: Invocation) -> Value:
    if (count := call.operand()) and known_text(count) is None:
        shell.variables.blur_arguments()
    else:
        shell.variables.write(ARGUMENTS, shell.variables.arguments_after(_count(call)))
    return EMPTY


def _read(shell: Shell, call: Invocation) -> Value:
    options, words = call.options("adinNptu" if call.name == "read" else "dnOsuCc")
    origin = Origin.OUTSIDE if shell.input is EMPTY else Origin.OUTPUT
    unknown = Unknown(f"what `{call.name}` reads", origin, call.span, (shell.input,))
    for name in [*_names(words), known_text(options.get("a", EMPTY))]:
        if name:
            shell.variables.write(name, unknown)
    return EMPTY


def _getopts(shell: Shell, call: Invocation) -> Value:
    arguments = shell.variables.read(ARGUMENTS)
    origin = arguments.origin if isinstance(arguments, Unknown) else Origin.TRANSFORMED
    unknown = Unknown("an option that `getopts` reads", origin, call.span, (arguments,))
    for name in ["OPTARG", *_names(call.arguments)[1:2]]:
        shell.variables.write(name, unknown)
    return EMPTY


def _jump(shell: Shell, call: Invocation) -> Value:
    if call.name in ("break", "continue"):
        shell.flow.jump(call.name, levels=max(_count(call), 1))
    else:
        status = known_text(call.operand() or EMPTY)
        shell.flow.jump(call.name, Ending.DONE if status in ("", "0", None) else Ending.FAILED)
    return EMPTY


def _echo(shell: Shell, call: Invocation) -> Value:
    if not shell.captured:
        return EMPTY
    word, rest = first_word(call.arguments)
    option = word and re.fullmatch("-[neE]+", known_text(word) or "")
    text = shell.expand.joined(rest if option else call.arguments, call.span)
    shell.prints(text, call.span, ends_line=not (option and "n" in option[0]))
    return EMPTY


def _printf(shell: Shell, call: Invocation) -> Value:
    options, words = call.options("v")
    template, rest = first_word(words)
    value, more = first_word(rest)
    if known_text(template or EMPTY) not in ("%s", "%s\\n") or first_word(more)[0] or not value:
        value = Unknown("the output of `printf`", Origin.TRANSFORMED, call.span, (words,))
    if "v" not in options:
        shell.prints(value, call.span, ends_line=known_text(template or EMPTY) != "%s")
    elif name := known_text(options["v"]):
        shell.variables.write(name, value)
    else:
        shell.flow.tree.astray.append((value, _UNKNOWN_NAME))
    return EMPTY


def _pass_on(shell: Shell, call: Invocation) -> Value | None:
    if not (operand := call.operand()):
        return shell.input
    writes_script = any(script_language(text_of(pieces)) for pieces in spellings(operand))
    return shell.input if call.name == "tee" and not writes_script else None


def _locate(shell: Shell, call: Invocation) -> Value | None:
    """`which` and `realpath` give a path that still ends in the name that they were given."""
    options, words = call.options()
    if call.name in ("command", "type") and not options.keys() & {"v", "p", "P"}:
        return None
    return first_word(words)[0]


def _dirname(shell: Shell, call: Invocation) -> Value | None:
    path = known_text(call.operand() or EMPTY)
    return worked_out_path(os.path.dirname(path.rstrip("/")) or ".", call.span) if path else None


def _cd(shell: Shell, call: Invocation) -> Value:
    here, there = known_text(shell.variables.read("PWD")), known_text(call.operand() or EMPTY)
    folder: Value = Unknown("the current folder", Origin.OUTSIDE)
    if there and (here or os.path.isabs(there)):
        folder = worked_out_path(os.path.join(here or "", there), call.span)
    shell.variables.write("PWD", folder)
    return EMPTY


def _source(shell: Shell, call: Invocation) -> Value:
    word, arguments = first_word(call.arguments)
    paths = [text_of(pieces) for pieces in spellings(word or EMPTY)]
    names = [Literal(os.path.basename(p), call.span, guards=shell.flow.guards) for p in paths]
    shell.variables.write(SOURCED, concat([shell.variables.peek(SOURCED) or EMPTY, either(names)]))
    known = [path for path in paths if path and "\0" not in path]
    was_found = follow.source(shell, known, arguments, call.span)
    is_harmless = all(name.text == "activate" for name in names)  # of a virtual environment
    if is_for_board(shell.flow.guards) and not (was_found or is_harmless):
        shell.variables.may_be_overridden(call.span)
    return EMPTY


def _eval(shell: Shell, call: Invocation) -> Value | None:
    code = shell.expand.joined(call.arguments, call.span)
    if _assigns_to_unknown_name(call.arguments):
        shell.flow.tree.astray.append((code, _UNKNOWN_NAME))
    return EMPTY if follow.evaluate(shell, code, call.span) else None


def _assigns_to_unknown_name(words: Value) -> bool:
    word = first_word(words)[0] or EMPTY
    names = {text_of(pieces).partition("=")[:2] for pieces in spellings(word)}
    return any(equals and (len(names) > 1 or "\0" in name) for name, equals in names)


def _trap(shell: Shell, call: Invocation) -> Value:
    action = partial(follow.evaluate, shell, call.operand() or EMPTY, call.span)
    shell.flow.isolated(action)
    shell.traps.append((action, shell.flow.guards))
    return EMPTY


def _alias(shell: Shell, call: Invocation) -> Value:
    for pieces in spellings(call.operand() or EMPTY):
        name, equals, _ = text_of(pieces).partition("=")
        if equals:
            shell.variables.write(ALIAS + name, concat(cut(pieces, len(name) + 1)))
    return EMPTY


def _let(shell: Shell, call: Invocation) -> Value:
    unknown = Unknown("arithmetic", Origin.TRANSFORMED, call.span, (call.arguments,))
    changed = r"(?<=\+\+|--)[A-Za-z_]\w*|[A-Za-z_]\w*(?=\s*(?:[-+*/]?=|\+\+|--))"
    for name in re.findall(changed, call.span.text):
        shell.variables.write(name, unknown)
    return EMPTY


# Each gives what the command prints, or None where it is a program like any other after all.
BUILTINS: dict[str, Callable[[Shell, Invocation], Value | None]] = {
    **dict.fromkeys((":", "true", "false"), lambda shell, call: EMPTY),
    **dict.fromkeys(("exit", "return", "break", "continue"), _jump),
    **dict.fromkeys(("read", "mapfile", "readarray"), _read),
    **dict.fromkeys(("which", "command", "type", "realpath", "readlink"), _locate),
    **dict.fromkeys(("cat", "tee"), _pass_on),
    **dict.fromkeys(("cd", "pushd", "popd"), _cd),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("export", "readonly"), _declare_late),
    "alias": _alias,
    "dirname": _dirname,
    "echo": _echo,
    "eval": _eval,
    "getopts": _getopts,
    "let": _let,
    "printf": _printf,
    "pwd": lambda shell, call: shell.variables.read("PWD"),
    "set": _set,
    "shift": _shift,
    "trap": _trap,
    "unset": _unset,
}
# These act on the world with their words, so a change to those is worth a warning.
ACTIVE = ("cd", "pushd", "source", ".")
