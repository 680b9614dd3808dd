"""`{name}` in a recipe's text. `${name}` is the shell's, and `{{name}}` is a plain `{name}`."""

import re
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from typing import Any

from patcher.errors import suggestion
from patcher.recipe.keys import Invalid, Trail, attribute_name, keys_of

PLACEHOLDER = re.compile(r"\{(?P<plain>\{[A-Za-z_][\w-]*\})\}|(?<!\$)\{(?P<name>[A-Za-z_][\w-]*)\}")


def fill(template: str, params: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: found["plain"] or params[found["name"]], template)


def fill_all(value: Any, params: Mapping[str, str], trail: Trail) -> Any:
    """A checked value, with the parameters filled into each of its strings. Raises Invalid."""
    if isinstance(value, str):
        _check_names(value, params, trail)
        return fill(value, params)
    if isinstance(value, tuple):
        return tuple(fill_all(each, params, trail) for each in value)
    if isinstance(value, dict):
        filled = {}
        for name, each in value.items():
            filled[fill_all(name, params, trail)] = fill_all(each, params, trail)
        return filled
    if is_dataclass(value) and not isinstance(value, type):
        changes = {}
        for name, key in keys_of(type(value)).items():
            attribute = attribute_name(name)
            if not key.is_regex:
                changes[attribute] = fill_all(getattr(value, attribute), params, (*trail, name))
        return replace(value, **changes)
    return value


def _check_names(template: str, params: Mapping[str, str], trail: Trail) -> None:
    for placeholder in PLACEHOLDER.finditer(template):
        name = placeholder["name"]
        if name and name not in params:
            raise Invalid(
                trail,
                f"{{{name}}} is not a parameter.{suggestion(name, params)} "
                f"Add [params.{name}], or write {{{{{name}}}}} for plain braces.",
            )
