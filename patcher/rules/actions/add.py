"""`add`: a flag or keyword that is missing."""

from collections.abc import Iterator, Sequence
from functools import partial

from patcher.errors import CannotEdit
from patcher.recipe.constants import Constant, as_words
from patcher.recipe.model import Flag, Rule
from patcher.rules.actions.proposals import Proposal, Unseen, propose, remark
from patcher.rules.flags import LOOKS_LIKE_FLAG, find_flag
from patcher.rules.targets import Target
from patcher.text.source import Edit
from patcher.tree.cursor import END, Cursor, is_word, next_words, reach, spell, word_starts
from patcher.tree.values import Break, Choice, Origin, Unknown, text_of

_ENDS_OPTIONS = ("--", ";", "+")  # the last two end `find -exec`


def add(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    assert rule.add is not None
    for target in targets:
        if target.use:
            yield from _add_keyword(rule.keyword, rule.add, target)
        elif target.flag:
            yield from _add_flag(_words(target.flag, rule.add), target)


def _add_keyword(name: str, value: Constant, target: Target) -> Iterator[Proposal]:
    use = target.use
    assert use and use.add
    if target.keyword:
        return
    if use.hidden:
        reason = "arguments that are passed by position or with **"
        unknown = Unknown(reason, Origin.OUTSIDE)
        yield Unseen(target, target.guards, unknown, f"{name}={value!r}")
    else:
        yield propose(target, (), f"the call should have {name}", partial(use.add, name, value))


def _words(flag: Flag, value: Constant) -> list[str]:
    *option, name = flag.spellings[0].split()
    if value is True:
        return [*option, name]
    if flag.words or isinstance(value, tuple):
        return [*option, name, *(value.split() if isinstance(value, str) else as_words(value))]
    if len(name) == 2 and name.startswith("-"):
        return [name, *as_words(value)]
    return [*option, f"{name}={as_words(value)[0]}"]


def _add_flag(words: list[str], target: Target) -> Iterator[Proposal]:
    arguments, flag = target.arguments, target.flag
    assert arguments and flag
    present = {found.start for found in find_flag(arguments, flag, with_value=False)}
    if END not in reach([arguments], lambda cursor: cursor in present):
        return
    aim = f"{target.label} should have {' '.join(words)}"
    starts = word_starts(arguments)
    hidden = [s.value for s in starts if isinstance(s.value, Unknown) and s.value.many]
    if present:
        yield remark(
            target, (), "unresolved", f"{aim}, but has it on only some paths. Add it by hand."
        )
    elif hidden:
        yield Unseen(target, target.guards, hidden[0], " ".join(words))
    elif not any(is_word(start, "--help") for start in starts):
        yield propose(target, (), aim, partial(_insert, arguments, words))


def _insert(arguments: Cursor, words: list[str]) -> list[Edit]:
    """At the end of the command, or else before one of its flags or its last word."""
    places: list[tuple[int, Break]] = []
    cursor, has_flags = arguments, False
    while cursor is not END:
        if isinstance(cursor.value, Break):
            following = [text_of(s.pieces) for start in next_words(cursor) for s in spell(start)[0]]
            is_end = all(text in _ENDS_OPTIONS for text in following)
            before_flag = all(LOOKS_LIKE_FLAG.match(text) for text in following)
            if is_end or before_flag or not has_flags:
                places.append((2 if is_end else before_flag, cursor.value))
            has_flags |= any(LOOKS_LIKE_FLAG.match(text) for text in following)
            if is_end and following:
                break
        cursor = cursor.rest if isinstance(cursor.value, Choice) else cursor.next[0]
    places.sort(key=lambda each: each[0])
    for _, place in reversed(places):
        try:
            if place.word:
                return [place.word.insert_after(words)]
        except CannotEdit:
            continue
    raise CannotEdit("there is no safe place for it")
