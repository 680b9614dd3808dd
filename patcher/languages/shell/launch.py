"""All that one command may start: its program, and what that starts in turn.

The words are read along every path at once, so one command may yield several readings.
"""

import re
from collections.abc import Hashable
from typing import NamedTuple

from patcher.languages.shell.wrappers import PHRASES, SHELLS, WRAPPERS
from patcher.tree.cursor import Cursor, is_word, next_words, word_ends, word_starts
from patcher.tree.nodes import Program
from patcher.tree.spellings import cut, spell, spell_next_word
from patcher.tree.values import Holder, Pieces, Unknown, Value, concat, text_of
from patcher.tree.words import vanishes

_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTERS = ("echo", "printf")
_START_NO_PROGRAM = (("command", "-v"), ("command", "-V"), ("python", "-c"))
_PYTHON = re.compile(r"python[0-9.]*")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_FOLDER_END = re.compile(r"[/\\\0]")


class StartedCode(NamedTuple):
    """Shell code that a command runs."""

    code: Pieces | None  # None: it is read from standard input, or is the words joined
    after: Cursor
    is_fresh: bool
    is_joined: bool = False


class _InWrapper(NamedTuple):
    """How far the words of a wrapper have been read."""

    name: str
    operands: int  # that are still to come before the command
    guess: bool


