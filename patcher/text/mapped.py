"""Mapped text: text that lives inside other text, as a program reads it.

It is made of runs. Each says where it is written, and how new text is spelled there. A front end
reads it like any file. Its edits are then carried outward, through as many layers as there are.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from patcher.errors import CannotEdit
from patcher.text.source import BOM, Edit, Quoter, Source, Span

_NOT_WRITTEN = "that text is not written out here"
_IN_SEVERAL_PLACES = "that text is put together from parts that are written apart"
_WINDOWS_LINE_END = re.compile(r"\r\n")


class Run(NamedTuple):
    """Plain text, or one escape. What is written between two runs, such as indentation, is lost."""

    text: str
    span: Span
    quote: Quoter | None = None  # None if the text is made up, and cannot be edited
    is_apart: bool = False  # what stands between it and the run before has to stay
    is_borrowed: bool = (
        False  # it is a variable's text, so what is written beside it goes elsewhere
    )

    def start_of(self, offset: int) -> int:
        """Where the character at this offset of its text is written."""
        if offset >= len(self.text):
            return self.span.end
        return self.span.start + offset if self.is_plain else self.span.start

    def end_of(self, offset: int) -> int:
        """Where the text up to this offset ends."""
        if offset <= 0:
            return self.span.start
        return self.span.start + offset if self.is_plain else self.span.end

    @property
    def is_plain(self) -> bool:
        return len(self.text) == self.span.end - self.span.start


def as_it_is(text: str, span: Span) -> str:
    return text


def plain_run(span: Span, quote: Quoter = as_it_is, *, is_apart: bool = False) -> Run:
    return Run(span.text, span, quote, is_apart)


def made_up(text: str, place: Span) -> Run:
    return Run(text, place.at_start())


def unescaped(
    span: Span, escape: re.Pattern[str], meaning: Callable[[str], str], quote: Quoter
) -> list[Run]:
    """A string's runs. One that is empty still has a run, as the place to write in it."""
    source, position, end = span
    runs = []
    for found in escape.finditer(source.text, position, end):
        if position < found.start():
            runs.append(plain_run(Span(source, position, found.start()), quote))
        text = meaning(found[0])
        if text:
            runs.append(Run(text, Span(source, *found.span()), quote))
        position = found.end()
    if position < end or not runs:
        runs.append(plain_run(Span(source, position, end), quote))
    return runs


