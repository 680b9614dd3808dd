"""Imports bashlex with parser tables for simple commands only.

bashlex works out its tables at each import, and for all of Bash that takes longer than the rest of
a small run. Nearly all of them are for `if`, `for`, `>&` and their like, which no mask has.
A test compares the result with that of a plain import, on all short commands.
"""

import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any

# The tokens that can be spelled with `x`, digits, `<` and `>`, which is all that a mask has.
_IN_A_MASK = {
    "WORD",
    "NUMBER",
    "LESS",
    "GREATER",
    "LESS_LESS",
    "LESS_LESS_LESS",
    "LESS_GREATER",
    "GREATER_GREATER",
}


@cache
def load_bashlex() -> Any:
    spec = None if "bashlex" in sys.modules else find_spec("bashlex")
    if spec and spec.loader:
        # These are the two steps of an import. Between them, the tables are not yet built.
        package = sys.modules["bashlex"] = module_from_spec(spec)
        try:
            _leave_out_unused_rules(import_module("bashlex.yacc"))
            spec.loader.exec_module(package)
        except BaseException:  # as in any import, so that the next file does not get half of it
            del sys.modules["bashlex"]
            raise
    import bashlex

    return bashlex


def _leave_out_unused_rules(yacc: Any) -> None:
    build_tables = yacc.LRTable

    def build_fewer_tables(grammar: Any, log: Any) -> Any:
        # The other rules only become unreachable. They keep their numbers, which bashlex uses.
        commands, redirections = grammar.Prodnames["command"], grammar.Prodnames["redirection"]
        commands[:] = [rule for rule in commands if rule.prod == ("simple_command",)]
        redirections[:] = [rule for rule in redirections if _IN_A_MASK.issuperset(rule.prod)]
        return build_tables(grammar, log)

    yacc.LRTable = build_fewer_tables
