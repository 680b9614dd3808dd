"""What a run comes to for one file."""

from dataclasses import dataclass, field

from patcher.engine.findings import Finding
from patcher.errors import PatcherError
from patcher.text.changes import Change, apply_changes, one_for_each_line
from patcher.text.source import Source


@dataclass(repr=False, eq=False)
class FileResult:
    path: str
    findings: list[Finding] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    text: str = ""  # as it was read; kept only if there are changes
    encoding: str = "utf-8"
    language: str = "text"
    right: bool = False
    exempt: bool = False

    @classmethod
    def of(cls, error: PatcherError, path: str = "") -> "FileResult":
        return cls(path or error.path, [Finding.of(error, path)])

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")

    @property
    def old(self) -> bytes:
        return self.encode(self.text)

    @property
    def new(self) -> bytes:
        return self.encode(apply_changes(self.text, self.changes))

    @property
    def edits(self) -> list[Change]:
        """The changes, as they are listed: one for each rule on each line."""
        return one_for_each_line(self.text, self.changes)

    @property
    def edited_lines(self) -> int:
        source = Source(self.path, self.text)
        return len({source.line(edit.start) for edit in self.edits})

    def has(self, level: str) -> bool:
        return any(finding.level == level for finding in self.findings)

    @property
    def status(self) -> str:
        for level in ("error", "unresolved"):
            if self.has(level):
                return level
        return "changed" if self.changes else "unchanged"

    def fail(self, error: PatcherError) -> None:
        self.findings.append(Finding(self.path, error.line, "error", error.text))
        self.changes = []

    def absorb(self, other: "FileResult") -> None:
        """What another script, which sources this file, found in it."""
        self.findings += other.findings
        self.right |= other.right
        self.exempt |= other.exempt
