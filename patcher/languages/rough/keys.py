"""Keys and their values, in a template, a document or a string."""

import re
from collections.abc import Iterator, Sequence

from patcher import limits
from patcher.languages.rough.python_names import RoughKeyword
from patcher.languages.rough.text import RoughText, stop_beyond

_FARTHEST_PARENT = 5000
_BEFORE_KEY = re.compile(r"""(?:\A|[\n{,"'])[ \t>-]*\\?["']?\Z""")
_VALUE = (
    r"""\\?["']?[ \t]*[:=](?!=)[ \t]*"""
    r"""(?:\\?["'](?P<text>[^"'\n\\]*)|(?P<word>[\w.+/-]++(?:[,;][\w.+/-]++)*+)(?![({]))?"""
)
_FLOW_LIST = re.compile(r"\[([^\[\]{}]{0,2000})\]")
_BLOCK_LIST = re.compile(r"(?:\r?\n[ \t]*- [^\n:{]*(?=\n|\Z))+")
_ITEM = re.compile(r"""[^\s,"'-][^\s,"']*""")


def keys(rough: RoughText, parents: Sequence[str], name: str) -> Iterator[RoughKeyword]:
    """Where the names of all the parents stand not far before, in their order."""
    text = rough.text
    for count, found in enumerate(rough.find(re.escape(name) + _VALUE)):
        stop_beyond(limits.SIGHTINGS, count)
        start = found.start()
        if not _BEFORE_KEY.search(text[max(start - 200, 0) : start].removeprefix("\ufeff")):
            continue
        if rough.may_have_key(start) and _follows(text, start, parents):
            keyword = RoughKeyword(rough, found)
            items = _FLOW_LIST.match(text, found.end()) or _BLOCK_LIST.match(text, found.end())
            if items and not found.lastgroup:
                written = _ITEM.finditer(text, items.start() + 1, items.end(items.lastindex or 0))
                keyword.hold_items([rough.literal(*item.span()) for item in written])
            yield keyword


def _follows(text: str, offset: int, parents: Sequence[str]) -> bool:
    for parent in reversed(parents):
        offset = text.rfind(parent, max(offset - _FARTHEST_PARENT, 0), offset)
        if offset < 0:
            return False
    return True
