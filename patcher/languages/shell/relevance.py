"""Which top-level statements of a script can matter to a recipe, going by their text.

A statement matters if it has text that a rule is about, or shares a variable or a function with one
that matters. Each doubt is settled by taking more.
"""

import re
from collections.abc import Iterable, Sequence

from patcher.languages.shell.code import Code
from patcher.languages.shell.sourced_files import command_may_follow
from patcher.languages.shell.syntax import Unread
from patcher.tree.nodes import Context

_WORD = re.compile(r"\w+", re.ASCII)
_VARIABLE = re.compile(r"\$\{?#?([A-Za-z_]\w*)|(?<![\w-])([A-Za-z_]\w*+)(?:\+?=|\[)", re.ASCII)
_MAY_BE_SET = re.compile(r"(?<![\w$])(?<!\$\{)\w++|(?<=\$\{)\w++(?=:?=)", re.ASCII)
_FUNCTION = re.compile(r"\b(\w++)[^\s\w()]*+[ \t]*\([ \t]*\)|\bfunction[ \t]+\W*(\w+)", re.ASCII)
_SOURCES = re.compile(r"(?:source|\.)[ \t]")
# These reach variables or arguments without naming them.
_INDIRECT_COMMAND = re.compile(
    r"""alias\b|eval\b(?! "?\$\()|set[ \t]+(?:[-+]\w+[ \t]+)*(?:--|["'$`]|(?<!o )\w)"""
    r"""|(?:export|declare|local|typeset|readonly|unset|read|printf -v)[ \t]+"""
    r"""(?:-\w*n|(?:-\w+[ \t]+)*"?\w*\$)"""
)
_INDIRECT_WORD = re.compile(r"\$\{!\w+\}|\\(?<=\w\\)\r?\n\w")
_MOVES = re.compile(r"\b(?:cd|pushd|popd)\b")
_SETS_SPLITTING = re.compile(r"\bIFS\b(?!=\S* read\b)")


def statements_that_matter(code: Code, context: Context) -> set[int] | None:
    """Their indexes, or None for all of them. It holds until a sourced file is found."""
    if not context.concerns:
        return None
    texts = [code.source.text[each.start : each.end] for each in code.statements]
    # A here-document lies after the statement that reads it.
    for index, body in code.here_documents():
        texts[index] += "\n" + body
    whole = "\n".join(texts)
    if _runs(_INDIRECT_COMMAND, whole) or _INDIRECT_WORD.search(whole):
        return None
    functions = _found(_FUNCTION, whole)
    links = (_found(_VARIABLE, whole) & set(_MAY_BE_SET.findall(whole))) | functions
    names = [links.intersection(_WORD.findall(text)) for text in texts]
    seeds = [
        index
        for index, text in enumerate(texts)
        if context.concerns(text)
        or context.board.may_be_in(text)
        or _SETS_SPLITTING.search(text)
        or isinstance(code.statements[index], Unread)
    ]
    wanted = _linked(seeds, names)
    if sourcing := [index for index, text in enumerate(texts) if _runs(_SOURCES, text)]:
        # Outside a function, only what comes before can decide which file is sourced.
        is_deferred = any(_FUNCTION.search(texts[index]) for index in sourcing)
        end = len(texts) if is_deferred else sourcing[-1] + 1
        moving = [index for index in range(end) if _MOVES.search(texts[index])]
        wanted |= _linked([*sourcing, *moving], names[:end])
    return wanted


def _runs(command: re.Pattern[str], text: str) -> bool:
    starts = (found.start() for found in command.finditer(text))
    return any(command_may_follow(text[max(at - 40, 0) : at]) for at in starts)


def _found(pattern: re.Pattern[str], text: str) -> set[str]:
    return {one or other for one, other in pattern.findall(text)}


def _linked(seeds: Iterable[int], names: Sequence[set[str]]) -> set[int]:
    users: dict[str, list[int]] = {}
    for index, own in enumerate(names):
        for name in own:
            users.setdefault(name, []).append(index)
    found, waiting = set(), list(seeds)
    while waiting:
        if (index := waiting.pop()) not in found:
            found.add(index)
            waiting += [user for name in names[index] for user in users.pop(name, ())]
    return found
