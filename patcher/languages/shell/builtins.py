"""Commands whose effect on variables, control flow or output the analysis follows."""

import os
import re
from collections.abc import Callable

from patcher.languages.flow.control import Ending
from patcher.languages.shell import expand, sourcing, traps, variable_builtins
from patcher.languages.shell.computed_names import note_astray, note_unseen_code
from patcher.languages.shell.evaluation import evaluate
from patcher.languages.shell.invocation import Invocation, each_word, known_words
from patcher.languages.shell.process import Shell
from patcher.languages.shell.variables import (
    ALIAS,
    ARGUMENTS,
    EXPORTS_ALL,
    IS_ON,
    LAST_FOLDER,
    LAST_PIPE,
    OPERANDS,
    worked_out_path,
)
from patcher.text.file_kinds import script_language
from patcher.tree.spellings import cut, spellings
from patcher.tree.values import EMPTY, Origin, Unknown, Value, concat, known_text, text_of
from patcher.tree.words import first_word, words_after


def _nothing(shell: Shell, call: Invocation) -> Value:
    return EMPTY


def _set(shell: Shell, call: Invocation) -> Value:
    """Each `o` takes the next word, wherever it stands among the letters."""
    words = call.arguments
    while True:
        word, rest = first_word(words)
        text = known_text(word) or ""
        if not re.fullmatch(r"[-+][A-Za-z]+", text):
            break
        if "a" in text or ("o" in text and known_text(first_word(rest)[0]) == "allexport"):
            shell.variables.write(EXPORTS_ALL, IS_ON if text.startswith("-") else None)
        words = words_after(rest, text.count("o"))
    if text == "--" or (text == "-" and first_word(rest)[0]):
        shell.variables.write(ARGUMENTS, rest)
    elif word and text != "-":
        shell.variables.write(ARGUMENTS, words)
    return EMPTY


def _shift(shell: Shell, call: Invocation) -> Value:
    count = call.operand()
    operands = shell.variables.peek(OPERANDS)
    if operands and "OPTIND" in call.span.text:
        shell.variables.write(ARGUMENTS, operands)
    elif count and known_text(count) is None:
        shell.variables.blur_arguments()
    else:
        shell.variables.write(ARGUMENTS, shell.variables.arguments_after(call.number()))
    return EMPTY


def _shopt(shell: Shell, call: Invocation) -> Value:
    options, words = call.options()
    if "lastpipe" in known_words(words) and not options.keys().isdisjoint("su"):
        shell.variables.write(LAST_PIPE, IS_ON if "s" in options else None)
    return EMPTY


def _leave_loop(shell: Shell, call: Invocation) -> Value:
    shell.flow.jump(call.name, levels=max(call.number(), 1))
    return EMPTY


def _leave(shell: Shell, call: Invocation) -> Value:
    may_succeed = known_text(call.operand()) in ("", "0", None)
    shell.flow.jump(call.name, Ending.DONE if may_succeed else Ending.FAILED)
    return EMPTY


def _echo(shell: Shell, call: Invocation) -> Value:
    if not shell.captured:
        return EMPTY
    words, ends_line = call.arguments, True
    first, rest = first_word(words)
    options = known_text(first) or ""
    if re.fullmatch("-[neE]+", options):
        words, ends_line = rest, "n" not in options
    shell.prints(expand.joined(words, call.span), call.span, ends_line=ends_line)
    return EMPTY


def _pass_on(shell: Shell, call: Invocation) -> Value | None:
    """`cat` and `tee`."""
    file = call.operand()
    if not file:
        return shell.input
    writes_script = any(script_language(text_of(pieces)) for pieces in spellings(file))
    if call.name == "tee" and not writes_script:
        return shell.input
    return None


def _locate(shell: Shell, call: Invocation) -> Value | None:
    """`which` and `realpath` give a path that still ends in the name that they were given."""
    options, words = call.options()
    if call.name in ("command", "type") and options.keys().isdisjoint("vpP"):
        return None
    return first_word(words)[0]


def _known_path(shell: Shell, call: Invocation) -> str | None:
    path = call.operand() or EMPTY
    shell.flow.steer_by(path)
    return known_text(path)


def _dirname(shell: Shell, call: Invocation) -> Value | None:
    path = _known_path(shell, call)
    if not path:
        return None
    return worked_out_path(os.path.dirname(path.rstrip("/")) or ".", call.span)


def _cd(shell: Shell, call: Invocation) -> Value:
    here = known_text(shell.variables.read("PWD"))
    there = _known_path(shell, call)
    folder: Value = Unknown("the current folder", Origin.OUTSIDE)
    if there and (here or os.path.isabs(there)):
        folder = worked_out_path(os.path.join(here or "", there), call.span)
    shell.variables.write("PWD", folder)
    shell.variables.write(LAST_FOLDER, call.operand())
    return EMPTY


def _pwd(shell: Shell, call: Invocation) -> Value:
    return shell.variables.read("PWD")


def _source(shell: Shell, call: Invocation) -> Value:
    sourcing.source(shell, call.arguments, call.span)
    return EMPTY


def _eval(shell: Shell, call: Invocation) -> Value | None:
    code = expand.joined(call.arguments, call.span)
    if _assigns_to_unknown_name(call.arguments):
        note_astray(shell, code)
    shell.flow.steer_by(code)
    note_unseen_code(shell, code, call.span)
    was_followed = evaluate(shell, code, call.span)
    return EMPTY if was_followed else None


def _assigns_to_unknown_name(words: Value) -> bool:
    word = first_word(words)[0] or EMPTY
    heads = {text_of(pieces).partition("=")[:2] for pieces in spellings(word)}
    return any(equals and (len(heads) > 1 or "\0" in name) for name, equals in heads)


def _alias(shell: Shell, call: Invocation) -> Value:
    for word in each_word(call.options()[1]):
        for pieces in spellings(word):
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
    **dict.fromkeys((":", "true", "false"), _nothing),
    **dict.fromkeys(("break", "continue"), _leave_loop),
    **dict.fromkeys(("exit", "return"), _leave),
    **dict.fromkeys(("read", "mapfile", "readarray"), variable_builtins.read),
    **dict.fromkeys(("which", "command", "type", "realpath", "readlink"), _locate),
    **dict.fromkeys(("cat", "tee"), _pass_on),
    **dict.fromkeys(("cd", "pushd", "popd"), _cd),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("export", "readonly"), variable_builtins.declare_late),
    "alias": _alias,
    "dirname": _dirname,
    "echo": _echo,
    "eval": _eval,
    "getopts": variable_builtins.getopts,
    "let": _let,
    "printf": variable_builtins.print_formatted,
    "pwd": _pwd,
    "set": _set,
    "shift": _shift,
    "shopt": _shopt,
    "trap": traps.trap,
    "unset": variable_builtins.unset,
}
# These act on the world with their words, so a change to those is worth a warning.
ACTIVE = ("cd", "pushd", "source", ".")
