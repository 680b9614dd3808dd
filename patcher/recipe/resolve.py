"""What a recipe comes to with its includes and its parameters."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from patcher.errors import PatcherError, suggestion
from patcher.recipe.catalogue import LoadedRecipe, described_tools, find
from patcher.recipe.keys import Invalid, Strings, Trail
from patcher.recipe.model import Chips, Note, Param, Tool
from patcher.recipe.templates import fill_all

_MOST_INCLUDES = 100


class ResolvedRecipe(NamedTuple):
    files: list[LoadedRecipe]  # the recipe, then all that it includes, each once
    params: dict[str, Param]  # those that --set can give
    values: dict[str, str]  # of those, and of the fixed ones
    notes: list[Note]
    chips: Chips
    tools: dict[str, Tool]


def resolve(recipe: LoadedRecipe, settings: Mapping[str, str] | None) -> ResolvedRecipe:
    """Without settings, a parameter that has no default is left as {name}, for display."""
    found: dict[str, LoadedRecipe] = {}
    _add_with_includes(recipe, (), found)
    files = list(found.values())

    params: dict[str, Param] = {}
    fixed: dict[str, str] = {}
    tools = dict(described_tools())
    for each in reversed(files):  # a recipe has the last word over what it includes
        tools.update(each.file.tools)
        params.update(each.file.params)
        for name in each.file.params:
            fixed.pop(name, None)
        for name, value in each.file.fixed.items():
            fixed[name] = str(value)
    params = {name: param for name, param in params.items() if name not in fixed}
    values = fixed | _values(recipe.name, params, settings)

    notes = []
    for each in files:
        notes += _notes(each, values)
    return ResolvedRecipe(files, params, values, notes, _chips(files, values), tools)


def _add_with_includes(
    recipe: LoadedRecipe, includers: Sequence[str], found: dict[str, LoadedRecipe]
) -> None:
    path = os.path.realpath(recipe.path)
    if path in found:
        return
    found[path] = recipe
    chain = [*includers, path]
    for name in recipe.file.include:
        included = _find_included(recipe, name)
        if os.path.realpath(included.path) in chain or len(includers) > _MOST_INCLUDES:
            problem = f"'{name}' leads back to this recipe. Remove one of the includes."
            raise recipe.error(Invalid(("include",), problem))
        _add_with_includes(included, chain, found)


def _find_included(recipe: LoadedRecipe, name: str) -> LoadedRecipe:
    try:
        return find(name, os.path.dirname(recipe.path))
    except PatcherError as error:
        if error.line:  # the fault is inside the included file
            raise
        problem = f"'{name}': {error.text}" if error.path else error.text
        raise recipe.error(Invalid(("include",), problem)) from None


def _filled(
    recipe: LoadedRecipe, texts: Strings, values: Mapping[str, str], trail: Trail
) -> Strings:
    try:
        return tuple(fill_all(texts, values, trail))
    except Invalid as error:
        raise recipe.error(error) from None


def _notes(recipe: LoadedRecipe, values: Mapping[str, str]) -> list[Note]:
    notes = []
    for written in recipe.file.notes:
        note = Note(written) if isinstance(written, str) else written
        try:
            if applies(note.only_for, values, ("notes", "only-for")):
                notes.append(fill_all(note, values, ("notes",)))
        except Invalid as error:
            raise recipe.error(error) from None
    return notes


def applies(only_for: Mapping[str, Strings], values: Mapping[str, str], trail: Trail) -> bool:
    """A parameter that is left as {name}, for display, may have any value. Raises Invalid."""
    for name, wanted in only_for.items():
        if name not in values:
            raise Invalid(trail, f"'{name}' is not a parameter.{suggestion(name, values)}")
        if values[name] not in (*wanted, f"{{{name}}}"):
            return False
    return True


def _chips(files: Sequence[LoadedRecipe], values: Mapping[str, str]) -> Chips:
    """The first labels, and the first pattern, that any of the files has."""
    labels: Strings = ()
    pattern = ""
    for each in files:
        if each.file.chips:
            labels = labels or _filled(each, each.file.chips.labels, values, ("chips",))
            pattern = pattern or each.file.chips.pattern
    return Chips(labels, pattern)


def valid_spelling(param: Param, value: str) -> str | None:
    """A listed value may be given in any letter case."""
    if not param.values:
        return value
    for valid in param.values:
        if valid.lower() == value.lower():
            return valid
    return None


def choices_sentence(param: Param) -> str:
    return f" It is one of: {', '.join(param.values)}." if param.values else ""


def _values(
    recipe: str, params: Mapping[str, Param], settings: Mapping[str, str] | None
) -> dict[str, str]:
    given = settings or {}
    unknown = sorted(given.keys() - params.keys())
    if unknown:
        hint = suggestion(unknown[0], params)
        known = f"It has: {', '.join(params)}." if params else "It has none: leave out --set."
        raise PatcherError(f"{recipe} has no parameter '{unknown[0]}'.{hint} {known}")

    values = {}
    for name, param in params.items():
        written = given.get(name, param.default)
        if written is None and settings is None:
            values[name] = f"{{{name}}}"
        else:
            values[name] = _value(recipe, name, param, written)
    return values


def _value(recipe: str, name: str, param: Param, written: str | int | None) -> str:
    choices = choices_sentence(param)
    if written is None:
        raise PatcherError(f"{recipe} needs --set {name}=VALUE. {param.help.rstrip('.')}.{choices}")
    value = valid_spelling(param, str(written))
    if value is None:
        raise PatcherError(f"'{written}' is not a valid {name} for {recipe}.{choices}")
    return value
