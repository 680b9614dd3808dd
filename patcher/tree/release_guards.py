"""Guards that may keep code for an older release of a tool.

A front end only records them. Whether one is about a rule's tool is for that rule to say.
"""

from collections.abc import Sequence

from patcher.text.source import Span
from patcher.tree.guards import Guard
from patcher.tree.nodes import Call
from patcher.tree.values import Value


class ReleaseGuard(Guard):
    def __init__(self, span: Span) -> None:
        self.span = span


class Tested(ReleaseGuard):
    """Under tests, which read these values. One may be a tool's version."""

    def __init__(self, tests: Sequence[Span], reads: Sequence[Value]) -> None:
        super().__init__(tests[0])
        self.tests = tests
        self.reads = reads


class Probed(ReleaseGuard):
    """Under a probe for a feature, or on one side of a `try` that has a fallback."""


class Retried(ReleaseGuard):
    """On one side of `first || second`."""

    other_side: Sequence[Call] = ()
