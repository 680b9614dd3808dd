"""Fixes that are right for the tool, but would visibly change what other code does."""

from collections.abc import Iterator, Sequence

from patcher.engine.fix_index import FixIndex
from patcher.rules.actions.base import Reach
from patcher.rules.actions.proposals import Fix
from patcher.rules.rule import Rule
from patcher.rules.targets import FlagTarget, Rival
from patcher.text.source import Span, keeps_the_words
from patcher.tree.cursor import Cursor, last_word_starts, word_leaves
from patcher.tree.leaves import literals
from patcher.tree.nodes import Tree
from patcher.tree.reliance import PickedWord, WrittenKeys
from patcher.tree.spellings import spellings
from patcher.tree.values import Literal, Value, concat, text_of, unknowns
from patcher.tree.words import as_words, first_word, has_moved

Objection = tuple[Fix, str]  # with what follows "but" in the message
_FARTHEST_POSITION = 32  # beyond it, every word is taken to count


def objections(rule: Rule, fixes: Sequence[Fix], trees: Sequence[Tree]) -> dict[Span, str]:
    """By the places of the fixes."""
    index = FixIndex(fixes)
    found = list(_of_rivals(fixes, index))
    if rule.action.adds and len(fixes) > 1:
        found += _of_repeats(fixes, index)
    recounting = [fix for fix in fixes if _changes_the_count(rule, fix)]
    for tree in trees:
        found += _Keys(index).objections(tree)
        if recounting and tree.picked_words:
            found += _of_positions(tree.picked_words, FixIndex(recounting))
    by_place: dict[Span, str] = {}
    for fix, problem in found:
        by_place.setdefault(fix.place, problem)
    return by_place


def _of_rivals(fixes: Sequence[Fix], index: FixIndex) -> Iterator[Objection]:
    touched: dict[Rival, set[Span]] = {}
    for fix in fixes:
        rival = fix.target.rival
        if not rival:
            continue
        if rival.words and rival not in touched:
            touched[rival] = {each.place for each in index.among(rival.words)}
        if not rival.words or fix.place in touched[rival]:
            yield fix, rival.problem


def _of_repeats(fixes: Sequence[Fix], index: FixIndex) -> Iterator[Objection]:
    """Each visit to a command picks its own place for a flag, which another may also pass."""
    first_at: dict[Span, Span] = {}
    with_several_places: set[Span] = set()
    calls = [(fix, fix.target.on.call) for fix in fixes if fix.target.on]
    for fix, call in calls:
        if first_at.setdefault(call.span.in_file(), fix.place) != fix.place:
            with_several_places.add(call.span.in_file())
    for _, call in calls:
        among = index.among(call.words) if call.span.in_file() in with_several_places else []
        if len({fix.place for fix in among}) > 1:
            for fix in among:
                yield fix, f"the ways to {call.span.place} have no one place for it"


class _Keys:
    def __init__(self, index: FixIndex) -> None:
        self._index = index
        self._edited: dict[int, dict[str, tuple[str, list[Fix]]]] = {}  # by the keys' identity
        self._new_texts: dict[int, set[str]] = {}

    def _after_fixes(self, keys: WrittenKeys) -> dict[str, tuple[str, list[Fix]]]:
        if id(keys) not in self._edited:
            edited = {}
            for text, key in keys.items():
                if text is not None:
                    edited[text] = self._index.edited(tuple(literals(key)))
            self._edited[id(keys)] = edited
            self._new_texts[id(keys)] = {new for new, _ in edited.values()}
        return self._edited[id(keys)]

    def objections(self, tree: Tree) -> Iterator[Objection]:
        for span, keys in tree.key_sets:
            by_new_text: dict[str, list[list[Fix]]] = {}
            for new, fixes in self._after_fixes(keys).values():
                by_new_text.setdefault(new, []).append(fixes)
            for group in by_new_text.values():
                if len(group) > 1:
                    problem = f"two keys of the table or list at {span.place} would become one"
                    yield from ((fix, problem) for fixes in group for fix in fixes)

        for span, key, keys in tree.lookups:
            for fix in self._making_it_miss(key, keys):
                yield fix, f"the lookup at {span.place} would then miss"

    def _making_it_miss(self, key: Value, keys: WrittenKeys) -> Iterator[Fix]:
        for pieces in spellings(key):
            if unknowns(pieces) or text_of(pieces) not in keys:
                continue
            new, fixes = self._index.edited(pieces)
            _, fixes_of_key = self._after_fixes(keys)[text_of(pieces)]
            if new not in self._new_texts[id(keys)]:
                yield from (*fixes, *fixes_of_key)


def _changes_the_count(rule: Rule, fix: Fix) -> bool:
    has_several_words = isinstance(fix.target, FlagTarget) and bool(fix.target.flag.words)
    if rule.action.reach is not Reach.WORDS and not has_several_words:
        return False
    return not all(map(keeps_the_words, fix.edits))


def _of_positions(picked: Sequence[PickedWord], index: FixIndex) -> Iterator[Objection]:
    seen = set()
    for span, words, position in picked:
        position = max(-_FARTHEST_POSITION, min(position, _FARTHEST_POSITION))
        if (words, position) in seen:
            continue
        seen.add((words, position))
        problem = f"the words would move, and {span.place} uses one by its position"
        counted, followed = _counted_words(words, position)
        for literal in literals(counted):
            for _, fix in index.on(literal.span):
                if _moves_what_follows(fix, literal):
                    yield fix, problem
        for literal in literals(followed):
            for _, fix in index.after(_whole_word(literal)):
                yield fix, problem


def _whole_word(literal: Literal) -> Span:
    if literal.is_among_words or not literal.word:
        return literal.span
    return literal.word.span


def _moves_what_follows(fix: Fix, literal: Literal) -> bool:
    """A fix inside a string's quotes leaves it one word, until it is split."""
    word = _whole_word(literal)
    if literal.is_among_words:
        return True
    return any(edit.span.start <= word.start or edit.span.end >= word.end for edit in fix.edits)


def _counted_words(words: Value, position: int) -> tuple[Value, Value]:
    """The words that must all stay, and those after which no other may come."""
    if abs(position) == _FARTHEST_POSITION or has_moved(words):
        return words, words
    if position < 0:
        last = concat(word_leaves(last_word_starts(Cursor(words), -position)))
        return last, last
    heads = []
    for _ in range(position + 1):
        head, words = first_word(words)
        if head:
            heads.append(head)
    return as_words(heads), as_words(heads[:position])
