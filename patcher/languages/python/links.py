"""Which statements of a file may pass a value to each other, going by the names that they use.

Statements are linked through symbols: a variable of some scope, an attribute's name on whatever
object, or a piece of state that has no name in the code. Order and direction are ignored, so a link
may be false. None may be missing.
"""

import ast
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from patcher.languages.python_ast.scopes import FunctionNode, Scope, parameter_names, scope_of
from patcher.languages.python_ast.statement_words import StatementWords

# What a variable that holds parsed options is usually called.
NAMES_OF_OPTIONS = ("args", "opt", "opts", "options", "flags")
_PARSER_METHODS = ("add_argument", "set_defaults", "parse_args", "parse_known_args")
_COMMAND_LINE_NAMES = (*_PARSER_METHODS, "add_parser", "argv")
_ENVIRONMENT_NAMES = ("environ", "getenv")

Symbol = Hashable
_ENVIRONMENT = "<environment>"
_OPTIONS = "<options>"
_ANY_ATTRIBUTE = "<any attribute>"  # of a statement that hands on `self`
_EVERY_ATTRIBUTE = "<every attribute>"  # each statement that uses one has this too
_EXITS = "<tests that may end the program>"


class _Variable(NamedTuple):
    owner: ast.stmt | None  # its function, or None for the module
    name: str


class _Attribute(NamedTuple):
    name: str


class _Tests(NamedTuple):
    """All the branches in a function, or in a top-level statement."""

    owner: ast.stmt


class _Surroundings(NamedTuple):
    top: ast.stmt  # the top-level statement
    member: ast.stmt | None = None  # the statement directly in it, if that is a class
    scopes: tuple[tuple[ast.stmt, Scope], ...] = ()  # the innermost first
    function: Symbol = None  # by which the innermost function is called
    kind: Symbol = None  # the innermost class
    receiver: _Variable | None = None  # `self`


class LinkedStatement:
    def __init__(self, words: StatementWords, around: _Surroundings) -> None:
        self.node = words.node
        self.words = words
        self.around = around
        self.symbols: set[Symbol] = set()  # it matters if one of them does, and the other way
        self.needs: set[Symbol] = set()  # they matter if it does

    @property
    def holders(self) -> list[ast.stmt]:
        """The top-level statement and the class's member that it is, or lies in."""
        return [self.around.top, *filter(None, [self.around.member])]

    def symbol(self, name: str) -> Symbol:
        """What the name stands for here."""
        return _symbol(name, self.around)


