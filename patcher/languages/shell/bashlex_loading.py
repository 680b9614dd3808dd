"""Imports bashlex with parser tables for simple commands only.

bashlex works out its tables at each import, and for all of Bash that takes longer than the rest of
a small run. Nearly all of them are for `if`, `for` and their like, which it is never given here.
A test compares the result with that of a plain import, on all short commands.
"""

import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any


@cache
def load_bashlex() -> Any:
    spec = None if "bashlex" in sys.modules else find_spec("bashlex")
    if spec and spec.loader:
        # These are the two steps of an import. Between them, the tables are not yet built.
        package = sys.modules["bashlex"] = module_from_spec(spec)
        _leave_out_compound_commands(import_module("bashlex.yacc"))
        spec.loader.exec_module(package)
    import bashlex

    return bashlex


def _leave_out_compound_commands(yacc: Any) -> None:
    build_tables = yacc.LRTable

    def build_fewer_tables(grammar: Any, log: Any) -> Any:
        # The other rules only become unreachable. They keep their numbers, which bashlex uses.
        kinds = grammar.Prodnames["command"]
        kinds[:] = [rule for rule in kinds if rule.prod == ("simple_command",)]
        return build_tables(grammar, log)

    yacc.LRTable = build_fewer_tables
