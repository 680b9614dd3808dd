"""One analysis of a file, for several recipes that have to parse it.

It walks what any of them needs, as the analysis of one recipe does for all its rules. What it asks
about other files may depend on the recipe, so each question is noted with its answer, and the tree
stands only for a recipe that gets the same answers.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial
from typing import Any, cast

from patcher.engine.trial import TrialFailed
from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.front_ends import analyse
from patcher.languages.project.project import Project
from patcher.languages.project.project_file import ProjectFile
from patcher.text.documents import Document, decode
from patcher.tree.nodes import Tree


def route_of(leads: Iterable[ProjectFile]) -> Hashable:
    """All that a walk goes by when it enters these files. Only recipes with one route can share."""
    stops = set()
    for lead in leads:
        for file in lead.with_all_leads(only_modules=False):
            onward = tuple(each.path for each in file.leads)
            stops.add((lead.path, file.path, frozenset(file.leading_names), onward))
    return frozenset(stops)


class SharedAnalysis:
    def __init__(self, joint_context: Callable[[], Context]) -> None:
        """`joint_context` gives that of a recipe with the rules of them all."""
        self._joint_context = joint_context
        self.decode = cache(decode)  # so that they all have the tree's own `Source`
        self.tree: Tree | None = None
        self._has_failed = False
        self._answers: dict[tuple[str, tuple[object, ...]], object] = {}
        self._borrower = Context()  # of the recipe that has the tree now

    def tree_for(self, document: Document, own: Context) -> Tree:
        """Raises TrialFailed if the recipe has to start again, with an analysis of its own."""
        self._borrower = own
        if not self.tree and not self._has_failed:
            self._analyse(document, own)
        if not self.tree or self._has_failed or not self._answers_alike():
            raise TrialFailed
        return self.tree

    def _analyse(self, document: Document, own: Context) -> None:
        assert own.project
        context = self._joint_context()._replace(
            load=partial(self.ask, "load"),
            is_a_tool=partial(self.ask, "is_a_tool"),
            is_named=own.is_named,
            may_try_less=own.may_try_less,
            project=cast(Project, _Relay(self, own.project)),
            leads=own.leads,
        )
        try:
            self.tree = analyse(document.source, document.language, context)
        except (PatcherError, RecursionError, MemoryError):
            self._has_failed = True  # the code at fault may be of no concern to some of them

    def ask(self, question: str, *arguments: object) -> Any:
        """Patterns go on asking after the walk, and the tree may keep what they learn."""
        try:
            answer = self._answer(question, arguments)
        except PatcherError:  # there is no answer to compare
            self._has_failed = True
            raise
        self._answers[question, arguments] = _comparable(answer)
        return answer

    def _answer(self, question: str, arguments: tuple[object, ...]) -> object:
        asked = self._borrower if question in Context._fields else self._borrower.project
        return getattr(asked, question)(*arguments)

    def _answers_alike(self) -> bool:
        for (question, arguments), answer in self._answers.items():
            if _comparable(self._answer(question, arguments)) != answer:
                return False
        return True


def _comparable(answer: object) -> object:
    return route_of([answer]) if isinstance(answer, ProjectFile) else answer


class _Relay:
    """It stands in for the project of the recipe that has the tree."""

    def __init__(self, shared: SharedAnalysis, project: Project) -> None:
        self._shared = shared
        self.folders = project.folders  # they are the same to every recipe

    def is_worth_entering(self, path: str, texts_so_far: Iterable[str]) -> bool:
        return bool(self._shared.ask("is_worth_entering", path, tuple(texts_so_far)))

    def __getattr__(self, question: str) -> object:
        return partial(self._shared.ask, question)
