"""A fix that was made by hand: the files that it changed, as they were and as they are."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from functools import partial

from patcher import limits
from patcher.batch import files
from patcher.engine.findings import Finding
from patcher.errors import PatcherError
from patcher.languages.project.folders import Listing
from patcher.text.documents import Document, Reader, decode
from patcher.text.file_kinds import is_notebook
from patcher.text.notebooks import failure_of, without_outputs

Contents = Mapping[str, bytes]


class HandFix:
    """Both states of a file go by one path. Unchanged files around it are read from the disk."""

    def __init__(self, *, is_on_disk: bool = True) -> None:
        self.old: dict[str, bytes] = {}
        self.new: dict[str, bytes] = {}
        self.neighbours: list[str] = []  # unchanged files that may use a changed one
        self.shown_as: dict[str, str] = {}  # for messages, where a path is not the user's own
        self.old_paths: dict[str, str] = {}  # where the old state is a file of its own
        self.findings: list[Finding] = []  # the changes that no recipe can make
        self.notes: list[str] = []
        self.added_lines = 0  # at the top, which the user did not write
        self.is_on_disk = is_on_disk

    def add(self, path: str, old: bytes, new: bytes) -> None:
        old, new = as_if_clean(old), as_if_clean(new)
        if old == new or have_the_same_cells(path, old, new):
            return
        if len(self.old) == limits.LEARNT_FILES:
            raise PatcherError(
                f"more than {limits.LEARNT_FILES} files have changed. Name those with the fix."
            )
        self.old[path], self.new[path] = old, new

    def add_from_disk(self, path: str, read_old: Callable[[], bytes | None]) -> None:
        """One file among many, so that it is no error if it is no text."""
        try:
            new = files.read_bytes(path) or b""
            decode(path, new)
            old = read_old() or b""
            decode(path, old)
        except PatcherError as error:
            self.cannot_learn(path, error.text)
        else:
            self.add(path, old, new)

    def cannot_learn(self, path: str, reason: str, line: int | None = None) -> None:
        self.findings.append(Finding(path, line, "unresolved", f"not learnt: {reason}"))

    def leave_out(self, path: str, error: PatcherError) -> None:
        del self.old[path], self.new[path]
        self.cannot_learn(error.path or path, error.text, error.line)

    @property
    def is_empty(self) -> bool:
        return not self.old and not self.findings

    def reader(self, contents: Contents) -> Reader:
        return partial(self._read, contents)

    def _read(self, contents: Contents, path: str) -> tuple[str, bytes] | None:
        for known in (os.path.relpath(path), files.real_path(path)):
            if known in contents:
                return known, contents[known]
        return files.read(path) if self.is_on_disk else None

    def list_folder(self, path: str) -> Listing:
        return files.list_folder(path) if self.is_on_disk else Listing(frozenset(), frozenset())


def as_if_clean(data: bytes) -> bytes:
    """An editor, or git, may change line ends and the byte-order mark. That is no part of a fix."""
    return data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


def have_the_same_cells(path: str, one: bytes, other: bytes) -> bool:
    """A notebook's outputs change whenever it is run."""
    if not is_notebook(path):
        return False
    sources = decode(path, one).source, decode(path, other).source
    if any(map(failure_of, sources)):
        return False
    return without_outputs(sources[0]).text == without_outputs(sources[1]).text


def document(path: str, contents: Contents) -> Document:
    return decode(path, contents[path])
