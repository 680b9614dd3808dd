"""Comparisons with a number, which may be tests of a library's release.

The test stays with the comparison's value, so it is still known after `is_new = major >= 10`.
"""

import re

import libcst as cst

from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.objects import List, Named, Scalar
from patcher.tree.comparisons import MIRRORED, Ordered
from patcher.tree.values import Value, known_text

_OPERATORS: dict[type, str] = {
    cst.LessThan: "<",
    cst.LessThanEqual: "<=",
    cst.GreaterThan: ">",
    cst.GreaterThanEqual: ">=",
    cst.Equal: "==",
    cst.NotEqual: "!=",
}
_PARSES_A_VERSION = re.compile(r"(?:parse|parse_version|Version)\(\)\Z")
_VERSION = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})*")


def ordering(py: Interpreter, node: cst.Comparison, operands: list[Value]) -> Ordered | None:
    """Strings are not compared as versions are: "10" is less than "7"."""
    operator = _OPERATORS.get(type(node.comparisons[0].operator))
    if not operator or len(operands) != 2:
        return None
    subject_node, (subject, other) = node.left, operands
    if not _numbers(py, other):
        subject_node, subject, other = node.comparisons[0].comparator, other, subject
        operator = MIRRORED[operator]
    numbers = _numbers(py, other)
    if not numbers:
        return None
    is_one_part = isinstance(other, Scalar) and len(numbers) == 1
    written, subject_text = py.span(node).text, py.span(subject_node).text
    return Ordered(written, subject_text, (subject,), operator, numbers, is_one_part)


def _numbers(py: Interpreter, value: Value) -> tuple[int, ...]:
    """Of 10, 8.6, (8, 6) or Version("8.6")."""
    text = ""
    if isinstance(value, Scalar):
        text = value.text
    elif isinstance(value, List):
        items = [item.value for item in items_in(py.heap.words(value))]
        text = ".".join(item.text if isinstance(item, Scalar) else "?" for item in items)
    elif isinstance(value, Named) and _PARSES_A_VERSION.search(value.names[0]) and value.inputs:
        text = known_text(value.inputs[0]) or ""
    if not _VERSION.fullmatch(text):
        return ()
    return tuple(map(int, text.split(".")))
