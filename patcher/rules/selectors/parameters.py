"""`parameters`: names for a call's first arguments, so that conditions can ask for them."""

from collections.abc import Sequence
from dataclasses import replace

from patcher.errors import CannotEdit
from patcher.recipe.constants import Constant
from patcher.recipe.keys import Key, Strings
from patcher.rules.targets import HIDDEN_ARGUMENTS
from patcher.text.source import Edit, Span
from patcher.tree.nodes import ApiUse
from patcher.tree.values import Origin, Pieces, Unknown, Value

PARAMETERS = Key(Strings, "The names of the call's first parameters, in order", (), needs="call")


def with_names(use: ApiUse, parameters: Sequence[str]) -> ApiUse:
    """The call, as if it gave these parameters by name."""
    if not parameters:
        return use
    keywords = dict(use.keywords)
    for index, name in enumerate(parameters):
        if index < len(use.positional):
            keywords.setdefault(name, use.positional[index])
        elif use.unplaced or use.unnamed:
            keywords.setdefault(name, _SpreadArgument(use))
    return replace(use, keywords=keywords)


class _SpreadArgument:
    """What `*more` or `**more` may give to a parameter."""

    def __init__(self, use: ApiUse) -> None:
        self.span: Span = use.span
        inputs = use.unplaced + use.unnamed
        self.value: Value = Unknown(HIDDEN_ARGUMENTS, Origin.OUTPUT, inputs=inputs)

    def is_text(self, option: Value) -> bool:
        return False

    def spellings(self, option: Value) -> tuple[list[Pieces], bool]:
        return [(option,)], True

    def equals(self, option: Value, constant: Constant) -> bool:
        return False

    def assign(self, option: Value, constant: Constant) -> list[Edit]:
        return [self.remove()]

    def rename(self, name: str) -> Edit:
        return self.remove()

    def remove(self) -> Edit:
        raise CannotEdit(f"it is among {HIDDEN_ARGUMENTS}")
