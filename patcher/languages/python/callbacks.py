"""Functions that are handed to other code, such as a pool or a thread, which calls them."""

from collections.abc import Callable, Sequence
from functools import partial

from patcher.languages.python import api
from patcher.languages.python.arguments import Arguments, spread, spread_keywords
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.keywords import keywords_of
from patcher.languages.python.objects import Function, Named
from patcher.languages.python.syntax import dotted
from patcher.tree.nodes import ApiUse
from patcher.tree.values import Value, either, options_of

Apply = Callable[[Value, Arguments], Value]
_MOST_ROWS = 200
# By the name of the function that calls back: the position of the callback among its arguments.
_PASS_THE_REST = {"submit": 0, "to_thread": 0, "run_in_executor": 1}
_MAPS = ("map", "map_async", "imap", "imap_unordered")
_STAR_MAPS = ("starmap", "starmap_async")
_TAKE_A_TUPLE = ("Thread", "Process", "apply", "apply_async")
# These take a function or a class, and do not call it.
_ONLY_LOOK_AT_IT = (
    *("signature", "getfullargspec", "getargspec", "getsource", "getdoc", "help", "dir", "id"),
    *("callable", "hasattr", "getattr", "setattr", "issubclass", "cast", "update_wrapper"),
    *("assertIsInstance", "assertIs", "object", "Mock", "MagicMock", "create_autospec"),
)


def follow(py: Interpreter, arguments: Arguments, name: str, apply: Apply) -> list[Value] | None:
    """What the callback returns each time. None unless the function is known to call back."""
    name = name.rpartition(".")[2]
    callback = arguments.get(_PASS_THE_REST.get(name, 0), "func")
    if name in _TAKE_A_TUPLE:
        callback = arguments.keywords.get("target") or callback
    if not isinstance(callback, Function) or arguments.later or arguments.hidden:
        return None
    calls = _calls_made_by(py, name, arguments)
    if not calls:
        return None

    results: list[Value] = []

    def call(each: Arguments) -> None:
        results.append(apply(callback, each))

    for each in calls:
        py.flow.maybe(partial(call, each))
    return results


def _calls_made_by(py: Interpreter, name: str, arguments: Arguments) -> list[Arguments]:
    if name in _PASS_THE_REST:
        call = _with_positional(arguments, arguments.positional[_PASS_THE_REST[name] + 1 :])
        call.keywords = dict(arguments.keywords)
        return [call]
    if name in _TAKE_A_TUPLE:
        keywords = arguments.keywords.get("kwargs") or arguments.get(2, "kwds")
        return [_with_tuple(py, arguments, arguments.get(1, "args"), keywords)]
    if name in _MAPS:
        return [_with_positional(arguments, row) for row in _rows(py, arguments.positional[1:])]
    if name in _STAR_MAPS:
        rows = _rows(py, arguments.positional[1:2])
        return [_with_tuple(py, arguments, row[0], None) for row in rows]
    return []


def _with_positional(handing: Arguments, values: Sequence[Value]) -> Arguments:
    call = Arguments(handing.span)
    for value in values:
        call.add(value)
    return call


def _with_tuple(
    py: Interpreter, handing: Arguments, values: Value | None, keywords: Value | None
) -> Arguments:
    call = Arguments(handing.span)
    if values:
        spread(call, py.heap.words(values), first_word=None)
    if keywords:
        spread_keywords(py, call, keywords)
    return call


def _rows(py: Interpreter, iterables: Sequence[Value]) -> list[Sequence[Value]]:
    """As `zip` gives them, or one row for all where the items have no certain places."""
    columns = [items_in(py.heap.words(iterable)) for iterable in iterables]
    if not columns or not all(columns):
        return []
    picked = [[item.picked() for item in column] for column in columns]
    for column in columns:
        if len(column) > _MOST_ROWS or not all(item.has_one_position for item in column):
            return [[either(values) for values in picked]]
    return list(zip(*picked, strict=False))


def note_handed(py: Interpreter, arguments: Arguments) -> None:
    """A function that goes to unknown code may be called with whatever goes there beside it."""
    callbacks = []
    others = []
    for value in arguments.all:
        for option in options_of(value):
            if isinstance(option, Function):
                callbacks.append(option)
            else:
                others.append(option)
    for callback in callbacks:
        py.uncalled.note_handed_over(callback.node, callback)
        if others:
            py.handed[callback.node] = py.heap.inside(*others)

    first = arguments.get(0)
    if isinstance(first, Named) and arguments.keywords:
        api.note_handed_call(py, first, arguments)
    for other in others:
        if isinstance(other, Named) and _may_be_a_library_function(other.names[0]):
            _note_library_function(py, other, arguments)


def _may_be_a_library_function(name: str) -> bool:
    return not name.endswith("()") and not name.startswith(("?", "builtins."))


def _note_library_function(py: Interpreter, function: Named, arguments: Arguments) -> None:
    receiver = dotted(arguments.node.func) if arguments.node else ""
    if receiver.rpartition(".")[2] in _ONLY_LOOK_AT_IT:
        return
    keywords = {**function.bound_keywords, **keywords_of(py, arguments)}
    use = ApiUse(arguments.span, function.names, py.flow.guards + function.guards, keywords)
    use.is_indirect = True
    py.flow.tree.implied_calls.append(use)
