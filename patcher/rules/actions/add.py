"""`add`: a flag or keyword that is missing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, NamedTuple

from patcher.errors import CannotEdit
from patcher.recipe.constants import Constant, as_text
from patcher.recipe.keys import Invalid, Key, Trail
from patcher.recipe.model import Flag
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.proposals import Fix, Proposal, Unseen, fix_or_remark, remark
from patcher.rules.actions.whole_values import several_words
from patcher.rules.flags import LOOKS_LIKE_FLAG, find_flag, option_starts
from patcher.rules.targets import CommandTarget, FlagTarget, KeywordTarget
from patcher.text.source import Edit
from patcher.tree.cursor import END, Cursor, OwnWords, is_word, next_words, reach, word_starts
from patcher.tree.library_code import LibraryCode
from patcher.tree.spellings import spell_next_word
from patcher.tree.values import (
    EMPTY,
    Break,
    Choice,
    Concat,
    Literal,
    Origin,
    Unknown,
    Value,
    text_of,
    unknowns,
)
from patcher.tree.word_edits import add_words

_ENDS_OPTIONS = ("--", ";", "+")  # the last two end `find -exec`
_NEXT_LINE = re.compile(r"[ \t]*\\(?P<line_break>\r?\n[ \t]*)")
_LAST_LINE = re.compile(r"\\(?P<line_break>\r?\n[ \t]*)-\S+(?: [^-\s]\S*)*\Z")
_LIBRARY_CODE = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)+(\(\))?")


class _Place(NamedTuple):
    end: Break
    last_piece: Value  # of the word that it ends
    may_start_a_line: bool = False


class Add(Action):
    name = "add"
    keys = {
        name: Key(Constant | None, "Add it if missing; true for a bare flag", None),
        "caution": Key(str, "A warning that comes with each edit of `add`", "", needs=name),
        "after": Key(str, "Globs of the words that the flag best follows", "", needs=name),
        "as-code": Key(bool, "The keyword's value is a library's name or call", False, needs=name),
    }
    works_on = (FlagTarget, KeywordTarget)
    reach = Reach.WORDS
    adds = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        self._caution: str = written["caution"]
        self._after: list[str] = written["after"].split()
        self._is_on_a_command = bool(written["command"])
        self._is_code: bool = written["as-code"]
        self._is_on_a_call = bool(written["call"])
        if self._is_code and isinstance(self._written, str):
            self._written = LibraryCode(self._written)

    def check(self, trail: Trail) -> None:
        if self._after and not self._is_on_a_command:
            raise Invalid((*trail, "after"), "it only has a meaning beside 'flag'.")
        if not self._is_code:
            return
        if not self._is_on_a_call:
            raise Invalid((*trail, "as-code"), "it only has a meaning beside 'call'.")
        if not isinstance(self._written, str) or not _LIBRARY_CODE.fullmatch(self._written):
            problem = (
                "with as-code, give a dotted name like 'kit.FAST', or a call like 'kit.all()'."
            )
            raise Invalid((*trail, self.name), problem)

    def propose(self, targets: Sequence[CommandTarget | KeywordTarget]) -> Iterator[Proposal]:
        for proposal in self._additions(targets):
            if isinstance(proposal, Fix):
                proposal = proposal._replace(warning=self._caution)
            yield proposal

    def shown(self) -> list[str]:
        lines = super().shown()
        if self._caution:
            lines.append(f"caution: {self._caution}")
        return lines

    def _additions(self, targets: Sequence[CommandTarget | KeywordTarget]) -> Iterator[Proposal]:
        for target in targets:
            if isinstance(target, CommandTarget):
                yield from _add_flag(target, self._written, self._after)
            elif not target.keyword:
                yield _add_keyword(target, self._written)


def _add_keyword(target: KeywordTarget, value: Constant) -> Proposal:
    use, name = target.use, target.label
    if use.hidden:
        are_all_spread = len(use.hidden) == len(use.unplaced) + len(use.unnamed)
        reason = (
            "arguments that are passed with * or **" if are_all_spread else target.unseen_others
        )
        unknown = Unknown(reason, Origin.OUTSIDE)
        return Unseen(target, target.guards, unknown, f"{name}={value!r}")
    if not use.add:
        function = use.names[0].rpartition(".")[2]
        text = (
            f"{function} is handed on here, so its calls are not seen. They need {name}={value!r}."
        )
        return remark(target, (), "warning", text)
    return fix_or_remark(
        target, (), f"{target.holder} should have {name}", partial(use.add, name, value)
    )


def _add_flag(target: CommandTarget, value: Constant, after: list[str]) -> Iterator[Proposal]:
    arguments, flag = target.on.arguments, target.wanted_flag
    assert flag
    present = {found.start for found in find_flag(arguments, flag, with_value=False)}
    is_on_every_path = END not in reach([arguments], present.__contains__)
    if is_on_every_path:
        return
    if isinstance(arguments, OwnWords) and not arguments.combined.isdisjoint(flag.spellings):
        return

    words = _words(flag, value)
    aim = f"{target.label} should have {' '.join(words)}"
    starts = option_starts(arguments)
    if isinstance(arguments, OwnWords):  # `"$@"` may hold options as well as the operand
        starts += [start for start in word_starts(arguments) if start in arguments.operands]
    hidden = [unknown for unknown in unknowns(start.value for start in starts) if unknown.many]
    if present:
        text = f"{aim}, but has it on only some paths. Add it by hand."
        yield remark(target, (), "unresolved", text)
    elif hidden:
        yield Unseen(target, target.guards, hidden[0], " ".join(words))
    elif not any(is_word(start, "--help") for start in starts):
        last_of_the_command = target.label.split()[-1]
        places = [*_places_after(after, last_of_the_command, arguments), *_places(arguments)]
        yield fix_or_remark(target, (), aim, partial(_insert, places, words))


def _words(flag: Flag, value: Constant) -> list[str]:
    *before, name = flag.spellings[0].split()  # as in `-D NAME`
    if value is True:
        return [*before, name]
    if flag.words or isinstance(value, tuple):
        return [*before, name, *several_words(value)]
    is_one_letter = len(name) == 2 and name.startswith("-")
    if is_one_letter:
        return [name, as_text(value)]
    return [*before, f"{name}={as_text(value)}"]


def _insert(places: list[_Place], words: list[str]) -> list[Edit]:
    for place in places:
        if place.end.word:
            with suppress(CannotEdit):
                edit = place.end.word.insert_after(words)
                return [_on_its_own_line(edit) if place.may_start_a_line else edit]
    # A string that is split may serve other commands too, so it comes last.
    for place in places:
        last = place.last_piece
        if isinstance(last, Literal) and last.split and _is_before_a_blank(last):
            with suppress(CannotEdit):
                return [add_words(last, words)]
    raise CannotEdit("there is no safe place for it")


def _on_its_own_line(edit: Edit) -> Edit:
    """In a command that has a line for each flag."""
    source, place, _ = edit.span
    line_start = source.line_start(place)
    following = _NEXT_LINE.match(source.text, place)
    is_at_the_end = source.text.startswith(("\n", "\r\n"), place) or place == len(source.text)
    if not following and is_at_the_end:
        following = _LAST_LINE.search(source.text, source.line_start(max(line_start - 1, 0)), place)
    if not following or not edit.text.startswith(" "):
        return edit
    on_a_new_line = Edit(edit.span, f" \\{following['line_break']}{edit.text[1:]}")
    try:
        on_a_new_line.in_file()
    except CannotEdit:  # the host takes no line break
        return edit
    return on_a_new_line


def _is_before_a_blank(literal: Literal) -> bool:
    source, _, end = literal.span
    return bool(literal.text) and source.text[end : end + 1] == " "


def _places(arguments: Cursor) -> list[_Place]:
    """The ends of the words after which a flag can go, the best first.

    That is the end of the options, else before one of the flags, else before any flag has come.
    """
    at_the_end: list[_Place] = []
    before_a_flag: list[_Place] = []
    before_all_flags: list[_Place] = []
    has_had_flags = False
    too_late, first_operands = _operands_of(arguments)
    previous: Value = EMPTY
    for cursor in _on_every_path(arguments):
        if cursor in too_late:
            break
        last_piece, previous = previous, cursor.value
        if not isinstance(cursor.value, Break):
            continue
        place = _Place(cursor.value, last_piece)
        following = [text_of(word.pieces) for word in spell_next_word(cursor)]
        are_flags = [bool(LOOKS_LIKE_FLAG.match(text)) for text in following]
        ends_options = all(text in _ENDS_OPTIONS for text in following)
        if ends_options or first_operands.issuperset(next_words(cursor)):
            at_the_end.append(place)
            if following:
                break
        elif all(are_flags):
            before_a_flag.append(place)
        elif not has_had_flags:
            before_all_flags.append(place)
        has_had_flags |= any(are_flags)
    return [*before_all_flags, *before_a_flag, *at_the_end][::-1]


def _places_after(globs: list[str], first_word: str, arguments: Cursor) -> Iterator[_Place]:
    """Among the options. `first_word` is the one before the arguments."""
    too_late, _ = _operands_of(arguments)
    words = [first_word]
    previous: Value = EMPTY
    for cursor in _on_every_path(arguments) if globs else ():
        value = cursor.value
        if cursor in too_late:
            return
        if isinstance(value, Break):
            last_words = [word for word in words if word][-len(globs) :]
            if len(last_words) == len(globs) and all(map(_fits, last_words, globs)):
                yield _Place(value, previous, may_start_a_line=True)
            words.append("")
        elif isinstance(value, Choice) and value.has_breaks:
            words = [""]
        elif not isinstance(value, Concat):
            words[-1] += text_of([value])
        previous = value


def _fits(word: str, glob: str) -> bool:
    """A lone `*` is a value or a positional word. After another flag, its value may follow."""
    return fnmatchcase(word, glob) and not (glob == "*" and LOOKS_LIKE_FLAG.match(word))


def _operands_of(arguments: Cursor) -> tuple[set[Cursor], set[Cursor]]:
    """All that may come after a program's options, and the words that surely end them."""
    operands = {start for start in word_starts(arguments) if is_word(start, "--")}
    surely = set(operands)
    if isinstance(arguments, OwnWords):
        operands |= arguments.operands
        surely |= arguments.operands - arguments.options
    return set(reach(operands, lambda cursor: False)), surely


def _on_every_path(cursor: Cursor) -> Iterator[Cursor]:
    while cursor is not END:
        yield cursor
        cursor = cursor.rest if isinstance(cursor.value, Choice) else cursor.next[0]
