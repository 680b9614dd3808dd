"""Lines of code as a document shows them: after a margin or a prompt, and between their output."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from patcher.text.mapped import MappedText, Run, plain_run
from patcher.text.source import Quoter, Span

SHELL_PROMPT = re.compile(
    r"[ \t]*(?:\([\w./-]+\) ?)?(?:\[?[\w.-]+@[\w.-]+[: ][^\n$#]{0,200}[$#] *|[\w:~/.-]*\$ +|% +)"
)
ROOT_PROMPT = re.compile(r"[ \t]*# +")
PYTHON_PROMPT = re.compile(r"[ \t]*(?:>>>|\.\.\.)(?: |$)")

_SECOND_PROMPT = re.compile(r"[ \t]*> ")
_GOES_ON = re.compile(r"(?:\\|\||&&)[ \t]*\n\Z")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*['"\\]?(\w+)""")


class Transcript(NamedTuple):
    commands: list[list[Span]]  # the lines of each
    output: list[Span]


def margin_quoter(line: Span) -> Quoter:
    """A new line gets the margin, and any prompt, of this one."""
    return partial(_with_margin, line)


def _with_margin(line: Span, text: str, span: Span) -> str:
    margin = line.source.text[line.source.line_start(line.start) : line.start]
    return text.replace("\n", "\n" + margin)


def as_text(lines: Sequence[Span]) -> MappedText:
    runs: list[Run] = []
    for line in lines:
        skips_a_line = bool(runs) and runs[-1].span.end < line.source.line_start(line.start)
        runs.append(plain_run(line, margin_quoter(line), is_apart=skips_a_line))
    return MappedText(runs)


def after(prompt: re.Pattern[str], line: Span) -> Span | None:
    found = prompt.match(line.source.text, line.start, line.end)
    return Span(line.source, found.end(), line.end) if found else None


def transcript(lines: Sequence[Span], prompt: re.Pattern[str] | None) -> Transcript:
    """Without a prompt, every line is code."""
    result = Transcript([], [])
    goes_on = False
    delimiter = ""  # of the here-document that the line lies in
    for line in lines:
        continued = after(_SECOND_PROMPT, line) if prompt and result.commands else None
        typed = after(prompt, line) if prompt else line
        if delimiter or goes_on or continued:
            # After a backslash, `> file` is no prompt.
            typed = continued if continued and not _is_a_redirection(continued, goes_on) else line
            result.commands[-1].append(typed)
        elif typed:
            result.commands.append([typed])
        else:
            if result.commands:  # what comes before the first prompt may be anything
                result.output.append(line)
            continue
        if delimiter:
            delimiter = "" if typed.text.strip() == delimiter else delimiter
        elif opened := _HERE_DOCUMENT.search(typed.text):
            delimiter = opened[1]
        goes_on = not delimiter and bool(_GOES_ON.search(typed.text[-200:]))
    return result


def _is_a_redirection(rest: Span, follows_backslash: bool) -> bool:
    return follows_backslash and bool(re.fullmatch(r"[\w./]\S*\s*", rest.text))
