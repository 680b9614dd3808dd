"""Whether the text that rules are about stays in the plain variables of the code that spells it.

In a large file of classes nearly all statements are linked, so one argument like `self.model` ties
a call to all of them. But if the rules' text goes nowhere else, the rest of the file can only add
values to that call. It can then be left out on trial: the engine checks that no rule read one.
"""

import ast
import re
from collections.abc import Iterable

from patcher.languages.python.links import LinkedStatement, StatementLinks, Symbol

# These may keep an argument where other code finds it.
_KEEPS_ARGUMENT = {"append", "extend", "insert", "add", "update", "setdefault"}
_KEEPS_ARGUMENT |= {"setattr", "partial", "add_argument", "set_defaults"}
_MAKES_A_NEW_OBJECT = (ast.List, ast.BinOp, ast.JoinedStr, ast.Constant)
# With a piece like "--" or "--size-{}", other code could put a flag together.
_START_OF_A_FLAG = re.compile(r"(?:^|\s)--(?:\w[\w-]*-)?(?:$|[{%])")


def statements_with_the_text(
    starts: Iterable[LinkedStatement], links: StatementLinks
) -> set[LinkedStatement] | None:
    """These, and all that use a variable which may hold their text. None if it may go further."""
    for statement in links.statements:
        if any(map(_START_OF_A_FLAG.search, statement.words.strings)):
            return None

    found = set(starts)
    variables: set[Symbol] = set()
    waiting = list(found)
    while waiting:
        for variable in _given_a_value(waiting.pop()) - variables:
            if not links.is_plain_variable(variable):
                return None
            variables.add(variable)
            users = set(links.users(variable)) - found
            found |= users
            waiting += users
    if any(_hands_it_on(statement, variables, links) for statement in found):
        return None
    return found


def _given_a_value(statement: LinkedStatement) -> set[Symbol]:
    if _only_starts_a_process(statement.node):
        return set()
    return set(map(statement.symbol, statement.words.bound))


def _only_starts_a_process(node: ast.stmt) -> bool:
    """What it assigns or returns is then the process's result, and not its arguments."""
    if not isinstance(node, ast.Assign | ast.Return) or not isinstance(node.value, ast.Call):
        return False
    callee = ast.unparse(node.value.func)
    return callee == "os.system" or bool(re.fullmatch(r"subprocess\.\w+", callee))


def _hands_it_on(statement: LinkedStatement, variables: set[Symbol], links: StatementLinks) -> bool:
    node, words = statement.node, statement.words
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Match):
        return True
    if words.stored_attributes or (words.hands_back and not _only_starts_a_process(node)):
        return True
    if isinstance(node, ast.AugAssign):
        if any(_may_be_shared(variable, links) for variable in _given_a_value(statement)):
            return True
    for part in words.calls_and_items:
        if isinstance(part, ast.Call):
            if _may_keep_arguments(part, statement, variables, links):
                return True
        elif not isinstance(part.ctx, ast.Load) or not isinstance(part.slice, ast.Constant):
            return True  # it is stored in something, or other code picks which item is used
    return False


def _may_be_shared(variable: Symbol, links: StatementLinks) -> bool:
    """Whether other code may hold its list too, and so see a change to it."""
    for user in links.users(variable):
        if variable not in _given_a_value(user) or isinstance(user.node, ast.AugAssign):
            continue
        if not isinstance(user.node, ast.Assign | ast.AnnAssign):
            return True
        if not isinstance(user.node.value, _MAKES_A_NEW_OBJECT):
            return True
    return False


def _may_keep_arguments(
    call: ast.Call, statement: LinkedStatement, variables: set[Symbol], links: StatementLinks
) -> bool:
    if not call.args and not call.keywords:
        return False
    if isinstance(call.func, ast.Name):
        return call.func.id in _KEEPS_ARGUMENT or links.is_set(statement.symbol(call.func.id))
    if not isinstance(call.func, ast.Attribute):
        return True

    method, receiver = call.func.attr, call.func.value
    if isinstance(receiver, ast.Name) and method != "get":
        symbol = statement.symbol(receiver.id)
        if symbol in variables and method in _KEEPS_ARGUMENT:
            return _may_be_shared(symbol, links)
        if not links.is_set(symbol):  # a module
            return method in _KEEPS_ARGUMENT
    return method == "get" or method in _KEEPS_ARGUMENT or links.is_own_attribute(method)
