"""Many recipes on the same files, each as if it ran alone. Nothing is written.

They share the listing of the folders, one search of each file, and one job for each file to parse.
"""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from patcher.batch import files
from patcher.batch.joint_search import JointSearch
from patcher.batch.plan import Plan, Planner, RunOptions, no_progress, select, sort_by_kind
from patcher.batch.runner import GroupResult, Progress, Runner, died, spread
from patcher.batch.skipping import Seeker, skim
from patcher.engine.mending import Engine


class _FileJob(NamedTuple):
    path: str
    numbers: list[int]  # of the recipes that want it parsed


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
    selection = select(engines[0].index, paths, options)
    kinds = sort_by_kind(selection, engines[0].index)
    joint = JointSearch([engine.index.in_files for engine in engines])
    list_folder = cache(files.list_folder)
    seekers = []
    for engine in engines:
        project = engine.project(files.read, list_folder)
        own_part = joint.reader_for(engine.index.in_files)
        seekers.append(Seeker(engine.index, project, options.strict, own_part))

    scripts, hosts = kinds.scripts, kinds.hosts
    skims = skim(scripts, hosts, selection, seekers, joint.search, options.jobs, progress)
    planners = []
    for engine, seeker, skimmed in zip(engines, seekers, skims, strict=True):
        planners.append(Planner(engine, seeker.project, kinds, skimmed, options, progress))
    return planners


def _each_file_alone(
    planners: Sequence[Planner], processes: int | None, progress: Progress
) -> list[list[GroupResult]]:
    """For each planner, a result for each file that it wants."""
    jobs: dict[str, _FileJob] = {}
    languages = []
    for number, planner in enumerate(planners):
        for path in planner.wanted:
            jobs.setdefault(path, _FileJob(path, [])).numbers.append(number)
            languages.append(planner.runner.language_of(path))

    do_job = partial(_do_job, [planner.runner for planner in planners])
    answers = spread(do_job, sorted(jobs.values()), languages, processes, _died)
    results: list[list[GroupResult]] = [[] for _ in planners]
    for done, answer in enumerate(answers, 1):
        progress("reading", done, len(jobs))
        for number, result in answer.items():
            results[number].append(result)
    return results


def _do_job(runners: Sequence[Runner], job: _FileJob) -> dict[int, GroupResult]:
    return {number: runners[number].mend([job.path]) for number in job.numbers}


def _died(job: _FileJob) -> dict[int, GroupResult]:
    return {number: died([job.path]) for number in job.numbers}
