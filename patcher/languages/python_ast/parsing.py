"""Python's own reading of a file, and what is refused because of it."""

import ast
import re
import sys
import warnings
from collections.abc import Iterable

from patcher import limits
from patcher.errors import NotPython, PatcherError
from patcher.languages.embedded import STAND_IN
from patcher.languages.python_ast.descent import nodes_below
from patcher.text.recursion import shallow_recursion
from patcher.text.source import BOM, Source

FILLED_IN = "\u01c2"  # a letter, so that a stand-in can be a name


def parse(source: Source) -> ast.Module:
    try:
        with shallow_recursion(), warnings.catch_warnings(action="ignore"):
            return ast.parse(parsable(source.text).removeprefix(BOM))
    except ValueError:
        raise PatcherError("Python cannot parse a NUL character.", source.path) from None
    except SyntaxError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        problem = f"Python {version} cannot parse this file ({error.msg}). Mend that first."
        raise NotPython(problem, source.path, error.lineno) from None
    except (RecursionError, MemoryError):
        raise _too_deep(source, None) from None


def is_valid(code: str) -> bool:
    try:
        parse(Source("", code))
    except PatcherError:
        return False
    return True


def parsable(text: str) -> str:
    """Code inside another file may have stand-ins, and a comment in any encoding. Offsets hold."""
    if text.isascii():
        return text
    return re.sub("[\ud800-\udfff]", "\ufffd", text.replace(STAND_IN, FILLED_IN))


def check_nesting(source: Source, nodes: Iterable[ast.AST]) -> None:
    """libcst's parser would overflow the stack."""
    level = list(nodes)
    for _ in range(limits.PYTHON_NESTING - 1):
        below: list[ast.AST] = []
        for node in level:
            below += nodes_below(node)
        if not below:
            return
        level = below
    lines = [node.lineno for node in level if isinstance(node, ast.expr)]
    raise _too_deep(source, lines[0] if lines else None)


def _too_deep(source: Source, line: int | None) -> PatcherError:
    text = f"nested more than {limits.PYTHON_NESTING} levels deep. Split that, or mend it by hand."
    return PatcherError(text, source.path, line)


def line_offsets(source: Source) -> list[int]:
    """Where each line starts, as Python counts them from 1, and then where the text ends."""
    first = len(BOM) if source.text.startswith(BOM) else 0
    later = [line_end.end() for line_end in re.finditer(r"\r\n?|\n", source.text)]
    return [0, first, *later, len(source.text)]
