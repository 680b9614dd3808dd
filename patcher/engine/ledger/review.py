"""Going through the ledger, for one script with the files that it sources, or for plain text."""

from collections.abc import Iterable

from patcher.engine.findings import Report
from patcher.engine.ledger.accounts import Accounts, HostText, ScriptText, SpanSet
from patcher.engine.ledger.near_matches import report_near_matches
from patcher.engine.ledger.sightings import patterns_last, report_sightings
from patcher.engine.ledger.stray_flags import StrayFlags
from patcher.engine.ledger.stray_values import StrayValues
from patcher.engine.snapshot import Snapshot
from patcher.engine.values_read import spans_read, written_spans
from patcher.languages.context import Context
from patcher.languages.rough.text import RoughPython, RoughText
from patcher.rules.rule import Rule
from patcher.rules.targets import tool_calls
from patcher.text.file_kinds import script_language
from patcher.text.notebooks import without_outputs
from patcher.text.source import Source, Span
from patcher.tree.board import Board
from patcher.tree.nodes import CodeRegion, Tree


def review_plain_text(source: Source, rules: Iterable[Rule], board: Board, report: Report) -> None:
    is_python = script_language(source.path) == "python"
    rough = RoughPython(source) if is_python else RoughText(without_outputs(source))
    for rule in patterns_last(rules):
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
    report_near_matches(tree, snapshot, report)

    context = snapshot.job.context
    why = _why_not_edited(tree)
    hosts = [each for each in tree.sources if each in tree.hosts and context.is_named(each.path)]
    codes = _codes(tree, language, context)
    texts: dict[object, list[RoughText]] = {}  # the rules on one tool share theirs
    for rule in patterns_last(snapshot.rules):
        reader = rule.selector.tool or rule
        if reader not in texts:
            seen = SpanSet(_looked_at(rule, tree, snapshot))
            texts[reader] = [ScriptText(code, accounts, seen) for code in codes]
            texts[reader] += [HostText(host, accounts, seen) for host in hosts]
        for rough in texts[reader]:
            report_sightings(rule, rough, context.board, why, report)


def _why_not_edited(tree: Tree) -> str:
    if tree.failure:
        return "this file does not parse"
    if tree.hosts and not tree.regions and not tree.configs:
        return "this is not written where patcher looks for code"
    return "this text was not followed"


def _codes(tree: Tree, language: str, context: Context) -> list[CodeRegion]:
    """The scripts, and the regions in which a rule may find something."""
    codes = []
    for source in (tree.sources[0], *tree.sourced):
        if source not in tree.hosts:
            codes.append(CodeRegion(source, language == "python" and source is tree.sources[0]))
    for region in tree.regions:
        if not context.concerns or context.concerns(region.text.text):
            codes.append(region)
    return [code for code in codes if context.is_named(code.text.path)]


def _looked_at(rule: Rule, tree: Tree, snapshot: Snapshot) -> list[Span]:
    if not rule.selector.tool:
        return spans_read(rule, snapshot.targets(rule, tree))
    return written_spans([on.call.words for on in tool_calls(tree, rule.selector.tool)], deep=False)