class StatementLinks:
    def __init__(self, module: ast.Module, all_words: Iterable[StatementWords]) -> None:
        self._words = {words.node: words for words in all_words}
        self.statements: list[LinkedStatement] = []
        self._users: dict[Symbol, list[LinkedStatement]] = {}
        self._is_set: set[Symbol] = {_ENVIRONMENT, _OPTIONS, _ANY_ATTRIBUTE, _EXITS}
        for top in module.body:
            self._add(top, _Surroundings(top))
        for statement in self.statements:
            self._link_chains(statement)

    def statements_with(self, chosen: Iterable[StatementWords]) -> list[LinkedStatement]:
        wanted = set(chosen)
        return [each for each in self.statements if each.words in wanted]

    def is_set(self, symbol: Symbol) -> bool:
        """False for what is built in, or only imported."""
        return symbol in self._is_set

    def is_own_attribute(self, name: str) -> bool:
        return self.is_set(_Attribute(name))

    def is_plain_variable(self, symbol: Symbol) -> bool:
        """Whether its value is the same, whenever the functions that use it are called."""
        if not isinstance(symbol, _Variable):
            return False
        users = self.users(symbol)
        if all(_innermost_function(user.around) is symbol.owner for user in users):
            return True
        match [user.node for user in users if symbol.name in user.words.bound]:
            case [ast.Assign(value=ast.Constant()) | ast.AnnAssign(value=ast.Constant())]:
                return True
        return False

    def users(self, symbol: Symbol) -> list[LinkedStatement]:
        """Known once `spread` has run, as its starts decide which imports are links."""
        return self._users.get(symbol, [])

    def spread(
        self, starts: Iterable[LinkedStatement], *, with_callers: bool, with_tests: bool
    ) -> set[LinkedStatement]:
        """These statements, and all that are linked to them.

        `with_callers` and `with_tests` also take what decides whether a statement runs.
        """
        found = set(starts)
        for statement in found:  # a name that is imported is a link only if the import matters
            self._is_set.update(_symbols(statement.words.bound, statement.around))
        self._users = self._index_by_symbol()
        not_followed = dict(self._users)
        waiting = list(found)
        while waiting:
            for symbol in self._needed_by(waiting.pop(), with_callers, with_tests):
                for user in not_followed.pop(symbol, ()):
                    if user not in found:
                        found.add(user)
                        waiting.append(user)
        return found

    def _index_by_symbol(self) -> dict[Symbol, list[LinkedStatement]]:
        users: dict[Symbol, list[LinkedStatement]] = {}
        for statement in self.statements:
            statement.symbols &= self._is_set
            for symbol in statement.symbols:
                users.setdefault(symbol, []).append(statement)
                if isinstance(symbol, _Attribute):
                    users.setdefault(_EVERY_ATTRIBUTE, []).append(statement)
        return users

    def _needed_by(
        self, statement: LinkedStatement, with_callers: bool, with_tests: bool
    ) -> set[Symbol]:
        around = statement.around
        needed = statement.symbols | statement.needs
        if any(isinstance(symbol, _Attribute) for symbol in needed):
            needed.add(_ANY_ATTRIBUTE)
        if _ANY_ATTRIBUTE in statement.symbols:
            needed.add(_EVERY_ATTRIBUTE)
        # What is shared with other functions depends on when this one is called.
        if around.function and (with_callers or not all(map(_is_local, needed))):
            needed.add(around.function)
        if with_tests:
            needed.add(_Tests(_innermost_function(around) or around.top))
            needed.add(_EXITS)
        return needed

    def _add(self, node: ast.stmt, around: _Surroundings) -> None:
        statement = LinkedStatement(self._words[node], around)
        self.statements.append(statement)
        self._link_names(statement)
        self._link_unnamed_state(statement)
        inside = around
        if isinstance(node, FunctionNode):
            inside = self._enter_function(statement, node)
        elif isinstance(node, ast.ClassDef):
            inside = self._enter_class(statement, node)
        elif isinstance(node, ast.If | ast.Match):
            self._link_test(statement)
        for nested in statement.words.nested:
            is_member = node is around.top and isinstance(node, ast.ClassDef)
            self._add(nested, inside._replace(member=nested) if is_member else inside)

    def _link_names(self, statement: LinkedStatement) -> None:
        words, around = statement.words, statement.around
        bound = _symbols(words.bound, around)
        statement.symbols |= bound | _symbols(words.names, around)
        if _is_in_class_body(around):  # in `size = size`, the right one is not yet the class's
            statement.symbols.update(_variable(name, around) for name in words.names)
        is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
        if not is_import or not set(words.labels).isdisjoint(_ENVIRONMENT_NAMES):
            self._is_set |= bound
        self._is_set.update(map(_Attribute, words.stored_attributes))

        if words.hands_back and around.function:
            statement.symbols.add(around.function)
        if any("__dict__" in attributes for _, attributes in words.chains):
            statement.symbols |= {_ANY_ATTRIBUTE, around.kind}
        if around.receiver in statement.symbols:  # whoever gets `self` may use any attribute
            statement.symbols.remove(around.receiver)
            statement.symbols |= {_ANY_ATTRIBUTE, around.kind}
        is_field = _is_in_class_body(around) and not isinstance(statement.node, FunctionNode)
        if "super" in words.names or (is_field and words.bound):
            statement.symbols.add(around.kind)
        for root, attributes in words.chains:
            if _symbol(root, around) == around.receiver:
                self._is_set.add(_Attribute(attributes[0]))
                statement.needs.add(around.kind)

    def _link_chains(self, statement: LinkedStatement) -> None:
        """This comes last, when it is known which names are only ever imported."""
        around = statement.around
        for root, attributes in statement.words.chains:
            symbol = _symbol(root, around)
            if symbol != around.receiver:
                statement.symbols.add(symbol)
            if not root or symbol in self._is_set:
                statement.symbols.update(map(_Attribute, attributes))

    def _link_unnamed_state(self, statement: LinkedStatement) -> None:
        words = statement.words
        spelled = {*words.names, *words.labels}
        for root, attributes in words.chains:
            spelled.update(attributes)
            if root.lower() in NAMES_OF_OPTIONS:
                statement.symbols.add(_OPTIONS)
        if not spelled.isdisjoint(_COMMAND_LINE_NAMES):
            statement.symbols.add(_OPTIONS)
        # A string may be shell code.
        if not spelled.isdisjoint(_ENVIRONMENT_NAMES) or "$" in "".join(words.strings):
            statement.symbols.add(_ENVIRONMENT)

    def _link_test(self, statement: LinkedStatement) -> None:
        function = _innermost_function(statement.around)
        tests = _Tests(function or statement.around.top)
        self._is_set.add(tests)
        statement.symbols.add(tests)
        if not function and _may_exit(statement.node):
            statement.symbols.add(_EXITS)

    def _enter_function(self, header: LinkedStatement, node: FunctionNode) -> _Surroundings:
        """The header links the function's name with its parameters, and so each call with both."""
        around = header.around
        is_method = _is_in_class_body(around)
        called_by = _symbol(node.name, around)
        if is_method and node.name.startswith("__") and node.name.endswith("__"):
            called_by = around.kind
            header.symbols.discard(_Attribute(node.name))

        parameters = [_Variable(node, name) for name in parameter_names(node.args)]
        self._is_set.update(parameters)
        receiver = around.receiver
        has_receiver = node.args.posonlyargs or node.args.args
        if is_method and has_receiver and "staticmethod" not in header.words.names:
            receiver = parameters.pop(0)
        header.symbols |= {called_by, *parameters}
        scopes = ((node, scope_of(node)), *around.scopes)
        return around._replace(scopes=scopes, function=called_by, receiver=receiver)

    def _enter_class(self, header: LinkedStatement, node: ast.ClassDef) -> _Surroundings:
        around = header.around
        kind = _symbol(node.name, around)
        return around._replace(scopes=((node, scope_of(node)), *around.scopes), kind=kind)


def _symbol(name: str, around: _Surroundings) -> Symbol:
    if _is_in_class_body(around) and name in around.scopes[0][1].bound:
        return _Attribute(name)
    return _variable(name, around)


def _symbols(names: Iterable[str], around: _Surroundings) -> set[Symbol]:
    return {_symbol(name, around) for name in names}


def _variable(name: str, around: _Surroundings) -> _Variable:
    for owner, scope in around.scopes:
        if name in scope.declared_global:
            break
        if name in scope.bound and not scope.is_class:
            return _Variable(owner, name)
    return _Variable(None, name)


def _is_local(symbol: Symbol) -> bool:
    return isinstance(symbol, _Tests) or (isinstance(symbol, _Variable) and bool(symbol.owner))


def _is_in_class_body(around: _Surroundings) -> bool:
    return bool(around.scopes) and around.scopes[0][1].is_class


def _innermost_function(around: _Surroundings) -> ast.stmt | None:
    functions = [owner for owner, scope in around.scopes if not scope.is_class]
    return functions[0] if functions else None


def _may_exit(branch: ast.stmt) -> bool:
    for node in ast.walk(branch):
        name = getattr(node, "id", None) or getattr(node, "attr", None)
        if name in ("exit", "quit"):
            return True
    return False
