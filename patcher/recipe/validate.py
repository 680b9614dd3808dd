"""From TOML to checked values, by the declared keys."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import MISSING, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from patcher.errors import PatcherError, suggestion
from patcher.recipe.constants import Constant
from patcher.recipe.keys import Invalid, Key, Strings, Trail, attribute_name, keys_of

_Model = TypeVar("_Model")
_DESCRIPTIONS = {str: "a string", bool: "true or false", int: "an integer", float: "a number"}


def parse(model: type[_Model], text: str, path: str) -> _Model:
    try:
        parsed: _Model = _convert(model, tomllib.loads(text), ())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r"\(at line (\d+)", str(error))
        line = int(place[1]) if place else None
        raise PatcherError(f"not valid TOML: {error}. Mend the recipe.", path, line) from None
    except Invalid as error:
        raise located(error, text, path) from None
    return parsed


def located(error: Invalid, text: str, path: str) -> PatcherError:
    """tomllib keeps no positions, so the line is found by following the keys through the text."""
    offset = 0
    starts = [0]  # of the lines that have the last key, from where it may be on
    names = []
    for step in error.trail:
        if isinstance(step, int):
            offset = starts[min(step, len(starts) - 1)]
            starts = [offset]
            names.append(str(step + 1))
            continue
        written = re.compile(rf"^[^#\n]*?(?<![\w-]){re.escape(step)}[\"']?\s*[=.\]]", re.MULTILINE)
        headers = re.compile(rf"^[ \t]*\[\[[ \t]*{re.escape(step)}[ \t]*\]\]", re.MULTILINE)
        places = list(headers.finditer(text, offset)) or list(written.finditer(text, offset))
        starts = [found.start() for found in places] or [offset]
        offset = starts[0]
        names.append(step)
    where = " ".join(names) or "recipe"
    return PatcherError(f"{where}: {error.text}", path, text.count("\n", 0, offset) + 1)


def checked_table(keys: Mapping[str, Key], table: dict[str, Any], trail: Trail) -> dict[str, Any]:
    """The values that the table gives, each as its key's type. Raises Invalid."""
    for name in table:
        if name not in keys:
            raise Invalid((*trail, name), f"unknown key.{suggestion(name, keys, cutoff=0)}")
    values = {}
    for name, key in keys.items():
        if name in table:
            values[name] = _convert(key.kind, table[name], (*trail, name))
            if key.is_regex:
                _check_regex(values[name], (*trail, name))
        elif key.default is MISSING:
            raise Invalid(trail, f"the key '{name}' is missing. {key.help}.")
    return values


def _check_regex(pattern: str, trail: Trail) -> None:
    try:
        re.compile(pattern)
    except re.error as error:
        raise Invalid(trail, f"not a regular expression: {error}.") from None


@cache
def alternatives(kind: Any) -> list[Any]:
    """The types in a union, short of None, which TOML cannot spell."""
    if get_origin(kind) in (Union, UnionType):
        return [option for option in get_args(kind) if option is not NoneType]
    return [kind]


def item_kind(list_kind: Any) -> Any:
    item = get_args(list_kind)[0]
    return Constant if item == "Constant" else item


def _convert(kind: Any, value: Any, trail: Trail) -> Any:
    for option in alternatives(kind):
        if option is Any or type(value) is option:
            return value
        origin = get_origin(option)
        if origin is Literal and value in get_args(option):
            return value
        if origin is tuple and isinstance(value, list):
            item = item_kind(option)
            return tuple(_convert(item, each, (*trail, i)) for i, each in enumerate(value))
        is_one_item = option == kind or (option == Strings and isinstance(value, str))
        if origin is tuple and is_one_item:  # it stands for a list of one
            return (_convert(item_kind(option), value, trail),)
        if origin is dict and isinstance(value, dict):
            item = get_args(option)[1]
            return {name: _convert(item, each, (*trail, name)) for name, each in value.items()}
        if is_dataclass(option) and isinstance(value, dict):
            return _build(option, value, trail)
    expected = " or ".join(map(_describe, alternatives(kind)))
    raise Invalid(trail, f"expected {expected}, found {str(value)[:40]!r}.")


def _build(model: Any, table: dict[str, Any], trail: Trail) -> Any:
    values = checked_table(keys_of(model), table, trail)
    return model(**{attribute_name(name): value for name, value in values.items()})


def _describe(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return " or ".join(map(repr, get_args(kind)))
    if get_origin(kind) is tuple:
        return "a list"
    return _DESCRIPTIONS.get(kind, "a table")
