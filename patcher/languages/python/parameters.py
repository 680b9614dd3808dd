"""What each parameter of a function gets from a call."""

import libcst as cst

from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Function, Named, Table
from patcher.languages.python.syntax import named_parameters
from patcher.languages.python_ast.annotations import annotated_class
from patcher.tree.values import Origin, Unknown, Value, concat, either
from patcher.tree.words import as_words

_OTHER_ARGUMENTS = "the function's other arguments"


def bind(
    py: Interpreter, function: Function, arguments: Arguments, *, from_outside: bool
) -> dict[str, Value]:
    """`from_outside`: the caller cannot be seen, so any argument may be given."""
    parameters = function.node.params
    by_position = [each.name.value for each in (*parameters.posonly_params, *parameters.params)]
    given = dict(zip(by_position, [*function.bound, *arguments.positional], strict=False))
    keywords = function.bound_keywords | arguments.keywords

    bound = {}
    for parameter in named_parameters(function.node):
        name = parameter.name.value
        value = given.get(name) or keywords.pop(name, None)
        if not value:
            may_be_given = arguments.hidden or (arguments.later and name in by_position)
            value = _not_given(
                py, function, parameter, arguments, bool(may_be_given or from_outside)
            )
        bound[name] = value
        py.note_visit(parameter, value)

    if isinstance(parameters.star_arg, cst.Param):
        spare: Value = Unknown(_OTHER_ARGUMENTS, Origin.OUTSIDE, many=True)
        if not from_outside:
            spare = _spare_positional(py, function, arguments, len(by_position))
        bound[parameters.star_arg.name.value] = spare
    if parameters.star_kwarg:
        table = _spare_keywords(py, keywords, arguments)
        if from_outside:
            py.heap.put_unknown_rows(table, Unknown(_OTHER_ARGUMENTS, Origin.OUTSIDE))
        bound[parameters.star_kwarg.name.value] = table
    return bound


def _not_given(
    py: Interpreter,
    function: Function,
    parameter: cst.Param,
    arguments: Arguments,
    may_be_given: bool,
) -> Value:
    default = function.defaults.get(parameter.name.value)
    if default and not may_be_given:
        return default

    unplaced = (*arguments.later, *arguments.hidden)
    reason = f"the argument `{parameter.name.value}`"
    origin = Origin.OUTPUT if unplaced else Origin.OUTSIDE
    unknown = Unknown(reason, origin, py.span(parameter.name), py.heap.inside(*unplaced))
    kind = _imported_class(py, function, parameter)
    if kind:
        unknown = Named((f"{kind}()",), unknown)
    return either([unknown, default]) if default else unknown


def _imported_class(py: Interpreter, function: Function, parameter: cst.Param) -> str | None:
    """The one that its annotation names, in full."""
    if not parameter.annotation:
        return None
    written, is_of_items = annotated_class(py.span(parameter.annotation.annotation).text)
    if is_of_items:
        return None
    root, dot, rest = written.partition(".")
    for frame in function.frame.chain():
        if root in frame.imports:
            return frame.imports[root] + dot + rest
    return None


def _spare_positional(
    py: Interpreter, function: Function, arguments: Arguments, named_count: int
) -> Value:
    already_bound = as_words(function.bound[named_count:])
    passed = arguments.words(max(named_count - len(function.bound), 0))
    return py.heap.new_list(concat([already_bound, passed]), arguments.span)


def _spare_keywords(py: Interpreter, keywords: dict[str, Value], arguments: Arguments) -> Table:
    table = Table(arguments.span)
    for name, value in keywords.items():
        py.heap.put_named(table, name, value, arguments.span)
    for value in arguments.hidden:
        py.heap.put_unknown_rows(table, value)
    return table
