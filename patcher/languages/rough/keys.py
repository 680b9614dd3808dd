"""Keys and their values, in a template, a document or a string."""

import re
from collections.abc import Iterator, Sequence

from patcher import limits
from patcher.languages.rough.python_names import RoughKeyword
from patcher.languages.rough.text import RoughText, stop_beyond

_FARTHEST_PARENT = 5000
_BEFORE_KEY = re.compile(r"""(?:\A|[\n{,"']|\\n)[ \t>-]*\\?["']?\Z""")
_SIGN = r"""\\?["']?[ \t]*[:=](?!=)[ \t\xa0]*"""
# In Python: section["key"] = value, section.key = value, or a call that sets it.
_BEFORE_SET_KEY = re.compile(r"""(?:\[["']|\.|\.(?:update|set|setdefault)\([^()]*(?<!\w))\Z""")
_SET_SIGN = r"""(?:["']\]?)?[ \t]*[:=,](?!=)[ \t]*"""
_VALUE = r"""(?:\\?["'](?P<text>[^"'\n\\]*)|(?P<word>[\w.+/-]++(?:[,;][\w.+/-]++)*+)(?![({]))?"""
_CONSTANT = re.compile(r"True|False|-?[\d.]+")
_FLOW_LIST = re.compile(r"\[([^\[\]{}]{0,2000})\]")
_BLOCK_LIST = re.compile(r"(?:\r?\n[ \t]*- [^\n:{]*(?=\n|\Z))+")
_ITEM = re.compile(r"""[^\s,"'-][^\s,"']*""")


def keys(rough: RoughText, parents: Sequence[str], name: str) -> Iterator[RoughKeyword]:
    """Where the names of all the parents stand not far before, in their order."""
    text = rough.text
    for count, found in enumerate(rough.find(re.escape(name) + _SIGN + _VALUE)):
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


def keys_that_are_set(
    rough: RoughText, parents: Sequence[str], name: str
) -> Iterator[RoughKeyword]:
    """By Python code, on an object that may be a section of a config that it has loaded."""
    text = rough.text
    for count, found in enumerate(rough.find(re.escape(name) + _SET_SIGN + _VALUE)):
        stop_beyond(limits.SIGHTINGS, count)
        start = found.start()
        is_written_out = found["text"] is not None or _CONSTANT.fullmatch(found["word"] or "")
        if not is_written_out or not _BEFORE_SET_KEY.search(text[max(start - 200, 0) : start]):
            continue
        if rough.is_open_value(found.end() - 1) and _follows(text, start, parents):
            yield RoughKeyword(rough, found)


def _follows(text: str, offset: int, parents: Sequence[str]) -> bool:
    for parent in reversed(parents):
        word = re.compile(rf"{re.escape(parent)}(?![A-Za-z])")
        starts = [
            each.start() for each in word.finditer(text, max(offset - _FARTHEST_PARENT, 0), offset)
        ]
        if not starts:
            return False
        offset = starts[-1]
    return True
