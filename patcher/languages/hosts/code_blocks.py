"""The code blocks of a Markdown document, as markdown-it finds them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token as MarkdownToken

from patcher.languages.hosts.transcripts import as_text
from patcher.text.source import Source, Span, line_starts_in

_EXEMPT = re.compile(r"<!--\s*patcher:\s*ignore\b")
_LANGUAGE = re.compile(r"[{. ]*([\w+-]*)")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)
_DEEPEST_INDENT = 4


class Heading(NamedTuple):
    span: Span
    text: str
    level: int


class CodeBlock(NamedTuple):
    lines: list[Span]  # each with its line end, and without the margin of its list or quote
    language: str
    headings: tuple[Heading, ...]  # of the sections that hold it
    is_exempt: bool


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable(["inline", "text_join", "reference"])


def code_blocks(
    source: Source, headings: tuple[Heading, ...] = (), depth: int = 0
) -> Iterator[CodeBlock]:
    """`source` has LF for its line ends."""
    line_starts = [*line_starts_in(source.text), len(source.text)]
    tokens = _parser().parse(source.text.replace("\r", " "))
    is_exempt = False
    for index, token in enumerate(tokens):
        if not token.map or token.type == "inline":
            continue
        if token.type == "heading_open":
            start, level = line_starts[token.map[0]], int(token.tag[1])
            heading = Heading(Span(source, start, start), tokens[index + 1].content, level)
            headings = (*(each for each in headings if each.level < level), heading)
        lines = _lines(source, token, line_starts)
        if lines and token.type == "code_block" and _FENCE.search(token.content):
            # Some site generators indent a fence, under a tab or a note.
            if depth < _DEEPEST_INDENT:
                yield from code_blocks(as_text(lines), headings, depth + 1)
        elif lines:
            language = _LANGUAGE.match(token.info)
            assert language
            yield CodeBlock(lines, language[1].lower(), headings, is_exempt)
        is_exempt = token.type == "html_block" and bool(_EXEMPT.search(token.content))


def _lines(source: Source, token: MarkdownToken, line_starts: list[int]) -> list[Span]:
    """The parser gives each line without its margin, and a tab that it cuts into as blanks."""
    if token.type not in ("fence", "code_block") or not token.map:
        return []
    first = token.map[0] + (token.type == "fence")
    contents = token.content.removesuffix("\n").split("\n") if token.content else []
    lines = []
    for number, content in enumerate(contents, first):
        start, end = line_starts[number], line_starts[number + 1]
        written = source.text[start:end].removesuffix("\n").replace("\r", " ")
        if not written.endswith(content):
            content = content.lstrip(" ")
        lines.append(Span(source, start + max(len(written) - len(content), 0), end))
    return lines
