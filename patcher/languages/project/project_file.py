"""One script or module, and what it leads to."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from patcher.languages.project import mentions

if TYPE_CHECKING:
    from patcher.languages.python_ast.statement_words import StatementWords


class ProjectFile:
    def __init__(self, path: str, *, is_python: bool) -> None:
        self.path = path
        self.is_python = is_python
        self.scripts: list[ProjectFile] = []  # that it may run
        self.modules: list[ProjectFile] = []  # that it may import
        self.takes_values = False
        self.leads_to_rules = False
        self.waits_for_a_flag = True  # it matters only to a caller that has a rule's flag
        self.leads: list[ProjectFile] = []  # those of the above through which it does
        self.found = 0  # in itself and, if it leads to the rules, in the files on the way
        self.leading_names: set[str] = set()  # of a module: those whose code leads to the rules
        self.tied_statements = 0  # of Python: those that a walk on the way to the rules may visit

    def answer(self) -> tuple[object, ...]:
        """All that the files which use it go by."""
        return self.leads_to_rules, self.waits_for_a_flag, self.found, len(self.leading_names)

    def with_all_leads(self, *, only_modules: bool) -> Iterator[ProjectFile]:
        waiting, seen = [self], {self}
        while waiting:
            file = waiting.pop()
            yield file
            new = set(file.leads) - seen
            if only_modules:
                new.intersection_update(file.modules)
            seen |= new
            waiting += new

    def has_more_tied_statements(self, limit: int) -> bool:
        """With those of the modules on the way. A script that it runs is walked by itself."""
        count = 0
        for file in self.with_all_leads(only_modules=True):
            count += file.tied_statements
            if count > limit:
                return True
        return False


def uses_one_of(words: StatementWords, names: set[str], scripts: Collection[ProjectFile]) -> bool:
    """Whether a Python statement has one of these names, or may run one of these scripts."""
    if not names.isdisjoint(words.text.split("\n")):
        return True
    return names_one_of("\n".join(words.strings), scripts)


def names_one_of(code: str, scripts: Collection[ProjectFile]) -> bool:
    """Whether a statement's text may name one of these."""
    if not scripts:
        return False
    names = mentions.script_names(code.replace("\n", " \n").encode(errors="replace"))
    for script in scripts:
        folder, name = os.path.split(script.path)
        stem = os.path.basename(folder) if name == "__main__.py" else name.removesuffix(".py")
        if name in code or name.endswith(tuple(names.endings)):
            return True
        if "-m" in code and stem in code:
            return True
    return False
