"""Code that may set any variable, such as a sourced file that is not found or `eval` of output.

Values stay as they are, so that a fault in one is still mended. But where a variable is read that
was last written before such code, the tree notes that its value may have been replaced.
"""

from collections.abc import Hashable, Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from patcher.languages.flow.control import Flow
from patcher.text.source import Span
from patcher.tree.guards import is_for_board
from patcher.tree.leaves import leaves
from patcher.tree.values import Literal, Value, either, options_of

ANY_NAME = "*"
MAY_SET = "this may set variables to values that cannot be seen, so those were not checked."
UNKNOWN_NAME = "a variable whose name is not known"
LONG_AGO = Value()  # older than every loading
_MOST_PATTERNS = 20


class WrittenAt(NamedTuple):
    """A key in the flow. The age of what it holds tells when the variable was last written."""

    variable: Hashable


class _Loading(Value):
    def __init__(self, span: Span, warning: str, names: str) -> None:
        super().__init__()
        self.span = span
        self.warning = warning
        self.names = names  # a glob


class Loadings:
    """Those of one shell process. It is also their key in the flow."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._has_any = False
        self._doubted: set[Value] = set()

    def add(self, span: Span, warning: str, names: str = ANY_NAME) -> None:
        if not is_for_board(self._flow.guards):
            return
        self._has_any = True
        others = [each for each in self._so_far() if each.names != names]
        if names == ANY_NAME or len(others) > _MOST_PATTERNS:
            others, names = [], ANY_NAME
        self._flow.set(self, either([*others, _Loading(span, warning, names)]))

    def _so_far(self) -> list[_Loading]:
        held = self._flow.get(self)
        if not held:
            return []
        return [each for each in options_of(held) if isinstance(each, _Loading)]

    def note_write(self, variable: Hashable) -> None:
        if self._has_any:
            self._flow.set(WrittenAt(variable), Value())

    def forget(self, variable: Hashable) -> None:
        if self._has_any:
            self._flow.set(WrittenAt(variable), None)

    def note_read(self, name: str, variables: Iterable[Hashable], value: Value) -> None:
        loadings = [each for each in self._so_far() if fnmatchcase(name, each.names)]
        if not loadings:
            return
        latest = max(loadings, key=lambda loading: loading.age)
        for variable in variables:
            writes = options_of(self._flow.get(WrittenAt(variable)) or LONG_AGO)
            if any(write.age < latest.age for write in writes):
                self._doubt(value, latest)

    def _doubt(self, value: Value, loading: _Loading) -> None:
        for leaf in leaves(value, seen=self._doubted):
            if isinstance(leaf, Literal):
                line = leaf.span.source, leaf.span.line
                self._flow.tree.overridable[line] = loading.span, loading.warning
