"""From TOML to the classes of the model, and from those classes to a JSON Schema."""

import re
import tomllib
from dataclasses import MISSING, Field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from patcher.errors import PatcherError, suggestion
from patcher.recipe.constants import Constant

T = TypeVar("T")
_SCALARS = {str: "string", bool: "boolean", int: "integer", float: "number"}
Trail = tuple[str | int, ...]


class Invalid(Exception):
    def __init__(self, trail: Trail, text: str) -> None:
        self.trail, self.text = trail, text


def keys_of(model: Any) -> dict[str, Field[Any]]:
    return {each.name.replace("_", "-"): each for each in fields(model) if each.metadata}


def parse(model: type[T], text: str, path: str) -> T:
    try:
        result: T = _convert(model, tomllib.loads(text), ())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        found = re.search(r"\(at line (\d+)", str(error))
        line = int(found[1]) if found else None
        raise PatcherError(f"not valid TOML: {error}. Mend the recipe.", path, line) from None
    except Invalid as error:
        raise located(error, text, path) from None
    return result


def located(error: Invalid, text: str, path: str) -> PatcherError:
    """tomllib keeps no positions, so the line is found by following the keys through the text."""
    offset = 0
    for step, following in zip(error.trail, (*error.trail[1:], None), strict=False):
        if isinstance(step, str):
            name = re.compile(rf"^[^#\n]*?(?<![\w-]){re.escape(step)}[\"']?\s*[=.\]]", re.MULTILINE)
            starts = [found.start() for found in name.finditer(text, offset)] or [offset]
            offset = starts[min(following if isinstance(following, int) else 0, len(starts) - 1)]
    where = " ".join(str(step + 1) if isinstance(step, int) else step for step in error.trail)
    return PatcherError(f"{where or 'recipe'}: {error.text}", path, text.count("\n", 0, offset) + 1)


def _options(kind: Any) -> list[Any]:
    if get_origin(kind) in (Union, UnionType):
        return [option for option in get_args(kind) if option is not NoneType]
    return [kind]


def _item_kind(kind: Any) -> Any:
    item = get_args(kind)[0]
    return Constant if item == "Constant" else item


def _convert(kind: Any, value: Any, trail: Trail) -> Any:
    for option in _options(kind):
        origin = get_origin(option)
        if origin is Literal and value in get_args(option):
            return value
        if type(value) is option:
            return value
        if origin is tuple and isinstance(value, list):
            item = _item_kind(option)
            return tuple(_convert(item, each, (*trail, i)) for i, each in enumerate(value))
        if origin is tuple and option is kind:  # one item stands for a list of one
            return (_convert(_item_kind(option), value, trail),)
        if origin is dict and isinstance(value, dict):
            item = get_args(option)[1]
            return {name: _convert(item, each, (*trail, name)) for name, each in value.items()}
        if is_dataclass(option) and isinstance(value, dict):
            return _table(option, value, trail)
    expected = " or ".join(map(_describe, _options(kind)))
    raise Invalid(trail, f"expected {expected}, found {str(value)[:40]!r}.")


def _table(model: Any, table: dict[str, Any], trail: Trail) -> Any:
    keys = keys_of(model)
    for name in table.keys() - keys.keys():
        raise Invalid((*trail, name), f"unknown key.{suggestion(name, keys, cutoff=0)}")
    values = {}
    for name, key in keys.items():
        if name in table:
            values[key.name] = _convert(key.type, table[name], (*trail, name))
        elif _is_required(key):
            raise Invalid(trail, f"the key '{name}' is missing. {key.metadata['help']}.")
        if name in table and key.metadata.get("regex"):
            try:
                re.compile(table[name])
            except re.error as error:
                raise Invalid((*trail, name), f"not a regular expression: {error}.") from None
    return model(**values)


def _is_required(key: Field[Any]) -> bool:
    return key.default is MISSING and key.default_factory is MISSING


def _describe(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return " or ".join(map(repr, get_args(kind)))
    if kind in _SCALARS:
        return {str: "a string", bool: "true or false", int: "an integer"}.get(kind, "a number")
    return "a list" if get_origin(kind) is tuple else "a table"


def json_schema(kind: Any) -> dict[str, Any]:
    origin = get_origin(kind)
    if len(options := _options(kind)) > 1 or options[0] is not kind:
        schemas = [json_schema(option) for option in options]
        return {"anyOf": schemas} if len(schemas) > 1 else schemas[0]
    if origin is Literal:
        return {"enum": list(get_args(kind))}
    if origin is tuple:
        if _item_kind(kind) is Constant:
            return {"type": "array"}
        item = json_schema(_item_kind(kind))
        return {"anyOf": [item, {"type": "array", "items": item}]}
    if origin is dict:
        return {"type": "object", "additionalProperties": json_schema(get_args(kind)[1])}
    if kind in _SCALARS:
        return {"type": _SCALARS[kind]}
    keys = keys_of(kind)
    return {
        "type": "object",
        "additionalProperties": False,
        "required": [name for name, key in keys.items() if _is_required(key)],
        "properties": {
            name: {"description": key.metadata["help"], **json_schema(key.type)}
            for name, key in keys.items()
        },
    }
