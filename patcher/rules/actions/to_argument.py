"""`to-argument`: a flag's value becomes the first positional word."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from patcher.errors import CannotEdit
from patcher.languages.embedded import is_put_together
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action
from patcher.rules.actions.flag_words import first_literal, word_count
from patcher.rules.actions.proposals import Proposal, fix_or_remark
from patcher.rules.actions.respell import literals_only
from patcher.rules.targets import FlagTarget
from patcher.text.source import Edit, Span
from patcher.tree.cursor import Cursor, match, next_words, reach
from patcher.tree.held_words import HeldWords
from patcher.tree.values import Break, Literal, text_of
from patcher.tree.word_edits import is_element, remove_words
from patcher.tree.written_words import WrittenWord

_APART = "it is not written beside the words before it"
_PLAIN = re.compile(r"[\w./+-]+")
_OPENING = re.compile(r"""f["']+""")
_BETWEEN_ELEMENTS = re.compile(r"[\s,\\]+")


class ToArgument(Action):
    name = "to-argument"
    keys = {name: Key(bool, "The flag's value becomes the first positional word", False)}
    works_on = (FlagTarget,)
    reads_value = True
    condemns_target = True

    def propose(self, targets: Sequence[FlagTarget]) -> Iterator[Proposal]:
        for target in targets:
            aim = f"the value of {target.label} should be the first word, without the flag"
            yield fix_or_remark(target, target.found.name, aim, partial(_edits, target))


def _edits(target: FlagTarget) -> list[Edit]:
    first, found = first_literal(target), target.found
    if isinstance(target.on.call, HeldWords):
        raise CannotEdit("the call's other words are not seen from here")
    if not found.spellings:
        raise CannotEdit("it has no value")
    if word_count(target) != (1 if found.is_joined else 2):
        raise CannotEdit("it is not one word with a value of one word")

    if _is_always_first(target):
        if found.is_joined:
            return [piece.erase() for piece in _name_and_sign(target)]
        return [remove_words(first, 1)]
    insertion = _as_element(target, first) if is_element(first) else _in_string(target, first)
    return [remove_words(first, word_count(target)), insertion]


def _is_always_first(target: FlagTarget) -> bool:
    starts = next_words(target.on.arguments)
    others = [start.rest for start in starts if start is not target.found.start]
    return target.found.start in starts and target.found.start not in reach(others, _never)


def _never(cursor: Cursor) -> bool:
    return False


def _name_and_sign(target: FlagTarget) -> list[Literal]:
    found = target.found
    return literals_only(match(found.start, text_of(found.name) + "=")[0].pieces)


def _value_text(target: FlagTarget, last_word: Span) -> str:
    """As it is written, with its quotes and variables."""
    if not target.found.is_joined:
        return last_word.text
    source, start, end = last_word
    name = _name_and_sign(target)
    first, last = name[0].span, name[-1].span
    if first.source is not source:
        first, last = first.in_file(), last.in_file()
    name_start, name_end = first.start, last.end
    if source.text[name_start:name_end] != text_of(name) or not start <= name_start < end:
        raise CannotEdit("its name is put together from pieces")
    return source.text[start:name_start] + source.text[name_end:end]


def _as_element(target: FlagTarget, first: Literal) -> Edit:
    word = first.word
    assert word
    leading = _leading_element(target.on.arguments, word)
    gap = word.siblings[word.index - 1].span.at_end().up_to(word.span.start).text
    if not _BETWEEN_ELEMENTS.fullmatch(gap):
        raise CannotEdit("a comment or a redirection stands between its words")
    last = word.sibling(word_count(target) - 1).span
    return _insertion(target, leading.span, last, gap)


def _insertion(target: FlagTarget, leading: Span, last_word: Span, gap: str) -> Edit:
    if not is_put_together(last_word):
        return Edit(leading.at_start(), _value_text(target, last_word) + gap)
    # The host fills a value in there, so it is the host's own text that moves.
    file = last_word.in_file().source
    place = Edit(leading.at_start(), "").in_file().span
    parts = list(last_word.source.parts_in_file(last_word))
    is_in_one_piece = "".join(part.text for part in parts) == last_word.in_file().text
    if not is_in_one_piece or not target.on.call.span.holds(last_word) or place.source is not file:
        raise CannotEdit(_APART)
    return Edit(place, _value_text(target, last_word.in_file()) + (", " if "," in gap else " "))


def _leading_element(arguments: Cursor, word: WrittenWord) -> WrittenWord:
    """The element with which the arguments begin, among those of this word."""
    before = arguments.value.word if isinstance(arguments.value, Break) else None
    if before and before.siblings is word.siblings:
        return before.sibling(1)
    leading = _first_written(arguments).word
    if not leading or leading.siblings is not word.siblings or leading.index >= word.index:
        raise CannotEdit(_APART)
    return leading


def _in_string(target: FlagTarget, first: Literal) -> Edit:
    leading, string = _first_written(target.on.arguments), first.word
    if not string or not leading.word or not leading.is_among_words:
        raise CannotEdit(_APART)
    is_code = bool(first.embedded)
    words = string.inner_words(first.span.start, word_count(target), is_code=is_code)
    value = _value_text(target, words[-1])
    if leading.word is not string and not _are_alike(string, leading.word, value):
        raise CannotEdit(_APART)
    place = leading.word.inner_words(leading.span.start, 1, is_code=is_code)[0]
    return _insertion(target, place, words[-1], " ")


def _are_alike(string: WrittenWord, other: WrittenWord, text: str) -> bool:
    """Whether this text means the same in both."""
    if _PLAIN.fullmatch(text):
        return True
    opening = _OPENING.match(string.span.text)
    return opening is not None and other.span.text.startswith(opening[0])


def _first_written(arguments: Cursor) -> Literal:
    starts = [start.value for start in next_words(arguments)]
    if len(starts) > 1 or not isinstance(starts[0], Literal) or not starts[0].quote:
        raise CannotEdit("it is not certain where the first word is written")
    return starts[0]
