"""Uses of a library's API: calls and attributes, and the edits that rules can make to them."""

from collections.abc import Sequence
from copy import copy
from functools import partial

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python import library_calls
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.keywords import keywords_of
from patcher.languages.python.library_names import imported_spelling
from patcher.languages.python.links import NAMES_OF_OPTIONS
from patcher.languages.python.objects import (
    Frame,
    Instance,
    Named,
    Nothing,
    Object,
    is_text,
    ways_to,
)
from patcher.text.source import Edit, Span
from patcher.tree.nodes import ApiUse
from patcher.tree.values import Value, options_of


def note_call(
    py: Interpreter, node: cst.Call, callees: Sequence[Value], arguments: Arguments
) -> None:
    named = [callee for callee in callees if isinstance(callee, Named)]
    if not all(isinstance(callee, Named | Nothing) for callee in callees):
        py.flow.tree.own_uses.add(py.span(node))
    library_calls.note_inherited_constructor(py, node, callees, arguments)
    if not named:
        return
    first = library_calls.use_of(py, node, arguments)
    uses = [first, *(copy(first) for _ in named[1:])]
    for callee, use in zip(named, uses, strict=True):
        use.names = callee.names
        # In `build = new if is_new else old`, the guard is where the callee was picked.
        use.guards = tuple(dict.fromkeys(py.flow.guards + callee.guards))
        use.keywords = {**callee.bound_keywords, **use.keywords}
        use.owner = callee
        use.is_indirect = not callee.imported and not isinstance(node.func, cst.Attribute)
        py.flow.tree.api_calls.append(use)


def note_handed_call(py: Interpreter, callee: Named, arguments: Arguments) -> None:
    """As in `partial(callee, size=1)`, where the keywords are meant for the callee."""
    keywords = keywords_of(py, arguments)
    span = py.span(arguments.node.args[0]) if arguments.node else arguments.span
    use = ApiUse(span, callee.names, py.flow.guards, keywords, is_indirect=True)
    py.flow.tree.api_calls.append(use)


def note_attribute(
    py: Interpreter, node: cst.Attribute, receiver: Value, set_by: cst.CSTNode | None
) -> None:
    """An attribute of what may be a library's object. `set_by` is the statement that sets it."""
    to_method = partial(_to_method, py, py.frame, node, set_by)
    use = ApiUse(py.span(node), (), py.flow.guards, to_method=to_method, is_assigned=bool(set_by))
    if isinstance(node.value, cst.Name) and not set_by:
        use.is_likely_own = node.value.value.lower() in NAMES_OF_OPTIONS
    _note_on_each(py, use, receiver, node.attr.value)


def note_attribute_by_name(
    py: Interpreter, span: Span, receiver: Value, name: str, *, is_assigned: bool
) -> None:
    use = ApiUse(span, (), py.flow.guards, to_method=_not_written_as_attribute)
    use.is_assigned = is_assigned
    _note_on_each(py, use, receiver, name)


def _note_on_each(py: Interpreter, first: ApiUse, receiver: Value, name: str) -> None:
    options = options_of(receiver)
    uses = [first, *(copy(first) for _ in options[1:])]
    for option, use in zip(options, uses, strict=True):
        use.owner = option
        use.names = tuple(f"{way}.{name}" for way in library_ways_to(option))
        use.is_likely_own |= isinstance(option, Instance)
        if use.names:
            py.flow.tree.api_attributes.append(use)
        elif not isinstance(option, Nothing):
            py.flow.tree.own_uses.add(use.span)


def _not_written_as_attribute(method: str, first_arguments: Sequence[str]) -> list[Edit]:
    raise CannotEdit("its name is given as a string")


def library_ways_to(value: Value) -> Sequence[str]:
    """None for this file's own objects, unless they inherit from a library's class."""
    if isinstance(value, Instance):
        return [way for way in ways_to(value) if way != "?"]
    if is_text(value) or isinstance(value, Nothing | Object):
        return ()
    return ways_to(value)


def _to_method(
    py: Interpreter,
    frame: Frame,
    node: cst.Attribute,
    set_by: cst.CSTNode | None,
    method: str,
    first_arguments: Sequence[str],
) -> list[Edit]:
    if set_by is None or isinstance(set_by, cst.AugAssign):
        raise CannotEdit("its value is read here")
    if not isinstance(set_by, cst.Assign) or [each.target for each in set_by.targets] != [node]:
        raise CannotEdit("this is not a plain assignment to it alone")
    if isinstance(set_by.value, cst.Tuple | cst.Yield) and not set_by.value.lpar:
        raise CannotEdit("its value would become several arguments")
    value = py.parsed.outer_span(set_by.value)
    arguments = "".join(f"{imported_spelling(frame, name)}, " for name in first_arguments)
    head = py.span(node.attr).up_to(value.start)
    return [Edit(head, f"{method}({arguments}"), Edit(value.at_end(), ")")]
