"""Functions that nothing in the script calls. They are called from elsewhere, and mended too."""

from collections.abc import Callable, Collection, Hashable
from typing import Generic, NamedTuple, TypeVar

from patcher.languages.flow.control import Flow, Walk
from patcher.tree.crossings import UnseenCaller
from patcher.tree.guards import IGNORED

_Defined = TypeVar("_Defined")  # what a front end knows of a function


class OutsideCall(NamedTuple):
    name: str
    callees: Collection[str]  # the names that the function's body may call
    walk: Walk
    path: str  # of its file
    rank: tuple[bool, ...] = ()  # among functions that are otherwise equal, the lowest goes first


class Uncalled(Generic[_Defined]):
    """Functions are known by their syntax node."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._known: set[Hashable] = set()
        self._handed_over: set[Hashable] = set()
        self._waiting: dict[Hashable, _Defined] = {}

    def note_definition(self, node: Hashable, function: _Defined) -> None:
        if node not in self._known:
            self._known.add(node)
            self._waiting[node] = function

    def note_call(self, node: Hashable) -> None:
        # What an exempt caller skips is still code that others may call.
        if IGNORED not in self._flow.guards and node not in self._handed_over:
            self._waiting.pop(node, None)

    def note_handed_over(self, node: Hashable, function: _Defined) -> None:
        """Other code may call it, whether the script does or not."""
        if node not in self._handed_over:
            self._handed_over.add(node)
            self._waiting.setdefault(node, function)

    def is_waiting(self, node: Hashable) -> bool:
        return node in self._waiting

    def replace(self, node: Hashable, function: _Defined) -> None:
        """If it stays uncalled, it is called in this form."""
        if node in self._waiting:
            self._waiting[node] = function

    def call_all(self, plan: Callable[[_Defined], OutsideCall | None]) -> None:
        """`plan` says how to call a function, or gives None if it cannot matter."""
        while self._waiting:  # a function may define more
            calls = {}
            for node, function in list(self._waiting.items()):
                call = plan(function)
                if call:
                    calls[node] = call
                else:
                    del self._waiting[node]
            for node in _callers_first(calls):
                if self.is_waiting(node):
                    self._flow.start_afresh()
                    with self._flow.under(UnseenCaller(calls[node].path)):
                        self._flow.maybe(calls[node].walk)
                self._waiting.pop(node, None)


def _callers_first(calls: dict[Hashable, OutsideCall]) -> list[Hashable]:
    """So that what they call is seen with its real arguments."""
    called: set[str] = set()
    for call in calls.values():
        called.update(call.callees)
    return sorted(calls, key=lambda node: (calls[node].name in called, calls[node].rank))
