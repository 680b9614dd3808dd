"""All that one command may start: its program, and what that starts in turn.

The words are read along every path at once, so one command may yield several readings.
"""

import re
from collections.abc import Hashable

from patcher.languages.shell.wrapper_words import (
    ASSIGNS,
    StartedCode,
    WrapperWords,
    may_be_several,
)
from patcher.languages.shell.wrappers import PHRASES, WRAPPERS
from patcher.tree.cursor import Cursor, OwnWords, is_word, next_words, word_ends, word_starts
from patcher.tree.nodes import Program
from patcher.tree.program_names import PYTHON, base_name
from patcher.tree.spellings import spell, spell_next_word
from patcher.tree.values import Holder, Pieces, Value, text_of, unknowns
from patcher.tree.words import vanishes

_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_STANDS_IN_FOR = ("uv pip",)  # from its second word on, it is that program's command
_HOLDS_PYTHON = re.compile(r"(?i)\$\(?(?:\w*python\w*|py3?)\b")


class Launch:
    def __init__(self, words: Value) -> None:
        self.programs: list[Program] = []
        self.program_words: list[Value] = []  # the pieces that name them
        self.code: list[StartedCode] = []
        self.assignments: list[Pieces] = []
        self.may_assign_any = False
        self.is_fresh = False  # the program does not get this shell's environment
        self._own_words: dict[tuple[str, Cursor], OwnWords] = {}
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
            if ASSIGNS.match(text):
                self.assignments.append(pieces)
                self._command(after, guess=guess, direct=direct)
            elif vanishes(*pieces):
                self._command(after, guess=guess, direct=direct)
            else:
                self._program(pieces, after, guess=guess, direct=direct and "/" not in text)

    def _program(self, pieces: Pieces, after: Cursor, *, guess: bool, direct: bool) -> None:
        holder = pieces[-1].variable if isinstance(pieces[-1], Holder) else None
        path = text_of(pieces)
        name = base_name(path)
        phrase = "python" if PYTHON.fullmatch(name) else name
        self.program_words += pieces
        if phrase not in PHRASES and name != "find":
            self.programs.append(Program(name or None, holder, after, False, guess, direct, path))
            if not name and not holder:
                self._after_unknown_program(pieces, after)
            return

        own = self._own_words.setdefault((phrase, after), OwnWords(after))
        self.programs.append(Program(name, holder, own, True, guess, direct, path))
        if name == "find":
            self._find_actions(own)
        else:
            self._phrase(phrase, own, after, guess=guess)

    def _find_actions(self, own: OwnWords) -> None:
        for start in word_starts(own):
            if any(is_word(start, action) for action in _FIND_ACTIONS):
                own.operands.add(start)
                for end in word_ends(start):
                    own.ends.update(next_words(end))
                    self._command(end, guess=True)

    def _after_unknown_program(self, pieces: Pieces, after: Cursor) -> None:
        """$SUDO may be nothing at all, and "$PYTHON" shows what it is by what follows."""
        if may_be_several(pieces):
            self._command(after, guess=True)
        if not self._is_first_visit("unknown", after):
            return
        following = [text_of(word.pieces) for word in spell_next_word(after)]
        is_called_so = any(_HOLDS_PYTHON.match(each.reason) for each in unknowns(pieces))
        if is_called_so or any(text == "-m" or text.endswith(".py") for text in following):
            self._phrase("python", OwnWords(after), after, guess=True)

    def _phrase(self, phrase: str, own: OwnWords, cursor: Cursor, *, guess: bool) -> None:
        """Read on from `docker` to `docker compose run`."""
        if not self._is_first_visit(phrase, cursor):
            return
        if phrase in WRAPPERS:
            self._wrapper(phrase, own, cursor, guess=guess)
            return
        for start in next_words(cursor):
            for pieces, after in dict.fromkeys(spell(start).found):
                text = text_of(pieces)
                if f"{phrase} {text}" in _STANDS_IN_FOR:
                    self._program(pieces, after, guess=guess, direct=False)
                elif f"{phrase} {text}" in PHRASES:
                    if text.startswith("-"):  # nothing may come between `--args` and the command
                        own.operands.add(start)
                    self._phrase(f"{phrase} {text}", own, after, guess=guess)
                elif may_be_several(pieces):
                    self._phrase(phrase, own, after, guess=guess)
                elif text.startswith("-"):  # the program's own option, with or without a value
                    self._phrase(phrase, own, after, guess=guess)
                    for value in spell_next_word(after):
                        self._phrase(phrase, own, value.after, guess=guess)

    def _wrapper(self, name: str, own: OwnWords, cursor: Cursor, *, guess: bool) -> None:
        words = WrapperWords(name, own, is_fresh=self.is_fresh)
        words.read(cursor)
        self.is_fresh = words.is_fresh
        self.code += dict.fromkeys(words.code)
        self.assignments += words.assignments
        self.may_assign_any |= words.may_assign_any
        for command in words.commands:
            self._command(command.words, guess=guess or command.guess)
