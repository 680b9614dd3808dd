"""Which scripts of a folder need not be parsed, going by their bytes and by the files they use.

A script is skipped only if it and all that it may source lack the text that the rules need, and it
runs or imports nothing that leads to them. So a folder run makes the same edits as one that names
every script. A property test holds that.

Several recipes can share one pass. Each gets the answer that it would get alone.
"""

import os
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from patcher.batch import files, garbage, plain_text
from patcher.batch.linking import LinkedFiles, LinkText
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


class Seeker(NamedTuple):
    """One recipe's part in a search."""

    rules: RuleIndex
    project: Project
    strict: bool
    own_part: Callable[[int], int] = int  # of what the search found, as its index gives it


class SearchParty(NamedTuple):
    seekers: Sequence[Seeker]
    search: Callable[[bytes], int]  # for the text of them all
    project: Project  # that sees each link between files which any of theirs sees


class Glance(NamedTuple):
    """What a file's own bytes say. Recipes are given by their numbers."""

    path: str
    found: int = 0  # as the search gives it
    sourced: Sequence[SourcedFile] = ()
    is_unfit: bool = False  # it is too large, or not text that can be parsed
    links: bytes = b""  # its words about other scripts and modules
    wanted_by: Sequence[int] = ()
    plain_for: Sequence[int] = ()  # it calls their tool, with no fault and only plain values
    takes_values_for: Sequence[int] = ()  # another file may give it a value that they read


class Skim(NamedTuple):
    wanted: set[str]
    faultless: set[str]  # the hosts, configs and other text files that need no other search
    no_text: Collection[str] = ()  # the other files that are binary, too large or unreadable


def skim(
    scripts: Sequence[str],
    hosts: Collection[str],
    selection: Selection,
    party: SearchParty,
    jobs: int | None,
    progress: Progress,
) -> list[Skim]:
    """One for each seeker. `hosts` are the files with code or keys inside.

    A script that cannot be read is wanted, so that it is reported. A host is left to the search of
    plain text, and so is any other file that may have a fault.
    """
    seekers, search, project = party
    # These come last, so that the parsers are loaded while they are searched.
    texts = selection.others.difference(hosts)
    paths = [*scripts, *sorted(hosts), *sorted(texts)]
    if not paths:
        return [Skim(set(), set()) for _ in seekers]
    searcher = _Searcher(seekers, search, LinkText([*scripts, *selection.named]), texts)
    sourcing = _SourcingGraph(searcher, selection.others)
    has_searchers = searchers(paths, jobs) > 1
    glances = []
    at_texts = []
    for count, answer in enumerate(in_shares(searcher.glance_at_all, paths, jobs)):
        progress("searching", count * SHARE, len(paths))
        for glance in answer:
            if glance.path in texts:
                at_texts.append(glance)
                continue
            glances.append(glance)
            if glance.found or glance.sourced:
                sourcing.add(glance, script=glance.path)
            if glance.wanted_by and has_searchers:  # this process would only wait for the searchers
                load_parsers(language_by_name(glance.path))
                garbage.keep_all_so_far()

    sourcing.spread()
    chooser = _Chooser(scripts, hosts, selection, glances, sourcing, project)
    no_text = {glance.path for glance in at_texts if glance.is_unfit}
    fit = texts.union(hosts).difference(no_text, chooser.unfit_hosts)
    skims = []
    for number, seeker in enumerate(seekers):
        wanted = chooser.wanted_by(number, seeker)
        suspects = [glance.path for glance in at_texts if number in glance.wanted_by]
        skims.append(Skim(wanted, fit.difference(wanted, suspects), no_text))
    return skims


