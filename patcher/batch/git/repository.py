"""Where a repository keeps its files, as gitrepository-layout(5) has it, and what it tracks."""

import os
from bisect import bisect_left
from functools import cached_property

from patcher.batch import files
from patcher.batch.git.index import tracked_paths
from patcher.batch.git.settings import read_settings
from patcher.errors import PatcherError


def git_folder(top: str) -> str | None:
    """None if this is not the top of a working tree."""
    folder = os.path.join(top, ".git")
    if os.path.isfile(folder):  # in a linked worktree or a submodule
        folder = os.path.join(top, _line_in(folder).removeprefix("gitdir: "))
    return folder if os.path.lexists(os.path.join(folder, "HEAD")) else None


def _line_in(path: str) -> str:
    return os.fsdecode(files.read_bytes(path) or b"").partition("\0")[0].rstrip("\r\n")


class Repository:
    def __init__(self, top: str, folder: str, errors: list[PatcherError]) -> None:
        # Worktrees share all but their index.
        common = os.path.join(folder, _line_in(os.path.join(folder, "commondir")))
        self._index = os.path.join(folder, "index")
        self._errors = errors
        self.settings = read_settings(os.path.join(common, "config"))
        self.exclude_files = [  # the stronger first
            os.path.join(common, "info", "exclude"),
            os.path.join(top, self.settings.excludes_file),
        ]

    @cached_property
    def _tracked(self) -> list[bytes]:
        try:
            return tracked_paths(self._index, self.settings.hash_bytes)
        except PatcherError as error:
            self._errors.append(error)
            return []

    def tracks(self, path: bytes) -> bool:
        """Whether it tracks this path, given from its top, or anything in it."""
        if self._first_from(path) == path:
            return True
        return self._first_from(path + b"/").startswith(path + b"/")

    def _first_from(self, path: bytes) -> bytes:
        place = bisect_left(self._tracked, path)
        return self._tracked[place] if place < len(self._tracked) else b""
