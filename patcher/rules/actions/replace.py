"""`replace`: a flag and its value become other words, or none, by the value."""

from collections.abc import Iterator, Sequence
from functools import partial

from patcher.errors import CannotEdit
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, Reach
from patcher.rules.actions.flag_words import first_literal, word_count
from patcher.rules.actions.map import mapped
from patcher.rules.actions.proposals import Fix, Proposal, fix_or_remark, shown
from patcher.rules.targets import FlagTarget
from patcher.text.source import Edit, Span
from patcher.tree.leaves import literals
from patcher.tree.values import Pieces, text_of, unknowns
from patcher.tree.word_edits import remove_words, replace_words


class Replace(Action):
    name = "replace"
    keys = {name: Key(dict[str, str], "Flag and value become other words, by value", {})}
    works_on = (FlagTarget,)
    reach = Reach.WORDS
    reads_value = True
    condemns_target = True

    def propose(self, targets: Sequence[FlagTarget]) -> Iterator[Proposal]:
        for target in targets:
            aim = f"{target.label} should be replaced"
            proposal = fix_or_remark(target, target.found.name, aim, partial(self._edits, target))
            if isinstance(proposal, Fix):
                proposal = proposal._replace(warning=_lost_choice(target, proposal.span))
            yield proposal

    def _edits(self, target: FlagTarget) -> list[Edit]:
        results = {self._result(pieces) for pieces in target.each_spelling()}
        if len(results) > 1 or not target.value.complete:
            raise CannotEdit(f"its value decides between {' and '.join(sorted(results))}")
        words = results.pop().split()
        if not words:
            return [remove_words(first_literal(target), word_count(target))]
        return [replace_words(first_literal(target), word_count(target), words)]

    def _result(self, pieces: Pieces) -> str:
        table: dict[str, str] = self._written
        hidden = unknowns(pieces)
        if hidden:
            choices = "; ".join(f"{new} for {old}" for old, new in table.items())
            raise CannotEdit(f"its value comes from {hidden[0].reason} (write {choices})")
        result = mapped(table, text_of(pieces))
        if result is None:
            raise CannotEdit(f"nothing stands for the value {shown(pieces)}")
        return result


def _lost_choice(target: FlagTarget, replaced: Span) -> str:
    """A warning, if the value is written somewhere else and stays there."""
    source, start, end = replaced.in_file()
    with_its_quote = Span(source, start - 1, end)
    for pieces in target.value.spellings:
        for literal in literals(*pieces):
            if not with_its_quote.holds(literal.span):
                return f"the value at {literal.span.place} no longer decides this flag."
    return ""
