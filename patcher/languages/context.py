"""What a front end needs besides the script."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from patcher.languages.project.project import Project
from patcher.languages.project.project_file import ProjectFile
from patcher.text.changes import Change
from patcher.text.ranges import Range
from patcher.text.source import Source
from patcher.tree.board import Board
from patcher.tree.nodes import ApiUse, Call, Program


def _always(anything: object) -> bool:
    return True


def _never(anything: object) -> bool:
    return False


def _no_file(path: str) -> None:
    return None


class Revision(NamedTuple):
    """How a script came from one that was analysed before. Offsets are those of the old text."""

    text: str
    idle: Sequence[Range]  # from its tree
    changes: Sequence[Change]  # in order


class Context(NamedTuple):
    load: Callable[[str], Source | None] = _no_file  # another file, if it is there
    is_named: Callable[[str], bool] = _always  # whether the run may write the file at this path
    as_text: Collection[str] = ()  # hosts whose code is of no concern, by their paths
    board: Board = Board()
    holders: frozenset[str] = frozenset()  # variables that usually hold a tool, in upper case
    watches: Callable[[Call | ApiUse], bool] = _always  # whether a rule is about this call
    is_a_tool: Callable[[Program], bool] = _never  # that a rule is about
    # Whether a piece of code has text from which a rule's work may start. None: walk all the code.
    concerns: Callable[[str], bool] | None = None
    # The same for the statements of one Python file, going by that file's text.
    concerns_in_python: Callable[[str], Callable[[str], bool]] | None = None
    # The formats in which rules on keys read a file of this name. None: there is no such rule.
    config_formats: Callable[[str], Sequence[str]] | None = None
    has_releases: bool = False  # a rule spares code that is kept for an older release
    has_patterns: bool = False  # a rule asks for the value of any expression, and for its type
    # The dotted names that rules spell. A Python statement that may use one is walked.
    dotted_names: Collection[str] = ()
    # Whether those names are all that the rules ask of a Python file, going by its text.
    asks_only_names: Callable[[str], bool] = _never
    only_names: bool = False  # its answer, for the Python file that is being analysed
    may_try_less: bool = False  # it may leave out more, and say so in the tree's `only_sure_in`
    walks_every_call: bool = False  # also those that seem only to repeat the one before
    revision: Revision | None = None
    project: Project | None = None  # None: no other file is run or imported
    leads: Sequence[ProjectFile] = ()  # the files through which the script may reach a rule's call
    opened: Mapping[str, Collection[str]] = {}  # more names to read, by their modules' paths

    def for_python(self, text: str) -> "Context":
        if not self.concerns or not self.concerns_in_python:
            return self
        return self._replace(concerns=self.concerns_in_python(text))
