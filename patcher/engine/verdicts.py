"""What becomes of an action's proposals: edits, warnings, or work that remains."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from patcher.engine.findings import Finding, Level
from patcher.recipe.model import Rule
from patcher.rules.actions.proposals import Fix, Proposal, Remark, Unseen
from patcher.rules.fault_patterns import Faults
from patcher.rules.flags import is_tool
from patcher.rules.version_guards import VersionGuards
from patcher.text.source import Edit, Source, Span
from patcher.tree.guards import IGNORED, Fate, arms
from patcher.tree.values import Literal, Origin, Unknown, finder


@dataclass
class Report:
    findings: dict[Finding, None] = field(default_factory=dict)
    # Advice on values from outside, by where they are used, what for, and where they come from.
    outside: dict[tuple[str, int, str, str], dict[str, None]] = field(default_factory=dict)
    on_flags: set[str] = field(default_factory=set)
    on_variables: set[tuple[str, int, str, str]] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)  # files in which a rule found its place
    unsure: set[str] = field(default_factory=set)  # files that cannot be called right
    exempt: set[str] = field(default_factory=set)

    def add(self, span: Span, level: Level, text: str) -> None:
        self.findings[Finding(span.source.path, span.line, level, text)] = None

    def all_findings(self) -> list[Finding]:
        findings = list(self.findings)
        for key, advice in self.outside.items():
            path, line, label, origin = key
            if key not in self.on_variables or origin not in self.on_flags:
                text = f"{label} comes from {origin}, so it was not checked."
                wanted = "; ".join(filter(None, advice))
                text += f" It needs {wanted}." if wanted else ""
                findings.append(Finding(path, line, "warning", text))
        return findings


class Policy:
    def __init__(self, rule: Rule, report: Report, is_named: Callable[[str], bool]) -> None:
        self._rule, self._report, self._is_named = rule, report, is_named
        self._versions = VersionGuards(rule)
        self._faults = Faults(rule)
        self._from_outside = finder(
            lambda leaf: (
                isinstance(leaf, Unknown) and leaf.origin in (Origin.OUTSIDE, Origin.OUTPUT)
            )
        )

    def settle(self, proposals: Iterable[Proposal]) -> dict[Source, list[Edit]]:
        """The edits to make, by file and in order. All else goes into the report."""
        fixes = []
        for proposal in proposals:
            if IGNORED in proposal.guards:
                self._report.exempt.add(proposal.target.span.source.path)
            elif asking := arms(proposal.guards, Fate.UNDECIDED, Fate.OTHER):
                self._ask_for_branch(proposal, asking[0].ladder.span, asking[0].ladder.labels)
            elif isinstance(proposal, Unseen):
                self._unseen(proposal)
            elif test := self._versions.around(proposal.guards):
                what = (
                    proposal.aim if isinstance(proposal, Fix) else proposal.text.partition(":")[0]
                )
                text = f"left alone, as line {test.line} may keep it for an older release: {what}."
                self._report.add(proposal.span, "warning", text)
            elif isinstance(proposal, Remark):
                self._report.add(proposal.span, proposal.level, proposal.text)
            elif self._may_make(proposal):
                fixes.append(proposal)
        return self._merged(fixes)

    def _ask_for_branch(self, proposal: Proposal, ladder: Span, labels: tuple[str, ...]) -> None:
        if isinstance(proposal, Unseen):
            self._report.unsure.add(proposal.target.span.source.path)
            return
        listed = ", ".join(label.strip("*") for label in labels)
        text = f"no arm here is known to be this board's. Pick one with --branch LABEL: {listed}."
        self._report.add(ladder, "unresolved", text)

    def _may_make(self, fix: Fix) -> bool:
        for edit in fix.edits:
            if not self._is_named(edit.span.source.path):
                text = f"{fix.aim}, but it is written at {edit.span.place}. Name that file too."
                self._report.add(
                    fix.target.call.span if fix.target.call else fix.span, "unresolved", text
                )
                return False
        if fix.target.unsure:
            text = f"{fix.aim} if this object is the library's, which cannot be seen from here."
            self._report.add(fix.span, "unresolved", text)
        return not fix.target.unsure

    def _unseen(self, unseen: Unseen) -> None:
        target, unknown = unseen.target, unseen.unknown
        call = target.call
        span = target.span if not call or target.span.source is call.span.source else call.span
        origin = unknown.reason
        if unknown.span and (unknown.span.source, unknown.span.line) != (span.source, span.line):
            origin += f" ({unknown.span.place})"
        faulty = self._faults.find(unknown) if not self._faults.is_the_flag else None
        is_computed = unknown.origin is Origin.TRANSFORMED and not self._from_outside(unknown)
        if isinstance(faulty, Literal) and faulty.quote and IGNORED not in faulty.guards:
            value = next(self._faults.in_literal(faulty))
            text = f"{value.text} may reach {target.label} through {origin}, which is not followed."
            self._report.add(value, "unresolved", f"{text} It needs {unseen.advice}.")
        elif unknown.origin is Origin.CAPPED or (is_computed and self._rule.action == "set"):
            text = f"{target.label} comes from {origin}, which cannot be edited. Check it by hand"
            self._report.add(span, "unresolved", f"{text}: it needs {unseen.advice or 'a look'}.")
        else:
            key = (span.source.path, span.line, target.label, origin)
            self._report.outside.setdefault(key, {})[unseen.advice] = None
            if self._rule.variable:
                self._report.on_variables.add(key)
            else:
                self._report.on_flags |= {origin, unknown.reason}

    def _merged(self, fixes: list[Fix]) -> dict[Source, list[Edit]]:
        """Equal edits are one, and deletions join up. Fixes that disagree are not made."""
        owners: dict[Edit, list[Fix]] = {}
        for fix in fixes:
            for edit in fix.edits:
                owners.setdefault(edit, []).append(fix)
        ordered = sorted(owners, key=lambda edit: (edit.span.source.path, *edit.span[1:]))
        clashing: set[int] = set()
        for one, other in pairwise(ordered):
            overlap = other.span.start < one.span.end or one.span == other.span
            if one.span.source is other.span.source and overlap and (one.text or other.text):
                clashing |= {id(fix) for fix in owners[one] + owners[other]}
        edits: dict[Source, list[Edit]] = {}
        for edit in ordered:
            if all(id(fix) in clashing for fix in owners[edit]):
                continue
            made = edits.setdefault(edit.span.source, [])
            if made and edit.span.start < made[-1].span.end:
                end = max(edit.span.end, made[-1].span.end)
                made[-1] = Edit(made[-1].span._replace(end=end), "")
            else:
                made.append(edit)
        for fix in fixes:
            if id(fix) in clashing:
                text = (
                    f"{fix.aim}, but other uses of that text need another change. "
                    "Change it by hand."
                )
                self._report.add(fix.span, "unresolved", text)
            else:
                self._warn_of_side_effects(fix)
        return edits

    def _warn_of_side_effects(self, fix: Fix) -> None:
        tree, call = fix.target.tree, fix.target.call
        if fix.warning:
            self._report.add(fix.span, "warning", fix.warning)
        if (
            tree
            and tree.ladders
            and (arms(fix.guards, Fate.SHARED) or not arms(fix.guards, Fate.OWN))
        ):
            self._report.add(fix.span, "warning", "other chips get this change too.")
        started = (p for p in (call.programs if call else ()) if not (p.wraps or p.guess))
        others = {p.name: None for p in started if p.name and not is_tool(p, self._rule.tool)}
        if call and others:
            names = " or ".join([*others][:3]) + " or another program" * (len(others) > 3)
            text = f"this command may also run {names}, which gets the change too."
            self._report.add(call.span, "warning", text)
