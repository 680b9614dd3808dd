"""Letter case: keeping a script's own, and editing a value whose case the script changes."""

from collections.abc import Callable

from patcher.errors import CannotEdit
from patcher.text.source import Span
from patcher.tree.leaves import transform
from patcher.tree.values import Literal, Value


def in_case_of(model: str, text: str) -> str:
    if model.isupper():
        return text.upper()
    if model.islower():
        return text.lower()
    return text.title() if model.istitle() else text


def recased(value: Value, change: Callable[[str], str]) -> Value:
    def recase(leaf: Value) -> Value:
        if not isinstance(leaf, Literal):
            return leaf
        quote = leaf.quote

        def if_it_survives(text: str, span: Span) -> str:
            if not quote or change(text) != text:
                raise CannotEdit("the script changes its letter case")
            # Other code may compare the value as it is written.
            styled = in_case_of(leaf.text, text)
            return quote(styled if change(styled) == text else text, span)

        return leaf.but(text=change(leaf.text), quote=if_it_survives if quote else None)

    return transform(value, recase)
