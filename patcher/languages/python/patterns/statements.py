"""Whole statements: how one is written before or after another, and how one is taken out."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.elements import AddingStatement
from patcher.languages.python.patterns.nodes import SyntaxTree
from patcher.languages.python.syntax import small_statements
from patcher.text.source import Edit, Span
from patcher.text.spacing import indentation

_REST_OF_LINE = re.compile(r"[^\r\n]*")


def start_of(syntax: SyntaxTree, statement: cst.CSTNode) -> Span:
    decorators = getattr(statement, "decorators", ())
    return syntax.span(decorators[0] if decorators else statement).at_start()


def block_of(syntax: SyntaxTree, statement: cst.CSTNode) -> cst.CSTNode:
    parent = syntax.parents[statement]
    return syntax.parents[parent] if isinstance(parent, cst.SimpleStatementLine) else parent


@lru_cache(maxsize=8)
def statements_in(block: cst.CSTNode) -> list[cst.CSTNode]:
    """An `elif` is in no block."""
    found: list[cst.CSTNode] = []
    for line in block.body if isinstance(block, cst.Module | cst.BaseSuite) else ():
        found += small_statements(line)
    return found


def shares_its_line(syntax: SyntaxTree, statement: cst.CSTNode) -> bool:
    line = syntax.parents[statement]
    has_others = isinstance(line, cst.SimpleStatementLine) and len(line.body) > 1
    return has_others or indentation(start_of(syntax, statement)) is None


def indent_of(syntax: SyntaxTree, statement: cst.CSTNode) -> str:
    return indentation(start_of(syntax, statement)) or ""


def lines_before(
    syntax: SyntaxTree, statement: cst.CSTNode, new: Sequence[str], *, has_blocks: bool = False
) -> str:
    """The text to write where the statement starts."""
    start = start_of(syntax, statement)
    indent = indentation(start)
    if shares_its_line(syntax, statement) and not has_blocks:
        return "".join(f"{each}; " for each in new)
    if indent is None:
        raise CannotEdit("its statement does not start a line, so no block can go before it")
    return "".join(f"{each}{start.source.newline}{indent}" for each in new)


def insert_after(syntax: SyntaxTree, statement: cst.CSTNode, new: Sequence[str]) -> Edit:
    span = syntax.span(statement)
    if shares_its_line(syntax, statement):
        return Edit(span.at_end(), "".join(f"; {each}" for each in new))
    rest = _REST_OF_LINE.match(span.source.text, span.end)
    assert rest
    line_start = span.source.newline + indent_of(syntax, statement)
    return Edit(span.up_to(rest.end()).at_end(), "".join(line_start + each for each in new))


def removal(
    syntax: SyntaxTree, statement: cst.CSTNode, others: Collection[cst.CSTNode] = ()
) -> Edit:
    """`others` may go as well. A block that would be empty gets a `pass`."""
    span = syntax.span(statement)
    block = statements_in(block_of(syntax, statement))
    is_the_last = statement is block[-1] and all(each in others for each in block[:-1])
    line = list(getattr(syntax.parents[statement], "body", ()))
    index = line.index(statement)
    if index + 1 < len(line):
        return Edit(span.up_to(syntax.span(line[index + 1]).start), "")
    if index and line[index - 1] not in others:
        return Edit(syntax.span(line[index - 1]).at_end().up_to(span.end), "")
    return AddingStatement(span, is_the_last, takes_one=False).remove()
