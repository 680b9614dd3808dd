"""Many recipes on the same files, each as if it ran alone. Nothing is written.

They share the listing of the folders, one search of each file, and as far as they can its
analysis.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache, lru_cache, partial

from patcher.batch import files
from patcher.batch.joint_search import JointSearch
from patcher.batch.plan import Plan, Planner, no_progress, sort_by_kind
from patcher.batch.runner import GroupResult, Progress, mend_all
from patcher.batch.selection import RunOptions, select
from patcher.batch.skipping import SearchParty, Seeker, skim
from patcher.engine.mending import Engine
from patcher.engine.shared_analysis import SharedAnalysis, route_of
from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.project.links import ScriptsNamed
from patcher.recipe.model import Chips
from patcher.rules.rule import Recipe, Rule
from patcher.text.notebooks import searchable_bytes


def survey(
    engines: Sequence[Engine],
    paths: Iterable[str],
    options: RunOptions,
    progress: Progress = no_progress,
) -> list[Plan]:
    """For each engine, what `make_plan` gives."""
    paths = list(paths)
    # A recipe's globs decide which files are code to it.
    alike: dict[tuple[frozenset[str], frozenset[str]], list[Engine]] = {}
    for engine in engines:
        globs = frozenset(engine.index.file_globs), frozenset(engine.index.config_globs)
        alike.setdefault(globs, []).append(engine)

    plans: dict[Engine, Plan] = {}
    for group in alike.values():
        planners = _planners(group, paths, options, progress)
        alone = _each_file_alone(planners, options.jobs, progress)
        for engine, planner, results in zip(group, planners, alone, strict=True):
            plans[engine] = planner.finish(results)
    return [plans[engine] for engine in engines]


def _planners(
    engines: Sequence[Engine], paths: Sequence[str], options: RunOptions, progress: Progress
) -> list[Planner]:
    selection = select(engines[0].index.file_globs, paths, options)
    kinds = sort_by_kind(selection, engines[0].index)
    joint = JointSearch([engine.index.in_files for engine in engines])
    list_folder = cache(files.list_folder)
    scripts_named: ScriptsNamed = {}
    seekers = []
    for engine in engines:
        project = engine.project(files.read, list_folder, scripts_named)
        own_part = joint.reader_for(engine.index.in_files)
        seekers.append(Seeker(engine.index, project, options.strict, own_part))

    # With no rules it takes no module for a library, and so it sees every link.
    project = _engine_of([]).project(files.read, list_folder, scripts_named)
    party = SearchParty(seekers, joint.search, project)
    skims = skim(kinds.scripts, kinds.hosts, selection, party, options.jobs, progress)
    planners = []
    for engine, seeker, skimmed in zip(engines, seekers, skims, strict=True):
        planners.append(Planner(engine, seeker.project, kinds, skimmed, options, progress))
    return planners


def _each_file_alone(
    planners: Sequence[Planner], jobs: int | None, progress: Progress
) -> list[list[GroupResult]]:
    """For each planner, a result for each file that it wants."""
    team = _Team(planners)
    groups = [[path] for path in sorted(team.wanting)]
    results: list[list[GroupResult]] = [[] for _ in planners]
    for answer in mend_all(team, groups, planners[0].runner.setting.project, jobs, progress):
        for number, result in answer.items():
            results[number].append(result)
    return results


class _Team:
    """Takes a file through all the recipes that want it. Those are given by their numbers."""

    def __init__(self, planners: Sequence[Planner]) -> None:
        self._runners = [planner.runner for planner in planners]
        self.wanting: dict[str, list[int]] = {}
        for number, planner in enumerate(planners):
            for path in planner.wanted:
                self.wanting.setdefault(path, []).append(number)
        self._joint_context = lru_cache(maxsize=64)(self._make_joint_context)

    def mend(self, scripts: Sequence[str]) -> dict[int, GroupResult]:
        results = {}
        for numbers in self._parties(scripts[0]):
            joint_context = partial(self._joint_context, tuple(numbers))
            shared = SharedAnalysis(joint_context) if len(numbers) > 1 else None
            for number in numbers:
                results[number] = self._runners[number].mend(scripts, shared)
        return results

    def died(self, scripts: Sequence[str]) -> dict[int, GroupResult]:
        return {each: self._runners[each].died(scripts) for each in self.wanting[scripts[0]]}

    def needs_no_analysis(self, scripts: Sequence[str]) -> bool:
        runners = [self._runners[number] for number in self.wanting[scripts[0]]]
        return all(runner.needs_no_analysis(scripts) for runner in runners)

    def languages_of(self, scripts: Sequence[str]) -> list[str]:
        return self._runners[self.wanting[scripts[0]][0]].languages_of(scripts)

    def _parties(self, path: str) -> list[list[int]]:
        """Recipes can share an analysis if they follow the script into the same other files."""
        numbers = self.wanting[path]
        if len(numbers) == 1:
            return [numbers]
        try:
            data = searchable_bytes(path, files.read_bytes(path) or b"")
        except PatcherError:  # each of them will say so
            data = b""
        parties: dict[Hashable, list[int]] = {}
        for number in numbers:
            runner = self._runners[number]
            key: Hashable = number
            if runner.setting.project and _may_share(runner.engine):
                key = route_of(runner.setting.project.leads(path, data))
            parties.setdefault(key, []).append(number)
        return list(parties.values())

    def _make_joint_context(self, numbers: tuple[int, ...]) -> Context:
        rules = []
        for number in numbers:
            rules += self._runners[number].engine.recipe.rules
        return _engine_of(rules).context


def _engine_of(rules: list[Rule]) -> Engine:
    return Engine(Recipe("", rules, {}, [], Chips()))


def _may_share(engine: Engine) -> bool:
    """A board decides which way a walk goes, and a glob how a file is read."""
    chips, index = engine.recipe.chips, engine.index
    is_for_a_board = engine.board.is_known or chips.pattern
    return not is_for_a_board and not index.file_globs and not index.config_globs
