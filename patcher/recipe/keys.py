"""How a key of a recipe is declared."""

from dataclasses import MISSING, field, fields
from functools import cache
from typing import Any, NamedTuple

Strings = tuple[str, ...]
Trail = tuple[str | int, ...]  # the way to a value, like ("rule", 0, "set")


class Key(NamedTuple):
    kind: Any  # a type
    help: str
    default: Any = MISSING  # without one, the key is required
    is_regex: bool = False  # it is checked as one, and has no parameters in it
    needs: str = ""  # another key, without which it has no meaning

    def is_given(self, value: object) -> bool:
        if self.default is None:
            return value is not None
        return bool(value)


class Invalid(Exception):
    def __init__(self, trail: Trail, text: str) -> None:
        self.trail = trail
        self.text = text


def key(help: str, default: Any = MISSING, *, is_regex: bool = False) -> Any:
    """Declares a key as a field of a dataclass."""
    metadata = {"key": Key(None, help, default, is_regex)}
    if default == {}:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@cache
def keys_of(model: Any) -> dict[str, Key]:
    """By their names in TOML, which have a dash for an underscore."""
    keys = {}
    for each in fields(model):
        keys[each.name.replace("_", "-")] = each.metadata["key"]._replace(kind=each.type)
    return keys


def attribute_name(key_name: str) -> str:
    return key_name.replace("-", "_")
