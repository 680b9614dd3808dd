"""Every comparison."""

from collections.abc import Callable, Iterable

from patcher.learn.differences import code, commands, keys, keywords, lines, modules, variables
from patcher.learn.differences.sides import Side
from patcher.learn.guesses import Difference

COMPARISONS: list[Callable[[Side, Side], Iterable[Difference]]] = [
    commands.differences,
    variables.differences,
    modules.differences,
    keywords.differences,
    code.differences,
    keys.differences,
    lines.differences,
]
