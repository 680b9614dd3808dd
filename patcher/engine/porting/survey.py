"""What the rules would do in each arm of each ladder, if that arm were the board's."""

from collections.abc import Iterable, Sequence

from patcher.engine.porting.chip_choices import ChipChoice
from patcher.engine.snapshot import Snapshot
from patcher.rules.actions.proposals import Fix, Proposal, Remark
from patcher.rules.dead_arms import without_dead_arms
from patcher.rules.targets import Target
from patcher.text.source import Span
from patcher.tree.guards import IGNORED, Arm, Fate, Guards, Ladder, arms, is_for_board, is_live
from patcher.tree.ladders import ChipLadder
from patcher.tree.leaves import leaves, literals

_ArmKey = tuple[Span, int]  # the same for each visit


def _key(ladder: Ladder, index: int) -> _ArmKey:
    home = ladder.home if isinstance(ladder, ChipLadder) else ladder.span
    return home.anchor, index


def _arms_of(guards: Guards) -> list[_ArmKey]:
    return [_key(guard.ladder, guard.index) for guard in guards if isinstance(guard, Arm)]


class Survey:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._with_targets: set[_ArmKey] = set()
        self._work: dict[_ArmKey, set[Span]] = {}
        self._warnings: dict[_ArmKey, set[Span]] = {}
        self._unserved: set[Span] = set()
        self.has_targets = False
        self.board_has_values = False
        self.board_has_work = False  # or a value that is not known, as one that is never set
        board = snapshot.job.context.board
        for rule in snapshot.rules:
            for tree in snapshot.trees:
                targets = [t for t in snapshot.targets(rule, tree) if IGNORED not in t.guards]
                self._note_targets(targets)
                if targets and tree.ladders:
                    self._note_proposals(
                        rule.action.propose(rule.conditions.sift(targets, board).targets)
                    )
        for tree in snapshot.trees:
            for ladder in tree.ladders:
                self._note_feeding(ladder)

    def _note_feeding(self, ladder: ChipLadder) -> None:
        """Arms that pick the chip for this ladder, as by a board's name, decide the build too."""
        if not ladder.subject or not self.has_targets_in(ladder, range(len(ladder.tests))):
            return
        for literal in literals(ladder.subject):
            feeding = tuple(guard for guard in literal.guards if guard not in ladder.guards)
            self._with_targets.update(_arms_of(feeding))

    def _note_targets(self, targets: Sequence[Target]) -> None:
        for target in targets:
            self.has_targets |= target.has_value or target.on is not None
            for pieces in target.each_spelling():
                guards = target.guards_with(pieces)
                self._with_targets.update(_arms_of(guards))
                self.board_has_values |= target.has_value and is_for_board(guards)
        live = [each for each in targets if is_live(each.guards)]
        for target in without_dead_arms(live, self._snapshot.job.context.board):
            for pieces in target.each_spelling():
                for arm in arms(target.guards_with(pieces), Fate.UNDECIDED):
                    self._unserved.add(_key(arm.ladder, 0)[0])

    def _note_proposals(self, proposals: Iterable[Proposal]) -> None:
        for proposal in proposals:
            is_a_warning = isinstance(proposal, Remark) and proposal.level == "warning"
            self.board_has_work |= is_for_board(proposal.guards) and not is_a_warning
            if isinstance(proposal, Fix | Remark):
                counted = self._warnings if is_a_warning else self._work
                for key in _arms_of(proposal.guards):
                    counted.setdefault(key, set()).add(proposal.span.anchor)

    def has_targets_in(self, ladder: ChipLadder, indexes: Iterable[int]) -> bool:
        return any(_key(ladder, index) in self._with_targets for index in indexes)

    def work_in(self, ladder: ChipLadder, indexes: Iterable[int]) -> int:
        return sum(len(self._work.get(_key(ladder, index), ())) for index in indexes)

    def warnings_in(self, ladder: ChipLadder, indexes: Iterable[int]) -> int:
        return sum(len(self._warnings.get(_key(ladder, index), ())) for index in indexes)

    def is_unserved(self, ladder: ChipLadder) -> bool:
        """Whether a rule's value comes only from other chips' arms of it."""
        return ladder.home.anchor in self._unserved

    def decides_the_build(self, choice: ChipChoice) -> bool:
        """Whether a rule's call, or any of its words, depends on the choice."""
        if any(self.has_targets_in(each, range(len(each.tests))) for each in choice.ladders):
            return True
        ladders = set(choice.ladders)
        for tree in dict.fromkeys(tree for tree, _ in choice.visits):
            calls = filter(self._snapshot.job.context.watches, tree.calls)
            for leaf in leaves(*(call.words for call in calls)):
                if any(arm.ladder in ladders for arm in arms(leaf.guards, *Fate)):
                    return True
        return False
