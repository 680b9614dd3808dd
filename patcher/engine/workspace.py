"""The files of one piece of work, with the edits made to them so far."""

import os
from collections.abc import Callable, Sequence

from patcher.text.documents import STDIN, Document, decode
from patcher.text.edited_file import Draft
from patcher.text.source import Source

# Gives a file's real path from the current folder, and its bytes; None if it is not there.
Reader = Callable[[str], tuple[str, bytes] | None]


class Workspace:
    def __init__(self, read: Reader, text_globs: Sequence[str]) -> None:
        self._read, self._text_globs = read, text_globs
        self._real: dict[str, str | None] = {}
        self.documents: dict[str, Document] = {}
        self.drafts: dict[str, Draft] = {}

    def load(self, path: str) -> Source | None:
        path = path if path == STDIN else os.path.normpath(path)
        if path not in self._real:
            found = self._read(path)
            if found and found[0] not in self.documents:
                self.documents[found[0]] = decode(*found, self._text_globs)
                self.drafts[found[0]] = Draft(self.documents[found[0]].source)
            self._real[path] = found[0] if found else None
        real = self._real[path]
        return self.drafts[real].current if real else None

    def discard_edits(self) -> None:
        self.drafts = {path: Draft(document.source) for path, document in self.documents.items()}
