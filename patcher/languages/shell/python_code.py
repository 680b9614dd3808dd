"""Following a command into Python: `python -c`, and a here-document that Python reads."""

from collections.abc import Collection, Sequence

from patcher.languages import front_ends
from patcher.languages.embedded import ValueText, text_of_pieces
from patcher.languages.shell.process import Shell
from patcher.languages.shell.string_code import code_variants
from patcher.languages.shell.wrapper_words import StartedCode
from patcher.text.ranges import Ranges
from patcher.text.source import Span
from patcher.tree.cursor import END, next_words
from patcher.tree.leaves import literals
from patcher.tree.nodes import Call, Program
from patcher.tree.values import EMPTY, Value, concat
from patcher.tree.words import as_words


def follow_command(
    shell: Shell, call: Call, started: Sequence[StartedCode], passed: Collection[str]
) -> None:
    """Once its code is followed, the command itself only hands on its arguments and its input."""
    others: list[Value] = []
    followed = []
    for code in started:
        child = shell.child(passed, fresh=code.is_fresh, reads=EMPTY)
        value = shell.input if code.code is None else concat(code.code)
        followed.append(code.is_python and follow_code(child, value, call.span))
        if next_words(code.after):
            others.append(code.after.remainder())
        if code.code is not None and shell.input is not EMPTY:
            others.append(shell.input)
    if all(followed):
        call.passive = True
        _hand_on(shell, others, call.span)


def follow_code(shell: Shell, code: Value, span: Span) -> bool:
    """False if it cannot matter, or does not parse."""
    flow = shell.flow
    written = "".join(each.text for each in literals(code))
    concerns = flow.context.concerns
    may_matter = not concerns or concerns(written) or "environ" in written or "getenv" in written
    may_matter |= bool(flow.context.leads) and "import" in written
    if not written or not may_matter or flow.is_exhausted:
        return False
    for pieces in code_variants(code):
        text = text_of_pieces(pieces, span)
        literals_before = len(flow.tree.literals)
        if not front_ends.follow_python(text, shell):
            return False
        in_strings = [each.span for each in flow.tree.literals[literals_before:]]
        _hand_on(shell, _filled_in_as_code(text, in_strings), span)
    return True


def _filled_in_as_code(text: ValueText, strings: Sequence[Span]) -> list[Value]:
    """A value is followed only where it lands inside a string."""
    followed = Ranges((start, end) for source, start, end in strings if source is text)
    values = []
    for part, start in zip(text.parts, text.starts, strict=True):
        if part.is_hole and part.value and not followed.hold(start):
            values.append(part.value)
    return values


def _hand_on(shell: Shell, values: Sequence[Value], span: Span) -> None:
    if values:
        call = Call(span, as_words(values), [Program("python", None, END)], shell.flow.guards)
        shell.flow.tree.calls.append(call)
