"""What import-linter cannot check of the layout."""

import ast
from collections import Counter
from importlib import import_module

import pytest
from helpers import ROOT

from patcher.rules.actions.registry import ACTIONS
from patcher.rules.selectors.registry import SELECTORS

PACKAGE = ROOT / "patcher"


def classes_in(path):
    return [n.name for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ClassDef)]


def test_a_class_name_has_one_meaning():
    names = Counter()
    for path in PACKAGE.rglob("*.py"):
        names.update(classes_in(path))
    assert [name for name, count in names.items() if count > 1] == []


def test_each_package_says_what_it_is_for():
    for path in PACKAGE.rglob("__init__.py"):
        assert ast.get_docstring(ast.parse(path.read_text())), path


@pytest.mark.parametrize(
    ("package", "key", "registry"),
    [("actions", "name", ACTIONS), ("selectors", "chosen_by", SELECTORS)],
)
def test_all_that_a_rule_can_choose_is_registered(package, key, registry):
    defined = set()
    for path in (PACKAGE / "rules" / package).glob("*.py"):
        for name in classes_in(path):
            found = getattr(import_module(f"patcher.rules.{package}.{path.stem}"), name)
            if key in vars(found) and hasattr(found, "keys"):
                defined.add(found)
    assert defined == set(registry)