class MappedText(Source):
    def __init__(self, runs: Iterable[Run]) -> None:
        """There is at least one run."""
        self.runs = list(runs)
        texts = [run.text for run in self.runs]
        self.starts = [0, *accumulate(map(len, texts))][:-1]
        super().__init__(self.runs[0].span.source.path, "".join(texts))

    def line(self, offset: int) -> int:
        return self.outer_span(offset, offset).line

    def runs_between(self, start: int, end: int) -> range:
        """Their indexes. For an empty range it is the run that follows, or else the last."""
        first = bisect_right(self.starts, start) - 1
        return range(first, max(bisect_left(self.starts, end), first + 1))

    def runs_of(self, start: int, end: int) -> list[Run]:
        """The runs of a part of the text, cut to fit."""
        runs = []
        for index in self.runs_between(start, end) if start < end else ():
            run, offset = self.runs[index], self.starts[index]
            text = run.text[max(start - offset, 0) : end - offset]
            runs.append(run._replace(text=text, span=self._written(index, start, end)))
        return runs

    def _written(self, index: int, start: int, end: int) -> Span:
        run, offset = self.runs[index], self.starts[index]
        low = run.start_of(max(start - offset, 0))
        high = run.end_of(min(end - offset, len(run.text))) if start < end else low
        return Span(run.span.source, low, high)

    def outer_span(self, start: int, end: int) -> Span:
        """One layer further out. Of parts that are not written in a row, it is the first."""
        indexes = self.runs_between(start, end)
        first, last = self._written(indexes[0], start, end), self._written(indexes[-1], start, end)
        if last.source is first.source and last.end >= first.end:
            return first.up_to(last.end)
        return first

    def in_file(self, span: Span) -> Span:
        return self.outer_span(span.start, span.end).in_file()

    def parts_in_file(self, span: Span) -> Iterator[Span]:
        for index in self.runs_between(span.start, span.end):
            part = self._written(index, span.start, span.end)
            yield from part.source.parts_in_file(part)

    def edit_in_file(self, edit: Edit) -> Edit:
        _, start, end = edit.span
        if start == end:
            run, place = self._place_to_insert(start)
        else:
            run, place = self._place_to_replace(start, end, is_deletion=not edit.text)
        if not run.quote:
            raise CannotEdit(_NOT_WRITTEN)
        return Edit(place, run.quote(edit.text, place)).in_file()

    def _place_to_insert(self, offset: int) -> tuple[Run, Span]:
        """Between two runs it is the end of the first, unless a line ends there."""
        index = self.runs_between(offset, offset)[0]
        run = self.runs[index]
        if index and self.starts[index] == offset:
            before = self.runs[index - 1]
            ends_there = before.text.endswith("\n") or (before.is_borrowed and run.is_apart)
            if before.quote and not (ends_there and run.quote):
                return before, before.span.at_end()
        place = self._written(index, offset, offset)
        if run.is_borrowed and place.start in (run.span.start, run.span.end):
            raise CannotEdit(_IN_SEVERAL_PLACES)
        return run, place

    def _place_to_replace(self, start: int, end: int, *, is_deletion: bool) -> tuple[Run, Span]:
        indexes = self.runs_between(start, end)
        runs = self.runs[indexes.start : indexes.stop]
        if is_deletion and len(runs) > 1 and runs[-1].text == "\n" and not runs[-1].quote:
            return self._place_to_replace(start, end - 1, is_deletion=True)
        if not all(run.quote for run in runs):
            raise CannotEdit(_NOT_WRITTEN)
        if not all(_is_joined(*pair) for pair in pairwise(runs)):
            raise CannotEdit(_IN_SEVERAL_PLACES)
        place = self.outer_span(start, end)
        if is_deletion and self._are_whole_lines(start, end, indexes):
            place = self._with_a_margin(place, indexes, end)
        return runs[0], place

    def _are_whole_lines(self, start: int, end: int, indexes: range) -> bool:
        starts_a_line = start == self.starts[indexes[0]] and start == self.line_start(start)
        return starts_a_line and (end == len(self.text) or self.text[end - 1] == "\n")

    def _with_a_margin(self, lines: Span, indexes: range, end: int) -> Span:
        """Lines that go take their prefix along, or their quotes and comma."""
        first, following = indexes[0], indexes.stop
        if first and _is_joined(self.runs[first - 1], self.runs[first]):
            return self.runs[first - 1].span.at_end().up_to(lines.end)
        if following < len(self.runs) and self.starts[following] == end:
            if _is_joined(self.runs[following - 1], self.runs[following]):
                return lines.up_to(self.runs[following].span.start)
        return lines


def _is_joined(run: Run, following: Run) -> bool:
    if following.is_apart or not run.quote or not following.quote:
        return False
    return following.span.source is run.span.source and following.span.start >= run.span.end


def excerpt(span: Span) -> MappedText:
    return MappedText([plain_run(span)])


@lru_cache(maxsize=4)  # so that a file that is read twice has one set of spans
def plain_lines(source: Source) -> Source:
    """Without a byte-order mark, and with LF at the end of each line."""
    if "\r\n" not in source.text and not source.text.startswith(BOM):
        return source

    def with_own_line_ends(text: str, span: Span) -> str:
        return text.replace("\n", source.newline)

    lines = Span(source, source.line_start(0), len(source.text))
    return MappedText(unescaped(lines, _WINDOWS_LINE_END, lambda end: "\n", with_own_line_ends))
