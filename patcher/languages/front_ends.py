"""Which module reads which language. A parser is imported only when a file needs it."""

import sys
from importlib import import_module
from typing import Protocol, cast

from patcher import limits
from patcher.languages.context import Context
from patcher.text.source import Source
from patcher.tree.nodes import Tree

_MODULES = {
    "python": "patcher.languages.python.front",
    "shell": "patcher.languages.shell.front",
}


class FrontEnd(Protocol):
    def analyse(self, source: Source, context: Context) -> Tree:
        """Raises PatcherError if the script does not parse."""

    def load_parsers(self) -> None:
        """Import now what it would otherwise import on first use."""


def _front_end(language: str) -> FrontEnd:
    return cast(FrontEnd, import_module(_MODULES[language]))


def analyse(source: Source, language: str, context: Context) -> Tree:
    """Plain text has a tree with nothing in it."""
    if language not in _MODULES:
        return Tree(source)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.RECURSION))
    return _front_end(language).analyse(source, context)


def load_parsers(language: str) -> None:
    """For a process that is about to fork, so that its workers need not each do it."""
    _front_end(language).load_parsers()
