"""Which scripts of a folder need not be parsed, going by their bytes and by the files they use.

A script is skipped only if it and all that it may source lack the text that the rules need, and it
runs or imports nothing that leads to them. So a folder run makes the same edits as one that names
every script. A property test holds that.
"""

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from patcher.batch import files, garbage
from patcher.batch.linking import LinkText, callers_of
from patcher.batch.plain_text import is_faultless_text
from patcher.batch.runner import Progress
from patcher.batch.selection import Selection
from patcher.batch.shares import SHARE, in_shares, searchers
from patcher.errors import PatcherError
from patcher.languages.front_ends import load_parsers
from patcher.languages.project.project import Project
from patcher.languages.shell.plain_values import values_are_plain
from patcher.languages.shell.sourced_files import SourcedFile, included_files, sourced_files
from patcher.rules.index import RuleIndex
from patcher.text.file_kinds import (
    has_lone_returns,
    host_language,
    is_utf_16,
    language_by_name,
    with_implied_text,
)
from patcher.text.notebooks import searchable_bytes

# Scripts that call the tool with plain values and no fault are parsed only to be called right.
# That is not worth its time where they are this many, or in a folder of this many scripts.
PLAIN_SCRIPTS = 100
LARGE_FOLDER = 2000
_FOLDERS_UP = 2
_ANY_TEXT = -1  # every bit


class Glance(NamedTuple):
    """What a script's own bytes say."""

    path: str
    found: int = 0  # as the index gives it
    sourced: Sequence[SourcedFile] = ()
    is_wanted: bool = False
    is_unfit: bool = False  # it is too large, or not text that can be parsed
    is_plain: bool = False  # it calls the tool, with no fault and only values that are written out
    takes_values: bool = False  # another file may give it a value that a rule reads
    links: bytes = b""  # its words about other scripts and modules


class Skim(NamedTuple):
    wanted: set[str]
    faultless: set[str]  # the hosts, configs and other text files that need no other search


def skim(
    scripts: Sequence[str],
    hosts: Collection[str],
    selection: Selection,
    index: RuleIndex,
    project: Project,
    strict: bool,
    jobs: int | None,
    progress: Progress,
) -> Skim:
    """`hosts` are the files with code or keys inside.

    A script that cannot be read is wanted, so that it is reported. A host is left to the search of
    plain text, and so is any other file that may have a fault.
    """
    # These come last, so that the parsers are loaded while they are searched.
    texts = selection.others.difference(hosts)
    paths = [*scripts, *sorted(hosts), *sorted(texts)]
    if not paths:
        return Skim(set(), set())
    links = LinkText([*scripts, *selection.named])
    searcher = _Searcher(index, project, links, texts, strict=strict)
    sourcing = _SourcingGraph(searcher, selection.others)
    has_searchers = searchers(paths, jobs) > 1
    glances = []
    for count, answer in enumerate(in_shares(searcher.glance_at_all, paths, jobs)):
        progress("searching", count * SHARE, len(paths))
        for glance in answer:
            glances.append(glance)
            if glance.found or glance.sourced:
                sourcing.add(glance, script=glance.path)
            if glance.is_wanted and has_searchers:  # this process would only wait for the searchers
                load_parsers(language_by_name(glance.path))
                garbage.keep_all_so_far()

    sourcing.spread()
    callers = _callers(glances, scripts, selection, project)
    wanted = set()
    plain = []
    faultless = texts.union(hosts)
    for glance in glances:
        if glance.is_unfit and glance.path in faultless:
            faultless.discard(glance.path)
        elif glance.is_wanted or index.may_have_fault(sourcing.found_with(glance)):
            wanted.add(glance.path)
        elif glance.path in callers and _hands_values_on(glance, project):
            wanted.add(glance.path)
        elif glance.is_plain and glance.path not in hosts:
            plain.append(glance.path)
    if len(plain) < PLAIN_SCRIPTS and len(scripts) < LARGE_FOLDER:
        wanted.update(plain)
    return Skim(wanted, faultless - wanted)


def _callers(
    glances: Sequence[Glance], scripts: Sequence[str], selection: Selection, project: Project
) -> set[str]:
    """The files that may lead to the rules. The project is told that the others do not."""
    goals = {glance.path for glance in glances if glance.takes_values}.intersection(scripts)
    goals |= selection.named
    links = {glance.path: glance.links for glance in glances if glance.links}
    callers = callers_of(goals, links, selection, project)
    project.rule_out(set(scripts) - goals - callers)
    return callers


