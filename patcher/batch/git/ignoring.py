"""Which of a folder's entries git skips. A property test compares it with `git ls-files`."""

from __future__ import annotations

import os
from collections.abc import Container
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from patcher.batch import files
from patcher.batch.git.patterns import IgnoreFile
from patcher.batch.git.repository import Repository, git_folder
from patcher.batch.git.sieve import Sieve
from patcher.errors import PatcherError

_MARKS = (".git", ".gitignore")


# A repository of many small projects has the same file in each.
_ignore_file = lru_cache(maxsize=256)(IgnoreFile)


class Ignoring(NamedTuple):
    """The rules that hold in one folder."""

    errors: list[PatcherError]  # what cannot be read is added here, and the walk goes on
    repository: Repository | None = None
    prefix: bytes = b""  # the folder, from the top; empty, or it ends with a slash
    # The strongest first, each after the length of its own folder's prefix.
    sources: tuple[tuple[int, IgnoreFile], ...] = ()
    is_ignored: bool = False  # as a whole, so that no pattern can take a file back in
    sieve: Sieve = Sieve()  # for all the sources

    def skips_file(self, name: str) -> bool:
        if not self.sources:
            return False
        path = self.prefix + os.fsencode(name)
        return self._ignores(path, is_folder=False) and not self._tracks(path)

    def below(self, name: str) -> Ignoring:
        """What a folder in this one inherits."""
        path = self.prefix + os.fsencode(name)
        return self._replace(prefix=path + b"/", is_ignored=self._ignores(path, is_folder=True))

    def skips_folder(self) -> bool:
        """The one in which these rules hold."""
        return self.is_ignored and not self._tracks(self.prefix.removesuffix(b"/"))

    def with_own(self, folder: str, names: Container[str]) -> Ignoring:
        """With what the folder itself brings, going by the names in it."""
        rules = self
        if ".git" in names:
            rules = rules._with_repository(folder)
        if ".gitignore" in names and not rules.is_ignored:
            path = os.path.join(folder, ".gitignore")
            if not (rules.repository and os.path.islink(path)):  # git follows no such link
                rules = rules._with_file(path)
        return rules

    def _tracks(self, path: bytes) -> bool:
        return bool(self.repository and self.repository.tracks(path))

    def _ignores(self, path: bytes, is_folder: bool) -> bool:
        if self.is_ignored:
            return True
        if not self.sieve.may_match(path):
            return False
        for start, source in self.sources:
            verdict = source.verdict(path[start:], is_folder)
            if verdict is not None:
                return verdict
        return False

    def _with_repository(self, top: str) -> Ignoring:
        """No rule from outside a repository reaches into it."""
        try:
            folder = git_folder(top)
            if not folder:
                return self
            repository = Repository(top, folder, self.errors)
        except PatcherError as error:
            self.errors.append(error)
            return Ignoring(self.errors)
        rules = Ignoring(self.errors, repository)
        for path in reversed(repository.exclude_files):
            if os.access(path, os.R_OK):  # git, too, does without one that it may not read
                rules = rules._with_file(path)
        return rules

    def _with_file(self, path: str) -> Ignoring:
        try:
            data = files.read_bytes(path)
        except PatcherError as error:
            self.errors.append(error)
            return self
        if not data:
            return self
        ignores_case = bool(self.repository and self.repository.settings.ignores_case)
        source = _ignore_file(data, ignores_case=ignores_case)
        sources = (len(self.prefix), source), *self.sources
        return self._replace(sources=sources, sieve=self.sieve.joined_with(source.sieve))


def inherited_by(named: str, errors: list[PatcherError]) -> Ignoring:
    """The rules that a named folder gets from those above it, up to its repository's top."""
    rules = Ignoring(errors)
    for above, name in _way_down_to(named):
        marks = [mark for mark in _MARKS if os.path.lexists(os.path.join(above, mark))]
        rules = rules.with_own(above, marks).below(name)
    if rules.is_ignored:  # whoever names such a folder wants what is in it
        return rules._replace(sources=(), is_ignored=False)
    return rules


def _way_down_to(named: str) -> list[tuple[str, str]]:
    """From its repository's top: each folder, and the name of the next. Empty if there is none."""
    way: list[tuple[str, str]] = []
    folder = os.path.realpath(named)
    with suppress(PatcherError):  # a `.git` that may not be read is somebody else's
        while not git_folder(folder):
            folder, name = os.path.split(folder)
            if not name:
                return []
            way.insert(0, (os.path.relpath(folder), name))
        return way
    return []
