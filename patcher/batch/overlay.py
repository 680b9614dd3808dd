"""Files as the recipes so far have left them, though nothing has been written."""

import re
from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from patcher.batch.results import FileResult
from patcher.engine.findings import Finding
from patcher.text.changes import Change
from patcher.text.edited_file import EditedFile
from patcher.text.source import Source


class _Draft(NamedTuple):
    file: EditedFile
    first: FileResult  # of the recipe that changed it first, which has read the real file
    own_lines: list[int]  # for each of its lines now, the line of the real file that it came from


class Overlay:
    """It never changes, so an earlier state can be looked at again."""

    def __init__(self, drafts: dict[str, _Draft] | None = None) -> None:
        self._drafts = drafts or {}
        self.contents = {
            path: draft.first.encode(draft.file.current.text)
            for path, draft in self._drafts.items()
        }

    def after(self, results: Iterable[FileResult], prefix: str) -> "Overlay":
        """The results are those of a run on this state. Their rules' ids get the prefix."""
        drafts = dict(self._drafts)
        for result in results:
            if not result.changes:
                continue
            earlier = drafts.get(result.path)
            file = copy(earlier.file) if earlier else EditedFile(Source(result.path, result.text))
            file.edit([_with_prefix(change, prefix) for change in result.changes])
            first = earlier.first if earlier else result
            drafts[result.path] = _Draft(file, first, _own_lines(file))
        return Overlay(drafts)

    def results(self) -> Iterable[FileResult]:
        """All the changes so far, as changes to the real files."""
        for path, (file, first, _) in self._drafts.items():
            yield FileResult(path, [], file.changes, first.text, first.encoding, first.language)

    def line_as_read(self, path: str, line: int) -> int:
        if path not in self._drafts:
            return line
        own_lines = self._drafts[path].own_lines
        return own_lines[min(max(line, 1), len(own_lines)) - 1]

    def as_read(self, finding: Finding) -> Finding:
        """A message on this state, with the line numbers of the real files, also in its text."""
        text = self._renumbered(finding.text, r"\bline ", finding.path)
        for path in self._drafts:
            if path in text:
                text = self._renumbered(text, rf"(?<![\w./-]){re.escape(path)}:", path)
        line = self.line_as_read(finding.path, finding.line) if finding.line else None
        return finding._replace(line=line, text=text)

    def _renumbered(self, text: str, before: str, path: str) -> str:
        def renumber(found: re.Match[str]) -> str:
            return f"{found[1]}{self.line_as_read(path, int(found[2]))}"

        return re.sub(rf"({before})([0-9]{{1,9}})\b", renumber, text)


def _with_prefix(change: Change, prefix: str) -> Change:
    return change._replace(rules=tuple(prefix + rule for rule in change.rules))


def _own_lines(file: EditedFile) -> list[int]:
    starts = [0] + [line_end.end() for line_end in re.finditer("\n", file.current.text)]
    return [file.current.line(start) for start in starts]
