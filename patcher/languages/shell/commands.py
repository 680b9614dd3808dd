"""Simple commands: what each one may start, and what it leaves behind."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from patcher.languages.shell import follow
from patcher.languages.shell.assignments import assign, assign_pieces
from patcher.languages.shell.builtins import ACTIVE, BUILTINS, Invocation
from patcher.languages.shell.conditions import test_words
from patcher.languages.shell.declarations import DECLARATIONS, declare
from patcher.languages.shell.outline import ASSIGNMENT
from patcher.languages.shell.preamble import ShellPreamble
from patcher.languages.shell.syntax import Arithmetic, Command, Text, Word
from patcher.languages.shell.variables import ALIAS, SOURCED
from patcher.languages.shell.wrappers import Launch, Started, launch
from patcher.text.source import Span
from patcher.tree.cursor import Cursor
from patcher.tree.nodes import Call
from patcher.tree.values import BREAK, EMPTY, Origin, Unknown, Value, concat, text_of
from patcher.tree.words import first_word, split

if TYPE_CHECKING:
    from patcher.languages.shell.run import Shell

# The last is a no-break space in Latin-1, unless it is half of a character in another encoding.
_FALSE_SPACE = re.compile("[\xa0\u2007\u202f\u3000]|(?<![^\0-\x7f])\udca0")
_AFTER_BACKSLASH = re.compile(r"[ \t]*(?:#|\r?\n|\Z)")
_COMMENT_IN_CONTINUATION = re.compile(r"[ \t]*\\\r?\n[ \t]*#.*\n(?:[ \t]*#.*\n)*[ \t]*-")
_FLAG_ON_NEXT_LINE = re.compile(r"[ \t]*(?:\\\r?\n[ \t]*)?(?:#.*)?\r?\n\s*--?[A-Za-z]")


def run_command(shell: Shell, command: Command) -> None:
    if not command.redirects:
        _run(shell, command)
        return
    with shell.redirected(command.redirects, command):
        _run(shell, command)


def _run(shell: Shell, command: Command) -> None:
    words, span = command.words, shell.span(command)
    if not words:
        for word in command.assignments:
            assign(shell, word)
        if any(operator == "<" for operator, _ in command.redirects):
            shell.prints(shell.input, span)  # $(<file)
    elif words[0].span.text in DECLARATIONS:
        declare(shell, command)
    elif (operands := test_words(command)) is not None:
        asks_if_set = len(operands) == 2 and operands[0].span.text in ("-z", "-n")
        shell.record_reader(shell.expand.words(operands), span, passive=asks_if_set)
    elif words[0].parts and isinstance(words[0].parts[0], Arithmetic):
        shell.record_reader(shell.expand.words(words), span)
    else:
        call = invoke(shell, _expanded(shell, words), span, command.assignments)
        call.cut_short = _cut_short(shell, command)


def _expanded(shell: Shell, words: Sequence[Word]) -> Value:
    if alias := shell.variables.peek(ALIAS + words[0].span.text):
        return concat([split(alias), BREAK, shell.expand.words(words[1:])])
    return shell.expand.words(words)


def invoke(shell: Shell, words: Value, span: Span, assignments: Sequence[Word] = ()) -> Call:
    """Note a call, and follow it where it leads to more code."""
    variables, started = shell.variables, launch(Cursor(words))
    call = Call(span, words, started.programs, shell.flow.guards, shell.input)
    position = None if started.fresh else shell.position
    call.preamble = ShellPreamble(position, variables.peek(SOURCED) or EMPTY)
    shell.flow.tree.calls.append(call)
    shell.flow.steps -= len(started.programs) // 2

    # Assignments before a command last only as long as the command.
    names = [found[1] for word in assignments if (found := ASSIGNMENT.match(word.span.text))]
    names += [text_of(pieces).partition("=")[0] for pieces in started.assignments]
    with variables.passing(names):
        for word in assignments:
            assign(shell, word)
        for pieces in started.assignments:
            assign_pieces(shell, pieces)
        output = _follow(shell, call, started, names)

    call.passive = output is not None and not shell.to_file and _name(started) not in ACTIVE
    if shell.captured:
        reason = f"the output of `{_name(started) or 'a program'}`"
        unknown = Unknown(reason, Origin.OUTPUT, span, (words, shell.input), shell.flow.guards)
        shell.prints(unknown if output is None else output, span)
    return call


def _name(started: Launch) -> str | None:
    """The one program that the command surely comes down to."""
    final = [program for program in started.programs if not program.wraps] or started.programs[-1:]
    return final[0].name if len(final) == 1 else None


def _follow(shell: Shell, call: Call, started: Launch, passed: list[str]) -> Value | None:
    """What the command prints, or None if it is a program that cannot be followed."""
    flow, span = shell.flow, call.span
    direct = [program for program in started.programs if program.direct]
    functions = [
        partial(follow.call, shell, definition, program.arguments.remainder(), span)
        for program in direct
        for definition in shell.functions.get(program.name or "", ())
    ]
    if len(functions) == len(direct) == 1:
        return EMPTY if functions[0]() else None
    if functions:
        flow.merge([flow.attempt(function) for function in functions])
        return EMPTY if all(program.name in shell.functions for program in direct) else None
    if started.code:
        followed = [_run_code(shell, code, span, passed) for code in started.code]
        return EMPTY if all(followed) else None
    if builtin := BUILTINS.get(name := _name(started) or ""):
        arguments = next(p.arguments for p in reversed(started.programs) if p.name == name)
        return builtin(shell, Invocation(name, arguments.remainder(), span))
    return None


def _run_code(shell: Shell, started: Started, span: Span, passed: list[str]) -> bool:
    arguments = started.after.remainder()
    if started.joined:
        code, arguments = shell.expand.joined(arguments, span), EMPTY
    elif started.code is not None:
        code, arguments = concat(started.code), first_word(arguments)[1]
    else:
        code, arguments = shell.input, Invocation("", arguments, span).options()[1]
    if code is EMPTY:
        return False
    return follow.in_child(shell, code, arguments, span, passed, fresh=started.fresh)


def _cut_short(shell: Shell, command: Command) -> tuple[Span, str] | None:
    """A slip that ends the command, or one of its words, where its author did not mean it to."""
    text, code = shell.code.source.text, shell.code
    written = text[command.start : command.end]
    for word in command.words if "\\" in written or not written.isascii() else ():
        for part in word.parts:
            if not isinstance(part, Text):
                continue
            raw, span = text[part.start : part.end], code.span(part.start, part.end)
            if raw in ("\\ ", "\\\t") and _AFTER_BACKSLASH.match(text, part.end):
                return span, "a space after the backslash ends the command here. Remove the space"
            if (not part.quoted and _FALSE_SPACE.search(raw)) or raw == "\\\xa0":
                return span, "a no-break or wide space here does not part words. Type a plain one"
    end = code.span(command.end - 1, command.end)
    if _COMMENT_IN_CONTINUATION.match(text, command.end):
        return end, "a comment after the backslash ends the command here. Move the comment"
    if _FLAG_ON_NEXT_LINE.match(text, command.end) and not text.startswith("\n", command.end - 1):
        return end, "the command ends here, but flags follow. Join the lines with a backslash"
    return None
