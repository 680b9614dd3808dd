"""Words that name a tool's program without running it, as in `which cc` or `cp cc /usr/bin`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from patcher.rules.tools import KnownTool
from patcher.tree.cursor import END, Cursor, is_word, next_words, word_ends, word_starts
from patcher.tree.leaves import text_finder
from patcher.tree.nodes import Call, Program, Tree
from patcher.tree.program_names import base_name
from patcher.tree.spellings import spell
from patcher.tree.values import Literal, Pieces, text_of

# These only ask where a program is, or whether it is there.
_LOOK_UP = (
    *("chmod", "hash", "ldd", "type", "whereis", "which"),
    *("os.access()", "os.path.exists()", "os.path.isfile()"),
)
_FLAGS_THAT_LOOK_UP = {"command": ("-v", "-V"), "": ("-e", "-f", "-s", "-x")}  # "" is a test
# These make, fetch, move or stop what they name.
_HANDLE = (
    *("cp", "curl", "install", "ln", "make", "mv", "ninja", "wget"),
    *("killall", "pgrep", "pidof", "pkill"),
)
_FLAGS_THAT_MAKE = ("-o", "--target")


class Mention(NamedTuple):
    call: Call
    pieces: Pieces
    is_a_lookup: bool

    @property
    def program(self) -> Program:
        """As if it were run, with no arguments."""
        path = text_of(self.pieces)
        return Program(base_name(path), None, END, path=path)


def program_mentions(tree: Tree, tool: KnownTool) -> Iterator[Mention]:
    naming = text_finder(tool.mention.search)
    for call in tree.calls:
        if naming.find(call.words) and not tool.is_run_by(call):
            yield from _in_call(call, tool)
    for literal in tree.literals:
        if naming.find(literal) and _is_given_to_which(literal):
            call = Call(literal.span, literal, [], literal.guards)
            mention = Mention(call, (literal,), is_a_lookup=True)
            if tool.is_program(mention.program):
                yield mention


def _is_given_to_which(literal: Literal) -> bool:
    """Python's `shutil.which` passes its text on, and leaves no call in the tree."""
    source, start, _ = literal.span
    return source.text.endswith(('which("', "which('"), 0, start)


def _in_call(call: Call, tool: KnownTool) -> Iterator[Mention]:
    names = [program.name or "?" for program in call.programs] or [""]
    looks_up = any(name in _LOOK_UP for name in names)
    handles = any(name in _HANDLE for name in names)
    starts = word_starts(Cursor(call.words))
    asked_for = _after_flags(starts, _FLAGS_THAT_LOOK_UP.get(names[-1], ()))
    made = _after_flags(starts, () if call.passive else _FLAGS_THAT_MAKE)
    for start in starts:
        is_a_lookup = looks_up or start in asked_for
        if not (is_a_lookup or handles or start in made):
            continue
        for pieces in spell(start).distinct():
            mention = Mention(call, pieces, is_a_lookup)
            if tool.is_program(mention.program):
                yield mention


def _after_flags(starts: Sequence[Cursor], flags: Sequence[str]) -> set[Cursor]:
    following: set[Cursor] = set()
    for start in starts:
        if any(is_word(start, flag) for flag in flags):
            following.update(next_words(*word_ends(start)))
    return following
