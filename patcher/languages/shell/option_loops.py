"""Loops that sort a script's arguments, walked once for each word that its caller gives.

Elsewhere a loop is walked with all its words at once, which would give every option every value.
"""

import re
from collections.abc import Sequence
from functools import partial

from patcher.languages.branches import known_answer
from patcher.languages.shell import conditions, expand
from patcher.languages.shell.assignments import assign_text
from patcher.languages.shell.invocation import known_words
from patcher.languages.shell.process import Shell
from patcher.languages.shell.syntax import Command, For, Parameter, While, Word
from patcher.languages.shell.variables import ARGUMENTS, OPERANDS, OPTION
from patcher.text.source import Span
from patcher.tree.argument_lists import NOT_GIVEN, Argument, argument_lists, as_value
from patcher.tree.comparisons import holds
from patcher.tree.leaves import leaves, marked
from patcher.tree.values import Literal, Unknown, Value

SHIFT = re.compile(r"\bshift\b")
_LEAVES_SOME = re.compile(r"""\$\{?#\}?"?\s*(?:-gt|>)\s*([0-9]{1,2})\b""")


def subjects_in(shell: Shell) -> conditions.Subjects:
    return conditions.Subjects(partial(_known_argument, shell), partial(expand.text, shell))


def _known_argument(shell: Shell, word: Word) -> str | None:
    """The text of a word that is only a variable, where that surely holds an argument."""
    match word.parts:
        case [Parameter(name=name, operator="", prefix="", subscript=None)]:
            value = expand.text(shell, word) if name.isdigit() else shell.variables.peek(name)
        case [Parameter(name=name, operator=":-" | "-", prefix="")] if name.isdigit():
            value = expand.text(shell, word) if shell.variables.is_run else None
        case _:
            return None
    if isinstance(value, Literal) and value.pinned and not value.doubtful:
        shell.flow.steer_by(value)
        return value.text
    option = shell.variables.peek(OPTION)
    if value and option and _is_the_same_word(value, option):
        shell.flow.steer_by(option)
        return Argument(option, option).text
    return None


def _is_the_same_word(value: Value, other: Value) -> bool:
    def places(word: Value) -> list[object]:
        return [leaf.span if isinstance(leaf, Literal) else leaf for leaf in leaves(word)]

    return places(value) == places(other)


def _given(shell: Shell) -> list[list[Argument]] | None:
    arguments = shell.variables.read(ARGUMENTS)
    if not shell.variables.is_run or isinstance(arguments, Unknown):
        return None
    return argument_lists(arguments)


def sort_by_while(shell: Shell, loop: While) -> bool:
    """False if this is no such loop, or its words are not known."""
    last = loop.condition[-1]
    is_getopts = isinstance(last, Command) and [w.written for w in last.words[:1]] == ["getopts"]
    if not is_getopts and not SHIFT.search(shell.code.source.text, loop.start, loop.end):
        return False
    lists = _given(shell)
    if not lists:
        return False
    if isinstance(last, Command) and is_getopts:
        settings = known_words(expand.words(shell, last.words[1:]))
        if len(settings) != 2:
            return False
        letters, name = settings
        walks = [partial(_getopts_turns, shell, loop, letters, name, each) for each in lists]
    else:
        walks = [partial(_shifting_turns, shell, loop, each) for each in lists]
    shell.flow.any_of([partial(shell.flow.land, "break", walk) for walk in walks])
    shell.variables.write(OPTION, None)
    return True


def sort_by_for(shell: Shell, loop: For) -> bool:
    """`for word in "$@"`."""
    if loop.words is not None and [w.written.strip('"') for w in loop.words] != ["$@"]:
        return False
    lists = _given(shell)
    if not lists or SHIFT.search(shell.code.source.text, loop.start, loop.end):
        return False

    def turns(arguments: Sequence[Argument]) -> None:
        for argument in arguments:
            word = _as_one_word(argument.value)
            assign_text(shell, loop.variable.written, word, shell.span(loop))
            _turn(shell, loop, argument)

    shell.flow.any_of([partial(shell.flow.land, "break", partial(turns, each)) for each in lists])
    shell.variables.write(OPTION, None)
    return True


