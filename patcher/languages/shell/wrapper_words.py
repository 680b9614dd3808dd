"""The words of one wrapper: which are its own, and where the command that it starts begins.

Where an option or a word is not known, the words are read on both ways. A reading that cannot be
meant, as one that leaves `docker run` without an image, is dropped.
"""

import re
from typing import NamedTuple

from patcher.languages.shell.wrapper_options import OptionWord, is_option, readings
from patcher.languages.shell.wrappers import PHRASES, SHELLS, WRAPPERS
from patcher.tree.cursor import Cursor, OwnWords, next_words
from patcher.tree.spellings import cut, spell, spell_next_word
from patcher.tree.values import Pieces, Unknown, concat, text_of
from patcher.tree.words import vanishes

ASSIGNS = re.compile(r"[A-Za-z_]\w*=")
# Where a word may be a program or an option's value, these are programs.
_COMMON_PROGRAM = re.compile(
    r"(?:.*/)?(?:echo|printf|logger|cat|tee|[ef]?grep|rg|sed|awk|ls|cp|mv|rm|man|which|pkill|pgrep"
    r"|git|make|pytest|[^=:]*\.(?:sh|py))"
)
_SHELL_LETTERS = re.compile(r"[-+][A-Za-z]+")


class StartedCode(NamedTuple):
    """Code that a command runs."""

    code: Pieces | None  # None: it is read from standard input, or is the words joined
    after: Cursor
    is_fresh: bool
    is_joined: bool = False
    is_python: bool = False


class StartedCommand(NamedTuple):
    words: Cursor
    guess: bool


class _Progress(NamedTuple):
    """How far the words have been read."""

    operands: int  # that are still to come before the command
    joins: bool
    guess: bool = False
    takes_options: bool = True
    entry: Pieces = ()
    code_from: str = ""  # a shell's `c` or `s`, which says where its code is


