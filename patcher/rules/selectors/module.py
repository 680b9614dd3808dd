"""`module`: a Python module, in imports and in attribute chains."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key, Strings
from patcher.rules.needed_text import Clause, NeededText, one_of, python_name
from patcher.rules.selectors.base import IsNamed, Selector, SelectorSetting, any_file
from patcher.rules.selectors.new_packages import for_a_new_package, is_a_fallback, without_attempts
from patcher.rules.targets import ModuleTarget, Target, TargetValue
from patcher.tree.nodes import ModuleUse, Tree, is_within
from patcher.tree.values import Literal


class ModuleSelector(Selector):
    keys = {"module": Key(Strings, "A Python module or a name in one, in imports and chains", ())}
    chosen_by = ("module",)
    target_kind = ModuleTarget
    is_on_python_names = True
    follows_values = False

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._modules: Strings = written["module"]
        self._aliases = setting.release_names
        self._new_name: str = written["move-to"]
        self._only_warns = bool(written["warn"])
        self.names = ".".join(self._modules).split(".")

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        for use in tree.module_uses:
            for module in self._modules:
                # A chain is left as it is where moving its import is enough.
                if is_within(use.name, module) and not is_within(use.imported, module):
                    yield from self._as_it_moves(_target(module, use.name, use, tree))
                elif name := self._through_another_module(use.name, module):
                    yield replace(_target(module, name, use, tree), is_unsure=True)

    def _as_it_moves(self, target: ModuleTarget) -> Iterator[ModuleTarget]:
        is_a_package = "." not in target.label
        if is_a_package and self._only_warns:  # it may go with a rule that does move the package
            yield without_attempts(target)
        elif not is_a_package or not self._new_name or is_within(self._new_name, target.label):
            yield target
        elif not is_a_fallback(target.use, self._new_name):
            yield for_a_new_package(target)

    def _through_another_module(self, name: str, module: str) -> str | None:
        """After `from common import *`, `common.kit.part` is likely to be `kit.part`."""
        root, _, rest = module.partition(".")
        if not rest or name.startswith(f"{root}."):
            return None
        for alias in self._aliases:
            _, found, after = name.partition(f".{alias}.")
            if found and is_within(after, rest):
                return f"{root}.{after}"
        return None

    def needed_text(self) -> NeededText:
        """Its parts may be written apart, as in `from pkg import sub`."""
        clauses: list[Clause] = []
        for module in self._modules:
            root, *parts = module.split(".")
            roots = python_name(root)
            if parts:
                roots |= one_of(f"{alias}.{parts[0]}" for alias in self._aliases)
            clauses.append([roots, *(one_of([part], whole_word=True) for part in parts)])
        last_parts = [clause[-1] for clause in clauses]
        return NeededText(for_a_fault=clauses, for_a_target=clauses, in_a_statement=last_parts)

    def sight(self, rough: RoughText) -> Iterator[Target]:
        from patcher.languages.rough.python_names import module_uses

        return self.select(module_uses(rough, self._modules, self._aliases), any_file)

    def shown(self) -> list[str]:
        return list(self._modules)


def _target(module: str, name: str, use: ModuleUse, tree: Tree) -> ModuleTarget:
    value = TargetValue([(Literal(name, use.span),)])
    return ModuleTarget(module, use.span, use.guards, tree, value, use=use)
