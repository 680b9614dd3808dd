"""Finding a subcommand, or a flag with its value, among a command's arguments."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from patcher import limits
from patcher.recipe.model import Flag
from patcher.tree.cursor import Cursor, OwnWords, is_word, match, may_end, next_words, word_starts
from patcher.tree.spellings import spell
from patcher.tree.values import Literal, Pieces, Value, capped, text_of
from patcher.tree.words import vanishes

LOOKS_LIKE_FLAG = re.compile(r"--|-[A-Za-z]")


class FoundFlag(NamedTuple):
    """One flag on a command, with every spelling of its value."""

    start: Cursor
    name: Pieces
    is_joined: bool = False  # the value follows an `=`
    spellings: Sequence[Pieces] = ()
    complete: bool = True  # False if the spellings are only a sample
    value_starts: Sequence[Cursor] = ()  # where the value's own words begin


class FoundSubcommand(NamedTuple):
    words: tuple[Pieces, ...]
    arguments: Cursor  # those that follow it


def find_subcommand(arguments: Cursor, phrase: Sequence[str]) -> list[FoundSubcommand]:
    """Flags may stand before each of its words."""
    if not phrase:
        return [FoundSubcommand((), arguments)]
    ends = []
    stack = [(start, False) for start in next_words(arguments)]
    seen = set()
    while stack:
        state = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        start, may_be_a_value = state
        for pieces, after in spell(start).found:
            text = text_of(pieces)
            is_flag, is_unknown = text.startswith("-"), not text.strip("\0")
            if text == phrase[0]:
                ends.append((pieces, after))
            elif is_flag or is_unknown or may_be_a_value:
                awaits_value = is_flag and "=" not in text
                stack += [(following, awaits_value) for following in next_words(after)]

    found = []
    for word, end in dict.fromkeys(ends):
        later = arguments.from_there(end) if isinstance(arguments, OwnWords) else end
        for rest in find_subcommand(later, phrase[1:]):
            found.append(FoundSubcommand((word, *rest.words), rest.arguments))
    return list(dict.fromkeys(found))


def option_starts(arguments: Cursor) -> list[Cursor]:
    """The words that may be a program's flags: not after `--`, nor in a command that it starts."""
    if not isinstance(arguments, OwnWords):
        return word_starts(arguments, _ends_options)
    ends = arguments.ends - arguments.options
    return word_starts(arguments, lambda start: start in ends or _ends_options(start))


def _ends_options(start: Cursor) -> bool:
    return isinstance(start.value, Literal) and start.value.text == "--" and is_word(start, "--")


def find_flag(arguments: Cursor, flag: Flag, *, with_value: bool) -> Iterator[FoundFlag]:
    """`with_value`: the next word is its value, unless the flag's description says otherwise."""
    takes_value = with_value if flag.takes_value is None else flag.takes_value
    for start in option_starts(arguments):
        for spelling in flag.spellings:
            if not _may_begin(start.value, spelling):
                continue
            for name, after in match(start, spelling):
                yield from _with_joined_value(start, name, after)
                ends = may_end(after)
                if not ends or not spelling.startswith("-"):  # without dashes, it needs its `=`
                    continue
                if takes_value:
                    yield _ValueWords(flag).read(FoundFlag(start, name), ends)
                else:
                    yield FoundFlag(start, name)


def _may_begin(first_piece: Value, spelling: str) -> bool:
    """A quick no for most words."""
    if not isinstance(first_piece, Literal):
        return False
    return spelling.startswith(first_piece.text) or first_piece.text.startswith(spelling)


def _with_joined_value(start: Cursor, name: Pieces, after: Cursor) -> Iterator[FoundFlag]:
    for sign, value in match(after, "="):
        equals = sign[-1]
        assert isinstance(equals, Literal)
        spelled = spell(value)
        # With nothing after the `=`, its end is the place to write a value.
        spellings = [pieces or (equals.slice(1),) for pieces in spelled.distinct()]
        yield FoundFlag(start, name, True, spellings, spelled.complete)


class _SoFar(NamedTuple):
    end: Cursor  # of the last word that was read
    value: Pieces
    word_count: int
    in_doubt: bool  # an empty word has dropped out, so another may have taken its place


class _ValueWords:
    """Reads the words after a flag, up to the next flag, along every path."""

    def __init__(self, flag: Flag) -> None:
        self._wanted = flag.words or 1
        self._spellings: dict[Pieces, None] = {}
        self._starts: list[Cursor] = []
        self._complete = True
        self._stack: list[_SoFar] = []
        self._pieces_left = limits.SPELLED_PIECES

    def read(self, found: FoundFlag, name_ends: Sequence[Cursor]) -> FoundFlag:
        self._stack += [_SoFar(end, (), 0, in_doubt=False) for end in name_ends]
        seen = set()
        while self._stack:
            so_far = self._stack.pop()
            if so_far in seen:
                continue
            seen.add(so_far)
            self._read_next_word(so_far)
            if len(seen) > 4 * limits.SPELLINGS or self._pieces_left < 0:
                too_large = capped(*(end.remainder() for end in name_ends))
                self._spellings = {(too_large,): None}
                self._complete = False
                break
        return found._replace(
            spellings=list(self._spellings), complete=self._complete, value_starts=self._starts
        )

    def _read_next_word(self, so_far: _SoFar) -> None:
        starts = next_words(so_far.end)
        if not starts:
            self._finish(so_far.value)
        for start in starts:
            if self._pieces_left < 0:
                return
            found, complete = spell(start)
            self._complete &= complete
            for pieces, after in found:
                self._pieces_left -= len(pieces)
                if LOOKS_LIKE_FLAG.match(text_of(pieces)):
                    self._finish(so_far.value)
                else:
                    self._starts.append(start)
                    self._take(so_far, pieces, after)

    def _take(self, so_far: _SoFar, word: Pieces, after: Cursor) -> None:
        is_empty = vanishes(*word)
        if is_empty or so_far.in_doubt:
            word = tuple(map(_doubtful, word))
        # An empty word drops out, so the next one is read as the value, meant or not.
        if is_empty:
            self._stack.append(so_far._replace(end=after, in_doubt=so_far.word_count == 0))

        value = (*so_far.value, so_far.end.value, *word) if so_far.value else word
        if so_far.word_count + 1 == self._wanted:
            self._finish(value)
        elif not is_empty:
            self._stack.append(_SoFar(after, value, so_far.word_count + 1, so_far.in_doubt))

    def _finish(self, value: Pieces) -> None:
        if value:
            self._spellings[value] = None


def _doubtful(piece: Value) -> Value:
    return piece.but(doubtful=True) if isinstance(piece, Literal) else piece


def searched_name(flag: str) -> str:
    """The text by which a flag is known in an edit, which may hold the name without its dashes."""
    last_word = flag.rpartition(" ")[2]
    name = last_word.lstrip("-")
    return name if len(name) > 2 else last_word
