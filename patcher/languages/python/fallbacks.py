"""Whether the body and the handlers of a `try` use a library in two ways, to one end."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import libcst as cst

from patcher.languages.python.processes import only_prints
from patcher.languages.python.syntax import dotted, small_statements

Handler = cst.ExceptHandler | cst.ExceptStarHandler
# What a name that a release lacks raises.
_MISSING_NAME = ("AttributeError", "ImportError", "ModuleNotFoundError", "TypeError")
_ANY_ERROR = ("Exception", "BaseException", "")
_RETURNED = "<returned>"


class _Subjects(NamedTuple):
    """What a block works on."""

    imported: set[str]
    results: set[str]  # the names to which it gives what a call or an attribute yields
    objects: set[str]  # whose methods it calls, or whose attributes it uses


def is_alternative(body: cst.BaseSuite, handlers: Sequence[Handler]) -> bool:
    tried = _subjects(body)
    for handler in handlers:
        caught = _caught(handler)
        instead = _subjects(handler.body)
        same_import = not tried.imported.isdisjoint(instead.imported)
        same_result = not tried.results.isdisjoint(instead.results)
        same_object = not tried.objects.isdisjoint(instead.objects)
        if not caught.isdisjoint(_MISSING_NAME) and (same_import or same_result or same_object):
            return True
        # Such a handler is as often there to clean up, so it has to show more.
        if not caught.isdisjoint(_ANY_ERROR) and (same_import or (same_result and same_object)):
            return True
    return False


def gives_up(handler: Handler) -> bool:
    last = small_statements(handler.body.body[-1])[-1]
    value = getattr(last, "value", None)
    exits = isinstance(value, cst.Call) and dotted(value.func).endswith(("exit", "quit"))
    return exits or isinstance(last, cst.Raise)


def _caught(handler: Handler) -> set[str]:
    if isinstance(handler.type, cst.Tuple):
        return {dotted(element.value) for element in handler.type.elements}
    return {dotted(handler.type)}


def _subjects(block: cst.CSTNode) -> _Subjects:
    subjects = _Subjects(set(), set(), set())
    for statement in _all_small_statements(block):
        if isinstance(statement, cst.Import | cst.ImportFrom):
            subjects.imported.update(_imported(statement))
        used = _used(getattr(statement, "value", None))
        subjects.objects.add(_object_of(used))
        if isinstance(statement, cst.Return) and used:
            subjects.results.add(_RETURNED)
        if isinstance(statement, cst.Assign):
            for target in statement.targets:
                subjects.objects.add(_object_of(dotted(target.target)))
                if used:  # and not just a mark of absence
                    subjects.results.add(dotted(target.target))
    for names in subjects:
        names.discard("")
    return subjects


def _used(value: cst.CSTNode | None) -> str:
    """The function or the attribute that gives a statement its value."""
    if isinstance(value, cst.Call) and not only_prints(dotted(value.func)):
        return dotted(value.func)
    return dotted(value) if isinstance(value, cst.Attribute) else ""


def _object_of(name: str) -> str:
    return name.rpartition(".")[0]


def _imported(statement: cst.Import | cst.ImportFrom) -> Iterator[str]:
    if isinstance(statement, cst.ImportFrom):
        yield dotted(statement.module).partition(".")[0]
    if isinstance(statement.names, Sequence):
        for alias in statement.names:
            yield (alias.evaluated_alias or alias.evaluated_name).partition(".")[0]


def _all_small_statements(block: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for child in block.children:
        if isinstance(child, cst.BaseSmallStatement):
            yield child
        elif not isinstance(child, cst.BaseExpression):
            yield from _all_small_statements(child)
