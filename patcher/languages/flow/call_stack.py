"""The functions, files and strings that the walk is inside, and when it must go no deeper."""

from collections import Counter
from collections.abc import Hashable

from patcher import limits
from patcher.text.source import Span


class CallStack:
    def __init__(self) -> None:
        self._running: list[Hashable] = []
        self._followed: set[Span] = set()
        self._deep_visits: Counter[Span] = Counter()
        self._has_multiplied = False
        # Whether a call was left out, since the last one that the script itself made.
        self.has_given_up = False

    def __bool__(self) -> bool:
        return bool(self._running)

    def count(self, what: Hashable) -> int:
        return self._running.count(what)

    def is_too_costly(self, call: Span) -> bool:
        """Functions that each call the next twice are seen early, by their innermost call.

        From then on, only calls that were never followed are, so all the code is still seen once.
        """
        if len(self._running) >= limits.CALL_DEPTH:
            return True
        if self._deep_visits[call] >= limits.DEEP_CALL_VISITS:
            self._has_multiplied = True
        return self._has_multiplied and call in self._followed

    def push(self, what: Hashable, call: Span) -> None:
        self._followed.add(call)
        if len(self._running) >= limits.DEEP_CALL:
            self._deep_visits[call] += 1
        self._running.append(what)

    def pop(self) -> None:
        self._running.pop()
        is_back_in_the_script = len(self._running) <= 1
        if is_back_in_the_script:
            self._has_multiplied = self.has_given_up = False
            self._deep_visits.clear()
