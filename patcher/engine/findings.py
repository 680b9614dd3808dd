"""What a run has to say about a file."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from patcher.engine.callers import Way
from patcher.errors import PatcherError
from patcher.text.notebooks import cell_number
from patcher.text.source import Span

Level = Literal["warning", "unresolved", "error"]
Line = tuple[str, int | None, int]  # a path, a line's number, and a notebook's cell


class Finding(NamedTuple):
    path: str
    line: int | None
    level: Level
    text: str
    cell: int = 0  # of a notebook, counted from 1
    ways: tuple[Way, ...] = ()  # it no longer holds once callers have been seen on all of these

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    @property
    def on_line(self) -> Line:
        return self.path, self.line, self.cell

    @classmethod
    def at(cls, span: Span, level: Level, text: str) -> "Finding":
        return cls(span.source.path, span.line, level, text, cell_number(span))

    @classmethod
    def of(cls, error: PatcherError, path: str = "") -> "Finding":
        return cls(error.path or path, error.line, "error", error.text)


class UncheckedValue(NamedTuple):
    """One that comes from outside. All the rules' advice on it goes into one warning."""

    path: str
    line: int
    label: str
    origin: str
    cell: int


class Report:
    def __init__(self) -> None:
        self._findings: dict[Finding, None] = {}
        self.lines_with_work: set[Line] = set()
        self._sighted_lines: set[Line] = set()
        self._advice: dict[UncheckedValue, dict[str, None]] = {}
        self._ways: dict[UncheckedValue, dict[Way, None]] = {}
        self._on_variables: set[UncheckedValue] = set()
        self._origins_of_flags: set[str] = set()
        self.seen: set[str] = set()  # files in which a rule found its place
        self.unsure: set[str] = set()  # files that cannot be called right
        self.exempt: set[str] = set()

    def add(self, span: Span, level: Level, text: str) -> None:
        finding = Finding.at(span, level, text)
        self._findings[finding] = None
        self.lines_with_work.add(finding.on_line)

    def add_side_effect(self, span: Span, text: str) -> None:
        """A warning that comes with an edit."""
        self._findings[Finding.at(span, "warning", text)] = None

    def add_unless_said(self, span: Span, text: str) -> None:
        """A warning from the text alone, which is no news where the analysis has reported."""
        finding = Finding.at(span, "warning", text)
        if finding.on_line not in self.lines_with_work:
            self._findings[finding] = None
            self._sighted_lines.add(finding.on_line)

    def has_spoken_of(self, span: Span) -> bool:
        """Whether its line has a message on work that is left."""
        line = span.source.path, span.line, cell_number(span)
        return line in self.lines_with_work or line in self._sighted_lines

    def forget_line(self, line: Line) -> None:
        for finding in list(self._findings):
            if finding.on_line == line:
                del self._findings[finding]

    def add_unchecked(
        self, span: Span, label: str, origin: str, way: Way, advice: str = ""
    ) -> UncheckedValue:
        value = UncheckedValue(span.source.path, span.line, label, origin, cell_number(span))
        self._advice.setdefault(value, {})[advice] = None
        self._ways.setdefault(value, {})[way] = None
        return value

    def forget_doubt(self, value: UncheckedValue) -> None:
        """Unless a rule has advice on it, and did not only fail to settle a condition."""
        if value in self._advice and not any(self._advice[value]):
            del self._advice[value]

    def note_as_variable(self, value: UncheckedValue) -> None:
        """Its warning is left out if a flag has one on the same origin."""
        self._on_variables.add(value)

    def note_origins_of_flag(self, *origins: str) -> None:
        self._origins_of_flags.update(origins)

    def absorb(self, other: "Report") -> None:
        self._findings.update(other._findings)
        self.lines_with_work |= other.lines_with_work
        for value, advice in other._advice.items():
            self._advice.setdefault(value, {}).update(advice)
        for value, ways in other._ways.items():
            self._ways.setdefault(value, {}).update(ways)
        self._on_variables |= other._on_variables
        self._origins_of_flags |= other._origins_of_flags
        self.seen |= other.seen
        self.unsure |= other.unsure
        self.exempt |= other.exempt

    def findings(self) -> list[Finding]:
        findings = list(self._findings)
        for value, advice in self._advice.items():
            if value in self._on_variables and value.origin in self._origins_of_flags:
                continue
            text = f"{value.label} comes from {value.origin}, so it was not checked."
            wanted = "; ".join(filter(None, advice))
            if wanted:
                text += f" It needs {wanted}."
            ways = tuple(self._ways[value])
            findings.append(Finding(value.path, value.line, "warning", text, value.cell, ways))
        return findings


def still_standing(findings: Iterable[Finding], with_callers: set[Way]) -> list[Finding]:
    return [each for each in findings if not each.ways or not with_callers.issuperset(each.ways)]
