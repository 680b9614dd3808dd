"""From a recipe's file to what a run needs: includes, parameters and tools resolved."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

from patcher.errors import PatcherError, suggestion
from patcher.recipe.catalogue import Entry, described_tools, find
from patcher.recipe.model import Chips, Param, Recipe, Rule, Tool
from patcher.recipe.rules import action_of, check_code
from patcher.recipe.templates import fill, placeholders
from patcher.recipe.validate import Invalid, Trail, keys_of, located

_MOST_INCLUDES = 100


def with_includes(entry: Entry) -> list[Entry]:
    """The recipe, then all that it includes, each once."""
    found: dict[str, Entry] = {}

    def visit(entry: Entry, chain: tuple[str, ...]) -> None:
        path = os.path.realpath(entry.path)
        if path in found:
            return
        found[path] = entry
        for name in entry.file.include:
            try:
                included = find(name, os.path.dirname(entry.path))
            except PatcherError as error:
                if error.line:
                    raise
                problem = f"'{name}': {error.text}" if error.path else error.text
                raise located(Invalid(("include",), problem), entry.text, entry.path) from None
            if os.path.realpath(included.path) in (*chain, path) or len(chain) > _MOST_INCLUDES:
                problem = f"'{name}' leads back to this recipe. Remove one of the includes."
                raise located(Invalid(("include",), problem), entry.text, entry.path)
            visit(included, (*chain, path))

    visit(entry, ())
    return list(found.values())


def resolve(entry: Entry, settings: Mapping[str, str] | None) -> Recipe:
    """Without settings, a parameter that has no default is left as {name}, for display."""
    entries = with_includes(entry)
    params: dict[str, Param] = {}
    fixed: dict[str, str] = {}
    tools = dict(described_tools())
    for each in reversed(entries):
        params |= each.file.params
        fixed = {name: value for name, value in fixed.items() if name not in each.file.params}
        fixed |= {name: str(value) for name, value in each.file.fixed.items()}
        tools |= each.file.tools
    params = {name: param for name, param in params.items() if name not in fixed}
    values = fixed | _values(entry.name, params, settings)
    rules: dict[str, Rule] = {}
    notes: list[str] = []
    for each in entries:
        try:
            rules |= {r.id: r for r in _rules(each, values, tools, settings) if r.id not in rules}
            notes += _filled(each.file.notes, values, ("notes",))
        except Invalid as error:
            raise located(error, each.text, each.path) from None
    if not rules:
        raise PatcherError("the recipe has no rules. Add a [[rule]] or an include.", entry.path)
    chips = [each.file.chips for each in entries if each.file.chips]
    labels = next((each.labels for each in chips if each.labels), ())
    try:
        labels = _filled(labels, values, ("chips",))
    except Invalid as error:
        raise located(error, entry.text, entry.path) from None
    pattern = next((each.pattern for each in chips if each.pattern), "")
    return Recipe(
        entry.name, tuple(rules.values()), params, tuple(notes), Chips(labels, pattern), tools
    )


def valid_spelling(param: Param, value: str) -> str | None:
    if not param.values:
        return value
    return next((valid for valid in param.values if valid.lower() == value.lower()), None)


def _values(
    recipe: str, params: Mapping[str, Param], settings: Mapping[str, str] | None
) -> dict[str, str]:
    for name in sorted((settings or {}).keys() - params.keys()):
        known = f"It has: {', '.join(params)}." if params else "It has none: leave out --set."
        raise PatcherError(f"{recipe} has no parameter '{name}'.{suggestion(name, params)} {known}")
    values = {}
    for name, param in params.items():
        given = (settings or {}).get(name, param.default)
        choices = f" It is one of: {', '.join(param.values)}." if param.values else ""
        if given is None and settings is not None:
            raise PatcherError(
                f"{recipe} needs --set {name}=VALUE. {param.help.rstrip('.')}.{choices}"
            )
        value = f"{{{name}}}" if given is None else valid_spelling(param, str(given))
        if value is None:
            raise PatcherError(f"'{given}' is not a valid {name} for {recipe}.{choices}")
        values[name] = value
    return values


def _rules(
    entry: Entry, values: dict[str, str], tools: Mapping[str, Tool], settings: object
) -> Iterator[Rule]:
    ids = set()
    for index, written in enumerate(entry.file.rule):
        trail = ("rule", index)
        if written.id in ids:
            raise Invalid((*trail, "id"), f"'{written.id}' is used twice. Give each rule its own.")
        ids.add(written.id)
        action_of(written, trail)
        # The parameters in `before` are code's, and are quoted when it is known where they stand.
        rule = replace(_filled(written, values, trail), before=written.before)
        action = action_of(rule, trail)
        if settings is not None:
            check_code(rule, trail)
        programs = [command.split()[0] for command in rule.command]
        tool = merged_tool([tool_named(name, tools) for name in programs])
        yield replace(rule, action=action, tool=tool, release=entry.file.release, params=values)


def tool_named(name: str, tools: Mapping[str, Tool]) -> Tool:
    if name in tools:
        return replace(tools[name], programs=tools[name].programs or (name,))
    described = (t for t in tools.values() if any(fnmatchcase(name, glob) for glob in t.programs))
    return replace(next(described, Tool()), programs=(name,))


def merged_tool(tools: list[Tool]) -> Tool:
    return Tool(
        tuple(program for tool in tools for program in tool.programs),
        tuple(variable for tool in tools for variable in tool.variables),
        any(tool.general_purpose for tool in tools),
        {name: flag for tool in tools for name, flag in tool.flags.items()},
    )


def _filled(value: Any, values: Mapping[str, str], trail: Trail) -> Any:
    if isinstance(value, str):
        for name in placeholders(value):
            if name not in values:
                raise Invalid(
                    trail,
                    f"{{{name}}} is not a parameter.{suggestion(name, values)} "
                    f"Add [params.{name}], or write {{{{{name}}}}} for plain braces.",
                )
        return fill(value, values)
    if isinstance(value, tuple):
        return tuple(_filled(each, values, trail) for each in value)
    if isinstance(value, dict):
        return {_filled(k, values, trail): _filled(v, values, trail) for k, v in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        changes = {
            key.name: _filled(getattr(value, key.name), values, (*trail, name))
            for name, key in keys_of(value).items()
            if not key.metadata.get("regex")
        }
        return replace(value, **changes)
    return value
