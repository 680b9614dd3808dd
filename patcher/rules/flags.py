"""Finding a tool among a command's programs, and a flag with its value among the arguments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from patcher import limits
from patcher.recipe.model import Flag, Rule, Tool
from patcher.tree.cursor import Cursor, is_word, match, may_end, next_words, spell, word_starts
from patcher.tree.nodes import Program
from patcher.tree.values import Literal, Pieces, capped, text_of
from patcher.tree.words import vanishes

LOOKS_LIKE_FLAG = re.compile(r"--|-[A-Za-z]")


class Argument(NamedTuple):
    """One flag on a command, with every spelling of its value."""

    start: Cursor
    name: Pieces
    joined: bool  # the value follows an `=`
    spellings: list[Pieces]
    complete: bool  # False if the spellings are only a sample
    value_starts: list[Cursor]  # where the value's own words begin


@lru_cache(maxsize=1024)
def describe(name: str, tool: Tool, rule: Rule | None = None) -> Flag:
    """What is known of a flag. Its `spellings` are all of them, the given name first."""
    known = ((key, flag) for key, flag in tool.flags.items() if name in (key, *flag.spellings))
    key, flag = next(known, (name, Flag()))
    spellings = dict.fromkeys([name, key, *flag.spellings])
    spellings |= dict.fromkeys(each.replace(" ", "") for each in list(spellings))
    flag = replace(flag, spellings=tuple(spellings))
    if rule is None:
        return flag
    words = rule.words or flag.words or (len(rule.set) if isinstance(rule.set, tuple) else None)
    takes_value = flag.takes_value if rule.takes_value is None else rule.takes_value
    return Flag(flag.spellings, bool(words) or takes_value, rule.separator or flag.separator, words)


def is_tool(program: Program, tool: Tool) -> bool:
    if program.holder and any(program.holder == name.upper() for name in tool.variables):
        return True
    name = program.name
    return name is not None and any(fnmatchcase(name, glob) for glob in tool.programs)


def after_subcommand(arguments: Cursor, phrase: Sequence[str]) -> list[Cursor]:
    """The arguments that follow these subcommands. Flags may stand before each."""
    if not phrase:
        return [arguments]
    found, stack, seen = [], [(start, False) for start in next_words(arguments)], set()
    while stack:
        state = start, after_flag = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        for pieces, after in spell(start)[0]:
            text = text_of(pieces)
            if text == phrase[0]:
                found += after_subcommand(after, phrase[1:])
            elif text.startswith("-") or after_flag or not text.strip("\0"):
                is_open = text.startswith("-") and "=" not in text
                stack += [(following, is_open) for following in next_words(after)]
    return list(dict.fromkeys(found))


def ends_options(start: Cursor) -> bool:
    return isinstance(start.value, Literal) and start.value.text == "--" and is_word(start, "--")


def find_flag(arguments: Cursor, flag: Flag, *, with_value: bool) -> Iterator[Argument]:
    initials = {"", *(spelling[0] for spelling in flag.spellings)}
    for start in word_starts(arguments, ends_options):
        first = start.value
        if isinstance(first, Literal) and first.text[:1] not in initials:
            continue
        for spelling in flag.spellings:
            for name, after in match(start, spelling):
                yield from _with_value(start, name, after, flag, with_value and spelling[0] == "-")


def _with_value(
    start: Cursor, name: Pieces, after: Cursor, flag: Flag, next_is_value: bool
) -> Iterator[Argument]:
    for (*_, equals), value in match(after, "="):
        found, complete = spell(value)
        assert isinstance(equals, Literal)
        spellings = [pieces or (equals.slice(1),) for pieces, _ in found]
        yield Argument(start, name, True, list(dict.fromkeys(spellings)), complete, [])
    is_dashless = not text_of(name).startswith("-")
    if (ends := may_end(after)) and not is_dashless:
        starts: list[Cursor] = []
        takes_value = next_is_value if flag.takes_value is None else flag.takes_value
        spellings, complete = _value_words(ends, flag, starts) if takes_value else ([], True)
        yield Argument(start, name, False, spellings, complete, starts)


def _value_words(ends: list[Cursor], flag: Flag, starts: list[Cursor]) -> tuple[list[Pieces], bool]:
    wanted = flag.words or 1
    spellings: dict[Pieces, None] = {}
    complete = True
    stack: list[tuple[Cursor, Pieces, int, bool]] = [(end, (), 0, False) for end in ends]
    seen = set()
    while stack:
        state = end, earlier, count, in_doubt = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        if len(seen) > 4 * limits.SPELLINGS:
            return [(capped(*(start.value for start in starts)),)], False
        following = next_words(end) if count != wanted else []
        if not following and earlier:
            spellings[earlier] = None
        for start in following:
            found, whole = spell(start)
            complete &= whole
            for pieces, after in found:
                if LOOKS_LIKE_FLAG.match(text_of(pieces)):
                    spellings |= dict.fromkeys([earlier] if earlier else [])
                    continue
                starts.append(start)
                # An empty word drops out, so the next one is read as the value, meant or not.
                if in_doubt or vanishes(*pieces):
                    pieces = tuple(
                        p.but(doubtful=True) if isinstance(p, Literal) else p for p in pieces
                    )
                if vanishes(*pieces):
                    stack.append((after, earlier, count, not count))
                value = (*earlier, end.value, *pieces) if earlier else pieces
                if count + 1 == wanted:
                    spellings[value] = None
                elif not vanishes(*pieces):
                    stack.append((after, value, count + 1, in_doubt))
    return list(spellings), complete
