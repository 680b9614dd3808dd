"""YAML, from PyYAML's events. An alias is a second way to one node, and is never expanded."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

import yaml

from patcher.languages.config import yaml_scalars
from patcher.languages.config.nodes import (
    ConfigNode,
    Group,
    Setting,
    ascii_mask,
    check_depth,
    unparsed,
)
from patcher.text.source import Source, Span

NOTATION = yaml_scalars.NOTATION

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_PROPERTIES = re.compile(r"(?:[&!][^\s,\[\]{}]*+(?:\s++|#.*)*+)*+")
_FALSE_SPACE = re.compile(r"[\w.-]+:\xa0")
_DASH = re.compile(r"(?:\s++|#.*)*+(- *)")


@lru_cache(maxsize=1)  # a CI file is a config too
def read(source: Source) -> list[ConfigNode]:
    """One node for each document."""
    try:
        return list(_YamlReader(source).documents())
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        raise unparsed(source, offset, "YAML", error.problem or "") from None
    except yaml.YAMLError as error:
        raise unparsed(source, getattr(error, "position", 0), "YAML") from None


class _YamlReader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._mask = ascii_mask(source)
        if self._mask.startswith("%YAML:"):  # as OpenCV writes it
            self._mask = "#" + self._mask[1:]
        self._events: Iterator[Any] = yaml.parse(self._mask, _LOADER)
        self._anchors: dict[str, ConfigNode] = {}
        self._open: set[ConfigNode] = set()
        self._blocks: dict[int, str] = {}  # the header of each, by its end
        self._open_ends: set[int] = set()  # after which no line can go

    def documents(self) -> Iterator[ConfigNode]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                yield self._node(event, 0, in_brackets=False)[0]

    def _node(self, event: Any, depth: int, *, in_brackets: bool) -> tuple[ConfigNode, int]:
        """Also gives where it ends, which for an alias is not where its node does."""
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            node = self._anchors.get(event.anchor or "")
            if not node or node in self._open:
                raise unparsed(self._source, start, "YAML", f"*{event.anchor} stands for nothing")
            return node, end
        if event.anchor or event.tag:
            properties = _PROPERTIES.match(self._mask, start, max(end, start))
            start = properties.end() if properties else start
        span = Span(self._source, start, max(start, end))
        if not isinstance(event, yaml.ScalarEvent):
            check_depth(depth, span)
            group = self._group(event, span, depth)
            return group, group.span.end
        setting = yaml_scalars.scalar(span, self._mask, event, in_brackets=in_brackets)
        if yaml_scalars.ends_with_the_next_line(setting, event):
            self._open_ends.add(setting.span.end)
        if not event.style and _FALSE_SPACE.match(span.text):
            raise unparsed(self._source, start, "YAML", "a no-break space follows a key")
        if event.style in ("|", ">"):
            self._blocks[setting.span.end] = setting.span.text.split()[0]
        if event.tag:
            setting.unseen = f"the tag {event.tag}"
        if event.anchor:
            self._anchors[event.anchor] = setting
        return setting, setting.span.end

    def _group(self, event: Any, span: Span, depth: int) -> Group:
        is_list = isinstance(event, yaml.SequenceStartEvent)
        group = Group(span, is_list, in_brackets=bool(event.flow_style), takes_last_comma=True)
        if event.anchor:
            self._anchors[event.anchor] = group
            self._open.add(group)
        for inner in self._events:
            end = inner.end_mark.index
            if isinstance(inner, yaml.CollectionEndEvent):
                group.span = span.up_to(end)
                break
            if is_list:
                self._item(group, inner, depth)
            else:
                self._pair(group, inner, depth)
        self._open.discard(group)
        if not group.in_brackets:
            self._note_lines(group)
        return group

    def _item(self, group: Group, event: Any, depth: int) -> None:
        start = event.start_mark.index
        if not group.in_brackets:
            previous = group.members[-1].span.end if group.members else group.span.start
            dash = _DASH.match(self._mask, previous)
            start = dash.start(1) if dash else start
        node, end = self._node(event, depth + 1, in_brackets=group.in_brackets)
        group.append(Span(self._source, start, end), None, node)

    def _pair(self, group: Group, event: Any, depth: int) -> None:
        start = event.start_mark.index
        key, _ = self._node(event, depth + 1, in_brackets=group.in_brackets)
        if not isinstance(key, Setting):
            raise unparsed(self._source, start, "YAML", "a key is a mapping, as in a template")
        node, end = self._node(next(self._events), depth + 1, in_brackets=group.in_brackets)
        member = group.append(Span(self._source, start, end), key, node)
        member.is_merge = key.span.text == "<<"
        member.is_scattered = isinstance(event, yaml.AliasEvent)

    def _note_lines(self, group: Group) -> None:
        first, last = group.members[0].span, group.members[-1].span
        group.span = first.up_to(last.end)
        for above, member in pairwise(group.members):
            member.block_above = self._blocks.get(above.span.end, "")
        group.tail = last.at_end()
        group.is_open_ended = last.end in self._open_ends
        group.margin = " " * (first.start - self._source.line_start(first.start))
        if not group.is_list:
            group.empty = "{}"
            return
        # A list may stand as far left as its key, where brackets may not.
        group.empty = "[]" if group.margin else "  []"
        dash = _DASH.match(self._mask, first.start)
        group.margin += dash[1].ljust(2) if dash else "- "
