"""A JSON string as mapped text."""

import json
import re

from patcher.text.mapped import Run, unescaped
from patcher.text.source import Quoter, Span

_HEX = "[0-9a-fA-F]"
_ESCAPE = re.compile(rf"\\u[dD][89abAB]{_HEX}{{2}}\\u{_HEX}{{4}}|\\u{_HEX}{{4}}|\\[\"\\/bfnrt]")
_COMMON = {r"\n": "\n", r"\"": '"', r"\\": "\\"}


def json_escaped(text: str, span: Span | None = None) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def json_runs(string: Span, quote: Quoter = json_escaped) -> list[Run]:
    """`string` has its quotes."""
    source, start, end = string
    return unescaped(Span(source, start + 1, end - 1), _ESCAPE, _meaning, quote)


def json_text(string: str) -> str:
    """An escape that is not valid stays as it is."""
    return _ESCAPE.sub(lambda escape: _meaning(escape[0]), string[1:-1])


def _meaning(escape: str) -> str:
    return _COMMON.get(escape) or str(json.loads(f'"{escape}"'))
