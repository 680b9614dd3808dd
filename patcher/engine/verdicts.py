"""What becomes of each proposal of an action: a fix to make, a warning, or work that remains."""

from patcher.engine.findings import Report
from patcher.rules.actions.proposals import Fix, Proposal, Remark, Unseen
from patcher.rules.rule import Rule
from patcher.rules.selectors.base import IsNamed
from patcher.rules.targets import ToolCall, VariableTarget
from patcher.rules.version_guards import VersionGuards
from patcher.text.source import Span
from patcher.tree.cursor import OwnWords
from patcher.tree.guards import IGNORED, Fate, Ladder, arms
from patcher.tree.leaves import LeafFinder, leaves
from patcher.tree.values import Literal, Origin, Unknown, Value

_MOST_PROGRAMS = 3


class Verdicts:
    def __init__(self, rule: Rule, report: Report, is_named: IsNamed) -> None:
        self._rule = rule
        self._report = report
        self._is_named = is_named
        self._versions = VersionGuards(rule.release, rule.selector.tool)
        self._faulty_values = rule.action.faulty_values.finder()
        self._from_outside = LeafFinder(_is_from_outside)
        self._searched: set[Value] = set()

    def judge(self, proposal: Proposal) -> Fix | None:
        """The proposal, if it is a fix that may be made. All else goes into the report."""
        if IGNORED in proposal.guards:
            self._report.exempt.add(proposal.target.span.source.path)
            return None
        other_chips = arms(proposal.guards, Fate.UNDECIDED, Fate.OTHER)
        if other_chips:
            self._ask_for_branch(proposal, other_chips[0].ladder)
            return None
        if isinstance(proposal, Unseen):
            self._report_unseen(proposal)
            return None
        version_test = self._versions.test_among(proposal.guards)
        if version_test:
            self._report_kept(proposal, version_test)
            return None
        if isinstance(proposal, Remark):
            self._report.add(proposal.span, proposal.level, proposal.text)
            return None
        return proposal if self._may_make(proposal) else None

    def _ask_for_branch(self, proposal: Proposal, ladder: Ladder) -> None:
        if isinstance(proposal, Unseen):
            self._report.unsure.add(proposal.target.span.source.path)
            return
        labels = ", ".join(label.strip("*") for label in ladder.labels)
        text = f"no arm here is known to be this board's. Pick one with --branch LABEL: {labels}."
        self._report.add(ladder.span, "unresolved", text)

    def _report_kept(self, proposal: Fix | Remark, test: Span) -> None:
        what = proposal.aim if isinstance(proposal, Fix) else proposal.text.partition(":")[0]
        text = f"left alone, as line {test.line} may keep it for an older release: {what}."
        self._report.add(proposal.span, "warning", text)

    def _may_make(self, fix: Fix) -> bool:
        for edit in fix.edits:
            if not self._is_named(edit.span.source.path):
                text = f"{fix.aim}, but it is written at {edit.span.place}. Name that file too."
                where = fix.target.on.call.span if fix.target.on else fix.span
                self._report.add(where, "unresolved", text)
                return False
        if fix.target.is_unsure:
            text = f"{fix.aim} if this object is the library's, which cannot be seen from here."
            self._report.add(fix.span, "unresolved", text)
            return False
        return True

    def _report_unseen(self, unseen: Unseen) -> None:
        target, unknown = unseen.target, unseen.unknown
        span = target.span
        if target.on and target.on.call.span.source is not span.source:
            span = target.on.call.span
        origin = unknown.reason
        if unknown.span and unknown.span.place != span.place:
            origin += f" ({unknown.span.place})"

        faulty = self._written_fault_in(unknown)
        if faulty:
            way = f"may reach {target.label} through {origin}, which is not followed"
            for fault in (faulty, *self._further_faults_in(unknown)):
                text = f"{fault.text} {way}. It needs {unseen.advice}."
                self._report.add(fault, "unresolved", text)
        elif self._must_be_settled_here(unknown):
            text = f"{target.label} comes from {origin}, which cannot be edited. Check it by hand"
            self._report.add(span, "unresolved", f"{text}: it needs {unseen.advice or 'a look'}.")
        else:
            value = self._report.add_unchecked(span, target.label, origin, unseen.advice)
            if isinstance(target, VariableTarget):
                self._report.note_as_variable(value)
            else:
                self._report.note_origins_of_flag(origin, unknown.reason)

    def _written_fault_in(self, unknown: Unknown) -> Span | None:
        if not self._rule.action.faulty_values:
            return None
        return self._fault_in(self._faulty_values.find(unknown))

    def _further_faults_in(self, unknown: Unknown) -> list[Span]:
        """Those that no earlier unknown led to. Unknowns share much, so that keeps this linear."""
        found = leaves(unknown, deep=True, seen=self._searched)
        return list(filter(None, map(self._fault_in, found)))

    def _fault_in(self, found: Value | None) -> Span | None:
        if isinstance(found, Literal) and found.quote and IGNORED not in found.guards:
            return next(iter(self._rule.action.faulty_values.in_literal(found)), None)
        return None

    def _must_be_settled_here(self, unknown: Unknown) -> bool:
        """Whether the script alone decides the value, so that no caller can pass a right one."""
        if unknown.origin is Origin.CAPPED:
            return True
        is_computed = unknown.origin is Origin.TRANSFORMED and not self._from_outside.find(unknown)
        return is_computed and self._rule.action.right_value is not None

    def warn_of_side_effects(self, fix: Fix) -> None:
        """For a fix that is made."""
        if fix.warning:
            self._report.add(fix.span, "warning", fix.warning)
        is_for_this_board_alone = arms(fix.guards, Fate.OWN) and not arms(fix.guards, Fate.SHARED)
        if fix.target.tree.ladders and not is_for_this_board_alone:
            self._report.add(fix.span, "warning", "other chips get this change too.")
        if fix.target.on:
            self._warn_of_other_programs(fix.target.on)

    def _warn_of_other_programs(self, on: ToolCall) -> None:
        if isinstance(on.arguments, OwnWords):  # a wrapper's own flags do not reach what it starts
            return
        others: dict[str, None] = {}
        for program in on.call.programs:
            if program.name and not (program.wraps or program.guess or on.tool.is_program(program)):
                others[program.name] = None
        if not others:
            return
        names = list(others)
        if len(names) > _MOST_PROGRAMS:
            names[_MOST_PROGRAMS:] = ["another program"]
        text = f"this command may also run {' or '.join(names)}, which gets the change too."
        self._report.add(on.call.span, "warning", text)


def _is_from_outside(leaf: Value) -> bool:
    return isinstance(leaf, Unknown) and leaf.origin in (Origin.OUTSIDE, Origin.OUTPUT)
