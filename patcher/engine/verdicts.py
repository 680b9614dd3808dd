"""What becomes of each proposal of an action: a fix to make, a warning, or work that remains."""

from collections.abc import Sequence

from patcher.engine.callers import way_of
from patcher.engine.findings import Report, UncheckedValue
from patcher.engine.ladder_messages import no_arm
from patcher.languages.context import Context
from patcher.rules.actions.proposals import Fix, Proposal, Remark, Unseen
from patcher.rules.rule import Rule
from patcher.rules.targets import Target, ToolCall, VariableTarget
from patcher.rules.version_guards import Kept, VersionGuards
from patcher.text.source import Span
from patcher.tree.crossings import crossings
from patcher.tree.cursor import OwnWords
from patcher.tree.guards import IGNORED, Fate, Guard, Ladder, arms, is_live
from patcher.tree.leaves import LeafFinder, leaves
from patcher.tree.values import Literal, Origin, Unknown, Value

_MOST_PROGRAMS = 3


class Verdicts:
    def __init__(self, rule: Rule, report: Report, context: Context) -> None:
        self._rule = rule
        self._report = report
        self._is_named = context.is_named
        self._board = context.board
        self._faulty_values = rule.action.faulty_values.finder()
        self._from_outside = LeafFinder(_is_from_outside)
        self._searched: set[Value] = set()
        self._refused: set[Span] = set()  # places at which work is reported to remain
        self._kept: dict[Span, tuple[Fix | Remark, Kept]] = {}
        self._warnings: list[Remark] = []
        self.doubts: list[tuple[UncheckedValue, Span]] = []  # conditions that were not settled

    def judge(self, proposals: Sequence[Proposal]) -> list[Fix]:
        """The fixes that are right for every visit to their place. All else is reported."""
        with_faults: set[Guard] = set()
        for proposal in proposals:
            if not isinstance(proposal, Unseen):
                with_faults.update(proposal.guards)
        versions = VersionGuards(self._rule, with_faults)
        fixes = []
        for proposal in proposals:
            fix = self._judge_one(proposal, versions)
            if fix:
                fixes.append(fix)

        for fix in fixes:
            if fix.place in self._kept:
                line = self._kept[fix.place][1].test.line
                self.refuse(fix, f"it also runs for an older release, as line {line} decides")
        for place, (proposal, kept) in self._kept.items():
            if place not in self._refused:
                self._report_kept(proposal, kept)
        for warning in self._warnings:
            if warning.span.anchor not in self._refused:
                self._report.add(warning.span, "warning", warning.text)
        return self.not_refused(fixes)

    def refuse(self, fix: Fix, problem: str) -> None:
        self._leave(fix.place, fix.span, f"{fix.aim}, but {problem}. Change it by hand.")

    def not_refused(self, fixes: Sequence[Fix]) -> list[Fix]:
        """The fixes of one rename count on each other, so a target's all go if its own does."""
        kept = []
        for fix in fixes:
            is_renamed = self._rule.action.condemns_target
            if is_renamed and fix.target.span.anchor in self._refused:
                continue
            if fix.place not in self._refused:
                kept.append(fix)
        return kept

    def _leave(self, place: Span, span: Span, text: str) -> None:
        if place not in self._refused:
            self._report.add(span, "unresolved", text)
        self._refused.add(place)

    def _judge_one(self, proposal: Proposal, versions: VersionGuards) -> Fix | None:
        if IGNORED in proposal.guards:
            self._report.exempt.add(proposal.target.span.source.path)
            return None
        other_chips = arms(proposal.guards, Fate.UNDECIDED, Fate.OTHER)
        if arms(proposal.guards, Fate.OTHER) and crossings(proposal.target.guards):
            return None  # its caller asks for that chip
        if other_chips:
            self._ask_for_branch(proposal, other_chips[0].ladder)
            return None
        if isinstance(proposal, Unseen):
            self._report_unseen(proposal)
            return None

        place = proposal.place if isinstance(proposal, Fix) else proposal.span.anchor
        kept = versions.keeping(proposal.guards)
        if kept:
            self._kept.setdefault(place, (proposal, kept))
        elif isinstance(proposal, Fix):
            return proposal if self._may_make(proposal) else None
        elif proposal.level == "warning":
            self._warnings.append(proposal)
        elif proposal.aim:
            self._leave(place, proposal.span, proposal.text)
        else:
            self._report.add(proposal.span, "unresolved", proposal.text)
            self._refused.add(place)
        return None

    def _ask_for_branch(self, proposal: Proposal, ladder: Ladder) -> None:
        if isinstance(proposal, Unseen):
            self._report.unsure.add(proposal.target.span.source.path)
            return
        self._report.add(ladder.span, "unresolved", no_arm(ladder, self._board))

    def _report_kept(self, proposal: Fix | Remark, kept: Kept) -> None:
        what = proposal.aim
        if isinstance(proposal, Remark) and not what:
            what = proposal.text.partition(":")[0]
        keeps = "keeps" if kept.is_sure else "may keep"
        text = f"left alone, as line {kept.test.line} {keeps} it for an older release: {what}."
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
            self._leave(fix.place, fix.span, text)
            return False
        return True

    def _report_unseen(self, unseen: Unseen) -> None:
        target, unknown = unseen.target, unseen.unknown
        if unknown.origin is Origin.NEVER:
            return
        span = target.span
        if target.on and target.on.call.span.source.path != span.source.path:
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
        elif unknown.is_placeholder:
            self._report.unsure.add(span.source.path)
        elif self._must_be_settled_here(unknown, target):
            text = f"{target.label} comes from {origin}, which cannot be edited. Check it by hand"
            self._report.add(span, "unresolved", f"{text}: it needs {unseen.advice or 'a look'}.")
        else:
            entry = way_of(target.tree, span, target.guards)
            place = _command_that_passes(unknown, target) or span
            value = self._report.add_unchecked(place, target.label, origin, entry, unseen.advice)
            if not unseen.advice and not self._rule.action.edits:
                self.doubts.append((value, target.span))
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
        if isinstance(found, Literal) and found.quote and is_live(found.guards):
            return next(iter(self._rule.action.faulty_values.in_literal(found)), None)
        return None

    def _must_be_settled_here(self, unknown: Unknown, target: Target) -> bool:
        """Whether the script alone decides the value, so that no caller can pass a right one."""
        if unknown.origin is Origin.CAPPED:
            return True
        if any(crossing.is_run for crossing in crossings(target.guards)):
            return False  # that is for its own analysis to say
        is_computed = unknown.origin is Origin.TRANSFORMED and not self._from_outside.find(unknown)
        return is_computed and self._rule.action.right_value is not None

    def warn_of_side_effects(self, fix: Fix, *, reaches_other_chips: bool) -> None:
        """For a fix that is made."""
        if fix.warning:
            self._report.add_side_effect(fix.span, fix.warning)
        if reaches_other_chips:
            text = "other chips get this change too."
            if self._board.is_one_board and arms(fix.guards, Fate.SHARED):
                text += " --port gives this board an arm of its own."
            self._report.add_side_effect(fix.span, text)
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
        self._report.add_side_effect(on.call.span, text)


def _command_that_passes(unknown: Unknown, target: Target) -> Span | None:
    """A value that comes in through another script is to be given to that one."""
    origin = unknown.span.source.path if unknown.span else None
    for crossing in crossings(target.guards):
        if crossing.is_run and crossing.span.source.path == origin:
            return crossing.span
    return None


def _is_from_outside(leaf: Value) -> bool:
    return isinstance(leaf, Unknown) and leaf.origin in (Origin.OUTSIDE, Origin.OUTPUT)