def _as_one_word(value: Value) -> Value:
    return marked(value, pinned=True)


def _turn(shell: Shell, loop: While | For, argument: Argument | None) -> None:
    """A word that is not known is taken to be no option."""
    is_sorted = argument and not argument.may_be_several
    shell.variables.write(OPTION, argument.value if argument and is_sorted else None)
    shell.flow.land("continue", partial(shell.run, loop.body))


def _shifting_turns(shell: Shell, loop: While, arguments: list[Argument]) -> None:
    flow, variables = shell.flow, shell.variables
    written = shell.span(loop.condition[-1]).text
    leaves_some = _LEAVES_SOME.search(written)
    left_over = int(leaves_some[1]) if leaves_some else 0
    while len(arguments) > left_over and not flow.has_ended:
        if arguments[0].may_be_several:
            _turn_with_any_words(shell, loop, arguments[0].value)
            arguments = arguments[1:]
            continue
        variables.write(ARGUMENTS, as_value(arguments))
        variables.write(OPTION, arguments[0].value)
        if not _goes_on(shell, loop):
            return
        _turn(shell, loop, arguments[0])
        # Where a turn may or may not take a value too, it is taken to do so.
        shortest = min(argument_lists(variables.read(ARGUMENTS)) or [arguments], key=len)
        if len(shortest) >= len(arguments) or flow.is_exhausted:
            _turn_with_any_words(shell, loop, variables.read(ARGUMENTS))
            return
        arguments = shortest
    variables.write(ARGUMENTS, as_value(arguments))


def _goes_on(shell: Shell, loop: While) -> bool:
    shell.run(loop.condition)
    test = conditions.condition_test(loop.condition[-1], subjects_in(shell))
    is_until = shell.code.source.text.startswith("until", loop.start)
    return holds(test, known_answer) is not is_until


def _turn_with_any_words(shell: Shell, loop: While, words: Value) -> None:
    shell.variables.write(ARGUMENTS, words)
    shell.variables.blur_arguments()
    shell.flow.maybe(partial(shell.flow.land, "break", partial(_turn, shell, loop, None)))


def _getopts_turns(
    shell: Shell, loop: While, letters: str, name: str, arguments: Sequence[Argument]
) -> None:
    span = shell.span(loop.condition[-1])
    position = 0
    while position < len(arguments):
        argument = arguments[position]
        text = argument.text
        if argument.may_be_several:
            _getopts_turn(shell, loop, name, argument.value.but(many=False), argument.value)
        elif text == "-" or not text.startswith("-"):
            break
        position += 1
        if text == "--":
            break
        for index, letter in enumerate(text[1:], 1):
            takes_value = f"{letter}:" in letters
            value: Value = NOT_GIVEN
            if takes_value and index + 1 < len(text):
                value = argument.after(index + 1)
            elif takes_value and position < len(arguments):
                value = arguments[position].value
                position += 1
            _getopts_turn(shell, loop, name, _letter(letter, letters, span), value)
            if takes_value:
                break
    shell.variables.write(OPERANDS, as_value(arguments[position:]))


def _letter(letter: str, letters: str, span: Span) -> Literal:
    return Literal(letter if letter in letters.replace(":", "") else "?", span).but(pinned=True)


def _getopts_turn(shell: Shell, loop: While, name: str, letter: Value, value: Value) -> None:
    shell.variables.write(name, letter)
    is_any_word = isinstance(value, Unknown) and value.many
    shell.variables.write("OPTARG", value.but(many=False) if is_any_word else _as_one_word(value))
    if is_any_word:
        shell.flow.maybe(partial(_turn, shell, loop, None))
    else:
        _turn(shell, loop, None)
