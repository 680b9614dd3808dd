"""Several recipes in one run. Each sees the files as those before it left them.

Each recipe is planned as it would be alone, so the result is that of running one after the other.
Their changes are then put together as changes to the real files, for one diff and one undo.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from patcher.batch import files
from patcher.batch.overlay import Overlay
from patcher.batch.plan import Plan, in_reading_order, make_plan
from patcher.batch.results import FileResult
from patcher.batch.runner import Progress
from patcher.batch.selection import RunOptions
from patcher.engine.findings import Finding
from patcher.engine.mending import Engine
from patcher.rules.rule import Recipe
from patcher.text.changes import Change
from patcher.text.file_kinds import STDIN
from patcher.text.source import Source

# May take changes out of one recipe's results, before the next recipe sees them.
Approval = Callable[[Sequence[FileResult], Recipe], None]


class Turn(NamedTuple):
    """One recipe's part."""

    engine: Engine
    plan: Plan  # on the files as it found them
    findings: set[Finding]  # with the lines of the real files
    left: Overlay


class _Work(NamedTuple):
    """What a recipe would say and do. Lines are those of the real files."""

    findings: set[Finding]
    edited: set[tuple[str, int]]


class _SeparateEdits(FileResult):
    @property
    def edits(self) -> list[Change]:
        """They are not joined, as another recipe's edit may lie between two on one line."""
        return self.changes


class RecipeChain(NamedTuple):
    turns: list[Turn]
    plan: Plan  # of them all, on the real files

    @property
    def name(self) -> str:
        return ",".join(turn.engine.recipe.name for turn in self.turns)

    def maker_of(self, change: Change) -> tuple[Recipe, Change]:
        """The first recipe that has a part in a change, and the change with only its rules."""
        prefix = change.rules[0].partition(" ")[0] + " "
        own = [rule.removeprefix(prefix) for rule in change.rules if rule.startswith(prefix)]
        return self.turns[int(prefix)].engine.recipe, change._replace(rules=tuple(own))

    def speaker_of(self, finding: Finding) -> Recipe:
        """The first recipe that has this message. A failure to write counts as the first's."""
        speakers = [turn for turn in self.turns if finding in turn.findings]
        return (speakers or self.turns)[0].engine.recipe

    def plan_of(self, turn: Turn) -> Plan:
        """What stands of one recipe's own plan: a file may have failed to be written."""
        changed = {result.path for result in self.plan.results if result.changes}
        own = {}
        for result in turn.plan.results:
            changes = result.changes if result.path in changed else []
            own[result.path] = replace(result, findings=[], changes=changes)
        for finding in turn.findings:
            own.setdefault(finding.path, FileResult(finding.path)).findings.append(finding)
        return turn.plan._replace(results=list(own.values()))

    def by_recipe(self) -> list[tuple[Recipe, list[FileResult]]]:
        """The whole plan, with each edit and each message under one recipe."""
        return [(turn.engine.recipe, self._share_of(turn.engine.recipe)) for turn in self.turns]

    def _share_of(self, recipe: Recipe) -> list[FileResult]:
        shares: list[FileResult] = []
        for whole in self.plan.results:
            edits = [edit for maker, edit in map(self.maker_of, whole.edits) if maker is recipe]
            findings = [each for each in whole.findings if self.speaker_of(each) is recipe]
            shares.append(
                _SeparateEdits(
                    whole.path, findings, edits, whole.text, whole.encoding, whole.language
                )
            )
        return shares


