"""Imports: a module, or a name in one, that has moved."""

import ast
from collections.abc import Iterator

from patcher.languages.python_ast.code_patterns import dotted_text
from patcher.learn.differences.python_code import ImportedPart, PythonCode, programs
from patcher.learn.differences.sides import Side
from patcher.learn.guesses import Difference, LearntRule, Rank, Sample


def differences(old: Side, new: Side) -> Iterator[Difference]:
    for before, after in programs(old, new):
        gone = [each for each in before.imports if each not in after.imports]
        added = [each for each in after.imports if each not in before.imports]
        new_uses = {each: _uses(each, after) for each in added}
        for one in gone:
            uses = _uses(one, before)
            for other in added:
                is_absolute = not one.module.startswith(".") and not other.module.startswith(".")
                if is_absolute and uses == new_uses[other]:
                    yield from _move(one, other, is_used=bool(uses))


def _uses(imported: ImportedPart, code: PythonCode) -> set[str]:
    """What is taken from it. One that has only moved is used as it was."""
    written = imported.alias or imported.name or imported.module
    uses = set()
    owners = set()
    for node in ast.walk(code.module):
        if isinstance(node, ast.Attribute):
            owners.add(node.value)
            if dotted_text(node.value) == written:
                uses.add(node.attr)
        elif isinstance(node, ast.Name) and node.id == written and node not in owners:
            uses.add("")
    return uses


def _move(old: ImportedPart, new: ImportedPart, *, is_used: bool) -> Iterator[Difference]:
    last_steps = old.dotted.rpartition(".")[2], new.dotted.rpartition(".")[2]
    is_the_same_name = last_steps[0] == last_steps[1] or old.local == new.local
    if not is_the_same_name and not is_used and bool(old.name) != bool(new.name):
        return
    moves = [(old.dotted, new.dotted)]
    if old.name and old.name == new.name:
        moves.insert(0, (old.module, new.module))
    guesses = [[LearntRule({"module": one}, {"move-to": other})] for one, other in moves]
    if old.name:  # a pattern can also take one name out of an import of several
        guesses.append([LearntRule({"pattern": old.dotted}, {"rewrite": new.dotted})])
    line = f"from {old.module} import {old.name}" if old.name else f"import {old.module}"
    # Another name from the same module may be called in another way, which only its uses show.
    is_sure = is_the_same_name or not old.name
    # A part goes first, as it may go elsewhere than the rest of its package.
    rank = (Rank.MODULE if is_sure else Rank.LAST_RESORT), -len(old.module)
    yield Difference(rank, guesses, Sample("example.py", (line,)))
