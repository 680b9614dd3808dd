"""Scripts that read the same file have to agree on what becomes of it.

Where they do not, they are mended together. A file may have a thousand users, so those are not all
put into one job: a few that stand for every proposed change make the core, and each of the others
is checked beside that core, in small jobs that can run side by side.
"""

from collections.abc import Callable, Collection, Mapping, Sequence

from patcher.batch.runner import GroupResult
from patcher.text.changes import Change

Run = Callable[[Sequence[Sequence[str]]], list[GroupResult]]
_Outcome = dict[str, tuple[Change, ...]]  # of each file that a job read, and may write
SHARE = 16  # scripts that are checked in one job
_ROUNDS = 4  # times that the core may grow, before all become one job


def settle(
    alone: Sequence[GroupResult], readers: Mapping[str, Collection[str]], run: Run
) -> list[GroupResult]:
    """`readers`: scripts that have yet to be analysed with some file, and those files."""
    results = {each.scripts[0]: each for each in _without_sourced(alone)}
    outcomes = {script: _outcome(result) for script, result in results.items()}
    for script, paths in readers.items():
        for path in paths:
            outcomes.setdefault(script, {}).setdefault(path, ())

    groups = _disputing(outcomes)
    small = [group for group in groups if len(group) <= SHARE]
    settled = run(small)
    for group in groups:
        if len(group) > SHARE:
            settled += _settle_large(group, outcomes, results, run)
    in_groups = set().union(*groups)
    return [result for script, result in results.items() if script not in in_groups] + settled


def _without_sourced(alone: Sequence[GroupResult]) -> list[GroupResult]:
    """A file that is sourced is seen through that script. Of a circle of them, one is kept."""
    kept: dict[str, GroupResult] = {}
    seen: set[str] = set()
    for result in sorted(alone, key=lambda each: each.scripts[0]):
        if result.scripts[0] not in seen:
            kept[result.scripts[0]] = result
            seen.update(result.sourced)
            for path in result.sourced:
                kept.pop(path, None)
    return list(kept.values())


def _outcome(result: GroupResult) -> _Outcome:
    outcome: _Outcome = dict.fromkeys(result.writable, ())
    for file in result.results:
        if file.changes:
            outcome[file.path] = tuple(file.changes)
    return outcome


def _disputing(outcomes: Mapping[str, _Outcome]) -> list[list[str]]:
    """The scripts that are tied by files with changes, where some file has several versions."""
    users: dict[str, list[str]] = {}
    versions: dict[str, set[tuple[Change, ...]]] = {}
    for script, outcome in outcomes.items():
        for path, changes in outcome.items():
            users.setdefault(path, []).append(script)
            versions.setdefault(path, set()).add(changes)

    groups = []
    for disputed in sorted(path for path in versions if len(versions[path]) > 1):
        group: set[str] = set()
        waiting = [disputed]
        while waiting:
            for script in set(users.pop(waiting.pop(), ())) - group:
                group.add(script)
                waiting += [path for path in outcomes[script] if any(versions[path])]
        if group:
            groups.append(sorted(group))
    return groups


def _settle_large(
    group: Sequence[str],
    outcomes: Mapping[str, _Outcome],
    alone: Mapping[str, GroupResult],
    run: Run,
) -> list[GroupResult]:
    shared = _read_by_several(group, outcomes)
    core = _core(group, outcomes, shared)
    for _ in range(_ROUNDS):
        [verdict] = run([sorted(core)])
        decided = {path: _outcome(verdict).get(path, ()) for path in shared}
        others = [script for script in group if script not in core]
        content = [each for each in others if each in alone and _agrees(outcomes[each], decided)]
        to_check = sorted(set(others).difference(content))
        size = max(SHARE, len(core))
        shares = [to_check[start : start + size] for start in range(0, len(to_check), size)]
        checked = run([sorted([*core, *share]) for share in shares])
        dissenting = [each for each in checked if not _agrees(_outcome(each), decided)]
        if not dissenting:
            return [verdict, *checked, *(alone[script] for script in content)]
        core.update(min(list(each.scripts) for each in dissenting))
    return run([group])


def _read_by_several(group: Sequence[str], outcomes: Mapping[str, _Outcome]) -> set[str]:
    seen: set[str] = set()
    shared: set[str] = set()
    for script in group:
        shared |= seen.intersection(outcomes[script])
        seen.update(outcomes[script])
    return shared


def _core(group: Sequence[str], outcomes: Mapping[str, _Outcome], shared: set[str]) -> set[str]:
    """For each change to a shared file, the first script that wants it."""
    wanted_by: dict[tuple[str, Change], str] = {}
    for script in group:
        for path in shared.intersection(outcomes[script]):
            for change in outcomes[script][path]:
                wanted_by.setdefault((path, change), script)
    return set(wanted_by.values())


def _agrees(outcome: _Outcome, decided: _Outcome) -> bool:
    return all(decided.get(path, changes) == changes for path, changes in outcome.items())