class _Chooser:
    """Tells from the glances at the scripts and hosts which of them a recipe has to parse."""

    def __init__(
        self,
        scripts: Sequence[str],
        hosts: Collection[str],
        selection: Selection,
        glances: Sequence[Glance],
        sourcing: "_SourcingGraph",
        project: Project,
    ) -> None:
        self._scripts = set(scripts)
        self._selection = selection
        self._glances = glances
        links = {glance.path: glance.links for glance in glances if glance.links}
        self._linked = LinkedFiles(links, selection, project)
        self._found_with = {
            each.path: sourcing.found_with(each) for each in glances if each.sourced
        }
        self.unfit_hosts = {each.path for each in glances if each.is_unfit and each.path in hosts}

    def wanted_by(self, number: int, seeker: Seeker) -> set[str]:
        callers = self._callers(number, seeker.project)
        wanted = set()
        plain = []
        for glance in self._glances:
            if glance.path in self.unfit_hosts:
                continue
            if number in glance.wanted_by or self._sources_a_fault(glance, seeker):
                wanted.add(glance.path)
            elif glance.path in callers and _hands_values_on(glance, seeker.project):
                wanted.add(glance.path)
            elif number in glance.plain_for and glance.path in self._scripts:
                plain.append(glance.path)
        if len(plain) < PLAIN_SCRIPTS and len(self._scripts) < LARGE_FOLDER:
            wanted.update(plain)
        return wanted

    def _sources_a_fault(self, glance: Glance, seeker: Seeker) -> bool:
        if not glance.sourced:
            return False
        return seeker.rules.may_have_fault(seeker.own_part(self._found_with[glance.path]))

    def _callers(self, number: int, project: Project) -> set[str]:
        """The files that may lead to the rules. The project is told that the others do not."""
        goals = {each.path for each in self._glances if number in each.takes_values_for}
        goals = goals & self._scripts | self._selection.named
        callers = self._linked.callers_of(goals)
        project.rule_out(self._scripts - goals - callers)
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
        seekers: Sequence[Seeker],
        search: Callable[[bytes], int],
        links: LinkText,
        texts: Collection[str],
    ) -> None:
        self._seekers = seekers
        self._search = search
        self._links = links
        self._texts = texts
        self._concerned = lru_cache(maxsize=1024)(self._find_concerned)

    def glance_at_all(self, paths: Sequence[str]) -> list[Glance]:
        glances = []
        for path in paths:
            glance_at = self._glance_at_plain_text if path in self._texts else self.glance_at
            glances.append(glance_at(path))
        return list(filter(None, glances))

    def glance_at(self, path: str) -> Glance | None:
        """None if there is nothing to note."""
        everyone = range(len(self._seekers))
        try:
            data = files.read_bytes(path) or b""
        except PatcherError:  # it is reported when the file is read again
            return Glance(path, is_unfit=True, wanted_by=everyone)
        if is_utf_16(data):  # and so is this
            return Glance(path, is_unfit=True, wanted_by=everyone)

        glance = self._glance_at_code(path, searchable_bytes(path, data))
        if b"\0" in data or has_lone_returns(data):
            return (glance or Glance(path))._replace(is_unfit=True)
        return glance

    def _glance_at_plain_text(self, path: str) -> Glance | None:
        data = plain_text.text_in(path)
        if data is None:
            return Glance(path, is_unfit=True)
        wanted_by = []
        for number, found in self._concerned(self._search(plain_text.to_search(path, data))):
            if self._seekers[number].rules.may_have_fault(found):
                wanted_by.append(number)
        return Glance(path, wanted_by=wanted_by) if wanted_by else None

    def _glance_at_code(self, path: str, data: bytes) -> Glance | None:
        host = host_language(path)
        found = self._search(with_implied_text(path, data) if host else data)
        sourced = [] if path.endswith(".py") else sourced_files(data, in_host=bool(host))
        if host == "makefile":
            sourced += included_files(data)
        links = self._links.of(data)
        if not found and not sourced and not links:
            return None
        glance = Glance(path, found, sourced, links=links)
        return self._with_verdicts(glance, data) if self._concerned(found) else glance

    def _with_verdicts(self, glance: Glance, data: bytes) -> Glance:
        wanted: list[int] = []
        plain: list[int] = []
        takes_values = []
        for number, found in self._concerned(glance.found):
            index, project, strict, _ = self._seekers[number]
            if index.may_have_call(found) and project.interest.takes_values(data):
                takes_values.append(number)
            if index.may_have_fault(found):
                wanted.append(number)
            elif index.names_tool(found):
                is_plain = not strict and values_are_plain(data, index.checked_flags)
                verdict = plain if is_plain else wanted
                verdict.append(number)
        return glance._replace(wanted_by=wanted, plain_for=plain, takes_values_for=takes_values)

    def _find_concerned(self, found: int) -> list[tuple[int, int]]:
        """The seekers to which a file with these texts may matter, each with its own part."""
        concerned = []
        for number, (index, _, _, own_part) in enumerate(self._seekers):
            own = own_part(found)
            if index.may_have_fault(own) or index.may_have_call(own) or index.names_tool(own):
                concerned.append((number, own))
        return concerned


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
