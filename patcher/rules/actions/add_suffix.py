"""`add-suffix`: a value gains an ending, such as a folder's slash."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from patcher.errors import CannotEdit
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, Reach
from patcher.rules.actions.flag_words import word_count
from patcher.rules.actions.proposals import Proposal, fix_or_remark
from patcher.rules.targets import ArgumentTarget, FlagTarget
from patcher.text.source import Edit, Span
from patcher.tree.cursor import Cursor, word_ends
from patcher.tree.values import Break, Literal, Pieces, text_of


class AddSuffix(Action):
    name = "add-suffix"
    keys = {name: Key(str, "The value gains this ending, unless it has it", "")}
    works_on = (FlagTarget, ArgumentTarget)
    reach = Reach.WORDS
    reads_value = True

    def propose(self, targets: Sequence[FlagTarget | ArgumentTarget]) -> Iterator[Proposal]:
        for target in targets:
            texts = map(text_of, target.value.spellings)
            if not all(text.endswith(self._written) for text in texts):
                aim = f"the value of {target.label} should end with {self._written}"
                yield fix_or_remark(target, (), aim, partial(self._edits, target))

    def _edits(self, target: FlagTarget | ArgumentTarget) -> list[Edit]:
        """Where the value is used, since a variable that holds it may have other uses."""
        texts = [text_of(pieces) for pieces in target.value.spellings]
        if target.value.partial or any(text.endswith(self._written) for text in texts):
            raise CannotEdit("only some of the values that it may have need that")
        if not all(texts):
            raise CannotEdit("it may be empty")
        if isinstance(target, FlagTarget):
            with suppress(CannotEdit):
                return [self._in_the_flags_string(target)]

        edits = []
        for end in _ends(target):
            word = end.value.word if isinstance(end.value, Break) else None
            if word:
                edits.append(word.append(self._written))
            else:
                edits += map(self._after_last_piece, target.value.spellings)
        return list(dict.fromkeys(edits))

    def _in_the_flags_string(self, target: FlagTarget) -> Edit:
        name = target.found.name[0]
        if not isinstance(name, Literal) or not name.word or not name.quote:
            raise CannotEdit("it is not written out in the script")
        if not name.is_among_words:
            raise CannotEdit("it is not inside a string")
        count, is_code = word_count(target), bool(name.embedded)
        source, _, end = name.word.inner_words(name.span.start, count, is_code=is_code)[-1]
        is_plain = name.quote(self._written, name.span) == self._written
        if is_code and is_plain and source.text[end - 1] in "\"'" and source.text[end - 2] != "\\":
            end -= 1
        place = Span(source, end, end)
        return Edit(place, name.quote(self._written, place))

    def _after_last_piece(self, pieces: Pieces) -> Edit:
        last = pieces[-1]
        if not isinstance(last, Literal) or not last.is_among_words:
            raise CannotEdit("its end is not written out in the script")
        return last.slice(len(last.text)).rewrite(self._written)


def _ends(target: FlagTarget | ArgumentTarget) -> list[Cursor]:
    if isinstance(target, ArgumentTarget):
        return [target.end]
    if target.flag.words or (not target.found.is_joined and word_count(target) > 2):
        raise CannotEdit("it has several words")
    if target.found.is_joined and word_count(target) > 1:
        raise CannotEdit("its name has several words")
    return word_ends(*(target.found.value_starts or [target.found.start]))
