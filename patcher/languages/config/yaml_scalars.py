"""YAML's five ways to write a scalar: what each means, and how new text is spelled in it."""

import re
from contextlib import suppress
from functools import lru_cache, partial

import yaml

from patcher.errors import CannotEdit
from patcher.languages.config.nodes import Notation, Setting, bare_quoter, number_in
from patcher.languages.embedded import STAND_IN
from patcher.text.json_strings import json_escaped
from patcher.text.mapped import Run, plain_run, unescaped
from patcher.text.source import Quoter, Span

_FOLD = r"[ \t]*+\n\s*+"
_IN_PLAIN = re.compile(rf"(?<![ \t]){_FOLD}")
_IN_SINGLE = re.compile(rf"''|(?<![ \t]){_FOLD}")
_IN_DOUBLE = re.compile(rf"\\(?:\n[ \t]*+(?:\\ )?|x\w\w|u\w{{4}}|U\w{{8}}|.)|{_FOLD}")
_BLOCK_LINE = re.compile(r"^ *(.*\S.*)$", re.MULTILINE)
# PyYAML reads YAML 1.1, and takes these for text. Other readers do not.
_TYPED_ELSEWHERE = re.compile(r"[yYnN]|[-+]?(?:0o[0-7]+|[\d.]*\d[\d.]*[eE][-+]?\d+|\d+)")
_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_MAY_BE_TYPED = re.compile(r"[-+.~\d]|(?i:null|true|false|yes|no|on|off)?\Z")


class _YamlNotation(Notation):
    sign = ": "

    def string(self, text: str, quotes: str, *, in_brackets: bool) -> str:
        if quotes == "'" and text.isprintable():
            return "'" + text.replace("'", "''") + "'"
        if quotes != '"' and _stays_plain(text, in_brackets=in_brackets):
            return text
        return f'"{_escaped(text)}"'


NOTATION = _YamlNotation()


def _stays_plain(text: str, *, in_brackets: bool) -> bool:
    if not text.isprintable() or _TYPED_ELSEWHERE.fullmatch(text):
        return False
    if in_brackets and re.search(r"^:|[\[\]{},?]", text):
        return False
    # These could make the loader build something large.
    if text.startswith(("[", "{", "&", "*", "!", "- ", "? ")) or ": " in text:
        return False
    return _loaded(text) == text


@lru_cache(maxsize=1000)
def _loaded(text: str) -> object:
    if _DECIMAL.fullmatch(text):  # a file may hold very many, and the loader is slow to start
        return number_in(text)
    with suppress(yaml.YAMLError, ValueError):
        return yaml.safe_load(f"- {text}")[0]
    return None


def _escaped(text: str, span: Span | None = None) -> str:
    characters = []
    for character in json_escaped(text):
        code = ord(character)
        if character.isprintable():
            characters.append(character)
        else:
            characters.append(f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}")
    return "".join(characters)


def _on_one_line(text: str, span: Span) -> str:
    if "\n" in text:
        raise CannotEdit("only a `|` block of YAML has room for more lines")
    if not text.replace("\t", " ").isprintable():
        raise CannotEdit(f"{text!r} cannot be written inside that YAML string")
    return text


def _in_single_quotes(text: str, span: Span) -> str:
    return _on_one_line(text, span).replace("'", "''")


def _in_a_literal_block(indent: int, text: str, span: Span) -> str:
    return ("\n" + " " * indent).join(_on_one_line(line, span) for line in text.split("\n"))


def _meaning(special: str) -> str:
    if special == "''":
        return "'"
    if special.startswith("\\\n"):  # a blank after it needs its escape, so the two go together
        return " " if special.endswith("\\ ") else ""
    if special.startswith("\\"):
        return str(yaml.safe_load(f'"{special}"'))
    return "\n" * (special.count("\n") - 1) or " "


def scalar(span: Span, mask: str, event: yaml.ScalarEvent, *, in_brackets: bool) -> Setting:
    """`span` is without any anchor or tag. The event is of the mask."""
    source, start, end = span
    if event.style in ("|", ">"):
        return _block(span, mask, event)
    if event.style:
        body = Span(source, start + 1, end - 1)
        if event.style == "'":
            return Setting(span, unescaped(body, _IN_SINGLE, _meaning, _in_single_quotes), "'")
        return Setting(span, unescaped(body, _IN_DOUBLE, _meaning, _escaped), '"')
    data: object = ""
    if _MAY_BE_TYPED.match(event.value) and STAND_IN not in span.text and " " not in event.value:
        data = _loaded(event.value)
    quote = bare_quoter(NOTATION, span, data, in_brackets=in_brackets)
    if "\n" in span.text:
        quote = _in_plain_lines
    return Setting(span, unescaped(span, _IN_PLAIN, _meaning, quote), "", data)


def ends_with_the_next_line(setting: Setting, event: yaml.ScalarEvent) -> bool:
    """Whether a line that is put right after a block would change the block's own line ends."""
    if event.style not in ("|", ">"):
        return False
    header = setting.span.text.split()[0]
    return "+" in header or not ("-" in header or event.value.endswith("\n"))


def _in_plain_lines(text: str, span: Span) -> str:
    before = span.source.text[span.start - 1]
    after = span.source.text[span.end : span.end + 1] or " "
    if re.search(r":\s|\s#", before + text + after):
        raise CannotEdit(f"{text!r} cannot be written into a value that has no quotes")
    return _on_one_line(text, span)


def _block(span: Span, mask: str, event: yaml.ScalarEvent) -> Setting:
    """Each line is found in the value, so the parser has the say on indentation and folding."""
    source, start, end = span
    value: str = event.value
    header_end = mask.find("\n", start, end)
    lines = list(_BLOCK_LINE.finditer(mask, header_end + 1, end)) if header_end >= 0 else []
    if not lines or not value.strip():
        return Setting(span.up_to(start + 1), [Run(value, span.at_start())], event.style or "")
    first_line = next(line for line in value.split("\n") if line.strip())
    indent = _indentation(lines[0][0]) - _indentation(first_line)
    quote = partial(_in_a_literal_block, indent) if event.style == "|" else _on_one_line

    runs: list[Run] = []
    position, written_to = 0, header_end + 1
    for line in lines:
        content = Span(source, line.start() + indent, line.end())
        found = value.find(mask[content.start : content.end], position)
        runs += _between(value[position:found], Span(source, written_to, content.start), quote)
        runs.append(plain_run(content, quote))
        position, written_to = found + content.end - content.start, content.end
    if value[position:]:
        runs.append(Run("\n", Span(source, written_to, min(written_to + 1, end)), quote))
    return Setting(span.up_to(written_to), runs, event.style or "")


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _between(meaning: str, written: Span, quote: Quoter) -> list[Run]:
    """A line end that is kept is a run without the indentation after it."""
    if meaning == "\n" and written.text.count("\n") == 1:
        return [Run("\n", written.up_to(written.start + 1), quote)]
    if meaning.endswith("\n"):
        written = written.up_to(written.start + written.text.rfind("\n") + 1)
    return [Run(meaning, written, quote)] if meaning else []
