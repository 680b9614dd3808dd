"""A call's new arguments, with the line breaks and the comments that the old ones had."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import libcst as cst

from patcher.languages.python.patterns.nodes import SyntaxTree
from patcher.languages.python.patterns.pieces import Pieces
from patcher.text.source import Span

_COMMENT = re.compile(r"[ \t]*#[^\r\n]*")


class NewArgument(NamedTuple):
    pieces: Pieces
    is_a_keyword: bool  # or `**`
    old_index: int | None  # of the argument that it comes from


@dataclass(eq=False, repr=False)
class _Slot:
    """The layout around the opening parenthesis, an argument, or the closing one."""

    indent: str | None = None  # if it starts a line
    above: list[str] = field(default_factory=list)  # comments on lines of their own
    after: str = ""  # the comment at the end of its line


def joined(arguments: Sequence[Pieces]) -> Pieces:
    pieces: Pieces = []
    for index, argument in enumerate(arguments):
        pieces += [", ", *argument] if index else argument
    return pieces


def laid_out(syntax: SyntaxTree, old: cst.Call, arguments: Sequence[NewArgument]) -> Pieces:
    """What stands between the parentheses."""
    gaps = _gaps(syntax, old)
    stay_in_place = all(each.old_index in (index, None) for index, each in enumerate(arguments))
    if stay_in_place and len(arguments) == len(old.args):
        pieces: Pieces = [gaps[0]]
        for argument, gap in zip(arguments, gaps[1:], strict=True):
            pieces += [*argument.pieces, gap]
        return pieces
    if not any("\n" in gap.text for gap in gaps):
        return joined([each.pieces for each in arguments])
    return _on_several_lines(gaps, arguments)


def _gaps(syntax: SyntaxTree, call: cst.Call) -> list[Span]:
    """Before each argument, and after the last."""
    source, _, end = syntax.span(call)
    position = source.text.index("(", syntax.span(call.whitespace_after_func).end) + 1
    gaps = []
    for argument in call.args:
        span = syntax.item_span(argument)
        gaps.append(Span(source, position, span.start))
        position = span.end
    return [*gaps, Span(source, position, end - 1)]


def _slots(gaps: Sequence[Span]) -> list[_Slot]:
    slots = [_Slot()]
    for gap in gaps:
        first, *later = gap.text.replace("\r\n", "\n").split("\n")
        slots[-1].after = "".join(_COMMENT.findall(first))
        above = ["".join(_COMMENT.findall(line)).strip() for line in later]
        indent = later[-1].removesuffix(later[-1].lstrip()) if later else None
        slots.append(_Slot(indent, list(filter(None, above))))
    return slots


def _on_several_lines(gaps: Sequence[Span], arguments: Sequence[NewArgument]) -> Pieces:
    opening, *old, closing = _slots(gaps)
    indents = [slot.indent for slot in old if slot.indent is not None]
    usual_indent = indents[0] if indents else f"{closing.indent or ''}    "
    one_to_a_line = len(old) > 0 and all(slot.indent is not None for slot in old[1:] or old)
    _hand_on_comments(old, closing, {each.old_index for each in arguments})

    newline = gaps[0].source.newline
    pieces: Pieces = []
    previous = opening
    for index, argument in enumerate(arguments):
        slot = _Slot(usual_indent if one_to_a_line else None)
        if argument.old_index is not None:
            slot = old[argument.old_index]
        starts_a_line = slot.indent is not None
        if old and (index == 0 or argument.old_index == 0):
            starts_a_line = old[0].indent is not None if index == 0 else one_to_a_line
        pieces.append("," if index else "")
        if starts_a_line or previous.after or slot.above:
            indent = slot.indent or usual_indent
            pieces.append(_line_break(previous.after, slot.above, indent, newline) + indent)
        elif index:
            pieces.append(" ")
        pieces += argument.pieces
        previous = slot

    if arguments and "," in _COMMENT.sub("", gaps[-1].text):
        pieces.append(",")
    if previous.after or closing.above or (arguments and closing.indent is not None):
        end = usual_indent if closing.indent is None else closing.indent
        pieces.append(_line_break(previous.after, closing.above, usual_indent, newline) + end)
    return pieces


def _hand_on_comments(old: Sequence[_Slot], closing: _Slot, kept: set[int | None]) -> None:
    """Those of an argument that goes come to stand above the next one that stays."""
    waiting: list[str] = []
    for index, slot in enumerate(old):
        waiting += slot.above
        if index in kept:
            slot.above, waiting = waiting, []
        elif slot.after:
            waiting.append(slot.after.strip())
    closing.above = waiting + closing.above


def _line_break(after: str, above: Sequence[str], indent: str, newline: str) -> str:
    return after + "".join(f"{newline}{indent}{comment}" for comment in above) + newline
