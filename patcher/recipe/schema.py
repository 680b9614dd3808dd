"""The JSON Schema of a recipe, made from the declared keys."""

from collections.abc import Mapping
from dataclasses import MISSING
from typing import Any, Literal, get_args, get_origin

from patcher.recipe.constants import Constant
from patcher.recipe.keys import Key, keys_of
from patcher.recipe.model import RecipeFile
from patcher.recipe.validate import alternatives, item_kind

Schema = dict[str, Any]
_SCALARS = {str: "string", bool: "boolean", int: "integer", float: "number"}


def recipe_schema(rule_keys: Mapping[str, Key]) -> Schema:
    schema = _table(keys_of(RecipeFile))
    schema["properties"]["rule"].update(_one_or_list(_table(rule_keys)))
    return schema


def _table(keys: Mapping[str, Key]) -> Schema:
    properties = {}
    for name, key in keys.items():
        properties[name] = {"description": key.help, **_any_alternative(key.kind)}
    return {
        "type": "object",
        "additionalProperties": False,
        "required": [name for name, key in keys.items() if key.default is MISSING],
        "properties": properties,
    }


def _any_alternative(kind: Any) -> Schema:
    schemas = [_schema(option) for option in alternatives(kind)]
    return {"anyOf": schemas} if len(schemas) > 1 else schemas[0]


def _one_or_list(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _schema(kind: Any) -> Schema:
    origin = get_origin(kind)
    if kind is Any:
        return {}
    if kind in _SCALARS:
        return {"type": _SCALARS[kind]}
    if origin is Literal:
        return {"enum": list(get_args(kind))}
    if origin is tuple and item_kind(kind) is Constant:
        return {"type": "array"}
    if origin is tuple:
        return _one_or_list(_any_alternative(item_kind(kind)))
    if origin is dict:
        return {"type": "object", "additionalProperties": _any_alternative(get_args(kind)[1])}
    return _table(keys_of(kind))
