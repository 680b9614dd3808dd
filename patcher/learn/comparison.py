"""Analyses the files on both sides of a fix, and lists how their trees differ."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from keyword import iskeyword

from patcher import limits
from patcher.batch import files
from patcher.engine.whole_tree import WholeAnalysis
from patcher.errors import PatcherError
from patcher.learn.differences.registry import COMPARISONS
from patcher.learn.differences.sides import Side, is_an_unnamed_ini
from patcher.learn.guesses import Difference
from patcher.learn.hand_fix import Contents, HandFix, document
from patcher.learn.pairing import differing_blocks
from patcher.learn.replay import StartFile
from patcher.text.file_kinds import host_language, script_language

_WORD = re.compile(r"[^\W\d]\w*")
_ASSIGNED = re.compile(r"(?m)^([ \t]*)(?:export\s+)?(\w+)\s*[:?+]?=")
_FIRST_WORD_VARIABLE = re.compile(r"""(?m)(?:^|[;&|(]|\btime |\bsudo )[ \t@]*"?\$[{(]?([A-Z]\w*)""")


class Comparer:
    def __init__(self, fix: HandFix) -> None:
        """Raises PatcherError if the fix is in one file, and that does not parse."""
        self._fix = fix
        self._concerns: dict[str, Callable[[str], bool]] = {}
        self._crossing: set[str] = set()  # whose walk goes on into the files that they use
        self._wanted: dict[str, Side] = {}
        self._found: dict[str, tuple[Contents, list[Difference]]] = {}
        users: dict[str, list[str]] = {}
        for path in list(fix.old):
            runs = _changed_runs(path, fix)
            script = document(path, fix.old)
            self._concerns[path] = _has_one_of(_telling_words(runs, script.source.text))
            if script.language != "python":
                self._crossing.add(path)
            try:
                self._start_at(path)
            except PatcherError as error:
                if len(fix.old) == 1 and not fix.findings:
                    raise
                fix.leave_out(path, error)
                continue
            variables = []
            for old_lines, _ in runs:
                for indent, name in _ASSIGNED.findall("\n".join(old_lines)):
                    if script.language != "python" or not indent:  # no other can be imported
                        variables.append(name)
            for user in _users_of(path, variables, fix.neighbours):
                users.setdefault(user, []).extend(variables)
        for user in list(users)[: limits.LEARNT_USERS]:
            self._concerns[user] = _has_one_of(users[user])
            self._crossing.add(user)
            with suppress(PatcherError):  # the user did not name it
                self._start_at(user)

        self.entries = []
        for path, side in self._wanted.items():
            self.entries.append(StartFile(path, path not in fix.old or len(side.tree.sources) > 1))

    def _start_at(self, path: str) -> None:
        fix = self._fix
        old = self._checked_side(path, fix.old, "before", fix.old_paths)
        new = self._wanted[path] = self._checked_side(path, fix.new, "after", fix.shown_as)
        self._found[path] = _read_by(new, fix.old), _between(old, new)
        if new.document.language == "text" and not new.tree.configs:
            fix.notes.append(f"{fix.shown_as.get(path, path)} is of a kind that no rule edits.")

    def _checked_side(
        self, path: str, contents: Contents, when: str, names: Mapping[str, str]
    ) -> Side:
        try:
            side = self._side(path, contents)
            if side.tree.failure:  # of a config, or of a file with code inside it
                raise side.tree.failure
            return side
        except PatcherError as error:
            shown = names.get(error.path, error.path)
            raise PatcherError(f"{when} the fix, {error.text}", shown, error.line) from None

    def _side(self, path: str, contents: Contents) -> Side:
        read = self._fix.reader(contents)
        found = read(path)
        assert found
        script = document(path, {path: found[1]})
        analysis = WholeAnalysis(script, read)
        if path in self._crossing:
            analysis.enter_other_files(self._fix.list_folder)
        context = analysis.context
        holders = {name.upper() for name in _FIRST_WORD_VARIABLE.findall(script.source.text)}
        analysis.context = context._replace(holders=context.holders | holders)
        if script.language == "python":
            analysis.context = analysis.context._replace(concerns=self._concerns[path])
        if is_an_unnamed_ini(script):
            analysis.context = analysis.context._replace(config_formats=lambda path: ["ini"])
        return Side(script, analysis.tree())

    def differences(self, working: Contents) -> list[Difference]:
        """Between the working files and the wanted ones, in the order in which to try them."""
        found = []
        for path, wanted in self._wanted.items():
            read = _read_by(wanted, working)
            if self._found[path][0] != read:
                self._found[path] = read, self._compare(path, working)
            found += self._found[path][1]
        return sorted(found, key=lambda difference: difference.rank)

    def _compare(self, path: str, working: Contents) -> list[Difference]:
        wanted = self._wanted[path]
        if _read_by(wanted, working) == _read_by(wanted, self._fix.new):
            return []
        try:
            return _between(self._side(path, working), wanted)
        except PatcherError:  # only some of a rule's edits were kept
            return []


def _read_by(side: Side, contents: Contents) -> Contents:
    """The changed files that an analysis depends on."""
    return {each.path: contents[each.path] for each in side.tree.sources if each.path in contents}


def _between(old: Side, new: Side) -> list[Difference]:
    found: list[Difference] = []
    for compare in COMPARISONS:
        found += compare(old, new)
    return found


def _changed_runs(path: str, fix: HandFix) -> list[tuple[list[str], list[str]]]:
    """Of lines. An insertion comes with its neighbours, as it may lie inside a statement."""
    old = document(path, fix.old).source.text.split("\n")
    new = document(path, fix.new).source.text.split("\n")
    runs = []
    for block in differing_blocks(old, new):
        margin = 0 if block.old and block.new else 1
        old_lines = old[max(block.old.start - margin, 0) : block.old.stop + margin]
        runs.append((old_lines, new[max(block.new.start - margin, 0) : block.new.stop + margin]))
    return runs


def _telling_words(runs: Sequence[tuple[list[str], list[str]]], text: str) -> set[str]:
    """The rarest of each line, and the rarest that it keeps. They pick the statements to walk."""
    counts = Counter(_WORD.findall(text))
    telling: set[str] = set()
    for old, new in runs:
        kept = set(_WORD.findall("\n".join(old))).intersection(_WORD.findall("\n".join(new)))
        for line in (*old, *new):
            words = [word for word in _WORD.findall(line.partition(" #")[0]) if not iskeyword(word)]
            words.sort(key=counts.__getitem__)
            telling.update(words[:1], [word for word in words if word in kept][:1])
    return telling


def _has_one_of(words: Collection[str]) -> Callable[[str], bool]:
    return lambda code: not set(_WORD.findall(code)).isdisjoint(words)


def _users_of(path: str, variables: Sequence[str], neighbours: Sequence[str]) -> list[str]:
    """The scripts that name this file and one of its changed variables, the nearest first."""
    if not variables:
        return []
    name = os.path.basename(path).removesuffix(".py")
    names_it = re.compile(rb"\b%b\b" % re.escape(os.fsencode(name)))
    uses_one = re.compile(rb"\b(?:%b)\b" % "|".join(variables).encode())
    users = []
    for other in neighbours:
        if other == path or not (script_language(other) or host_language(other) == "makefile"):
            continue
        if path.endswith(".py") != other.endswith(".py"):
            continue
        with suppress(PatcherError):
            data = files.read_bytes(other) or b""
            if names_it.search(data) and uses_one.search(data):
                users.append(other)
    return sorted(users, key=lambda other: os.path.relpath(other, path).count(os.sep))
