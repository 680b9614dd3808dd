"""The ways by which a walk goes from one file into another, and those that it has yet to take."""

from patcher.text.source import Span
from patcher.tree.guards import Guard, Guards
from patcher.tree.values import Origin, Unknown, Value


class Crossing(Guard):
    """In a script that is run from another file, or in code that is imported from there."""

    def __init__(self, span: Span, path: str, *, is_run: bool) -> None:
        self.span = span  # of the command, the call or the import
        self.path = path  # of the file that it leads into
        self.is_run = is_run


class UnseenCaller(Guard):
    """In a function that nothing in its file calls."""

    def __init__(self, path: str) -> None:
        self.path = path


def crossings(guards: Guards) -> list[Crossing]:
    return [guard for guard in guards if isinstance(guard, Crossing)]


class ImportedName(Unknown):
    """A name in a module of the project that was not read for it. It is an input of its value."""

    def __init__(self, path: str, name: str) -> None:
        super().__init__(name, Origin.OUTSIDE)
        self.path = path  # absolute
        self.name = name


def made_by(value: Value | None) -> ImportedName | None:
    """The name whose attribute, item or result this is. That is always the last input."""
    while isinstance(value, Unknown) and value.inputs:
        value = value.inputs[-1]
    return value if isinstance(value, ImportedName) else None
