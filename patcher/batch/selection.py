"""Which files a run covers: those that were named, and the scripts in named folders."""

from __future__ import annotations

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from patcher.batch import files
from patcher.errors import PatcherError
from patcher.text.file_kinds import STDIN, extension, matches_glob, script_language

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from patcher.batch.git.ignoring import Ignoring

_SHEBANG_BYTES = 200
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_CHECKPOINTS = ".ipynb_checkpoints"  # Jupyter's own copies


class _Folder(NamedTuple):
    """One that a walk has still to list. Its paths are empty or end with a separator."""

    path: str
    root: str  # the folder that was named
    ignoring: Ignoring | None  # None with --no-ignore


class Selection:
    def __init__(
        self, text_globs: Sequence[str], excludes: Sequence[str], *, honours_gitignore: bool
    ) -> None:
        for pattern in excludes:
            if not _is_valid(pattern):
                raise PatcherError(f"--exclude {pattern!r} is not a pattern in gitignore's syntax.")
        self._text_globs = text_globs
        self._honours_gitignore = honours_gitignore
        self._excludes = _patterns(excludes) if excludes else None
        self.folders: set[str] = set()
        self._left_out: set[str] = set()
        self.named: set[str] = set()
        self.found: set[str] = set()  # in folders
        self.others: set[str] = set()  # the regular files there that are of no wanted kind
        self.passed_over: Counter[str] = Counter()
        self.errors: list[PatcherError] = []

    def add(self, path: str, *, as_folder: bool = False) -> None:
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
            self._walk(real)
        elif not stat.S_ISREG(mode):
            text = "this is not a regular file. Name a script, or pipe it in and name - instead."
            self.errors.append(PatcherError(text, _plain(path)))
        elif self._excludes and self._excludes.match_file(real):
            self._leave_out(real, "excluded")
        elif as_folder:
            self._add_as_found(path, real)
        else:
            self.named.add(real)

    def covers(self, path: str) -> bool:
        """Whether a file may be written. A sourced file need not look like a script."""
        if path in self.named or path in self.found or path in self.others:
            return True
        while path not in self.folders:
            parent = os.path.relpath(os.path.join(path, os.pardir))
            if path in self._left_out or parent == path:
                return False
            path = parent
        return True

    def _add_as_found(self, path: str, real: str) -> None:
        if os.path.islink(path):
            self._leave_out(path, "symlink")
        elif environment := _environment_around(real):
            self._leave_out(environment, "environment")
        elif _CHECKPOINTS in real.split(os.sep):
            self._leave_out(os.path.dirname(real), "checkpoints")
        else:
            self._take(real)

    def _take(self, path: str) -> None:
        """Sort a regular file by its kind."""
        from_here = _from_here(path)
        if self._is_wanted_kind(path):
            self.found.add(from_here)
        elif from_here not in self.others:
            self.others.add(from_here)
            self.passed_over["other"] += 1

    def _leave_out(self, path: str, reason: str) -> None:
        path = _from_here(path)
        if path not in self._left_out:
            self._left_out.add(path)
            self.passed_over[reason] += 1

    def _walk(self, root: str) -> None:
        if root in self.folders:
            return
        self.folders.add(root)
        top = "" if root == os.curdir else root + os.sep
        waiting = [_Folder(top, top, self._inherited_by(root))]
        while waiting:
            waiting += self._list(waiting.pop())

    def _inherited_by(self, root: str) -> Ignoring | None:
        from patcher.batch.git.ignoring import inherited_by

        return inherited_by(root, self.errors) if self._honours_gitignore else None

    def _list(self, folder: _Folder) -> list[_Folder]:
        """Take in a folder's files, and give its folders."""
        try:
            with os.scandir(folder.path or os.curdir) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            self.errors.append(files.failed("read", error, _plain(folder.path)))
            return []
        if folder.path != folder.root and any(mark in entries for mark in _ENVIRONMENT_MARKS):
            self._leave_out(folder.path.rstrip(os.sep), "environment")
            return []
        ignoring = folder.ignoring.with_own(folder.path, entries) if folder.ignoring else None

        inner = []
        for name, entry in entries.items():
            path = folder.path + name
            if name == ".git":
                self._left_out.add(_from_here(path))
                continue
            reason = self._reason_to_leave(path, entry, folder)
            if reason:
                self._leave_out(path, reason)
            elif entry.is_dir():
                below = ignoring.below(name) if ignoring else None
                if below and below.skips_folder():
                    self._leave_out(path, "ignored")
                else:
                    inner.append(_Folder(path + os.sep, folder.root, below))
            elif ignoring and ignoring.skips_file(name):
                self._leave_out(path, "ignored")
            elif entry.is_file():
                self._take(path)
            else:
                self.passed_over["other"] += 1
        return inner

    def _reason_to_leave(self, path: str, entry: os.DirEntry[str], folder: _Folder) -> str:
        if entry.is_symlink():
            return "symlink"
        if entry.name == _CHECKPOINTS:
            return "checkpoints"
        if self._excludes:
            if entry.is_dir():
                path += "/"
            # A pattern may be written from the named folder, or from the current one.
            from_root = path.removeprefix(folder.root)
            if self._excludes.match_file(from_root) or self._excludes.match_file(path):
                return "excluded"
        return ""

    def _is_wanted_kind(self, path: str) -> bool:
        if script_language(path) or matches_glob(path, self._text_globs):
            return True
        if extension(path):
            return False
        try:
            head = files.read_bytes(path, _SHEBANG_BYTES) or b""
        except PatcherError:
            return True  # it may be a script, so the failure is reported when it is read
        return bool(script_language(path, head))


class RunOptions(NamedTuple):
    excludes: Sequence[str] = ()
    honours_gitignore: bool = True
    strict: bool = False
    jobs: int | None = None
    stdin: bytes = b""
    as_folder: bool = False  # named files are treated like those found in a folder
    walked: Callable[[], Selection | None] | None = None  # by another process, with no globs


def select(globs: Sequence[str], paths: Iterable[str], options: RunOptions) -> Selection:
    if options.walked and not globs and (walked := options.walked()):
        return walked
    selection = Selection(globs, options.excludes, honours_gitignore=options.honours_gitignore)
    for path in paths:
        selection.add(path, as_folder=options.as_folder)
    return selection


def _environment_around(path: str) -> str:
    """The virtual environment below the current folder that holds a file, if any does."""
    folder = os.path.dirname(path)
    while os.path.basename(folder) not in ("", os.pardir):
        if any(os.path.exists(os.path.join(folder, mark)) for mark in _ENVIRONMENT_MARKS):
            return folder
        folder = os.path.dirname(folder)
    return ""


def _patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)


def _is_valid(pattern: str) -> bool:
    try:
        _patterns([pattern])
    except ValueError:
        return False
    return True


def _plain(path: str) -> str:
    return os.path.normpath(path) if path else "''"


def _from_here(path: str) -> str:
    """A walk that starts above the current folder may come back down into it."""
    return os.path.relpath(path) if path.startswith(os.pardir) else path
