"""The walk over a Python file: it runs nothing, and notes each call with its values."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Hashable, Sequence
from functools import partial

import libcst as cst

from patcher.languages.flow import Branch, Flow
from patcher.languages.python import expressions, statements
from patcher.languages.python.elements import Element, Statement
from patcher.languages.python.objects import Frame, Heap, Instance, Named, Object, Probe, is_text
from patcher.languages.python.strings import Token
from patcher.languages.python.syntax import Parsed
from patcher.languages.python.uncalled import Uncalled
from patcher.languages.shell.run import Shell
from patcher.languages.shell.variables import NOT_THIS_CALL
from patcher.text.source import Span
from patcher.tree.guards import IGNORED, Guards
from patcher.tree.values import EMPTY, Literal, Origin, Unknown, Value, finder, options_of

_REASON_LENGTH = 60


class Interpreter:
    def __init__(self, parsed: Parsed, flow: Flow) -> None:
        self.flow: Flow = flow
        self.parsed, self.source = parsed, parsed.source
        self.span, self.start = parsed.span, Span(parsed.source, 0, 0)
        self.heap, self.shell, self.uncalled = Heap(flow), Shell(flow), Uncalled(self)
        self.frame = self.module = Frame(parsed.scope(parsed.module))
        self.environment = self.heap.new_table(self.start, is_environment=True)
        self.options = Instance("the command line", Origin.OUTSIDE)  # what argparse is told of
        self.star_imports: list[str] = []
        self.globals: dict[str, Span] = {}
        self.find_probe = finder(lambda leaf: isinstance(leaf, Probe))
        self.find_string = finder(lambda leaf: type(leaf) is Literal)
        self.fallbacks: dict[cst.CSTNode, Guards] = {}
        self.read_names: set[str] = set()
        self.joined: dict[Value, Value] = {}  # the words of each string that is a joined command
        self.items: dict[tuple[Value, str | None], Value] = {}  # of lists, each picked only once
        self.turns = 1  # how often the loops around this point are unrolled, in all
        self.quotes_around = ""
        # Each node keeps its home, however often it is evaluated.
        self.tokens: dict[cst.CSTNode, Token] = {}
        self.rows: dict[cst.CSTNode, list[Element]] = {}
        self.elements: dict[cst.CSTNode, Element] = {}
        self.adders: dict[cst.CSTNode, Statement] = {}

    def evaluate(self, node: cst.BaseExpression) -> Value:
        return expressions.evaluate(self, node)

    def run(self, body: Sequence[cst.CSTNode]) -> None:
        statements.run(self, body)

    def assign(self, target: cst.BaseExpression, value: Value) -> None:
        statements.assign(self, target, value)

    def frame_of(self, name: str) -> Frame:
        owner = self.parsed.owner(self.frame.scope, name)
        return next((frame for frame in self.frame.chain() if frame.scope is owner), self.module)

    def key(self, name: str) -> Hashable:
        return self.frame_of(name), name

    def read(self, name: str) -> Value:
        self.read_names.add(name)
        frame = self.frame_of(name)
        value = self.flow.get((frame, name)) or self.flow.get((self.module, name))
        if value is None:
            modules = ["builtins"] if hasattr(builtins, name) else self.star_imports or ["?"]
            names = tuple(f"{module}.{name}" for module in modules)
            return Named(f"{name}, which is set elsewhere", Origin.OUTSIDE, names=names)
        if frame.ruled_out and value is frame.arguments.get(name) and is_text(value):
            return NOT_THIS_CALL
        return value

    def write(self, name: str, value: Value, span: Span | None = None) -> None:
        """With a span, it is an assignment that a rule on a variable may select."""
        key = self.key(name)
        self.flow.set(key, value)
        if span and self.frame is self.module and IGNORED not in self.flow.guards:
            self.globals[name] = span
        if span and not any(isinstance(option, Object) for option in options_of(value)):
            self.flow.bind(key, name, span, value, extends=False)

    def inside(self, frame: Frame, run: Callable[[], object]) -> None:
        outer, self.frame = (self.frame, self.quotes_around), frame
        self.quotes_around = ""
        run()
        self.frame, self.quotes_around = outer

    def written(self, node: cst.CSTNode) -> str:
        source, start, end = self.span(node)
        text = " ".join(source.text[start : min(end, start + 4 * _REASON_LENGTH)].split())
        return f"`{text[:_REASON_LENGTH]}{'...' * (len(text) > _REASON_LENGTH)}`"

    def made_from(self, node: cst.CSTNode, *inputs: Value) -> Unknown:
        """The value of an expression that is not followed."""
        made = self.heap.inside(*inputs)
        return Unknown(
            self.written(node), Origin.TRANSFORMED, self.span(node), made, self.flow.guards
        )

    def one_of(self, ways: Sequence[Callable[[], Value]]) -> Value:
        """The value of whichever of several ways is taken, with the effects of all."""
        if len(ways) == 1:
            return ways[0]()
        key = object()
        self.flow.merge([self.flow.attempt(partial(self._keep, key, way)) for way in ways])
        return self.flow.get(key) or EMPTY

    def branch_value(self, branches: Sequence[Branch], span: Span) -> Value:
        """The same, for the arms of a test. Each arm's `run` gives a value."""
        key, ending, guards = object(), self.flow.ending, self.flow.guards
        self.flow.ending = None
        self.flow.branch([b._replace(run=partial(self._keep, key, b.run)) for b in branches], span)
        self.flow.ending, self.flow.guards = ending, guards
        return self.flow.get(key) or EMPTY

    def _keep(self, key: Hashable, way: Callable[[], object]) -> None:
        value = way()
        assert isinstance(value, Value)
        self.flow.set(key, value)