def _hands_values_on(glance: Glance, project: Project) -> bool:
    """A file that it sources is judged with it, by their text, unless that file goes on."""
    sourced = {os.path.basename(each.path) for each in glance.sourced}
    try:
        data = searchable_bytes(glance.path, files.read_bytes(glance.path) or b"")
    except PatcherError:
        return True
    leads = project.leads(glance.path, data)
    return any(lead.leads or os.path.basename(lead.path) not in sourced for lead in leads)


class _Searcher:
    """It changes nothing, so a worker can do its work."""

    def __init__(
        self,
        index: RuleIndex,
        project: Project,
        links: LinkText,
        texts: Collection[str],
        *,
        strict: bool,
    ) -> None:
        self._texts = texts
        self._links = links
        self._project = project
        self._index = index
        self._strict = strict

    def glance_at_all(self, paths: Sequence[str]) -> list[Glance]:
        glances = []
        for path in paths:
            if path not in self._texts:
                glances.append(self.glance_at(path))
            elif not is_faultless_text(path, self._index):
                glances.append(Glance(path, is_unfit=True))
        return list(filter(None, glances))

    def glance_at(self, path: str) -> Glance | None:
        """None if there is nothing to note."""
        try:
            data = files.read_bytes(path) or b""
        except PatcherError:  # it is reported when the file is read again
            return Glance(path, is_wanted=True, is_unfit=True)
        if is_utf_16(data):  # and so is this
            return Glance(path, is_wanted=True, is_unfit=True)

        glance = self._glance_at_text(path, searchable_bytes(path, data))
        if b"\0" in data or has_lone_returns(data):
            return (glance or Glance(path))._replace(is_unfit=True)
        return glance

    def _glance_at_text(self, path: str, data: bytes) -> Glance | None:
        index = self._index
        host = host_language(path)
        found = index.search_file(with_implied_text(path, data) if host else data)
        sourced = [] if path.endswith(".py") else sourced_files(data, in_host=bool(host))
        if host == "makefile":
            sourced += included_files(data)
        links = self._links.of(data)
        if not found and not sourced and not links:
            return None
        takes_values = index.may_have_call(found) and self._project.interest.takes_values(data)
        glance = Glance(path, found, sourced, takes_values=takes_values, links=links)
        if index.may_have_fault(found):
            return glance._replace(is_wanted=True)
        if not index.names_tool(found):
            return glance
        if not self._strict and values_are_plain(data, index.checked_flags):
            return glance._replace(is_plain=True)
        return glance._replace(is_wanted=True)


class _SourcingGraph:
    """Sourced files are known by base name, since their folders are often worked out."""

    def __init__(self, searcher: _Searcher, other_files: Collection[str]) -> None:
        self._searcher = searcher
        self._other_files: dict[str, list[str]] = {}  # by name, until a script sources that
        for path in other_files:
            self._other_files.setdefault(os.path.basename(path), []).append(path)
        self._found: dict[str, int] = {}
        self._sourced_by: dict[str, set[str]] = {}
        self._looked_up: set[str] = set()

    def add(self, glance: Glance, script: str) -> None:
        name = os.path.basename(glance.path)
        found = glance.found
        for sourced in glance.sourced:
            if sourced.path:
                self._sourced_by.setdefault(os.path.basename(sourced.path), set()).add(name)
                self._look_up(sourced, glance.path, script)
            else:
                found = _ANY_TEXT
        if found:
            self._found[name] = self._found.get(name, 0) | found

    def _look_up(self, sourced: SourcedFile, by: str, script: str) -> None:
        """Add the files that a guess may name, which need not be in the folder."""
        here = os.path.dirname(by)
        folders = {here, os.path.dirname(script), ""}
        if sourced.is_computed:
            folders.update(os.path.join(here, "../" * (up + 1)) for up in range(_FOLDERS_UP))
        candidates = [os.path.normpath(os.path.join(folder, sourced.path)) for folder in folders]
        for candidate in candidates + self._other_files.pop(os.path.basename(sourced.path), []):
            if candidate in self._looked_up:
                continue
            self._looked_up.add(candidate)
            glance = self._searcher.glance_at(candidate)
            if glance:
                self.add(glance, script)

    def spread(self) -> None:
        """Give each file the text of all that it sources, however indirectly."""
        waiting = [name for name in self._sourced_by if name in self._found]
        while waiting:
            name = waiting.pop()
            for user in self._sourced_by.get(name, ()):
                before = self._found.get(user, 0)
                if self._found[name] & ~before:
                    self._found[user] = before | self._found[name]
                    waiting.append(user)

    def found_with(self, glance: Glance) -> int:
        """In the script and in all that it sources."""
        found = glance.found
        for sourced in glance.sourced:
            if not sourced.path:
                return _ANY_TEXT
            found |= self._found.get(os.path.basename(sourced.path), 0)
        return found
