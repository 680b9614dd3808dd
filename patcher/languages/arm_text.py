"""The text of a new arm or row, as far as all languages lay it out alike."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.text.source import Edit, Span
from patcher.text.spacing import indentation
from patcher.tree.comparisons import AnyOf, Is, Not, Test, WrittenComparison, comparisons
from patcher.tree.ladders import ArmWriter, NewArm, relabelled

NOT_WRITTEN_OUT = "its chips are not written out in it"
_NEGATES = re.compile(r"!(?!=)|\bnot\b")
_COMMENT_AT_END = re.compile(r"[ \t]*(?:#[^\r\n]*)?(?=\r?\n|\Z)")
_BETWEEN_ROWS = re.compile(r"(?:[\s,;]|#[^\n]*)*")


def written(comparison: Is) -> WrittenComparison:
    if not comparison.written or not comparison.written.is_written_out:
        raise CannotEdit(NOT_WRITTEN_OUT)
    return comparison.written


def is_only_a_list(test: Test) -> bool:
    """Whether it only asks if one subject is among some labels."""
    if isinstance(test, AnyOf):
        subjects = {each.subject for each in comparisons(test)}
        return len(subjects) == 1 and all(map(is_only_a_list, test.tests))
    return isinstance(test, Is)


def new_condition(condition: Span, test: Test, arm: NewArm) -> str:
    """One that the new label alone meets, in the words of a condition that is there."""
    model = written(arm.model)
    text = condition.source.text
    listed = test.test if isinstance(test, Not) else test
    if not is_only_a_list(listed):
        if arm.before <= arm.like:
            raise CannotEdit("its test is about more than the chip")
        label = relabelled(model.label.text, arm.model.label, arm.label)
        return (
            text[condition.start : model.label.start]
            + label
            + text[model.label.end : condition.end]
        )

    spans = [written(each).span for each in comparisons(test)]
    before = text[condition.start : min(span.start for span in spans)]
    after = text[max(span.end for span in spans) : condition.end]
    if _NEGATES.search(before):
        raise CannotEdit("its test is negated")
    return before + model.alone(arm.model.label, arm.label) + after


def line_break_before(span: Span) -> str | None:
    """What puts new text on a line of its own, as this stands. None if it shares its line."""
    indent = indentation(span)
    return None if indent is None else span.source.newline + indent


def end_of_line(span: Span) -> Span | None:
    """After any comment. None if more code follows on the line."""
    rest = _COMMENT_AT_END.match(span.source.text, span.end)
    return Span(span.source, rest.end(), rest.end()) if rest else None


def after_statement(statement: Span, text: str, *, is_apart: bool = False) -> Edit:
    """Another statement. `is_apart`: with an empty line between the two."""
    line_break, line_end = line_break_before(statement), end_of_line(statement)
    if line_break is None or line_end is None:
        return Edit(statement.at_end(), f"; {text}")
    return Edit(line_end, (statement.source.newline if is_apart else "") + line_break + text)


def has_empty_line_before(span: Span) -> bool:
    """Above it, or above its comments."""
    source = span.source
    above = source.text[max(span.start - 2000, 0) : source.line_start(span.start)].splitlines()
    while above and above[-1].lstrip().startswith("#"):
        above.pop()
    return bool(above) and not above[-1].strip()


def without_first_comment(body: str) -> str:
    """One on the label's own line says what that chip is."""
    return re.sub(r"\A[ \t]+#[^\r\n]*", "", body)


class WrittenRow(NamedTuple):
    span: Span
    key_end: int
    separator: str  # between two on one line: a comma, a blank, or a semicolon for a statement


class RowWriter(ArmWriter):
    def __init__(self, rows: Sequence[WrittenRow | None]) -> None:
        self._rows = rows

    def _row(self, index: int) -> WrittenRow:
        row = self._rows[index] if index < len(self._rows) else None
        if not row:
            raise CannotEdit(NOT_WRITTEN_OUT)
        return row

    def body(self, index: int) -> Span:
        row = self._row(index)
        return Span(row.span.source, row.key_end, row.span.end)

    def insert(self, arm: NewArm) -> Edit:
        row = self._row(arm.like)
        key = relabelled(row.span.up_to(row.key_end).text, arm.model.label, arm.label)
        last = self._last_beside(arm.like)
        if row.separator == ";":
            return after_statement(last, key + arm.body)
        comma = row.separator.strip()
        with_comma = re.compile(rf"(?:[ \t]*{comma})?").match(last.source.text, last.end)
        assert with_comma
        line_break, line_end = line_break_before(last), end_of_line(last.up_to(with_comma.end()))
        if line_break is not None and line_end and (with_comma[0] or not comma):
            return Edit(line_end, line_break + key + arm.body + comma)
        return Edit(last.at_end(), comma + (line_break or " ") + key + arm.body)

    def _last_beside(self, index: int) -> Span:
        """Of the chips' rows that follow one with no other code between them."""
        last = self._row(index).span
        for row in self._rows[index + 1 :]:
            if not row or row.span.source is not last.source or row.span.start < last.end:
                break
            if not _BETWEEN_ROWS.fullmatch(last.source.text, last.end, row.span.start):
                break
            last = row.span
        return last
