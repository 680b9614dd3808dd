"""One Python process: what the modules of a program share."""

import libcst as cst

from patcher.languages.flow.control import Flow
from patcher.languages.python.command_line import Declared
from patcher.languages.python.heap import Heap
from patcher.languages.python.objects import Class, Frame, Instance, List, Table
from patcher.text.source import Span
from patcher.tree.comparisons import Test
from patcher.tree.values import Origin, Value


class PythonProcess:
    def __init__(self, flow: Flow, start: Span, arguments: Value | None) -> None:
        self.heap = Heap(flow)
        self.environment = Table(start).but(is_environment=True)
        self.classes: dict[Frame, Class] = {}
        self.handed: dict[cst.CSTNode, tuple[Value, ...]] = {}  # what went with each callback
        self.joined: dict[Value, Value] = {}  # the words of each string that is a joined command
        self.orderings: dict[Value, Test] = {}  # the test that each truth value is the answer to

        self.arguments = arguments  # the words that its caller gives it, if that is known
        self.argv: List | None = None
        self.options = Instance("the command line", None, Origin.OUTSIDE)  # what argparse is told
        self.declared: dict[Declared, None] = {}
        self.subcommands: list[str] = []