class WrapperWords:
    def __init__(self, name: str, own: OwnWords, *, is_fresh: bool) -> None:
        """What it finds out about the wrapper's own words goes into `own`."""
        self._name = name
        self._wrapper = WRAPPERS[name]
        self._own = own
        self._is_whole: dict[tuple[_Progress, Cursor], bool] = {}
        self.is_fresh = is_fresh or self._wrapper.fresh
        self.commands: list[StartedCommand] = []
        self.code: list[StartedCode] = []
        self.assignments: list[Pieces] = []
        self.may_assign_any = False  # as `env $(cat settings)` does

    def read(self, cursor: Cursor) -> None:
        self._words(_Progress(self._wrapper.operands, self._wrapper.joins), cursor)

    def _words(self, state: _Progress, cursor: Cursor) -> bool:
        """This and the steps below say whether the reading may be the one that is meant."""
        if (state, cursor) not in self._is_whole:
            starts = next_words(cursor)
            is_whole = not starts and self._end(state, cursor)
            for start in starts:
                is_whole |= self._words_from(state, start)
            self._is_whole[state, cursor] = is_whole
        return self._is_whole[state, cursor]

    def _words_from(self, state: _Progress, start: Cursor) -> bool:
        if (state, start) not in self._is_whole:
            is_whole = False
            for pieces, after in dict.fromkeys(spell(start).found):
                is_whole |= self._word(state, start, pieces, after)
            self._is_whole[state, start] = is_whole
        return self._is_whole[state, start]

    def _end(self, state: _Progress, cursor: Cursor) -> bool:
        lacks_operand = state.operands and not self._wrapper.for_operand
        if self._wrapper.reads and not lacks_operand:
            self._start_code(None, cursor)
        return not state.guess

    def _word(self, state: _Progress, start: Cursor, pieces: Pieces, after: Cursor) -> bool:
        text = text_of(pieces)
        if vanishes(*pieces):
            return self._words(state, after)
        if state.takes_options:
            if text == "--" or (text == "-" and self._name in SHELLS):
                self._own.operands.add(start)
                return self._words(state._replace(takes_options=False), after)
            if text == "-" and self._name == "python":
                self._end_options(start)
                self._start_code(None, after)
                return True
            if self._name in SHELLS and _SHELL_LETTERS.fullmatch(text):
                return self._note_as_own(start, self._shell_letters(state, text, after))
            if is_option(self._wrapper, text):
                return self._option(state, start, pieces, after)

        self.may_assign_any |= self._name == "env" and may_be_several(pieces)
        is_whole = False
        if may_be_several(pieces) or (state.operands and _may_be_an_option(text, after)):
            is_whole = self._note_as_own(start, self._words(state._replace(guess=True), after))
        if state.operands:
            return self._operand(state, start, text, after) or is_whole
        self._end_options(start)
        self._command(state, start, pieces, after)
        return True

    def _start_code(self, code: Pieces | None, after: Cursor) -> None:
        self.code.append(StartedCode(code, after, self.is_fresh, is_python=self._name == "python"))

    def _note_as_own(self, start: Cursor, is_whole: bool) -> bool:
        if is_whole:
            self._own.options.add(start)
        return is_whole

    def _end_options(self, start: Cursor) -> None:
        self._own.operands.add(start)
        self._own.ends.add(start)

    # After the options.

    def _operand(self, state: _Progress, start: Cursor, text: str, after: Cursor) -> bool:
        if state.guess and _COMMON_PROGRAM.fullmatch(text):
            return False  # that is the command, so an earlier word was the operand
        self._own.operands.add(start)
        state = state._replace(operands=state.operands - 1)
        if not self._wrapper.permutes:
            self._end_options(start)
            state = state._replace(takes_options=False)
        if state.entry:
            words = Cursor(concat([*state.entry, after.remainder()]))
            self.commands.append(StartedCommand(words, state.guess))
        else:
            self._words(state, after)
        return True

    def _command(self, state: _Progress, start: Cursor, pieces: Pieces, after: Cursor) -> None:
        if state.code_from == "c":
            self.code.append(StartedCode(pieces, after, self.is_fresh))
        elif state.code_from == "s":
            self.code.append(StartedCode(None, start, self.is_fresh))
        elif state.joins:
            self.code.append(StartedCode(None, start, self.is_fresh, is_joined=True))
        elif text_of(pieces) == "--":  # it does no harm after an operand, so some write it
            self.commands.append(StartedCommand(after, guess=True))
        else:
            is_no_program = text_of(pieces).startswith("-")
            self.commands.append(StartedCommand(start, state.guess or is_no_program))

    # Options.

    def _shell_letters(self, state: _Progress, text: str, after: Cursor) -> bool:
        """`-c` takes no value, and each `o` takes the next word, wherever it stands."""
        if "c" in text:
            state = state._replace(code_from="c")
        elif "s" in text and not state.code_from:
            state = state._replace(code_from="s")
        ends = [after]
        for _ in range(text.lower().count("o")):
            starts = next_words(*ends)
            ends = list(dict.fromkeys(word.after for word in spell(*starts).found))
        followed = [self._words(state, end) for end in ends]
        return any(followed)

    def _option(self, state: _Progress, start: Cursor, pieces: Pieces, after: Cursor) -> bool:
        is_whole = False
        for option in _likely(readings(self._wrapper, text_of(pieces)), state, after):
            if len(option.names) > 1 or option.value_at == len("-x"):
                self._own.combined.update(option.names)
            if option.has(self._wrapper.module):
                self._module(state, option, pieces, after)
                self._own.operands.add(start)
                return True
            is_whole |= self._reading(state, option, pieces, after)
        return self._note_as_own(start, is_whole)

    def _module(self, state: _Progress, option: OptionWord, pieces: Pieces, after: Cursor) -> None:
        self._own.ends.update(next_words(after))
        if option.value_at is not None:
            after = Cursor(concat([*cut(pieces, option.value_at), after.remainder()]))
        self.commands.append(StartedCommand(after, state.guess))

    def _reading(self, state: _Progress, option: OptionWord, pieces: Pieces, after: Cursor) -> bool:
        wrapper = self._wrapper
        if option.has(wrapper.idle):
            return True
        self.is_fresh |= option.has(wrapper.clears)
        state = state._replace(guess=state.guess or option.is_guess)
        if option.has(wrapper.quotes):
            state = state._replace(joins=False)
        if option.has(wrapper.for_operand):
            state = state._replace(operands=0)

        if option.value_at is not None:
            return self._value(state, option, cut(pieces, option.value_at), after)
        if not option.takes_next:
            return self._words(state, after)
        is_whole = not state.guess
        for start in next_words(after):
            for value, end in dict.fromkeys(spell(start).found):
                is_whole |= self._note_as_own(start, self._value(state, option, value, end))
        return is_whole

    def _value(self, state: _Progress, option: OptionWord, value: Pieces, after: Cursor) -> bool:
        wrapper = self._wrapper
        if option.has(wrapper.code):
            self._start_code(value, after)
            return True
        if option.has(wrapper.assigns) and ASSIGNS.match(text_of(value)):
            self.assignments.append(value)
        if option.has(wrapper.entry):
            state = state._replace(entry=value if text_of(value) else ())
        return self._words(state, after)


def _likely(options: list[OptionWord], state: _Progress, after: Cursor) -> list[OptionWord]:
    """Of the two readings of an unknown option, the next words often leave only one."""
    if len(options) == 1:
        return options
    as_switch, with_value = options
    following = spell_next_word(after)
    if len(following) != 1:
        return options
    text = text_of(following[0].pieces)
    if text.startswith("-") or _COMMON_PROGRAM.fullmatch(text):
        return [as_switch]
    if state.operands or text in PHRASES or text.startswith("python"):
        return options
    second = [text_of(word.pieces) for word in spell_next_word(following[0].after)]
    if second and all(each in PHRASES or _COMMON_PROGRAM.fullmatch(each) for each in second):
        return [with_value]
    return options


def _may_be_an_option(text: str, after: Cursor) -> bool:
    """For one unknown word, that is likely only where more options follow."""
    if text.strip("\0"):
        return False
    return any(text_of(word.pieces).startswith("-") for word in spell_next_word(after))


def may_be_several(pieces: Pieces) -> bool:
    """Whether a word may turn out to be none, or more than one."""
    for piece in pieces:
        is_open = isinstance(piece, Unknown) and (piece.split or piece.many)
        if not is_open and not vanishes(piece):
            return False
    return True