class ChainPlanner:
    def __init__(self, paths: Sequence[str], options: RunOptions, progress: Progress) -> None:
        self._paths = paths
        self._options = options
        self._progress = progress

    def plan(self, engines: Sequence[Engine], approve: Approval | None = None) -> RecipeChain:
        """Works out every change, and writes nothing."""
        turns = self._take_turns(engines, Overlay(), approve)
        self._look_back(turns)
        return RecipeChain(turns, _put_together(turns))

    def _take_turns(
        self, engines: Sequence[Engine], state: Overlay, approve: Approval | None = None
    ) -> list[Turn]:
        turns = []
        for number, engine in enumerate(engines):
            plan = self._plan_on(state, engine)
            if approve:
                approve(plan.results, engine.recipe)
            findings = _work_in(plan, state).findings
            state = state.after(plan.results, prefix=f"{number} ")
            turns.append(Turn(engine, plan, findings, state))
        return turns

    def _plan_on(self, state: Overlay, engine: Engine) -> Plan:
        options = self._options._replace(stdin=state.contents.get(STDIN, self._options.stdin))
        with files.as_if_written(state.contents):
            return make_plan(engine, self._paths, options, self._progress)

    def _look_back(self, turns: Sequence[Turn]) -> None:
        """A later recipe may mend what an earlier one reported, or give it new work."""
        end = turns[-1].left
        with_new_work = []
        for turn in turns[:-1]:
            if not _is_touched(turn, end):
                continue
            at_end = _work_in(self._plan_on(end, turn.engine), end)
            if at_end.findings == turn.findings and not at_end.edited:
                continue
            # A warning that came with an edit is in neither of the two, and so it stays.
            before = _work_in(self._plan_on(turn.left, turn.engine), turn.left)
            turn.findings.difference_update(before.findings - at_end.findings)
            turn.findings.update(at_end.findings - before.findings)
            with_new_work += [(turn, place) for place in at_end.edited - before.edited]
        if not with_new_work:
            return

        second_run = self._take_turns([turn.engine for turn in turns], end)[-1].left
        for turn, (path, line) in with_new_work:
            stays = second_run.contents.get(path) == end.contents.get(path)
            turn.findings.add(_new_work(turn.engine.recipe.name, path, line, stays=stays))


def _work_in(plan: Plan, state: Overlay) -> _Work:
    work = _Work(set(), set())
    for result in plan.results:
        work.findings.update(map(state.as_read, result.findings))
        source = Source(result.path, result.text)
        for change in result.changes:
            line = state.line_as_read(result.path, source.line(change.start))
            work.edited.add((result.path, line))
    return work


def _is_touched(turn: Turn, end: Overlay) -> bool:
    """Whether a later recipe changed a file that this one has analysed, or now may."""
    analysed = {result.path for result in turn.plan.results}
    for path, data in end.contents.items():
        if data == turn.left.contents.get(path):
            continue
        if path in analysed or turn.engine.index.search_file(data):
            return True
    return False


def _new_work(recipe: str, path: str, line: int, *, stays: bool) -> Finding:
    """`stays`: a second run would end with the same file."""
    if stays:
        text = f"{recipe} and a later recipe disagree here, and the later one has its way."
        return Finding(path, line, "warning", f"{text} Leave out the one that you do not need.")
    text = f"a later recipe left new work for {recipe} here."
    return Finding(path, line, "unresolved", f"{text} Name {recipe} last, or run this again.")


def _put_together(turns: Sequence[Turn]) -> Plan:
    by_path = {result.path: result for result in turns[-1].left.results()}
    skipped: set[str] = set()
    for turn in turns:
        skipped.update(turn.plan.skipped)
        for result in turn.plan.results:
            whole = by_path.setdefault(result.path, FileResult(result.path))
            whole.absorb(replace(result, findings=[]))
        for finding in turn.findings:
            by_path.setdefault(finding.path, FileResult(finding.path)).findings.append(finding)
    results = [by_path[path] for path in sorted(by_path)]
    for result in results:
        result.findings = in_reading_order(result.findings)

    # What the first recipe only searched as text, a later one may have taken up.
    first = turns[0].plan
    taken_up = len(skipped.union(by_path).intersection(first.unlisted))
    passed_over = first.passed_over - Counter(other=taken_up)
    searched = max(first.searched - taken_up, 0)
    return Plan(results, sorted(skipped.difference(by_path)), passed_over, searched)