class Launch:
    def __init__(self, words: Value) -> None:
        self.programs: list[Program] = []
        self.program_words: list[Value] = []  # the pieces that name them
        self.code: list[StartedCode] = []
        self.assignments: list[Pieces] = []
        self.is_fresh = False  # the program does not get this shell's environment
        self._entry: Pieces = ()
        self._seen: set[Hashable] = set()
        self._command(Cursor(words), guess=False, direct=True)

    def final_name(self) -> str | None:
        """The one program that the command surely comes down to."""
        final = [program for program in self.programs if not program.wraps] or self.programs[-1:]
        return final[0].name if len(final) == 1 else None

    def _is_first_visit(self, *state: Hashable) -> bool:
        is_first = state not in self._seen
        self._seen.add(state)
        return is_first

    def _command(self, cursor: Cursor, *, guess: bool, direct: bool = False) -> None:
        if not self._is_first_visit(cursor):
            return
        for pieces, after in spell_next_word(cursor):
            text = text_of(pieces)
            if _ASSIGNMENT.match(text):
                self.assignments.append(pieces)
                self._command(after, guess=guess, direct=direct)
            elif vanishes(*pieces):
                self._command(after, guess=guess, direct=direct)
            else:
                self._program(pieces, after, guess=guess, direct=direct and "/" not in text)

    def _program(self, pieces: Pieces, after: Cursor, *, guess: bool, direct: bool) -> None:
        holder = pieces[-1].variable if isinstance(pieces[-1], Holder) else None
        name = _FOLDER_END.split(text_of(pieces))[-1].removesuffix(".exe")
        phrase = "python" if _PYTHON.fullmatch(name) else name
        wraps = phrase in PHRASES or name == "find"
        self.programs.append(Program(name or None, holder, after, wraps, guess, direct))
        self.program_words += pieces
        if phrase in PHRASES:
            self._phrase(phrase, after, guess=guess)
        elif name == "find":
            self._find_actions(after)
        elif not name and not holder:
            self._after_unknown_program(pieces, after)

    def _find_actions(self, arguments: Cursor) -> None:
        for start in word_starts(arguments):
            if any(is_word(start, action) for action in _FIND_ACTIONS):
                for end in word_ends(start):
                    self._command(end, guess=True)

    def _after_unknown_program(self, pieces: Pieces, after: Cursor) -> None:
        """$SUDO may be nothing at all, and "$PYTHON" shows what it is by what follows."""
        if _may_be_several(pieces):
            self._command(after, guess=True)
        if not self._is_first_visit("python", after):
            return
        following = [text_of(word.pieces) for word in spell_next_word(after)]
        if any(text == "-m" or text.endswith(".py") for text in following):
            self._wrapper_words(_InWrapper("python", 0, guess=True), after)

    def _phrase(self, phrase: str, cursor: Cursor, *, guess: bool) -> None:
        """Read on from `docker` to `docker compose run`."""
        if phrase in WRAPPERS:
            self.is_fresh |= WRAPPERS[phrase].fresh
            self._wrapper_words(_InWrapper(phrase, WRAPPERS[phrase].operands, guess), cursor)
            return
        if not self._is_first_visit(phrase, cursor):
            return
        for pieces, after in spell_next_word(cursor):
            text = text_of(pieces)
            if f"{phrase} {text}" in PHRASES:
                self._phrase(f"{phrase} {text}", after, guess=guess)
            elif text.startswith("-"):  # the program's own option, with or without a value
                self._phrase(phrase, after, guess=guess)
                for value in spell_next_word(after):
                    self._phrase(phrase, value.after, guess=guess)

    def _wrapper_words(self, state: _InWrapper, cursor: Cursor) -> None:
        if not self._is_first_visit(state.name, state.operands, cursor):
            return
        starts = next_words(cursor)
        reads_its_input = state.name in SHELLS or (state.name == "ssh" and not state.operands)
        if reads_its_input and not starts:
            self.code.append(StartedCode(None, cursor, self.is_fresh))
        for start in starts:
            for pieces, after in dict.fromkeys(spell(start).found):
                text = text_of(pieces)
                if text.startswith("-") or text in WRAPPERS[state.name].valued.split():
                    self._option(state, pieces, after)
                else:
                    self._operand_or_command(state, pieces, start, after)

    def _operand_or_command(
        self, state: _InWrapper, pieces: Pieces, start: Cursor, after: Cursor
    ) -> None:
        if _may_be_several(pieces):
            self._wrapper_words(state._replace(guess=True), after)
        if vanishes(*pieces):
            return
        if not state.operands:
            if WRAPPERS[state.name].joins:
                self.code.append(StartedCode(None, start, self.is_fresh, is_joined=True))
            else:
                self._command(start, guess=state.guess)
        elif state.guess and text_of(pieces) in _PRINTERS:
            return  # that is the command, and the unknown word before it was the operand
        elif self._entry:
            self._command(Cursor(concat([*self._entry, after.remainder()])), guess=state.guess)
        else:
            self._wrapper_words(state._replace(operands=state.operands - 1), after)

    def _option(self, state: _InWrapper, option: Pieces, after: Cursor) -> None:
        wrapper, text = WRAPPERS[state.name], text_of(option)
        if wrapper.entry and text.startswith(f"{wrapper.entry}="):
            self._entry = cut(option, len(wrapper.entry) + 1)
        shell_letters = text[1:] if state.name in SHELLS and text[1:].isalpha() else ""

        if text == wrapper.code or "c" in shell_letters:
            for code, end in spell_next_word(after):
                self.code.append(StartedCode(code, end, self.is_fresh))
        elif "s" in shell_letters:
            self.code.append(StartedCode(None, after, self.is_fresh))
        elif wrapper.takes_value(text) or shell_letters.endswith("o"):
            self._option_value(state, text, after)
        elif (state.name, text) not in _START_NO_PROGRAM:
            self._wrapper_words(state, after)

    def _option_value(self, state: _InWrapper, option: str, cursor: Cursor) -> None:
        wrapper = WRAPPERS[state.name]
        for value, end in spell_next_word(cursor):
            if option in wrapper.assigns.split() and _ASSIGNMENT.match(text_of(value)):
                self.assignments.append(value)
            if option == wrapper.entry:
                self._entry = value
            self._wrapper_words(state, end)


def _may_be_several(pieces: Pieces) -> bool:
    """Whether a word may turn out to be none, or more than one."""
    for piece in pieces:
        is_open = isinstance(piece, Unknown) and (piece.split or piece.many)
        if not is_open and not vanishes(piece):
            return False
    return True
