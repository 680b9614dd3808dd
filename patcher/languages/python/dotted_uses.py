"""Which statements may use one of the dotted names that rules spell.

Their last steps are often common words, as in `kit.float` and `tensor.float()`. So it goes by the
file's imports, and takes a variable for a module only if that module is handed around.
"""

from collections.abc import Collection, Iterator, Sequence

from patcher.languages.python_ast.module_outline import aliases_in
from patcher.languages.python_ast.statement_words import StatementWords
from patcher.tree.nodes import is_within


class DottedUses:
    def __init__(self, statements: Sequence[StatementWords], names: Collection[str]) -> None:
        self._statements = statements
        self._names = names
        self._parents: dict[str, set[str]] = {}  # by the last step
        for name in names:
            parent, _, last = name.rpartition(".")
            self._parents.setdefault(last, set()).add(parent)
        self._aliases: dict[str, set[str]] = {}
        for statement in statements:
            for alias, name in aliases_in(statement.node):
                self._aliases.setdefault(alias, set()).add(name)
        self._handed_around: set[str] = set()
        for statement in statements:
            for steps in _chains(statement):
                self._handed_around.update(self._meanings(steps))
                if steps[-1] == "import_module":
                    self._handed_around.update(statement.strings)

    def statements(self) -> list[StatementWords]:
        return list(filter(self._may_use_one, self._statements))

    def handing_around(self) -> list[StatementWords]:
        """Those that may give a variable one of the modules on the way to a name."""
        found = []
        for statement in self._statements:
            for steps in _chains(statement):
                modules = self._meanings(steps)
                is_on_the_way = any(
                    is_within(name, each) for each in modules for name in self._names
                )
                if is_on_the_way or steps[-1] == "import_module":
                    found.append(statement)
        return found

    def _meanings(self, steps: list[str]) -> list[str]:
        if steps[0] not in self._aliases and "*" not in self._aliases:
            return []
        root, *rest = steps
        imported = [*self._aliases.get(root, ())]
        imported += [star.removesuffix("*") + root for star in self._aliases.get("*", ())]
        return [".".join([name, *rest]) for name in imported]

    def _may_use_one(self, statement: StatementWords) -> bool:
        for _, imported in aliases_in(statement.node):
            if any(is_within(imported, name) for name in self._names):
                return True
        if "getattr" in statement.names and not self._parents.keys().isdisjoint(statement.strings):
            return True
        return any(map(self._may_lead_to_one, _chains(statement)))

    def _may_lead_to_one(self, steps: list[str]) -> bool:
        if any(name in self._names for name in self._meanings(steps[:1])):
            return True
        for index, step in enumerate(steps[1:], 1):
            for parent in self._parents.get(step, ()):
                is_spelled = f".{parent}".endswith(f".{steps[index - 1]}")
                if is_spelled or parent in self._meanings(steps[:index]):
                    return True
                if any(is_within(parent, each) for each in self._handed_around):
                    return True
        return False


def _chains(statement: StatementWords) -> Iterator[list[str]]:
    for name in statement.names:
        yield [name]
    for root, attributes in statement.chains:
        yield [root, *attributes]
