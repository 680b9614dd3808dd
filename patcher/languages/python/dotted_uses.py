"""Which statements may use one of the dotted names that patterns spell.

Their last steps are often common words, as in `kit.float` and `tensor.float()`. So it goes by the
file's imports, and takes a variable for a module only if that module is handed around.
"""

from collections.abc import Collection, Iterator, Sequence

from patcher.languages.python.links import LinkedStatement, StatementLinks
from patcher.languages.python_ast.module_outline import aliases_in
from patcher.tree.nodes import is_within


class DottedUses:
    def __init__(self, links: StatementLinks, names: Collection[str]) -> None:
        self._links = links
        self._names = names
        self._parents: dict[str, set[str]] = {}  # by the last step
        for name in names:
            parent, _, last = name.rpartition(".")
            self._parents.setdefault(last, set()).add(parent)
        self._aliases: dict[str, set[str]] = {}
        for statement in links.statements:
            for alias, name in aliases_in(statement.node):
                self._aliases.setdefault(alias, set()).add(name)
        self._handed_around = set(self._whole_names())

    def _whole_names(self) -> Iterator[str]:
        for statement in self._links.statements:
            words = statement.words
            for root, attributes in [*words.chains, *((name, []) for name in words.names)]:
                for module in self._aliases.get(root, ()):
                    yield ".".join([module, *attributes])

    def statements(self) -> list[LinkedStatement]:
        return list(filter(self._may_use_one, self._links.statements))

    def _may_use_one(self, statement: LinkedStatement) -> bool:
        words = statement.words
        for _, imported in aliases_in(statement.node):
            if any(is_within(imported, name) for name in self._names):
                return True
        if "*" in self._aliases and not words.names.isdisjoint(self._parents):
            return True
        if "getattr" in words.names and not self._parents.keys().isdisjoint(words.strings):
            return True
        for root, attributes in [*words.chains, *((name, []) for name in words.names)]:
            if self._is_imported_name(root) or self._may_lead_to_one(statement, root, attributes):
                return True
        return False

    def _is_imported_name(self, name: str) -> bool:
        return any(each in self._names for each in self._aliases.get(name, ()))

    def _may_lead_to_one(
        self, statement: LinkedStatement, root: str, attributes: Sequence[str]
    ) -> bool:
        is_a_variable = not root or self._links.is_set(statement.symbol(root)) or root == "self"
        if root and not is_a_variable:
            return any(each in self._parents for each in [root, *attributes])
        for attribute in attributes:
            for parent in self._parents.get(attribute, ()):
                if root in self._aliases or any(
                    is_within(parent, each) for each in self._handed_around
                ):
                    return True
        return False
