"""Python's objects as values. What can change inside one is kept in the heap, under its cell."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import libcst as cst

from patcher.languages.python.strings import Token
from patcher.languages.python_ast.scopes import Scope
from patcher.text.source import Span
from patcher.tree.guards import Guards
from patcher.tree.leaves import literals
from patcher.tree.nodes import Keyword
from patcher.tree.values import Literal, Origin, Unknown, Value, options_of

SETTER = "<set>"  # before a property's name, it is the key of its setter


class Frame:
    """One run of a module, class, function or comprehension."""

    def __init__(self, scope: Scope, parent: Frame | None = None) -> None:
        self.scope = scope
        self.parent = parent  # in which its code was defined
        self.arguments: dict[str, Value] = {}
        self.imports: dict[str, str] = {}  # by its own name for each that it imports
        self.only_for_types: set[str] = set()  # those that are not imported when the program runs
        self.owner: Class | None = None  # whose method this is
        self.ruled_out = False

    def chain(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.parent

    def frame_of(self, name: str) -> Frame:
        """The frame that a name belongs to, when it is used in this one."""
        frame = self
        is_global = False
        while frame.parent:
            if frame is self or not frame.scope.is_class:
                is_global |= name in frame.scope.declared_global
                if name in frame.scope.bound and not is_global:
                    break
            frame = frame.parent
        return frame


class Scalar(Literal):
    """A number, True or False."""


class Nothing(Unknown):
    """None. A program does not pass that on, so it counts as a path that is not taken."""

    def __init__(self, span: Span | None = None, guards: Guards = ()) -> None:
        super().__init__("None", Origin.NEVER, span, guards=guards)


class Probe(Unknown):
    """The answer to whether a library has some feature."""


class Named(Unknown):
    """Something from another module, by the ways to it: pkg.Class().method."""

    imported = False  # just as an import statement bound it
    owner: Value | None = None  # whose attribute it is
    module_path: str | None = None  # if it is a module of the project
    bound_keywords: Mapping[str, Keyword] = {}  # by `partial`

    def __init__(self, names: tuple[str, ...], like: Unknown) -> None:
        super().__init__(like.reason, like.origin, like.span, like.inputs, like.guards)
        self.names = names


class UnseenItem(Unknown):
    """An item of something that is not followed. One that a loop takes has no key."""

    def __init__(self, like: Unknown, whole: Value, key: Value | None = None) -> None:
        super().__init__(like.reason, like.origin, like.span, like.inputs, like.guards)
        self.whole = whole
        self.key = key


class Object(Unknown):
    """Something that this file makes. Copies of the value share its cell."""

    def __init__(self, reason: str, span: Span | None, origin: Origin = Origin.TRANSFORMED) -> None:
        super().__init__(reason, origin, span)
        self.cell = object()


class List(Object):
    """A list, a tuple or a set. Its cell holds its items as words."""

    is_followed = True
    is_argv = False  # or a part of that: the program asks how long it is before it reads an item

    def __init__(self, words: Value, span: Span, *, is_written: bool) -> None:
        super().__init__("a list", span)
        self.inputs = (words,)
        self.is_written = is_written  # its span is its own brackets

    def cells(self) -> dict[str | None, Hashable]:
        return {None: self.cell}


class RecordKey(NamedTuple):
    cell: object
    key: str | None


class Record(Object):
    """An object with a cell for each key. The key None stands for keys that are not known."""

    def __init__(self, reason: str, span: Span | None, origin: Origin = Origin.TRANSFORMED) -> None:
        super().__init__(reason, span, origin)
        self.keys: dict[str | None, Value] = {}  # as they were written

    def cells(self) -> dict[str | None, Hashable]:
        return {key: RecordKey(self.cell, key) for key in (None, *self.keys)}


class Table(Record):
    is_environment = False

    def __init__(self, span: Span) -> None:
        super().__init__("a dict", span)


class Class(Object):
    def __init__(
        self, name: str, span: Span, frame: Frame, bases: tuple[Value, ...], fields: list[str]
    ) -> None:
        super().__init__(name, span)
        self.frame = frame
        self.bases = bases
        self.fields = fields  # the annotated names, as a dataclass takes them
        self.instances: list[Instance] = []

    def base_options(self) -> Iterator[Value]:
        for base in self.bases:
            yield from options_of(base)

    def lineage(self) -> list[Class]:
        """This class, then those of this file that it inherits from, the nearest first."""
        classes = [self]
        seen = {self.cell}
        for kind in classes:
            for base in kind.base_options():
                if isinstance(base, Class) and base.cell not in seen:
                    seen.add(base.cell)
                    classes.append(base)
        return classes


class Instance(Record):
    kind: Class | None = None


class Function(Object):
    bound: tuple[Value, ...] = ()  # its first arguments: `self`, or those of `partial`
    owner: Class | None = None
    own_decorators: Sequence[Function] = ()

    def __init__(
        self, node: cst.FunctionDef | cst.Lambda, span: Span, frame: Frame, guards: Guards
    ) -> None:
        super().__init__("a function", span)
        self.node = node
        self.frame = frame
        self.defined_under = guards
        self.defaults: dict[str, Value] = {}
        self.decorators: list[str] = []
        self.bound_keywords: dict[str, Value] = {}


class Method(Object):
    """A method of a string, a list or a dict."""

    def __init__(self, name: str, span: Span, receiver: Value) -> None:
        super().__init__(name, span)
        self.name = name
        self.receiver = receiver


def is_text(value: Value) -> bool:
    return not isinstance(value, Unknown)


def is_string(value: Value) -> bool:
    return is_text(value) and not isinstance(value, Scalar)


def plain_type(value: Value) -> str | None:
    """The name of its built-in type, where the walk has seen that."""
    converted_to: str | None = getattr(value, "converted_to", None)
    if converted_to:
        return converted_to
    if isinstance(value, Scalar):
        if value.text in ("True", "False"):
            return "bool"
        return "int" if value.text.lstrip("-").isdecimal() else "float"
    if isinstance(value, List):
        return "list"
    if isinstance(value, Table):
        return "dict"
    if not is_text(value):
        return None
    return "bytes" if any(map(_is_in_bytes, literals(value))) else "str"


def _is_in_bytes(literal: Literal) -> bool:
    return isinstance(literal.word, Token) and literal.word.is_bytes


def may_be(value: Value, *kinds: type) -> bool:
    return any(isinstance(option, kinds) for option in options_of(value))


def may_be_string(value: Value) -> bool:
    return any(map(is_string, options_of(value)))


_LONGEST_NAME = 200


def ways_to(value: Value) -> tuple[str, ...]:
    """The names by which a library's object is known. `?` is an object of unknown type."""
    if isinstance(value, Named) and len(value.names[0]) < _LONGEST_NAME:
        return value.names
    ways = []
    if isinstance(value, Instance) and value.kind:
        for kind in value.kind.lineage():
            for base in kind.base_options():
                if isinstance(base, Named):
                    ways += [f"{name}()" for name in base.names]
    return tuple(ways) or ("?",)
