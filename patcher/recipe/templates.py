"""`{name}` in a recipe's text. `${name}` is the shell's, and `{{name}}` is a plain `{name}`."""

import re
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from typing import Any

from patcher.errors import suggestion
from patcher.recipe.keys import Invalid, Trail, attribute_name, keys_of
from patcher.recipe.model import ParamValue

PLACEHOLDER = re.compile(r"\{(?P<plain>\{[A-Za-z_][\w-]*\})\}|(?<!\$)\{(?P<name>[A-Za-z_][\w-]*)\}")


def in_words(value: ParamValue) -> str:
    return ", ".join(value) if isinstance(value, tuple) else str(value)


def fill(template: str, params: Mapping[str, ParamValue]) -> str:
    return PLACEHOLDER.sub(
        lambda found: found["plain"] or in_words(params[found["name"]]), template
    )


def whole_value(template: object, params: Mapping[str, ParamValue]) -> ParamValue | None:
    """The parameter's value, if the template is one placeholder and nothing else."""
    found = PLACEHOLDER.fullmatch(template) if isinstance(template, str) else None
    return params.get(found["name"]) if found else None


def fill_all(value: Any, params: Mapping[str, ParamValue], trail: Trail) -> Any:
    """A checked value, with the parameters filled into each of its strings. Raises Invalid."""
    if isinstance(value, str):
        _check_names(value, params, trail)
        return fill(value, params)
    if isinstance(value, tuple):
        items = []
        for each in value:
            items += _fill_item(each, params, trail)
        return tuple(items)
    if isinstance(value, dict):
        filled = {}
        for template, each in value.items():
            for name in _fill_item(template, params, trail):
                filled[name] = fill_all(each, params, trail)
        return filled
    if is_dataclass(value) and not isinstance(value, type):
        changes = {}
        for name, key in keys_of(type(value)).items():
            attribute = attribute_name(name)
            if not key.is_regex:
                changes[attribute] = fill_all(getattr(value, attribute), params, (*trail, name))
        return replace(value, **changes)
    return value


def _fill_item(template: Any, params: Mapping[str, ParamValue], trail: Trail) -> list[Any]:
    """A parameter that is a list gives an item for each of its own."""
    items = whole_value(template, params)
    if isinstance(items, tuple):
        return list(items)
    return [fill_all(template, params, trail)]


def names_in(value: object) -> set[str]:
    """The parameters that a string, or a list or table as TOML gives it, makes use of."""
    if isinstance(value, str):
        return {found["name"] for found in PLACEHOLDER.finditer(value) if found["name"]}
    names: set[str] = set()
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for each in value:
            names |= names_in(each)
    return names


def _check_names(template: str, params: Mapping[str, ParamValue], trail: Trail) -> None:
    for placeholder in PLACEHOLDER.finditer(template):
        name = placeholder["name"]
        if name and name not in params:
            raise Invalid(
                trail,
                f"{{{name}}} is not a parameter.{suggestion(name, params)} "
                f"Add [params.{name}], or write {{{{{name}}}}} for plain braces.",
            )


def without_parameters(text: str) -> str:
    """The template that gives just this text."""
    return re.sub(r"(?<!\$)\{[A-Za-z_][\w-]*\}", r"{\g<0>}", text)
