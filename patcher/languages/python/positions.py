"""Where each node of libcst's tree is written.

libcst's PositionProvider works out a line and a column at every token, which takes three times as
long as parsing. This has libcst print the tree in the same way, but only counts the tokens. A test
holds the two equal.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import libcst as cst
from libcst._nodes.internal import CodegenState

Position = tuple[int, int]  # a line, counted from 1, and a column
_TokenRanges = dict[cst.CSTNode, tuple[int, int]]


class Positions:
    def __init__(self, module: cst.Module) -> None:
        counter = _TokenCounter(module)
        module._codegen(counter)
        self._ranges = counter.ranges
        self._offsets = [0, *accumulate(map(len, counter.tokens))]
        line_ends = re.finditer(r"\r\n?|\n", "".join(counter.tokens))
        self._line_starts = [0, *(line_end.end() for line_end in line_ends)]

    def __iter__(self) -> Iterator[cst.CSTNode]:
        return iter(self._ranges)

    def start(self, node: cst.CSTNode) -> Position:
        return self._position(self._ranges[node][0])

    def end(self, node: cst.CSTNode) -> Position:
        return self._position(self._ranges[node][1])

    def _position(self, token: int) -> Position:
        offset = self._offsets[token]
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]


class _TokenCounter(CodegenState):
    def __init__(self, module: cst.Module) -> None:
        super().__init__(module.default_indent, module.default_newline)
        self.ranges: _TokenRanges = {}
        self._starts: list[int] = []

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._starts.append(len(self.tokens))

    def after_codegen(self, node: cst.CSTNode) -> None:
        self.ranges.setdefault(node, (self._starts.pop(), len(self.tokens)))

    def pop_trailing_newline(self) -> None:
        """It stays, as the last nodes end after it."""

    def record_syntactic_position(
        self,
        node: cst.CSTNode,
        *,
        start_node: cst.CSTNode | None = None,
        end_node: cst.CSTNode | None = None,
    ) -> Any:
        return _WithoutLayout(self, node, start_node, end_node)


class _WithoutLayout:
    """A node prints what is its own inside this, and its blanks and parentheses outside."""

    def __init__(
        self,
        counter: _TokenCounter,
        node: cst.CSTNode,
        start_node: cst.CSTNode | None,
        end_node: cst.CSTNode | None,
    ) -> None:
        self._counter = counter
        self._nodes = node, start_node, end_node

    def __enter__(self) -> None:
        self._start = len(self._counter.tokens)

    def __exit__(self, *error: object) -> None:
        node, start_node, end_node = self._nodes
        ranges = self._counter.ranges
        start = self._start if start_node is None else ranges[start_node][0]
        end = len(self._counter.tokens) if end_node is None else ranges[end_node][1]
        ranges[node] = start, end
