"""Calls that a host writes into a program, in the place of lines that are not Python."""

from collections.abc import Callable, Mapping, Sequence

from patcher.languages.shell.process import Shell
from patcher.tree.values import Value

# It gets the program's shell, and the text of each argument: None for a name that is not bound.
Insert = Callable[[Shell, Sequence[Value | None]], Value]
Inserts = Mapping[str, Insert]  # by the name that is called
