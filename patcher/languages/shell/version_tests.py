"""Comparisons with a number, which may be tests of a tool's release."""

import re
from functools import partial

from patcher.languages.shell import conditions
from patcher.languages.shell.process import Shell
from patcher.languages.shell.syntax import Parameter, Statement, Word
from patcher.tree.comparisons import MIRRORED, Ordered, Test

# `<` and `>` compare strings, in which 10 comes before 7.
_OPERATORS = {"-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">=", "-eq": "==", "-ne": "!="}
_ON_TEXT = {"=": "==", "==": "==", "!=": "!="}
_NUMBER = re.compile("[0-9]{1,9}")
_ARITHMETIC = re.compile(r"\(\(\s*(\$?\{?(\w+)\}?\s*([<>]=?|[=!]=)\s*([0-9]{1,9}))\s*\)\)")


def ordering_test(shell: Shell, statement: Statement) -> Test:
    arithmetic = _ARITHMETIC.fullmatch(shell.span(statement).text)
    if not arithmetic:
        return conditions.test_by(statement, partial(_ordering, shell))
    written, name, operator, number = arithmetic.groups()
    reads = (shell.variables.read(name),)
    return Ordered(written, name, reads, operator, (int(number),), is_one_part=True)


def _ordering(shell: Shell, left: Word, sign: str, right: Word) -> Test:
    is_mirrored = bool(_NUMBER.fullmatch(left.static or ""))
    subject, number = (right, left) if is_mirrored else (left, right)
    operator = _OPERATORS.get(sign)
    if "major" in subject.written.lower():
        operator = operator or _ON_TEXT.get(sign)
    if not operator or not _NUMBER.fullmatch(number.static or ""):
        return None
    if is_mirrored:
        operator = MIRRORED[operator]
    names = [part.name for part in subject.parts if isinstance(part, Parameter)]
    reads = tuple(shell.variables.read(name) for name in names if name.isidentifier())
    written = left.span.up_to(right.span.end).text
    numbers = (int(number.static or ""),)
    return Ordered(written, subject.written, reads, operator, numbers, is_one_part=True)
