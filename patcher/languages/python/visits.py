"""What the walk saw at each node of one program. Patterns are matched afterwards, on this."""

from collections import defaultdict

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
        # By the nodes' ids. Few are ever asked for, so repeats are only taken out then.
        self._values: defaultdict[int, list[Value]] = defaultdict(list)
        self._guards: defaultdict[int, list[Guards]] = defaultdict(list)

    def note(self, node: cst.CSTNode, value: Value | None, guards: Guards) -> None:
        self._guards[id(node)].append(guards)
        if value is not None:
            self._values[id(node)].append(value)

    def values(self, node: cst.CSTNode) -> list[Value]:
        """Of all the visits."""
        found = []
        for value in dict.fromkeys(self._values.get(id(node), ())):
            found += live_options(value)
        return found

    def guards(self, node: cst.CSTNode) -> list[Guards]:
        """Those of each visit. There are none if the walk did not come here."""
        return list(dict.fromkeys(self._guards.get(id(node), ())))


def live_options(value: Value) -> list[Value]:
    """Without None, and what else a program that works does not go on with."""
    options = []
    for option in options_of(value):
        if not isinstance(option, Unknown) or option.origin is not Origin.NEVER:
            options.append(option)
    return options
