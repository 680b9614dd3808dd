"""`set` and `map`: a whole value becomes another."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial

from patcher.errors import CannotEdit
from patcher.recipe.constants import Constant, as_words
from patcher.recipe.model import Rule
from patcher.rules.actions.proposals import Proposal, propose, remark, shown, unseen
from patcher.rules.actions.respell import literals_only, respell
from patcher.rules.targets import Target
from patcher.text.source import Edit
from patcher.tree.list_items import items_of
from patcher.tree.values import Literal, Pieces, options_of, text_of, unknowns
from patcher.tree.word_edits import add_words, remove_words


def set_value(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    assert rule.set is not None
    advice = " ".join(as_words(rule.set))
    for target in targets:
        yield from _change(target, lambda text: rule.set, advice, by_position=True)


def map_value(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    def wanted(text: str) -> Constant | None:
        return next((new for glob, new in rule.map.items() if fnmatchcase(text, glob)), None)

    advice = ", ".join(
        f"{' '.join(as_words(new))} in place of {old}" for old, new in rule.map.items()
    )
    for target in targets:
        yield from _change(target, wanted, advice, by_position=False)


def _change(
    target: Target, wanted: Callable[[str], Constant | None], advice: str, *, by_position: bool
) -> Iterator[Proposal]:
    if not target.complete:
        yield too_many(target)
        return
    if target.argument and not target.argument.spellings:
        yield remark(target, (), "warning", f"{target.label} has no value here. Give it {advice}.")
    remaining = list(target.spellings)
    yield from _change_objects(target, wanted, remaining)
    for pieces in remaining:
        new = wanted(text_of(pieces))
        if unknowns(pieces):
            yield from unseen(target, pieces, advice)
        elif new is not None and " ".join(as_words(new)) != text_of(pieces):
            aim = f"{target.label} should be {' '.join(as_words(new))}, not {shown(pieces)}"
            yield propose(target, pieces, aim, partial(_rewrite, target, pieces, new, by_position))


def too_many(target: Target) -> Proposal:
    text = f"{target.label} has too many possible values to follow. Check it by hand."
    return remark(target, (), "unresolved", text)


def _change_objects(
    target: Target, wanted: Callable[[str], Constant | None], remaining: list[Pieces]
) -> Iterator[Proposal]:
    """A keyword's value that is not text, or is to become something else, is replaced whole."""
    if not (keyword := target.keyword):
        return
    for option in options_of(keyword.value):
        own = [pieces for pieces in keyword.spellings(option)[0] if pieces in remaining]
        new = wanted(text_of(own[0])) if own else None
        if (
            new is None
            or any(map(unknowns, own))
            or (isinstance(new, str) and keyword.is_text(option))
        ):
            continue
        remaining[:] = [pieces for pieces in remaining if pieces not in own]
        if not keyword.equals(option, new):
            aim = f"{target.label} should be {' '.join(as_words(new))}"
            yield propose(target, own[0], aim, partial(keyword.assign, option, new))


def _rewrite(target: Target, pieces: Pieces, new: Constant, by_position: bool) -> list[Edit]:
    if by_position and any(isinstance(piece, Literal) and piece.doubtful for piece in pieces):
        raise CannotEdit("it is not certain which word is the value")
    if not (target.flag and target.flag.words):
        return respell(pieces, " ".join(as_words(new)))
    words = new.split() if isinstance(new, str) else as_words(new)
    old = items_of(pieces, ())
    edits = [
        edit
        for item, word in zip(old, words, strict=False)
        if item.text != word
        for edit in respell(item.pieces, word)
    ]
    if len(words) > len(old):
        if not old or (target.argument and target.argument.joined):
            raise CannotEdit("there is no place for another word")
        edits.append(add_words(literals_only(old[-1].pieces)[-1], words[len(old) :]))
    return edits + [remove_words(literals_only(item.pieces)[0], 1) for item in old[len(words) :]]
