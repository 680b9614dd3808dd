"""One module of a Python program, as the walk sees it: its frames, its objects, and its names."""

import builtins
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import partial

import libcst as cst

from patcher.languages.branches import NOT_THIS_CALL
from patcher.languages.flow.control import Branch, Walk
from patcher.languages.python.dict_log import DictLog
from patcher.languages.python.inserts import Inserts
from patcher.languages.python.objects import (
    Frame,
    Function,
    Named,
    Object,
    Probe,
    is_text,
    may_be,
)
from patcher.languages.python.process import PythonProcess
from patcher.languages.python.syntax import Parsed, quoted_code
from patcher.languages.python.visits import Visits
from patcher.languages.python.written_nodes import WrittenNodes
from patcher.languages.python_ast.parsing import FILLED_IN
from patcher.languages.python_ast.scopes import Scope
from patcher.languages.shell.process import Shell
from patcher.languages.uncalled import Uncalled
from patcher.text.source import Span
from patcher.tree.guards import IGNORED, Arm
from patcher.tree.ladders import ArmWriter
from patcher.tree.leaves import LeafFinder
from patcher.tree.values import EMPTY, Literal, Origin, Unknown, Value


class Interpreter(ABC):
    def __init__(
        self, parsed: Parsed, shell: Shell, inserts: Inserts, process: PythonProcess
    ) -> None:
        """The program's commands start from `shell`."""
        self.flow = flow = shell.flow
        self.shell = shell
        self.inserts = inserts
        self.parsed = parsed
        self.source = parsed.source
        self.span = parsed.span
        self.start = Span(parsed.source, 0, 0)
        self.nodes = WrittenNodes(parsed)
        self.path = os.path.abspath(parsed.source.path)
        self.process = process
        self.heap = process.heap
        self.dicts = DictLog(is_on=flow.context.config_formats is not None)
        self.visits: Visits | None = None  # if a rule has a pattern

        self.module = Frame(Scope())
        self.frame = self.module
        self.turns = 1  # how often the loops around this point are unrolled, in all
        self.dropped: cst.CSTNode | None = None  # the expression that is this whole statement
        self.is_for_types = False  # under `if TYPE_CHECKING`
        self.quotes_around = ""  # of the f-strings around this point

        self.environment = process.environment
        self.options = process.options
        self.modules: dict[str, Interpreter] = {}  # those that are imported, by their paths
        self._by_frame = {self.module: self}  # this one too
        self.passing_on: set[str] = set()  # names that are being looked for behind an `import *`
        self.star_imports: list[str] = []
        self.names_several_chips = flow.context.board.names_several_chips(self.source.text)
        self.searched_for_siblings: set[cst.CSTNode] = set()
        self.sibling_arms: dict[Hashable, Arm] = {}  # by node
        self.bare_imports: set[str] = set()  # imported names that are used with no dot after them
        self.globals: dict[str, Span] = {}  # where the module last assigns each
        self.read_globals: set[str] = set()
        self.joined = process.joined
        self.orderings = process.orderings

        self.uncalled: Uncalled[Function] = Uncalled(flow)
        self.classes = process.classes
        self.handed = process.handed

        # Answers that are worked out only once.
        self.probes = LeafFinder(lambda leaf: isinstance(leaf, Probe))
        self.strings = LeafFinder(lambda leaf: type(leaf) is Literal)
        self.alternatives: dict[cst.CSTNode, bool] = {}  # for each `try`
        self.generators: dict[cst.CSTNode, bool] = {}  # for each function, whether it may be one
        self.picked_items: dict[tuple[Value, str | None], Value] = {}

    @abstractmethod
    def run(self, body: Sequence[cst.CSTNode]) -> None:
        """Walk statements."""

    @abstractmethod
    def evaluate(self, node: cst.BaseExpression) -> Value:
        """Walk an expression, and give its value."""

    @abstractmethod
    def assign(self, target: cst.BaseExpression, value: Value) -> None:
        """As an assignment statement does."""

    def for_module(self, parsed: Parsed) -> "Interpreter":
        """For one that this program imports."""
        other = type(self)(parsed, self.shell, {}, self.process)
        other.modules = self.modules
        other._by_frame = self._by_frame
        self._by_frame[other.module] = other
        return other

    def home_of(self, function: Function) -> "Interpreter":
        """That of the module in which it is written."""
        *_, outermost = function.frame.chain()
        return self._by_frame[outermost]

    def note_visit(self, node: cst.CSTNode, value: Value | None = None) -> None:
        if self.visits:
            self.visits.note(node, value, self.flow.guards)

    def key(self, name: str) -> Hashable:
        return self.frame.frame_of(name), name

    def read(self, name: str) -> Value:
        frame = self.frame.frame_of(name)
        value = self.flow.get((frame, name))
        if frame is self.module or value is None:
            self.read_globals.add(name)
            value = value or self.flow.get((self.module, name))
        if value is None:
            return self._set_elsewhere(name)
        if frame.ruled_out and value is frame.arguments.get(name) and is_text(value):
            return NOT_THIS_CALL
        return value

    def _set_elsewhere(self, name: str) -> Named:
        modules = self.star_imports or ["?"]
        if hasattr(builtins, name):
            modules = ["builtins"]
        names = tuple(f"{module}.{name}" for module in modules)
        reason = (
            "text that is filled in" if FILLED_IN in name else f"{name}, which is set elsewhere"
        )
        return Named(names, Unknown(reason, Origin.OUTSIDE))

    def write(self, name: str, value: Value, span: Span | None = None) -> None:
        """With a span, it is an assignment that a rule on a variable may select."""
        key = self.key(name)
        self.flow.set(key, value)
        if not span:
            return
        if self.frame is self.module and IGNORED not in self.flow.guards:
            self.globals[name] = span
        if not may_be(value, Object):
            self.flow.bind(key, name, span, value, extends=False)

    def inside(self, frame: Frame, walk: Walk, quotes_around: str = "") -> None:
        outer = self.frame, self.quotes_around
        self.frame, self.quotes_around = frame, quotes_around
        walk()
        self.frame, self.quotes_around = outer

    def written(self, node: cst.CSTNode) -> str:
        return quoted_code(self.span(node))

    def made_from(self, node: cst.CSTNode, *inputs: Value) -> Unknown:
        """The value of an expression that is not followed."""
        inside = self.heap.inside(*inputs)
        reason = self.written(node)
        return Unknown(reason, Origin.TRANSFORMED, self.span(node), inside, self.flow.guards)

    def one_of(self, ways: Sequence[Callable[[], Value]]) -> Value:
        """The value of whichever of several ways is taken, with the effects of all."""
        if len(ways) == 1:
            return ways[0]()
        result = object()
        self.flow.any_of([partial(self._keep, result, way) for way in ways])
        return self.flow.get(result) or EMPTY

    def branch_value(self, branches: Sequence[Branch], span: Span, writer: ArmWriter) -> Value:
        """The same, for the arms of a test. Each arm's walk gives a value."""
        result = object()
        keeping = [each._replace(walk=partial(self._keep, result, each.walk)) for each in branches]
        self.flow.without_ending(partial(self.flow.branch, keeping, span, writer))
        return self.flow.get(result) or EMPTY

    def _keep(self, key: Hashable, way: Walk) -> None:
        value = way()
        assert isinstance(value, Value)
        self.flow.set(key, value)
