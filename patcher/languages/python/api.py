"""Uses of a library's API: calls and attributes, and the edits that rules can make to them."""

from collections.abc import Sequence
from functools import partial

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.elements import as_code, usual_quote
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.keywords import KeywordArgument
from patcher.languages.python.objects import Frame, Instance, Nothing, Object, is_text, ways_to
from patcher.recipe.constants import Constant
from patcher.text.source import Edit, Span
from patcher.tree.nodes import ApiUse, is_within
from patcher.tree.values import Value, options_of


def note_call(
    py: Interpreter, node: cst.Call, names: tuple[str, ...], arguments: Arguments
) -> None:
    keywords = {}
    for name, value in arguments.keywords.items():
        keywords[name] = KeywordArgument(py, node, name, value)
    hidden = (*py.heap.inside(*arguments.hidden, *arguments.later), *arguments.positional)
    add = partial(_add_keyword, py, node)
    use = ApiUse(py.span(node), names, py.flow.guards, keywords, hidden, add)
    py.flow.tree.api_calls.append(use)


def _add_keyword(py: Interpreter, node: cst.Call, name: str, value: Constant) -> list[Edit]:
    quote = usual_quote([py.span(argument.value) for argument in node.args])
    code = f"{name}={as_code(value, quote)}"
    if node.args:
        return [py.nodes.row(node)[-1].insert_code(code)]
    before_parenthesis = py.span(node).end - 1
    return [Edit(Span(py.source, before_parenthesis, before_parenthesis), code)]


def note_attribute(
    py: Interpreter, node: cst.Attribute, receiver: Value, set_by: cst.CSTNode | None
) -> None:
    """An attribute of what may be a library's object. `set_by` is the statement that sets it."""
    names = []
    for option in options_of(receiver):
        names += [f"{way}.{node.attr.value}" for way in _library_ways_to(option)]
    if names:
        to_method = partial(_to_method, py, py.frame, node, set_by)
        use = ApiUse(py.span(node), tuple(names), py.flow.guards, to_method=to_method)
        py.flow.tree.api_attributes.append(use)


def _library_ways_to(value: Value) -> Sequence[str]:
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
    arguments = "".join(f"{_local_name(frame, name)}, " for name in first_arguments)
    head = py.span(node.attr).up_to(value.start)
    return [Edit(head, f"{method}({arguments}"), Edit(value.at_end(), ")")]


def _local_name(frame: Frame, name: str) -> str:
    """A dotted name, as the file's own imports spell it."""
    for importing in frame.chain():
        for alias, module in importing.imports.items():
            if is_within(name, module) and frame.frame_of(alias) is importing:
                return alias + name[len(module) :]
    raise CannotEdit(f"{name.partition('.')[0]} is not imported here. Import it and run again")
