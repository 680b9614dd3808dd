"""A value whose letter case the script changes. It can still be edited where it is written."""

from collections.abc import Callable

from patcher.errors import CannotEdit
from patcher.text.source import Span
from patcher.tree.leaves import transform
from patcher.tree.values import Literal, Value


def recased(value: Value, change: Callable[[str], str]) -> Value:
    def recase(leaf: Value) -> Value:
        if not isinstance(leaf, Literal):
            return leaf
        quote = leaf.quote

        def if_it_survives(text: str, span: Span) -> str:
            if not quote or change(text) != text:
                raise CannotEdit("the script changes its letter case")
            return quote(text, span)

        return leaf.but(text=change(leaf.text), quote=if_it_survives if quote else None)

    return transform(value, recase)
