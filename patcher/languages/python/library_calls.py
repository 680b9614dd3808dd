"""What a call gives to a library's function, and the calls that do not spell its name."""

from collections.abc import Sequence

import libcst as cst

from patcher.languages.python import keywords
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Class, Named
from patcher.languages.python.syntax import dotted
from patcher.tree.nodes import ApiUse
from patcher.tree.values import Origin, Unknown, Value

_FROM_ANY_CALLER = Unknown("what the function's callers pass", Origin.OUTSIDE)


def use_of(py: Interpreter, node: cst.Call, arguments: Arguments) -> ApiUse:
    """A call with its arguments, and as yet with no name."""
    use = ApiUse(py.span(node), (), py.flow.guards, keywords.keywords_of(py, arguments))
    use.add = keywords.KeywordAdder(py, node).add
    use.positional = keywords.positional_of(py, node, arguments)
    use.unplaced = py.heap.inside(*arguments.later)
    use.unnamed = py.heap.inside(*arguments.hidden)
    use.hidden = (*use.unnamed, *use.unplaced, *arguments.positional)
    # Callers in other files may pass more than those that are seen.
    if not use.unplaced and _spreads_a_parameter(py, node, "*"):
        use.unplaced = (_FROM_ANY_CALLER,)
    if not use.unnamed and _spreads_a_parameter(py, node, "**"):
        use.unnamed = (_FROM_ANY_CALLER,)
    return use


def _spreads_a_parameter(py: Interpreter, node: cst.Call, star: str) -> bool:
    for argument in node.args:
        if argument.star == star and isinstance(argument.value, cst.Name):
            name = argument.value.value
            if name in py.frame.frame_of(name).arguments:
                return True
    return False


def note_inherited_constructor(
    py: Interpreter, node: cst.Call, callees: Sequence[Value], arguments: Arguments
) -> None:
    """A class with no `__init__` of its own hands its arguments to the library's class."""
    # A variable may hold other classes on other visits, so the class has to be named.
    if len(callees) != 1 or not isinstance(callees[0], Class):
        return
    if dotted(node.func).rpartition(".")[2] != callees[0].reason:
        return
    bases: list[Named] = []
    for kind in callees[0].lineage():
        if "__init__" in kind.frame.scope.bound or kind.fields:
            return
        bases += [base for base in kind.base_options() if isinstance(base, Named)]
    if len(bases) != 1:
        return
    use = use_of(py, node, arguments)
    use.names = tuple(f"{name}().__init__" for name in bases[0].names)
    use.span = py.span(node.func)  # the call as a whole counts as a use of the file's own class
    py.flow.tree.implied_calls.append(use)
