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
from patcher.tree.leaves import literals
from patcher.tree.values import Value, either, options_of

ANY_NAME = "*"
MAY_SET = "this may set variables to values that cannot be seen, so those were not checked."
UNKNOWN_NAME = "a variable whose name is not known"
LONG_AGO = Value()  # older than every loading
_MOST_LOADINGS = 20  # that are kept, and that are named for one value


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
        self._doubted: set[tuple[Value, _Loading]] = set()

    def add(self, span: Span, warning: str, names: str = ANY_NAME) -> None:
        if not is_for_board(self._flow.guards):
            return
        self._has_any = True
        others = [each for each in self._so_far() if (each.span, each.names) != (span, names)]
        if len(others) >= _MOST_LOADINGS:  # the new one stands for those that go
            others, names = others[1 - _MOST_LOADINGS :], ANY_NAME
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
        loadings = self._so_far()
        if len(loadings) > _MOST_LOADINGS:  # many paths have met
            loadings = loadings[-_MOST_LOADINGS:]
        else:
            loadings = [each for each in loadings if fnmatchcase(name, each.names)]
        if not loadings:
            return
        writes: list[Value] = []
        for variable in variables:
            writes += options_of(self._flow.get(WrittenAt(variable)) or LONG_AGO)
        earliest = min(write.age for write in writes)
        for loading in loadings:
            if loading.age > earliest and (value, loading) not in self._doubted:
                self._doubted.add((value, loading))
                self._doubt(value, loading)

    def _doubt(self, value: Value, loading: _Loading) -> None:
        for literal in literals(value):
            line = literal.span.source, literal.span.line
            noted = self._flow.tree.overridable.setdefault(line, {})
            if len(noted) < _MOST_LOADINGS:
                noted[loading.span] = loading.warning
