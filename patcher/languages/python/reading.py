"""libcst's tree of a text, with the place of each node.

A file may be read in parts, one for each top-level statement. After an edit, only the parts that
have changed are then parsed and placed again. A property test holds the two ways equal.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import libcst as cst

from patcher.languages.python.positions import Position, Positions

LIBCST_ERRORS = (cst.ParserSyntaxError, cst.CSTValidationError)


class _Part:
    def __init__(self, text: str) -> None:
        self.module = cst.parse_module(text)
        self.positions = Positions(self.module)
        self.comments = [node for node in self.positions if type(node) is cst.Comment]
        self.node_ids = list(map(id, self.positions))
        self.is_indented = not {cst.IndentedBlock, cst.Match}.isdisjoint(map(type, self.positions))


class Reading:
    def __init__(self, parts: Sequence[tuple[int, _Part]]) -> None:
        """Each part comes with the number of lines above it."""
        self.comments: list[cst.CSTNode] = []
        self._parts: dict[int, tuple[int, _Part]] = {}  # by the nodes' ids
        body: list[cst.SimpleStatementLine | cst.BaseCompoundStatement] = []
        for placed in parts:
            _, part = placed
            self._parts.update(dict.fromkeys(part.node_ids, placed))
            self.comments += part.comments
            body += part.module.body
        self.module = parts[0][1].module
        if len(parts) > 1:
            indented = [part.module for _, part in parts if part.is_indented] or [self.module]
            self.module = cst.Module(body, default_indent=indented[0].default_indent)

    def place(self, node: cst.CSTNode) -> tuple[Position, Position]:
        """Its start and its end. The module itself may have none."""
        above, part = self._parts[id(node)]
        first_line, first_column = part.positions.start(node)
        last_line, last_column = part.positions.end(node)
        return (above + first_line, first_column), (above + last_line, last_column)


def read_whole(text: str) -> Reading:
    return Reading([(0, _Part(text))])


# Those of the last file. Equal statements are counted, as each must have its own nodes.
_last_parts: dict[tuple[str, int], _Part] = {}


def read_in_parts(text: str, statements: Sequence[ast.stmt]) -> Reading:
    """Its nodes may also be those of an earlier reading, so one walk must not take in both."""
    known = dict(_last_parts)
    _last_parts.clear()
    counts: Counter[str] = Counter()
    parts = []
    # A part cannot end in a backslash. And of a real error, the whole text gives the line.
    with suppress(*LIBCST_ERRORS):
        for above, code in _cut(text, statements):
            counts[code] += 1
            key = code, counts[code]
            _last_parts[key] = known.get(key) or _Part(code)
            parts.append((above, _last_parts[key]))
        if parts:
            return Reading(parts)
    return read_whole(text)


def _cut(text: str, statements: Sequence[ast.stmt]) -> Iterator[tuple[int, str]]:
    """A statement goes with the lines above it, which hold its decorators and its comments."""
    line_starts = [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", text)), len(text)]
    cuts = [0]
    for statement, following in pairwise(statements):
        if statement.end_lineno and statement.end_lineno < following.lineno:
            cuts.append(statement.end_lineno)
    for above, last_line in pairwise([*cuts, len(line_starts) - 1]):
        code = text[line_starts[above] : line_starts[last_line]]
        if code.strip():
            yield above, code
