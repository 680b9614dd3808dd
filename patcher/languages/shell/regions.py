"""Shell code inside another kind of file, and the values that such a file gives it."""

from collections.abc import Sequence
from functools import partial

from patcher.errors import CannotEdit, PatcherError
from patcher.languages.embedded import STAND_IN, Filled, ValueText, filled_in
from patcher.languages.shell.code import Code
from patcher.languages.shell.evaluation import evaluate
from patcher.languages.shell.named_for_chips import note_block
from patcher.languages.shell.process import Shell
from patcher.languages.shell.string_code import has_syntax, read_as_code
from patcher.languages.shell.syntax import Text, Unread, Word
from patcher.languages.shell.walker import NOT_PARSED
from patcher.languages.shell.words_in_strings import ShellString
from patcher.text.mapped import Run
from patcher.text.source import Edit, Source, Span, whole
from patcher.text.spacing import after_blanks
from patcher.tree.guards import Guards
from patcher.tree.nodes import CodeRegion
from patcher.tree.values import Literal, Value, concat
from patcher.tree.written_words import NO_PLACE


class HostString(ShellString):
    """A value as a host writes it."""

    def __init__(self, parts: Sequence[Filled], *, takes_blanks: bool) -> None:
        self.span = parts[0].run.span.up_to(parts[-1].run.span.end)
        self._parts = parts
        self._takes_blanks = takes_blanks

    def runs(self) -> list[Run]:
        return [Run("\0", part.run.span) if part.is_hole else part.run for part in self._parts]

    def remove_inner(self, words: Sequence[Span], *, keeps_position: bool) -> Edit:
        """The blanks around the value are the host's, and stay."""
        source, start, end = super().remove_inner(words, keeps_position=keeps_position).span
        extent = words[0].up_to(words[-1].end)
        quote = self._parts[0].run.quote
        if extent == self.span and quote:
            empty = quote("", extent)
            follows_sign = not empty and source.text.endswith("= ", 0, extent.start)
            return Edit(Span(source, extent.start - follows_sign, extent.end), empty)
        if start == source.line_start(start) and source.text[end - 1] == "\n":
            return Edit(Span(source, start, end), "")
        if start < self.span.start:
            start, end = extent.start, after_blanks(source.text, extent.end)
        return Edit(Span(source, start, min(end, self.span.end)), "")

    def joined_inner(self, spelled: Sequence[str]) -> str:
        if len(spelled) > 1 and not self._takes_blanks:
            raise CannotEdit(NO_PLACE)
        return " ".join(spelled)


def host_value(text: ValueText, guards: Guards, *, takes_blanks: bool = True) -> Value:
    """`takes_blanks`: a blank that is written in it is a part of it."""
    word = HostString(text.parts, takes_blanks=takes_blanks)
    values = []
    for run, value, _ in text.parts:
        values.append(value or Literal(run.text, run.span, run.quote, word, guards))
    return concat(values)


class RegionCode(Code):
    def _doubt(self, offset: int) -> None:
        """A region that does not parse is no error: it may be no code at all."""

    def literal(self, part: Text, word: Word, guards: Guards) -> Value:
        literal = Literal(
            part.text, Span(self.source, part.start, part.end), part.quote, word, guards
        )
        fill = partial(read_as_code, part=part, word=word, guards=guards, is_parsed=False)
        return filled_in(literal, fill)


def run_region(shell: Shell, text: Source, *, takes_lines: bool) -> bool:
    """False if it does not parse. `takes_lines`: more lines can be written before a command."""
    if isinstance(text, ValueText) and (_is_only_a_value(text) or any(map(has_syntax, text.holes))):
        return run_as_a_string(shell, text)
    try:
        code = RegionCode(text)
    except PatcherError:  # it is nested too deeply
        return _noted(shell, text, is_read=False)
    if any(isinstance(statement, Unread) for statement in code.statements):
        return _noted(shell, text, is_read=False)
    gaps = shell.flow.tree.gaps
    gaps_before = len(gaps)
    is_read = shell.flow.enter(
        text, whole(text), partial(_run_statements, shell, code, takes_lines)
    )
    # A part of it that does not parse is the ledger's business, like a whole that does not.
    for gap in gaps[gaps_before:]:
        if gap[0].source is text and gap[1] == NOT_PARSED:
            gaps.remove(gap)
            is_read = False
    return _noted(shell, text, is_read=is_read)


def run_as_a_string(shell: Shell, text: ValueText) -> bool:
    """Where the values that are filled in decide how it parses, or differ from run to run."""
    shell.position = None
    site = text.outer_span(0, len(text.text))
    code = host_value(text, shell.flow.guards)
    is_read = evaluate(shell, code, site, is_written_there=not _is_only_a_value(text))
    return _noted(shell, text, is_read=is_read)


def _is_only_a_value(text: Source) -> bool:
    """Its commands are then written where the value is, like those of a function."""
    return text.text.strip() == STAND_IN


def _noted(shell: Shell, text: Source, *, is_read: bool) -> bool:
    if is_read:
        shell.flow.tree.regions.append(CodeRegion(text, is_python=False))
    else:
        shell.flow.tree.unread += 1
    return is_read


def _run_statements(shell: Shell, code: Code, takes_lines: bool) -> None:
    shell.flow.tree.inert += code.scanner.comments
    with shell.reading(code, whole(code.source).in_file().source):
        note_block(shell, code.statements)
        for index, statement in enumerate(code.statements):
            shell.position = (code, index) if takes_lines else None
            shell.run([statement])
            shell.flow.go_on()
