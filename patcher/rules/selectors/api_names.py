"""Globs of names in a Python library, like pkg.Class().method. Three selectors use them."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from patcher.rules.needed_text import Clause, NeededText, OneOf, fixed_part, one_of
from patcher.tree.nodes import ApiUse


class MatchedUse(NamedTuple):
    use: ApiUse
    label: str
    is_unsure: bool  # it has the name, but on an object of unknown type


class ApiNames:
    def __init__(self, globs: Sequence[str]) -> None:
        self._globs = globs
        self.parts: list[str] = []
        for glob in globs:
            self.parts += filter(None, map(fixed_part, _steps(glob)))

    def matches(self, uses: Iterable[ApiUse]) -> Iterator[MatchedUse]:
        for use in uses:
            sure = [glob for glob in self._globs if _is(use, glob)]
            globs = sure or [glob for glob in self._globs if _may_be(use, glob)]
            if globs:
                yield MatchedUse(use, globs[0].rpartition(".")[2], is_unsure=not sure)

    def needed_text(self) -> NeededText:
        """The last name is written at the use, or in the import that gives it another."""
        last_names = []
        for_a_fault: list[Clause] = []
        for glob in self._globs:
            steps = _steps(glob)
            last_names.append(_as_a_name(steps[-1]))
            first_texts = list(filter(None, map(fixed_part, steps[:2])))
            for_a_fault.append([one_of(first_texts[:1] or [""]), last_names[-1]])
        return NeededText(for_a_fault, [[name] for name in last_names], last_names)

    def shown(self) -> list[str]:
        return [glob for glob in self._globs if not glob.startswith("*")]


def _steps(glob: str) -> list[str]:
    return [step.replace("()", "") for step in glob.split(".")]


def _as_a_name(step: str) -> OneOf:
    fixed = fixed_part(step)
    return one_of([fixed], whole_word=fixed == step)


def _is(use: ApiUse, glob: str) -> bool:
    return any(fnmatchcase(name, glob) for name in use.names)


def _may_be(use: ApiUse, glob: str) -> bool:
    """An object of unknown type may be the library's, in a file that uses the library."""
    library = glob.partition(".")[0].strip("*")
    ending = "." + glob.rpartition(".")[2]
    for name in use.names:
        is_from_another_library = "()" in name and not name.startswith(library)
        if name.endswith(ending) and (name.startswith("?") or is_from_another_library):
            return bool(library) and library in use.span.source.text
    return False
