"""The value of an ARG or an ENV: Docker's own quotes, escapes and variables."""

import re
from collections.abc import Mapping
from functools import partial

from patcher.errors import CannotEdit
from patcher.languages.embedded import Filled
from patcher.languages.hosts.walk import HostWalk, with_holes
from patcher.text.mapped import Run, plain_run
from patcher.text.source import Span
from patcher.tree.values import Origin, Unknown, Value, either, known_text

_VARIABLE = (
    r"\$(?P<bare>[A-Za-z_]\w*)"
    r"|\$\{(?P<name>\w+)(?:(?P<how>:?[-+?]|[#%/])(?P<word>(?:\$\{[^{}]*\}|[^{}])*+))?\}"
)
_PIECE = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^']*'|(?:\$\{[^{}]*\}|[^"'\\]|\\.)++|.""", re.DOTALL)
_OUTSIDE_QUOTES = re.compile(rf"\\[ \t]*\n|\\.|{_VARIABLE}")
_INSIDE_QUOTES = re.compile(rf"""\\[ \t]*\n|\\["$\\]|{_VARIABLE}""")
VARIABLES = re.compile(_VARIABLE)


def docker_value(
    walk: HostWalk, span: Span, variables: Mapping[str, Value], *, takes_blanks: bool = False
) -> Value:
    """`takes_blanks`: it runs to the end of the line, as in `ENV NAME some words`."""
    meaning = partial(meaning_of, walk, variables)
    parts: list[Run | Filled] = []
    for piece in _PIECE.finditer(span.source.text, span.start, span.end):
        written = Span(span.source, *piece.span())
        body = Span(span.source, written.start + 1, written.end - 1)
        quote = piece[0][0] if len(piece[0]) > 1 else ""
        if quote == "'":
            parts.append(plain_run(body, _in_single_quotes))
        elif quote == '"':
            parts += with_holes(body, _INSIDE_QUOTES, meaning, _in_double_quotes)
        else:
            parts += with_holes(written, _OUTSIDE_QUOTES, meaning, partial(_bare, takes_blanks))
        takes_blanks |= written == span and quote in ("'", '"')
    return walk.value(parts or [plain_run(span, partial(_bare, False))], takes_blanks=takes_blanks)


def meaning_of(walk: HostWalk, variables: Mapping[str, Value], written: Span) -> Value | str:
    found = VARIABLES.match(written.source.text, written.start, written.end)
    if not found:
        return "" if written.text.endswith("\n") else written.text[1]
    name = found["bare"] or found["name"]
    value = variables.get(name) or Unknown(f"${name}, which is set elsewhere", Origin.OUTSIDE)
    if not found["how"] or found["how"].endswith("?"):
        return walk.flow.held(name, value, written)
    word = docker_value(walk, Span(written.source, *found.span("word")), variables)
    if not found["how"].endswith("-"):
        return Unknown(
            f"the expansion {written.text[:60]}", Origin.TRANSFORMED, written, (value, word)
        )
    text = known_text(value)
    if text is None:
        return either([value, word])
    return word if not text and found["how"] == ":-" else value


def on_one_line(text: str, span: Span) -> str:
    if "\n" in text or "\r" in text:
        raise CannotEdit("an instruction of a Dockerfile cannot hold a line break")
    return text


def _in_double_quotes(text: str, span: Span) -> str:
    _check_apart_from_a_name(text, span)
    return re.sub(r'["$\\]', r"\\\g<0>", on_one_line(text, span))


def _in_single_quotes(text: str, span: Span) -> str:
    return on_one_line(text, span).replace("'", "'\"'\"'")


def _bare(takes_blanks: bool, text: str, span: Span) -> str:
    _check_apart_from_a_name(text, span)
    if takes_blanks and not text:  # the form without `=` needs a value
        return '""'
    if re.search(r"""["'$\\{}]""" if takes_blanks else r"""[\s"'$\\{}]""", text):
        return f'"{_in_double_quotes(text, span)}"'
    return on_one_line(text, span)


def _check_apart_from_a_name(text: str, span: Span) -> None:
    before = span.source.text[max(span.start - 200, 0) : span.start]
    if re.match(r"\w", text) and re.search(r"(?<!\\)\$\w+\Z", before):
        raise CannotEdit("the new text would run into the variable's name before it")
