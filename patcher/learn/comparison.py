"""Analyses the files on both sides of a fix, and lists how their trees differ."""

import re
from collections.abc import Mapping
from functools import partial

from patcher.engine.whole_tree import WholeAnalysis
from patcher.errors import PatcherError
from patcher.learn.differences.registry import COMPARISONS
from patcher.learn.differences.sides import Side, is_an_unnamed_ini
from patcher.learn.guesses import Difference
from patcher.learn.hand_fix import Contents, HandFix, document
from patcher.learn.replay import StartFile
from patcher.learn.scope import files_to_analyse, has_one_of

_FIRST_WORD_VARIABLE = re.compile(r"""(?m)(?:^|[;&|(]|\btime |\bsudo )[ \t@]*"?\$[{(]?([A-Z]\w*)""")


class Comparer:
    def __init__(self, fix: HandFix) -> None:
        """Raises PatcherError if the fix is in one file, and that does not parse."""
        self._fix = fix
        self._words = files_to_analyse(fix)
        self._wanted: dict[str, Side] = {}
        self._found: dict[str, tuple[Contents, list[Difference]]] = {}
        self.starts: list[StartFile] = []
        for path in self._words:
            try:
                self._start_at(path)
            except PatcherError as error:
                if list(fix.old) == [path] and not fix.findings:
                    raise
                if path in fix.old:  # any other is none of the user's concern
                    fix.leave_out(path, error)

    def _start_at(self, path: str) -> None:
        fix = self._fix
        old = self._checked_side(path, fix.old, "before", fix.old_paths)
        new = self._wanted[path] = self._checked_side(path, fix.new, "after", fix.shown_as)
        self._found[path] = _read_by(new, fix.old), _between(old, new)
        self.starts.append(StartFile(path, path not in fix.old or len(new.tree.sources) > 1))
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
        # From a changed program, the walk of all that it imports would take too long.
        if script.language != "python" or path not in self._fix.old:
            analysis.enter_other_files(self._fix.list_folder)
        context = analysis.context
        holders = {name.upper() for name in _FIRST_WORD_VARIABLE.findall(script.source.text)}
        context = context._replace(holders=context.holders | holders)
        if script.language == "python":
            context = context._replace(concerns=partial(has_one_of, self._words[path]))
        if is_an_unnamed_ini(script):
            context = context._replace(config_formats=lambda path: ["ini"])
        analysis.context = context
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
