"""Going through the ledger, for one script with the files that it sources, or for plain text."""

from collections.abc import Iterable

from patcher.engine.findings import Report
from patcher.engine.ledger.accounts import Accounts, ScriptText, SpanSet
from patcher.engine.ledger.sightings import report_sightings
from patcher.engine.ledger.stray_flags import StrayFlags
from patcher.engine.ledger.stray_values import StrayValues
from patcher.engine.snapshot import Snapshot
from patcher.engine.values_read import spans_read, written_spans
from patcher.languages.rough.text import RoughText
from patcher.rules.rule import Rule
from patcher.rules.targets import tool_calls
from patcher.text.source import Source, Span
from patcher.tree.board import Board
from patcher.tree.nodes import Tree


def review_plain_text(source: Source, rules: Iterable[Rule], board: Board, report: Report) -> None:
    rough = RoughText(source)
    for rule in rules:
        report_sightings(rule, rough, board, "this kind of file is not edited", report)


def review_script(tree: Tree, snapshot: Snapshot, language: str, report: Report) -> None:
    accounts = Accounts(tree)
    strays = []
    for rule in snapshot.rules:
        strays.append(StrayValues(rule, accounts, snapshot.targets(rule, tree), report))
    for values in strays:
        fault = values.rule.selector.fault()
        if fault:
            StrayFlags(fault, values).report()
        values.report()

    context = snapshot.job.context
    named = [source for source in tree.sources if context.is_named(source.path)]
    texts: dict[object, list[ScriptText]] = {}  # the rules on one tool share theirs
    for rule in snapshot.rules:
        reader = rule.selector.tool or rule
        if reader not in texts:
            seen = SpanSet(_looked_at(rule, tree, snapshot))
            texts[reader] = [ScriptText(source, accounts, seen, language) for source in named]
        for rough in texts[reader]:
            report_sightings(rule, rough, context.board, "this text was not followed", report)


def _looked_at(rule: Rule, tree: Tree, snapshot: Snapshot) -> list[Span]:
    if not rule.selector.tool:
        return spans_read(rule, snapshot.targets(rule, tree))
    return written_spans([on.call.words for on in tool_calls(tree, rule.selector.tool)], deep=False)
