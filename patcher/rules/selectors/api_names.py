"""Globs of names in a Python library, like pkg.Class().method. Three selectors use them."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from patcher.recipe.keys import Key
from patcher.rules.needed_text import Clause, NeededText, OneOf, fixed_part, one_of
from patcher.rules.selectors.function_text import (
    start_of_a_dotted_name,
    ways_to_spell,
    with_usual_aliases,
)
from patcher.rules.targets import Rival
from patcher.tree.nodes import ApiUse, Tree

LIBRARY_ONLY = Key(
    bool | None, "Whether the name is the library's alone, and so counts on any object", None
)
_OTHER_OBJECTS = Rival("other objects reach this line too, which may not be the library's")
_OF_A_CLASS = re.compile(r"\.[A-Z]\w*\(\)\.\w+\Z")
_OF_A_MODULE = re.compile(r"\w+(\.\w+)+", re.ASCII)


class MatchedUse(NamedTuple):
    use: ApiUse
    label: str
    is_unsure: bool  # it has the name, but on an object of unknown type
    rival: Rival | None = None


class ApiNames:
    def __init__(self, key: str, written: Mapping[str, Any], aliases: Sequence[str]) -> None:
        self._aliases = [f"{alias}." for alias in aliases]
        self._short_names = aliases
        self._globs: Sequence[str] = written[key]
        self._is_library_only: bool | None = written["library-only"]
        # Then the file's imports show each use, and no value has to be followed to find it.
        self.are_only_imported = self._is_library_only is False and all(
            map(_OF_A_MODULE.fullmatch, self._globs)
        )
        self.dotted_names = (
            with_usual_aliases(self._globs, aliases) if self.are_only_imported else []
        )
        self._globs_by_name: dict[str, list[str]] = {}
        self.last_steps = list(dict.fromkeys(_steps(glob)[-1] for glob in self._globs))
        self.parts: list[str] = []
        for glob in self._globs:
            self.parts += filter(None, map(fixed_part, _steps(glob)))

    def matches(self, uses: Sequence[ApiUse], tree: Tree) -> Iterator[MatchedUse]:
        matched = list(filter(None, map(self._match, uses)))
        if not matched:
            return
        sure = {each.use for each in matched if not each.is_unsure}
        with_others = tree.own_uses.union(use.span for use in uses if use not in sure)
        for each in matched:
            if each.use in sure and each.use.span in with_others:
                each = each._replace(rival=_OTHER_OBJECTS)
            yield each

    def _match(self, use: ApiUse) -> MatchedUse | None:
        unsure = None
        for name in use.names:
            label = name.rpartition(".")[2]
            for glob in self._globs_ending_in(label):
                if fnmatchcase(name, glob):
                    return MatchedUse(use, label, is_unsure=False)
                if _steps(glob)[-1] == label and self._may_be(use, name, glob):
                    unsure = MatchedUse(use, label, is_unsure=True)
            if self._globs_ending_in(label) and self.is_spelled_out(use):
                unsure = MatchedUse(use, label, is_unsure=True)
        return unsure

    def is_spelled_out(self, use: ApiUse) -> bool:
        """As `kit.load(a)` is, also where `kit` comes from `import *` or is not imported."""
        for glob in filter(_OF_A_MODULE.fullmatch, self._globs):
            library, _, rest = glob.partition(".")
            for root in (library, *self._short_names):
                is_written = use.span.source.text.startswith(f"{root}.{rest}(", use.span.start)
                if is_written and use.names[0].endswith(f".{root}.{rest}"):
                    return True
        return False

    def _globs_ending_in(self, label: str) -> list[str]:
        """Most uses have none, and so cost one look-up."""
        if label not in self._globs_by_name:
            fitting = []
            for glob in self._globs:
                last = glob.rpartition(".")[2]
                if "*" in last or fnmatchcase(label, last):
                    fitting.append(glob)
            self._globs_by_name[label] = fitting
        return self._globs_by_name[label]

    def _may_be(self, use: ApiUse, name: str, glob: str) -> bool:
        """Whether an object whose type is not known may be the library's."""
        library = glob.partition(".")[0].strip("*")
        if not library or name.startswith(library):
            return False
        if self._is_library_only is False or use.is_likely_own:
            return False
        is_an_object = name.startswith("?") or "()" in name
        if is_an_object and any(each in use.span.source.text for each in (library, *self._aliases)):
            return True
        is_standard = not is_an_object and name.partition(".")[0] in sys.stdlib_module_names
        return bool(self._is_library_only) and not is_standard and not _OF_A_CLASS.search(name)

    def needed_text(self) -> NeededText:
        """The last name is written at the use, or in the import that gives it another."""
        last_names = []
        for_a_fault: list[Clause] = []
        for_a_target: list[Clause] = []
        for glob in self._globs:
            steps = _written_steps(glob)
            last_names.append(_as_a_name(steps[-1]))
            written = last_names[-1]
            is_a_member = "()" in glob or ".*." in glob
            if is_a_member and steps[-1].isidentifier():  # it follows a dot, or is a string
                written = one_of(sign + steps[-1] for sign in ".\"'")
            if self.are_only_imported:
                last_names[-1] = start_of_a_dotted_name(glob, self._short_names)
            origin = self._text_of_origin(steps)
            for_a_target.append([origin, written])
            if self._is_library_only is False and _OF_A_MODULE.fullmatch(glob):
                for_a_fault += ways_to_spell(glob, origin, self._short_names)
            elif self._is_library_only is False:
                for_a_fault.append([origin, written, *_text_of_makers(steps)])
            else:
                for_a_fault.append([origin, written])
        return NeededText(for_a_fault, for_a_target, last_names)

    def _text_of_origin(self, steps: Sequence[str]) -> OneOf:
        """The library's name or, where a glob leaves that open, the step after it."""
        if self._is_library_only:
            return one_of([""])
        library = fixed_part(steps[0])
        if library:
            return one_of([library, *self._aliases])
        return one_of(map(fixed_part, steps[1:2] or [""]))

    def shown(self) -> list[str]:
        return [glob for glob in self._globs if not glob.startswith("*")] or list(self._globs)


def _steps(glob: str) -> list[str]:
    return [step.replace("()", "") for step in glob.split(".")]


def _written_steps(glob: str) -> list[str]:
    """`len(x)` and `x["a"]` do not spell the names of the methods that they call."""
    steps = _steps(glob)
    if len(steps) > 1 and steps[-1] in ("__len__", "__getitem__"):
        steps.pop()
    return steps


def _text_of_makers(steps: Sequence[str]) -> list[OneOf]:
    """An object is known by the steps that made it, so the file that uses it spells them."""
    spelled = [step for step in steps[1:-1] if not step.startswith("__")]
    return [_as_a_name(step) for step in spelled if fixed_part(step)]


def _as_a_name(step: str) -> OneOf:
    fixed = fixed_part(step)
    return one_of([fixed], whole_word=fixed == step)
