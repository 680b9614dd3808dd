"""`module`: a Python module, in imports and in attribute chains."""

from collections.abc import Iterator, Mapping
from typing import Any

from patcher.languages.rough.python_names import module_uses
from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key, Strings
from patcher.rules.needed_text import Clause, NeededText, one_of
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting, any_file
from patcher.rules.targets import ModuleTarget, Target, TargetValue
from patcher.tree.nodes import Tree, is_within
from patcher.tree.values import Literal


class ModuleSelector(Selector):
    keys = {"module": Key(Strings, "A Python module or a name in one, in imports and chains", ())}
    chosen_by = ("module",)
    target_kind = ModuleTarget
    is_on_python_names = True
    follows_values = False

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._modules: Strings = written["module"]
        self.names = ".".join(self._modules).split(".")

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        for use in tree.module_uses:
            for module in self._modules:
                # A chain is left as it is where moving its import is enough.
                if is_within(use.name, module) and not is_within(use.imported, module):
                    value = TargetValue([(Literal(use.name, use.span),)])
                    yield ModuleTarget(module, use.span, use.guards, tree, value, use=use)

    def needed_text(self) -> NeededText:
        """Its parts may be written apart, as in `from pkg import sub`."""
        clauses: list[Clause] = []
        for module in self._modules:
            clauses.append([one_of([part], whole_word=True) for part in module.split(".")])
        last_parts = [clause[-1] for clause in clauses]
        return NeededText(for_a_fault=clauses, for_a_target=clauses, in_a_statement=last_parts)

    def sight(self, rough: RoughText) -> Iterator[Target]:
        return self.select(module_uses(rough, self._modules), any_file)

    def shown(self) -> list[str]:
        return list(self._modules)
