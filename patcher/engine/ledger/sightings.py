"""Faults that are known only from their text. They are warnings."""

from collections.abc import Iterable

from patcher.engine.findings import Report
from patcher.languages.rough.text import RoughText, TooManyMentions
from patcher.rules.actions.proposals import Remark, Unseen
from patcher.rules.rule import Rule
from patcher.tree.board import Board

_TOO_MANY = (
    "this file names what the recipe looks for too often to be checked in full. "
    "Check it by hand, or leave it out with --exclude."
)


def patterns_last(rules: Iterable[Rule]) -> list[Rule]:
    return sorted(rules, key=lambda rule: rule.selector.has_patterns)


def report_sightings(rule: Rule, rough: RoughText, board: Board, why: str, report: Report) -> None:
    """`why` says why the place was not edited."""
    try:
        sighted = list(rule.selector.sight(rough))
    except TooManyMentions:
        report.add(rough.span(0, 0), "warning", _TOO_MANY)
        return
    # A pattern is only one form of a name, of which another rule may have said all.
    if rule.selector.has_patterns:
        sighted = [target for target in sighted if not report.has_spoken_of(target.span)]
    if not sighted:
        return
    for proposal in rule.action.propose(rule.conditions.sift(sighted, board).targets):
        if isinstance(proposal, Unseen):
            continue
        if isinstance(proposal, Remark) and not proposal.aim:
            report.add_unless_said(proposal.span, proposal.text)
        else:
            report.add_unless_said(proposal.span, f"{proposal.aim}, but {why}. Change it by hand.")
