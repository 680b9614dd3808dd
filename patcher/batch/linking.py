"""Which files of a folder may run or import one that has a rule's call.

To ask the project of every file would cost more than the search itself. So the search keeps each
file's words about scripts and modules, and only those that name such a file are asked about.
"""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise

from ahocorasick_rs import BytesAhoCorasick

from patcher.batch import files
from patcher.batch.selection import Selection
from patcher.errors import PatcherError
from patcher.languages.project.folders import Folders
from patcher.languages.project.project import Project
from patcher.text.file_kinds import extension, script_language
from patcher.text.notebooks import searchable_bytes

# Each pattern comes with text that it needs. The first ones read the file backwards, as a pattern
# that begins with fixed text is found many times faster.
_BACKWARDS = {
    b".sh": re.compile(rb"hs\.\S{0,200}"),
    b".py": re.compile(rb"yp\.\S{0,200}"),
    b".bash": re.compile(rb"hsab\.\S{0,200}"),
    b" import": re.compile(rb"tropmi[ \t]+[\w.]+[ \t]+morf"),
}
_FORWARDS = {
    b"import": re.compile(rb"import[ \t]*(\([^()]*\)|[ \t](?:[\w., \t]|\\\r?\n)*)"),
    b"-m": re.compile(rb"""-m["', ]+([\w.]+)"""),
}
_PUT_TOGETHER = re.compile(rb"""((?:hs|yp|hsab)\.)(?:["']|[\w.-]*[$}%)])""")  # backwards too
_NO_LETTERS = bytes(code for code in range(256) if not bytes([code]).isalnum())
_ONLY_WORDS = bytes.maketrans(_NO_LETTERS, b" " * len(_NO_LETTERS))
_STARTS_A_PATH = rb"""(?:^|[\s"'=(,]|(?:\$\w+|[.})])/)%b\b"""


class LinkText:
    def __init__(self, scripts: Iterable[str]) -> None:
        names = {os.path.basename(path) for path in scripts if not extension(path)}
        self._bare_names = [os.fsencode(name).lower() for name in names]
        self._search = BytesAhoCorasick(self._bare_names) if names else None

    def of(self, data: bytes) -> bytes:
        """In lower case."""
        data = data.lower()
        backwards = data[::-1]
        parts = []
        for needed, pattern in _BACKWARDS.items():
            if needed in data:
                parts.append(b" ".join(pattern.findall(backwards))[::-1])
        for needed, pattern in _FORWARDS.items():
            if needed in data:
                parts += pattern.findall(data)
        if self._search:
            matches = self._search.find_matches_as_indexes(data, overlapping=True)
            parts += {self._bare_names[number] for number, _, _ in matches}
        return b" ".join(parts)


class LinkedFiles:
    """It remembers what it learns of each file, so one serves several recipes."""

    def __init__(self, links: Mapping[str, bytes], selection: Selection, project: Project) -> None:
        self._links = links
        self._selection = selection
        self._project = project
        self._linked_from = cache(self._find_linked)

    def callers_of(self, goals: Collection[str]) -> set[str]:
        """Those that are linked to a goal, however indirectly, or to a file that the run lacks."""
        callers = set(self._leaving)
        linked_to: dict[str, list[str]] = {}
        seen_words = set()
        waiting = [*goals, *callers]
        while waiting:
            goal = waiting.pop()
            for word in _words_for(goal):
                if word in seen_words:
                    continue
                seen_words.add(word)
                for path in self._users.get(word, ()):
                    for linked in self._linked_from(path):
                        linked_to.setdefault(linked, []).append(path)
            new = set(linked_to.pop(goal, ())) - callers
            callers |= new
            waiting += new
        return callers

    @cached_property
    def _leaving(self) -> list[str]:
        folders, covers = self._selection.folders, self._selection.covers
        suspects = _those_that_may_leave(self._links, folders, self._project.folders)
        return [path for path in suspects if not all(map(covers, self._linked_from(path)))]

    @cached_property
    def _users(self) -> dict[bytes, list[str]]:
        """By each word that they have."""
        users: dict[bytes, list[str]] = {}
        for path, text in self._links.items():
            for word in _words_of(path, text):
                users.setdefault(word, []).append(path)
        return users

    def _find_linked(self, path: str) -> set[str]:
        try:
            data = searchable_bytes(path, files.read_bytes(path) or b"")
        except PatcherError:  # the search has noted that
            return set()
        return {os.path.relpath(each) for each in self._project.linked_files(path, data)}


def _words_of(path: str, text: bytes) -> set[bytes]:
    words = set(text.translate(_ONLY_WORDS).split())
    words.update(found[::-1] for found in _PUT_TOGETHER.findall(text[::-1]))
    if b"from ." in text:  # its own packages
        folder = os.fsencode(os.path.dirname(os.path.abspath(path))).lower()
        words.update(folder.translate(_ONLY_WORDS).split())
    return words


def _words_for(path: str) -> list[bytes]:
    """Whoever runs or imports it spells one of these."""
    name = os.path.basename(path)
    if name in ("__init__.py", "__main__.py"):
        name = os.path.basename(os.path.dirname(os.path.abspath(path)))
    ending = os.fsencode(extension(name))
    return [_longest_word(_stem(name)) or ending.lstrip(b"."), ending]


def _stem(name: str) -> bytes:
    return os.fsencode(os.path.splitext(name)[0]).lower()


def _longest_word(name: bytes) -> bytes:
    return max(name.translate(_ONLY_WORDS).split(), key=len, default=b"")


def _those_that_may_leave(
    links: Mapping[str, bytes], named_folders: Collection[str], folders: Folders
) -> set[str]:
    """The files that name something beside the named folders, or above them, in the project."""
    leaving = set()
    for named in named_folders:
        around = folders.around(os.path.abspath(named))
        if len(around) == 1:
            continue
        names = b"|".join(map(re.escape, _names_above(around, folders))) or b"(?!)"
        names_one = re.compile(_STARTS_A_PATH % (b"(?:%b)" % names))
        depth = 0 if named == os.curdir else named.count(os.sep) + 1
        for path, text in links.items():
            steps_up = b"../" * max(path.count(os.sep) - depth + 1, 1)
            if steps_up in text or names_one.search(text):
                leaving.add(path)
    return leaving


def _names_above(around: Sequence[str], folders: Folders) -> set[bytes]:
    """Outside a repository, the project is taken to end at the current folder."""
    if not folders.is_repository(around[-1]):
        around = around[: around.index(os.getcwd()) + 1] if os.getcwd() in around else []
    names: set[bytes] = set()
    for inner, folder in pairwise(around):
        listing = folders.listing(folder)
        names.update(map(_stem, listing.folders - {os.path.basename(inner), ".git"}))
        names.update(_stem(name) for name in listing.files if script_language(name))
    return names
