"""Assignments, as Makefiles, batch files, Dockerfiles, build files and config files write them."""

import re
from collections.abc import Iterator, Sequence

from patcher import limits
from patcher.languages.rough.text import RoughText, stop_beyond
from patcher.tree.nodes import Binding, Tree

# The name comes first in each pattern, as that is found many times faster.
_BEFORE_NAME = re.compile(r"(?:\A|[^\w$.{%]|-D|[^$]\{)\Z")
_TAKES_NO_SIGN = re.compile(r"(?i)\b(?:env\s+|set\(\s*)\Z")
_QUOTED = r"""[ \t]*(?:"(?P<double>[^"\n]{0,500})"|'(?P<single>[^'\n]{0,500})')"""
_TIGHT = r"""(?P<tight>[^\s"'`\\]{1,500})"""
# With blanks around the sign it may be prose, so nothing but numbers may follow the first word.
_LOOSE = r"""[ \t]*(?P<loose>[^\s"'`,)]{1,99}(?:[ ,]\d[\w.+]*){0,40})(?=[ \t]*(?:[\r\n,)#]|\Z))"""
_AFTER_NAME = re.compile(
    rf"""["']?(?:[ \t]*[:?+]?=(?!=)|:(?=[ "']))(?:{_QUOTED}|{_LOOSE}|{_TIGHT})"""
)
_WITHOUT_SIGN = re.compile(rf"[ \t](?:{_QUOTED}|{_LOOSE}|{_TIGHT})")
_EXPANSION = re.compile(r"[$%{<]")


def assignments(rough: RoughText, names: Sequence[str]) -> Tree:
    """Those that write their value out."""
    tree = Tree(rough.source)
    for name in names:
        for start, end in _values(rough, name):
            if rough.may_be_run(start) and not _EXPANSION.search(rough.text, start, end):
                value = rough.literal(start, end)
                tree.bindings.append(Binding(name, value.span, value, ()))
                stop_beyond(limits.SIGHTINGS, len(tree.bindings))
    return tree


def _values(rough: RoughText, name: str) -> Iterator[tuple[int, int]]:
    text = rough.text
    for found in rough.find(re.escape(name)):
        before = text[max(found.start() - 20, 0) : found.start()]
        if not _BEFORE_NAME.search(before):
            continue
        value = _AFTER_NAME.match(text, found.end())
        if not value and _TAKES_NO_SIGN.search(before):
            value = _WITHOUT_SIGN.match(text, found.end())
        if value and value.lastgroup:
            yield value.span(value.lastgroup)
