"""Simple commands: what each one may start, and what it leaves behind."""

from collections.abc import Sequence
from functools import partial

from patcher.languages.flow.control import Walk
from patcher.languages.shell import (
    carried_words,
    expand,
    function_calls,
    python_code,
    running,
    written_files,
)
from patcher.languages.shell.assignments import assign, assign_pieces, assigned_name
from patcher.languages.shell.builtins import ACTIVE, BUILTINS
from patcher.languages.shell.conditions import asks_if_set, test_words
from patcher.languages.shell.declarations import declare
from patcher.languages.shell.evaluation import evaluate_in_child
from patcher.languages.shell.invocation import Invocation
from patcher.languages.shell.launch import Launch
from patcher.languages.shell.loadings import MAY_SET
from patcher.languages.shell.preamble import ShellPreamble
from patcher.languages.shell.process import Shell
from patcher.languages.shell.redirections import redirect_for_good, redirected
from patcher.languages.shell.slips import cut_short
from patcher.languages.shell.syntax import DECLARATIONS, Arithmetic, Command, Word
from patcher.languages.shell.variables import ALIAS, SOURCED
from patcher.languages.shell.wrapper_words import StartedCode
from patcher.text.source import Span
from patcher.tree.leaves import literals
from patcher.tree.nodes import Call
from patcher.tree.spellings import cut, spellings
from patcher.tree.values import EMPTY, Origin, Unknown, Value, concat, known_text, text_of
from patcher.tree.words import as_words, split, words_after

_LONGEST_ALIAS_CHAIN = 20


def run_command(shell: Shell, command: Command) -> None:
    if not command.redirects:
        _run(shell, command)
        return
    if [word.written for word in command.words] == ["exec"]:
        redirect_for_good(shell, command.redirects, command)
        return
    with redirected(shell, command.redirects, command):
        _run(shell, command)


def _run(shell: Shell, command: Command) -> None:
    words, span = command.words, shell.span(command)
    if not words:
        for word in command.assignments:
            assign(shell, word)
        if any(redirect.operator == "<" for redirect in command.redirects):
            shell.prints(shell.input, span)  # $(<file)
        return

    operands = test_words(command)
    if words[0].written in DECLARATIONS:
        declare(shell, command)
    elif operands is not None:
        shell.record_reader(expand.words(shell, operands), span, passive=asks_if_set(operands))
    elif words[0].parts and isinstance(words[0].parts[0], Arithmetic):
        shell.record_reader(expand.words(shell, words), span)
    else:
        call = invoke(shell, _expanded(shell, words), span, command.assignments)
        call.cut_short = cut_short(shell.code, command)


def _expanded(shell: Shell, words: Sequence[Word]) -> Value:
    """After an alias that ends with a blank, the next word may be one too."""
    aliases: list[Value] = []
    for word in words:
        alias = _alias(shell, word.written, seen=())
        if not alias:
            break
        aliases.append(alias)
        if not any(each.text.endswith(" ") for each in literals(alias)[-1:]):
            break
    rest = expand.words(shell, words[len(aliases) :])
    if not aliases:
        return rest
    return concat([as_words(map(split, aliases)), rest])


def _alias(shell: Shell, name: str, seen: tuple[str, ...]) -> Value | None:
    """An alias may begin with another."""
    alias = shell.variables.peek(ALIAS + name)
    if not alias or name in seen or len(seen) > _LONGEST_ALIAS_CHAIN:
        return None
    first = (known_text(alias) or "").partition(" ")[0]
    inner = _alias(shell, first, (*seen, name))
    if not inner:
        return alias
    return concat([inner, *cut(spellings(alias)[0], len(first))])


