"""Which files a run covers: those that were named, and the scripts in named folders."""

from __future__ import annotations

import os
import stat
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from patcher.batch import files
from patcher.errors import PatcherError
from patcher.text.documents import STDIN, extension, matches_glob, script_language

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    # Each .gitignore on the way down, with the length of its folder's path.
    Ignores = tuple[tuple[int, GitIgnoreSpec], ...]

_SHEBANG_BYTES = 200
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def _patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)


def _is_valid(pattern: str) -> bool:
    try:
        _patterns([pattern])
    except ValueError:
        return False
    return True


class Selection:
    def __init__(
        self, text_globs: Sequence[str], excludes: Sequence[str], *, ignores: bool
    ) -> None:
        for pattern in excludes:
            if not _is_valid(pattern):
                raise PatcherError(f"--exclude {pattern!r} is not a pattern in gitignore's syntax.")
        self._text_globs, self._honours_ignores = text_globs, ignores
        self._excludes = _patterns(excludes) if excludes else None
        self._folders: set[str] = set()
        self._left_out: set[str] = set()
        self.named: set[str] = set()
        self.found: set[str] = set()  # in folders
        self.passed_over: Counter[str] = Counter()
        self.errors: list[PatcherError] = []

    def add(self, path: str) -> None:
        if path == STDIN:
            self.named.add(path)
            return
        try:
            mode = os.stat(path).st_mode
        except FileNotFoundError:
            self.errors.append(PatcherError("there is no such file. Check the path.", _plain(path)))
            return
        except OSError as error:
            self.errors.append(files.failed("read", error, _plain(path)))
            return
        real = files.real_path(path)
        if stat.S_ISDIR(mode):
            if real not in self._folders:
                self._folders.add(real)
                self.found.update(map(_from_here, self._walk(real)))
        elif not stat.S_ISREG(mode):
            text = "this is not a regular file. Name a script, or pipe it in and name - instead."
            self.errors.append(PatcherError(text, _plain(path)))
        elif self._excludes and self._excludes.match_file(real):
            self._leave_out(real, "excluded")
        else:
            self.named.add(real)

    def covers(self, path: str) -> bool:
        """Whether a file may be written. A sourced file need not look like a script."""
        if path in self.named or path in self.found:
            return True
        while path not in self._folders:
            parent = os.path.relpath(os.path.join(path, os.pardir))
            if path in self._left_out or parent == path:
                return False
            path = parent
        return True

    def _leave_out(self, path: str, reason: str) -> None:
        self._left_out.add(_from_here(path))
        self.passed_over[reason] += 1

    def _walk(self, root: str) -> Iterator[str]:
        top = "" if root == os.curdir else root + os.sep
        waiting: list[tuple[str, Ignores]] = [(top, ())]
        while waiting:
            folder, ignores = waiting.pop()
            try:
                with os.scandir(folder or os.curdir) as listing:
                    entries = {entry.name: entry for entry in listing}
            except OSError as error:
                self.errors.append(files.failed("read", error, _plain(folder)))
                continue
            if folder != top and any(mark in entries for mark in _ENVIRONMENT_MARKS):
                self._leave_out(folder.rstrip(os.sep), "environment")
                continue
            if self._honours_ignores and ".gitignore" in entries:
                ignores += ((len(folder), self._gitignore(folder + ".gitignore")),)
            for name, entry in entries.items():
                path, is_folder = folder + name, entry.is_dir(follow_symlinks=False)
                if name == ".git":
                    self._left_out.add(_from_here(path))
                elif entry.is_symlink():
                    self._leave_out(path, "symlink")
                elif reason := self._unwanted(path + "/" * is_folder, len(top), ignores):
                    self._leave_out(path, reason)
                elif is_folder:
                    waiting.append((path + os.sep, ignores))
                elif entry.is_file() and self._is_wanted_kind(path):
                    yield path
                else:
                    self.passed_over["other"] += 1

    def _gitignore(self, path: str) -> GitIgnoreSpec:
        try:
            data = files.read_bytes(path) or b""
        except PatcherError as error:
            self.errors.append(error)
            data = b""
        # To git, a malformed pattern is one that never matches.
        return _patterns(
            filter(_is_valid, data.decode("utf-8-sig", "surrogateescape").splitlines())
        )

    def _unwanted(self, path: str, top: int, ignores: Ignores) -> str:
        # A pattern may be written from the named folder, or from the current one.
        if self._excludes and any(map(self._excludes.match_file, (path[top:], path))):
            return "excluded"
        for start, patterns in reversed(ignores):
            if (verdict := patterns.check_file(path[start:]).include) is not None:
                return "ignored" if verdict else ""
        return ""

    def _is_wanted_kind(self, path: str) -> bool:
        if script_language(path) or (self._text_globs and matches_glob(path, self._text_globs)):
            return True
        try:
            head = b"" if extension(path) else files.read_bytes(path, _SHEBANG_BYTES)
        except PatcherError:
            return True  # it may be a script, so the failure is reported when it is read
        return bool(head and script_language(path, head))


def _plain(path: str) -> str:
    return os.path.normpath(path) if path else "''"


def _from_here(path: str) -> str:
    """A walk that starts above the current folder may come back down into it."""
    return os.path.relpath(path) if path.startswith(os.pardir) else path
