"""Where the name of a call's program is written, and what starts it."""

import re
from typing import NamedTuple

from patcher.tree.cursor import END, Cursor, next_words, word_starts
from patcher.tree.nodes import Call, Program
from patcher.tree.spellings import cut, spell
from patcher.tree.values import Pieces, text_of

PYTHON = re.compile(r"python[0-9.]*")
_FOLDER_END = re.compile(r"[/\\\0]")


def base_name(path: str) -> str:
    return _FOLDER_END.split(path)[-1].removesuffix(".exe")


def name_in(path: Pieces) -> Pieces:
    """Without its folder, and without `.exe`."""
    text = text_of(path).removesuffix(".exe")
    return cut(path, len(text) - len(base_name(text)), len(text))


class ProgramWord(NamedTuple):
    pieces: Pieces
    is_module: bool  # it follows `-m`


def program_words(call: Call, program: Program) -> list[ProgramWord]:
    """Each spelling of the word that names it. None if that is only a part of a word."""
    found = []
    after_module_flag: set[Cursor] = set()
    for start in word_starts(Cursor(call.words)):
        for pieces, after in spell(start).found:
            text = text_of(pieces)
            if text == "-m":
                after_module_flag.update(next_words(after))
            elif text == program.path and _is_same_place(after, program.arguments):
                found.append(ProgramWord(pieces, start in after_module_flag))
    return list(dict.fromkeys(found))


def _is_same_place(one: Cursor, other: Cursor) -> bool:
    """Each reading of a value has its own cursors."""
    while one is not END and other is not END:
        if one.value is not other.value:
            return False
        one, other = one.rest, other.rest
    return one is other


def is_run_by_python(call: Call, program: Program) -> bool:
    if program.direct or len(call.programs) == 1:
        return False
    if any(PYTHON.fullmatch(each.name or "") for each in call.programs if each.wraps):
        return True
    return any(word.is_module for word in program_words(call, program))
