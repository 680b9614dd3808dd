"""What each top-level statement of a Python module binds and uses, for those that import it."""

import ast
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

from patcher.errors import PatcherError
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.scopes import Definition, FunctionNode, dotted_name, scope_of
from patcher.languages.python_ast.statement_words import StatementWords
from patcher.text.source import Source

_CHANGES_ITS_OBJECT = {"append", "extend", "insert", "add", "update", "setdefault", "pop", "remove"}


class TopStatement:
    """With all that is nested in it."""

    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.is_definition = isinstance(node, Definition)
        self.is_import = isinstance(node, ast.Import | ast.ImportFrom)
        self.binds: set[str] = set()
        self.changes: set[str] = set()  # other statements' names, whose values it may change
        self.uses: set[str] = set()
        self.chains: set[tuple[str, str]] = set()  # `a.b.c` as "a" and ".b.c"
        self.imports: list[tuple[str, str]] = []  # each alias, with the name that it stands for
        self._words: list[StatementWords] = []
        self._read(node, is_at_top=True, local=())

    @cached_property
    def text(self) -> str:
        return "\n".join(words.text for words in self._words)

    @property
    def count(self) -> int:
        return len(self._words)

    def _read(self, node: ast.stmt, *, is_at_top: bool, local: Collection[str]) -> None:
        words = StatementWords(node)
        self._words.append(words)
        self.imports += aliases_in(node)
        if is_at_top:
            self.binds |= words.bound
        if isinstance(node, ast.Global):
            self.changes.update(node.names)

        used = set(words.names)
        for root, attributes in words.chains:
            used.add(root)
            self.chains.add((root, "." + ".".join(attributes)))
        self.chains.update((name, "") for name in words.names)
        used = {name for name in used if name not in local}
        self.uses |= used
        if _may_change_objects(words, is_at_top=is_at_top and isinstance(node, ast.Expr)):
            self.changes |= used

        if isinstance(node, FunctionNode):
            local = {*local, *scope_of(node).bound}
        for nested in words.nested:
            self._read(
                nested, is_at_top=is_at_top and not isinstance(node, Definition), local=local
            )


def _may_change_objects(words: StatementWords, *, is_at_top: bool) -> bool:
    """`is_at_top`: it is an expression that the import itself runs, for its effect."""
    if is_at_top or words.stored_attributes:
        return True
    for part in words.calls_and_items:
        if isinstance(part, ast.Subscript) and not isinstance(part.ctx, ast.Load):
            return True
    return any(attributes[-1] in _CHANGES_ITS_OBJECT for _, attributes in words.chains)


def aliases_in(node: ast.stmt) -> list[tuple[str, str]]:
    aliases = []
    if isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        for each in node.names:
            aliases.append((each.asname or each.name, dotted_name(module, each.name)))
    elif isinstance(node, ast.Import):
        for each in node.names:
            root = each.name.partition(".")[0]
            aliases.append((each.asname, each.name) if each.asname else (root, root))
    return aliases


def is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(test=ast.Compare(left=ast.Name("__name__"), ops=[ast.Eq()]), orelse=[]):
            return True
    return False


class ModuleOutline:
    def __init__(self, module: ast.Module) -> None:
        self.module = module
        self.statements = [TopStatement(node) for node in module.body]
        self.imported = [each for each in self.statements if not is_main_guard(each.node)]
        self.aliases: dict[str, set[str]] = {}  # of any scope; `*` has the modules of such imports
        for statement in self.statements:
            for alias, name in statement.imports:
                self.aliases.setdefault(alias, set()).add(name)
        self._setters: dict[str, list[TopStatement]] = {}
        self._users: dict[str, list[TopStatement]] = {}
        for statement in self.imported:
            for name in statement.binds:
                self._setters.setdefault(name, []).append(statement)
            for name in statement.uses:
                self._users.setdefault(name, []).append(statement)
        self.names = set(self._setters)
        for name in self.names.difference(self.aliases):
            if not all(isinstance(each.node, FunctionNode) for each in self._setters[name]):
                users = self._users.get(name, ())
                self._setters[name] += [each for each in users if name in each.changes]

    def names_leading_to(self, goals: Iterable[TopStatement], imported: set[str]) -> set[str]:
        """Those imported, those whose code has such a statement, and those that use one of them."""
        waiting = [each for each in goals if not is_main_guard(each.node)]
        names = imported - {"*"}
        for name in names:
            waiting += self._users.get(name, ())
        while waiting:
            statement = waiting.pop()
            affected = set(statement.binds)
            if not statement.is_definition:
                affected |= self.names.intersection(statement.changes).difference(self.aliases)
            for name in affected - names:
                names.add(name)
                waiting += self._users.get(name, ())
        return names

    def count_tied_to(self, goals: Iterable[TopStatement], leading_names: set[str]) -> int:
        """These statements, those that lead to them, and all that they need; nested ones too."""
        tied = set(goals)
        tied.update(each for each in self.statements if not leading_names.isdisjoint(each.uses))
        names = leading_names.union(*(each.uses for each in tied))
        return sum(each.count for each in tied | self.statements_for(names))

    def data_written_on(self, lines: Collection[int]) -> set[str]:
        """The names that an assignment on one of these lines gives a value, also in a class."""
        names = set()
        for statement in self.imported:
            node = statement.node
            parts = node.body if isinstance(node, ast.ClassDef) else [node]
            for part in parts:
                is_there = any(part.lineno <= line <= (part.end_lineno or 0) for line in lines)
                if is_there and not isinstance(part, FunctionNode):
                    names |= statement.binds
        return names.difference(self.aliases)

    def statements_for(self, names: Iterable[str]) -> set[TopStatement]:
        """Those that give these names their values, and all that they need in turn."""
        found: set[TopStatement] = set()
        seen = {*names, "*"}
        waiting = list(seen)
        while waiting:
            for statement in self._setters.get(waiting.pop(), ()):
                if statement not in found:
                    found.add(statement)
                    waiting += statement.uses - seen
                    seen |= statement.uses
        return found


@lru_cache(maxsize=32)
def outline_of(text: str) -> ModuleOutline | None:
    """None if it does not parse. One that many files import is read once."""
    try:
        return ModuleOutline(parsing.parse(Source("", text)))
    except PatcherError:
        return None
