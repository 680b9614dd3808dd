"""Brace expansion: the words that one like `a{b,c}` or `a{1..3}` stands for."""

import re
from collections.abc import Sequence

from patcher.errors import CannotEdit
from patcher.languages.shell.syntax import Part, Text, Word
from patcher.text.source import Span

_TOKEN = re.compile(r"[{},]|[^{},=]+=?|=")
_SEQUENCE = re.compile(r"(-?(?:0|[1-9][0-9]{0,8}))\.\.(-?(?:0|[1-9][0-9]{0,8}))")
_MOST_WORDS = 64
_MOST_TOKENS = 400


class NotExpandedError(Exception):
    """The words are too many, or are a sequence of another kind than plain numbers."""


def expanded(word: Word) -> list[list[Part]] | None:
    """The parts of each word. None if it has no such braces."""
    tokens: list[Part] = []
    for part in word.parts:
        tokens += _tokens(part)
    if len(tokens) > _MOST_TOKENS:
        if any(_bare_text(token) == "{" for token in tokens):
            raise NotExpandedError
        return None
    words = _words(tokens)
    if words == [tokens]:
        return None
    shared = _name_of_flag(tokens)
    return [[*shared, *map(_locked, parts[len(shared) :])] for parts in words]


def _tokens(part: Part) -> list[Part]:
    if not isinstance(part, Text) or not _bare_text(part):
        return [part]
    tokens: list[Part] = []
    for found in _TOKEN.finditer(part.text):
        start, end = part.start + found.start(), part.start + found.end()
        tokens.append(part._replace(start=start, end=end, text=found[0]))
    return tokens


def _bare_text(part: Part) -> str:
    """Nothing, for what is quoted, escaped or expanded."""
    if isinstance(part, Text) and not part.quoted and len(part.text) == part.end - part.start:
        return part.text
    return ""


def _words(tokens: list[Part]) -> list[list[Part]]:
    for start, token in enumerate(tokens):
        if _bare_text(token) != "{":
            continue
        options, end = _options(tokens, start)
        if not options:
            continue
        tails = _words(tokens[end:])
        words = []
        for option in options:
            for middle in _words(option):
                words += [[*tokens[:start], *middle, *tail] for tail in tails]
            if len(words) > _MOST_WORDS:
                raise NotExpandedError
        return words
    return [tokens]


def _options(tokens: Sequence[Part], start: int) -> tuple[list[list[Part]], int]:
    """What stands in the braces that open here, and where they end. Nothing, for plain text."""
    options: list[list[Part]] = [[]]
    depth = 0
    for index in range(start + 1, len(tokens)):
        text = _bare_text(tokens[index])
        if text == "}" and not depth:
            return (options if len(options) > 1 else _numbers(options[0])), index + 1
        if text == "," and not depth:
            options.append([])
            continue
        depth += (text == "{") - (text == "}")
        options[-1].append(tokens[index])
    return [], start


def _numbers(inside: Sequence[Part]) -> list[list[Part]]:
    if len(inside) != 1 or not isinstance(inside[0], Text) or ".." not in _bare_text(inside[0]):
        return []
    ends = _SEQUENCE.fullmatch(inside[0].text)
    if not ends or abs(int(ends[1]) - int(ends[2])) > _MOST_WORDS:
        raise NotExpandedError
    first, last = int(ends[1]), int(ends[2])
    step = 1 if first <= last else -1
    return [[inside[0]._replace(text=str(number))] for number in range(first, last + step, step)]


def _name_of_flag(tokens: Sequence[Part]) -> list[Part]:
    """A name before the braces is the same in every word, so it may still be changed."""
    first = _bare_text(tokens[0])
    return [tokens[0]] if first.endswith("=") else []


def _locked(part: Part) -> Part:
    return part._replace(quote=_refuse) if isinstance(part, Text) else part


def _refuse(text: str, span: Span) -> str:
    raise CannotEdit("braces make several words of it")
