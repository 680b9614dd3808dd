"""libcst's reading of files that many others run or import. Each is parsed once."""

import ast
from collections.abc import Sequence
from functools import lru_cache

from patcher.languages.python.reading import read_whole
from patcher.languages.python.relevance import excerpt_with_statements
from patcher.languages.python.syntax import Parsed
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.module_outline import outline_of
from patcher.text.ranges import Range
from patcher.text.source import Source

_read_once = lru_cache(maxsize=8)(read_whole)


@lru_cache(maxsize=16)
def parsed_for_names(source: Source, names: frozenset[str]) -> Parsed | None:
    """The statements that give a module these names. None if it does not parse."""
    outline = outline_of(source.text)
    if not outline:
        return None
    wanted = {statement.node for statement in outline.statements_for(names)}
    excerpt = excerpt_with_statements(outline.module, wanted)
    return parsed_once(source, outline.module, excerpt.kept, excerpt.left_out)


def parsed_once(
    source: Source, module: ast.Module, kept: Sequence[ast.AST], left_out: Sequence[Range]
) -> Parsed:
    parsing.check_nesting(source, kept)
    return Parsed(source, module, left_out, _read_once)
