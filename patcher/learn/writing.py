"""Rules as the text of a recipe."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit
from tomlkit.items import Item, Table

from patcher.learn.guesses import LearntRule
from patcher.learn.wording import id_for, reason_for, summary_of
from patcher.recipe.templates import without_parameters

_NOT_IN_TOML = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_WIDEST_INLINE_TABLE = 80
_SIGNATURE = """\
TODO: give the error line, so that `patcher diagnose --recipe` knows it.
[[signature]]
line = ""
cause = \"\""""


def can_be_written(value: object) -> bool:
    """TOML is Unicode, and a script need not be. A NUL also stands for what is not known."""
    if isinstance(value, LearntRule):
        return can_be_written(value.table())
    if isinstance(value, dict):
        return can_be_written([*value, *value.values()])
    if isinstance(value, list | tuple):
        return all(map(can_be_written, value))
    return not isinstance(value, str) or not _NOT_IN_TOML.search(value)


def recipe_text(rules: Sequence[LearntRule], examples: Sequence[Mapping[str, str]] = ()) -> str:
    recipe = tomlkit.document()
    recipe["summary"] = _marked(summary_of(rules), "say which board or release this is for")

    tools = tomlkit.table(is_super_table=True)
    for rule in rules:
        if rule.variable and rule.variable.lower() not in tools:
            tools[rule.variable.lower()] = _tool_held_by(rule.variable)
    if tools:
        recipe["tools"] = tools

    recipe["rule"] = tomlkit.aot()
    ids: set[str] = set()
    for rule in rules:
        recipe.append("rule", _array_of(_rule_table(rule, id_for(rule, ids))))
    for example in examples:
        table = tomlkit.table()
        table.update({name: _item(text) for name, text in example.items()})
        recipe.append("example", _array_of(table))
    recipe.add(tomlkit.nl())
    for line in _SIGNATURE.splitlines():
        recipe.add(tomlkit.comment(line))
    return tomlkit.dumps(recipe)


def _array_of(table: Table) -> Item:
    array = tomlkit.aot()
    array.append(table)
    return array


def _tool_held_by(variable: str) -> Table:
    table = tomlkit.table()
    table["programs"] = _marked(variable.lower(), f"name the program that ${variable} holds")
    table["variables"] = _item(variable)
    return table


def _rule_table(rule: LearntRule, name: str) -> Table:
    table = tomlkit.table()
    table["id"] = name
    table["why"] = _marked(without_parameters(reason_for(rule)), "give the reason")
    long_tables = {}
    for key, raw in rule.table().items():
        value = _as_text_only(raw)
        item = _marked(value, rule.to_do[key]) if key in rule.to_do else _item(value)
        is_long = isinstance(value, dict) and len(item.as_string()) > _WIDEST_INLINE_TABLE
        if is_long and len(value) > 1 and key not in rule.to_do:
            long_tables[key] = {old: _item(new) for old, new in value.items()}
        else:
            table[key] = item
    table.update(long_tables)
    return table


def _as_text_only(value: Any) -> Any:
    if isinstance(value, dict):
        return {_as_text_only(key): _as_text_only(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_text_only, value))
    return without_parameters(value) if isinstance(value, str) else value


def _marked(value: Any, to_do: str) -> Item:
    item = _item(value)
    item.comment(f"TODO: {to_do}")
    item.trivia.comment_ws = "  "
    return item


def _item(value: Any) -> Item:
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update({key: _item(each) for key, each in value.items()})
        return tomlkit.value(f"{{ {inline.as_string()[1:-1]} }}")  # as people space it
    if not isinstance(value, str):
        item: Item = tomlkit.item(value)
        return item
    needs_no_escapes = bool(re.search(r'["\\]', value)) and "'" not in value
    item = tomlkit.string(value, literal=needs_no_escapes, multiline="\n" in value)
    if "\n" in value and not value.startswith("\n"):  # TOML drops a line break after the quotes
        written = item.as_string()
        return tomlkit.value(f"{written[:3]}\n{written[3:]}")
    return item