def invoke(shell: Shell, words: Value, span: Span, assignments: Sequence[Word] = ()) -> Call:
    """Note a call, and follow it where it leads to more code."""
    launch = Launch(words)
    call = Call(span, words, launch.programs, shell.flow.guards, shell.input)
    position = None if launch.is_fresh else shell.position
    call.preamble = ShellPreamble(position, shell.variables.peek(SOURCED) or EMPTY)
    shell.flow.tree.calls.append(call)
    shell.flow.tree.steering += launch.program_words
    shell.flow.spend(len(launch.programs) // 2)

    if assignments or launch.assignments:
        output = _follow_with_assignments(shell, call, launch, assignments)
    else:
        output = _follow(shell, call, launch, passed=[])

    name = launch.final_name()
    if output is not None and not shell.to_file and name not in ACTIVE:
        call.passive = True
    if shell.captured:
        shell.prints(output or _unknown_output(shell, call, launch), span)
    return call


def _follow_with_assignments(
    shell: Shell, call: Call, launch: Launch, assignments: Sequence[Word]
) -> Value | None:
    """Assignments before a command last only as long as the command."""
    names = list(filter(None, map(assigned_name, assignments)))
    names += [text_of(pieces).partition("=")[0] for pieces in launch.assignments]
    with shell.variables.passing(names):
        for word in assignments:
            assign(shell, word)
        for pieces in launch.assignments:
            assign_pieces(shell, pieces)
        return _follow(shell, call, launch, names)


def _follow(shell: Shell, call: Call, launch: Launch, passed: list[str]) -> Value | None:
    """What the command prints, or None if it is a program that cannot be followed."""
    if any(program.direct and shell.functions(program.name) for program in launch.programs):
        otherwise = partial(_without_function, shell, call, launch, passed)
        was_followed = call.is_followed = _call_functions(shell, call, otherwise)
        return EMPTY if was_followed else None
    return _follow_program(shell, call, launch, passed)


def _without_function(shell: Shell, call: Call, launch: Launch, passed: list[str]) -> None:
    """On a path where the function is not defined."""
    output = _follow_program(shell, call, launch, passed)
    shell.prints(output or _unknown_output(shell, call, launch), call.span)


def _unknown_output(shell: Shell, call: Call, launch: Launch) -> Value:
    reason = f"the output of `{launch.final_name() or 'a program'}`"
    return Unknown(reason, Origin.OUTPUT, call.span, (call.words, shell.input), shell.flow.guards)


def _follow_program(shell: Shell, call: Call, launch: Launch, passed: list[str]) -> Value | None:
    if any(code.is_python for code in launch.code):
        python_code.follow_command(shell, call, launch.code, passed)
        return None
    if launch.code:
        followed = [_run_code(shell, launch, code, call.span, passed) for code in launch.code]
        return EMPTY if all(followed) else None

    name = launch.final_name()
    if name not in BUILTINS:
        running.follow(shell, call, launch, passed)
        return None
    program = [each for each in launch.programs if each.name == name][-1]
    invocation = Invocation(name, program.arguments.remainder(), call.span)
    if name in ("cat", "echo", "tee"):
        written_files.follow(shell, invocation, call)
    return BUILTINS[name](shell, invocation)


def _call_functions(shell: Shell, call: Call, otherwise: Walk) -> bool:
    """False if the command may also be a program, or if its function was not followed."""
    walks = []
    may_be_a_program = False
    may_be_undefined = False
    for program in call.programs:
        if not program.direct:
            continue
        functions = shell.functions(program.name)
        may_be_a_program |= not functions
        may_be_undefined |= shell.may_be_undefined(program.name)
        for function in functions:
            arguments = program.arguments.remainder()
            walks.append(partial(function_calls.call, shell, function, arguments, call.span))
    if may_be_undefined:
        shell.flow.any_of([*walks, otherwise])
        return not may_be_a_program
    if len(walks) > 1:
        shell.flow.any_of(walks)
        return True

    was_followed = walks[0]()
    if not was_followed and shell.flow.has_given_up:
        call.passive = True  # one message stands for all such calls
    return was_followed


def _run_code(
    shell: Shell, launch: Launch, started: StartedCode, span: Span, passed: list[str]
) -> bool:
    after = started.after.remainder()
    if started.is_joined:
        code = expand.joined(carried_words.as_joined(after), span)
        arguments: Value = EMPTY
    elif started.code is not None:
        code = concat(started.code)
        arguments = words_after(after, 1)  # the first one is its $0
    else:
        code = shell.input
        arguments = after
    if code is EMPTY:
        return False
    reads = EMPTY if code is shell.input else shell.input
    child = shell.child(passed, fresh=started.is_fresh, reads=reads)
    if launch.may_assign_any:
        child.variables.loadings.add(span, MAY_SET)
    return evaluate_in_child(shell, child, code, arguments, span)
