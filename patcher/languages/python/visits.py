"""What the walk saw at each node of one program. Patterns are matched afterwards, on this."""

import libcst as cst

from patcher.languages.project.project import Project
from patcher.languages.python.syntax import Parsed
from patcher.tree.guards import Guards
from patcher.tree.values import Origin, Unknown, Value, options_of


class Visits:
    def __init__(self, parsed: Parsed, project: Project | None) -> None:
        self.parsed = parsed
        self.project = project
        self.program: object = None  # what the patterns work out of it, once for all
        self._values: dict[cst.CSTNode, dict[Value, None]] = {}
        self._guards: dict[cst.CSTNode, dict[Guards, None]] = {}

    def note(self, node: cst.CSTNode, value: Value | None, guards: Guards) -> None:
        self._guards.setdefault(node, {})[guards] = None
        if value is not None:
            self._values.setdefault(node, {})[value] = None

    def values(self, node: cst.CSTNode) -> list[Value]:
        """Of all the visits."""
        found = []
        for value in self._values.get(node, ()):
            found += live_options(value)
        return found

    def guards(self, node: cst.CSTNode) -> list[Guards]:
        """Those of each visit. There are none if the walk did not come here."""
        return list(self._guards.get(node, ()))


def live_options(value: Value) -> list[Value]:
    """Without None, and what else a program that works does not go on with."""
    options = []
    for option in options_of(value):
        if not isinstance(option, Unknown) or option.origin is not Origin.NEVER:
            options.append(option)
    return options
