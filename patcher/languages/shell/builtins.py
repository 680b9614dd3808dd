"""Commands whose effect on variables, control flow or output the analysis follows."""

import os
import re
from collections.abc import Callable
from functools import partial

from patcher.languages.flow.control import Ending
from patcher.languages.shell import expand, sourcing
from patcher.languages.shell.assignments import assign_pieces
from patcher.languages.shell.evaluation import evaluate
from patcher.languages.shell.invocation import Invocation, each_word, known_words
from patcher.languages.shell.process import Shell
from patcher.languages.shell.variables import ALIAS, ARGUMENTS, worked_out_path
from patcher.text.file_kinds import script_language
from patcher.tree.spellings import cut, spellings
from patcher.tree.values import EMPTY, Origin, Unknown, Value, concat, known_text, text_of
from patcher.tree.words import first_word, moved, words_after

_UNKNOWN_NAME = "a variable whose name is not known"


def _nothing(shell: Shell, call: Invocation) -> Value:
    return EMPTY


def _declare_late(shell: Shell, call: Invocation) -> Value:
    """As in `builtin export A=1`, where the words are expanded before the builtin sees them."""
    word, rest = first_word(call.options()[1])
    while word:
        for pieces in spellings(word):
            name = assign_pieces(shell, pieces)
            if name and call.name == "export":
                shell.variables.export(name)
        word, rest = first_word(rest)
    return EMPTY


def _unset(shell: Shell, call: Invocation) -> Value:
    options, words = call.options()
    if "f" in options:
        return EMPTY
    for name in known_words(words):
        array, bracket, _ = name.partition("[")
        if not bracket:
            shell.variables.unset(name, call.span)
            continue
        elements = shell.variables.peek(array)
        if elements:
            shell.variables.write(array, moved(elements))
    return EMPTY


def _set(shell: Shell, call: Invocation) -> Value:
    """Each `o` takes the next word, wherever it stands among the letters."""
    words = call.arguments
    while True:
        word, rest = first_word(words)
        text = known_text(word) or ""
        if not re.fullmatch(r"[-+][A-Za-z]+", text):
            break
        words = words_after(rest, text.count("o"))
    if text == "--" or (text == "-" and first_word(rest)[0]):
        shell.variables.write(ARGUMENTS, rest)
    elif word and text != "-":
        shell.variables.write(ARGUMENTS, words)
    return EMPTY


def _shift(shell: Shell, call: Invocation) -> Value:
    count = call.operand()
    if count and known_text(count) is None:
        shell.variables.blur_arguments()
    else:
        shell.variables.write(ARGUMENTS, shell.variables.arguments_after(call.number()))
    return EMPTY


def _read(shell: Shell, call: Invocation) -> Value:
    options, words = call.options("adinNptu" if call.name == "read" else "dnOsuCc")
    origin = Origin.OUTSIDE if shell.input is EMPTY else Origin.OUTPUT
    unknown = Unknown(f"what `{call.name}` reads", origin, call.span, (shell.input,))
    for name in [*known_words(words), known_text(options.get("a"))]:
        if name:
            shell.variables.write(name, unknown)
    return EMPTY


def _getopts(shell: Shell, call: Invocation) -> Value:
    arguments = shell.variables.read(ARGUMENTS)
    origin = arguments.origin if isinstance(arguments, Unknown) else Origin.TRANSFORMED
    unknown = Unknown("an option that `getopts` reads", origin, call.span, (arguments,))
    for name in ["OPTARG", *known_words(call.arguments)[1:2]]:
        shell.variables.write(name, unknown)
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


def _printf(shell: Shell, call: Invocation) -> Value:
    options, words = call.options("v")
    first, rest = first_word(words)
    template = known_text(first)
    value, more = first_word(rest)
    prints_one_word = template in ("%s", "%s\\n") and first_word(more)[0] is None
    if not prints_one_word or not value:
        value = Unknown("the output of `printf`", Origin.TRANSFORMED, call.span, (words,))

    if "v" not in options:
        shell.prints(value, call.span, ends_line=template != "%s")
        return EMPTY
    name = known_text(options["v"])
    if name:
        shell.variables.write(name, value)
    else:
        shell.flow.tree.astray.append((value, _UNKNOWN_NAME))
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
    return EMPTY


def _pwd(shell: Shell, call: Invocation) -> Value:
    return shell.variables.read("PWD")


def _source(shell: Shell, call: Invocation) -> Value:
    sourcing.source(shell, call.arguments, call.span)
    return EMPTY


def _eval(shell: Shell, call: Invocation) -> Value | None:
    code = expand.joined(call.arguments, call.span)
    if _assigns_to_unknown_name(call.arguments):
        shell.flow.tree.astray.append((code, _UNKNOWN_NAME))
    shell.flow.steer_by(code)
    was_followed = evaluate(shell, code, call.span)
    return EMPTY if was_followed else None


def _assigns_to_unknown_name(words: Value) -> bool:
    word = first_word(words)[0] or EMPTY
    heads = {text_of(pieces).partition("=")[:2] for pieces in spellings(word)}
    return any(equals and (len(heads) > 1 or "\0" in name) for name, equals in heads)


def _trap(shell: Shell, call: Invocation) -> Value:
    """Its code may run at once, or with the values that the script ends with."""
    walk = partial(evaluate, shell, call.operand() or EMPTY, call.span)
    shell.flow.isolated(walk)
    shell.traps.append(partial(shell.flow.isolated, walk, shell.flow.guards))
    return EMPTY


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
    "pwd": _pwd,
    "set": _set,
    "shift": _shift,
    "trap": _trap,
    "unset": _unset,
}
# These act on the world with their words, so a change to those is worth a warning.
ACTIVE = ("cd", "pushd", "source", ".")
