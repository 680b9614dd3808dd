"""Code that may be a pattern's, and that no rule has mended or reported."""

from patcher.engine.findings import Report
from patcher.engine.snapshot import Snapshot
from patcher.engine.verdicts import Verdicts
from patcher.tree.guards import is_for_board
from patcher.tree.nodes import Tree


def report_near_matches(tree: Tree, snapshot: Snapshot, report: Report) -> None:
    context = snapshot.job.context
    for rule in snapshot.rules:
        targets = []
        for target in rule.selector.doubtful(tree):
            if is_for_board(target.guards) and not report.has_spoken_of(target.span):
                targets.append(target)
        sifted = rule.conditions.sift(targets, context.board).targets if targets else []
        if sifted:
            Verdicts(rule, report, context).judge(list(rule.action.propose(sifted)))
