"""`repeat`: a flag with several words is given once for each of them."""

from collections.abc import Iterator, Sequence
from functools import partial

from patcher.errors import CannotEdit
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, Reach
from patcher.rules.actions.flag_words import first_literal
from patcher.rules.actions.proposals import Proposal, fix_or_remark, too_many_values, unseen
from patcher.rules.targets import FlagTarget
from patcher.text.source import Edit, Span
from patcher.tree.values import Break, Literal, Pieces, text_of, unknowns
from patcher.tree.word_edits import is_element
from patcher.tree.written_words import APART


class Repeat(Action):
    name = "repeat"
    keys = {name: Key(bool, "The flag is given once for each word of its value", False)}
    works_on = (FlagTarget,)
    reach = Reach.WORDS
    reads_value = True
    word_count = "many"

    def propose(self, targets: Sequence[FlagTarget]) -> Iterator[Proposal]:
        for target in targets:
            if not target.value.complete:
                yield too_many_values(target)
                continue
            spellings = target.value.spellings
            for pieces in spellings:
                several = [each for each in unknowns(pieces) if each.many or each.split]
                yield from unseen(target, several, f"a {target.label} before each of its words")
            if any(map(_gaps, spellings)):
                aim = f"{target.label} should be given once for each of its words"
                yield fix_or_remark(target, target.found.name, aim, partial(_edits, target))


def _gaps(pieces: Pieces) -> list[Break]:
    return [piece for piece in pieces if isinstance(piece, Break)]


def _edits(target: FlagTarget) -> list[Edit]:
    first, name = first_literal(target), text_of(target.found.name)
    counts = {len(_gaps(pieces)) for pieces in target.value.spellings}
    if len(counts) > 1 or " " in name or not first.word:
        raise CannotEdit("the number of words in its value is not certain")
    if is_element(first):
        return _among_elements(target, first, name)

    words = first.word.inner_words(first.span.start, counts.pop() + 2, is_code=bool(first.embedded))
    for pieces in target.value.spellings:
        if any(_is_parted_later(piece, first) for piece in pieces):
            raise CannotEdit(APART)
    text = first.word.joined_inner([first.rewrite(name).text, ""])
    return [Edit(word.at_start(), text) for word in words[2:]]


def _is_parted_later(piece: object, name: Literal) -> bool:
    """A piece of another string, which may hold some of the gaps."""
    if not isinstance(piece, Literal) or piece.word is name.word or not piece.word:
        return False
    return piece.is_among_words and " " in piece.word.span.text


def _among_elements(target: FlagTarget, first: Literal, name: str) -> list[Edit]:
    flag = first.word
    assert flag
    edits = []
    for pieces in target.value.spellings:
        for distance, gap in enumerate(_gaps(pieces), 1):
            before, word = flag.sibling(distance), flag.sibling(distance + 1)
            if not gap.word or gap.word.span != before.span:
                raise CannotEdit(APART)
            between = Span(word.span.source, before.span.end, word.span.start).text
            separator = ", " if between.lstrip().startswith(",") else " "
            edits.append(Edit(word.span.at_start(), flag.element([name]) + separator))
    return list(dict.fromkeys(edits))
