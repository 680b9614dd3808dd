"""What a recipe comes to with its includes and its parameters."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from patcher.errors import PatcherError
from patcher.recipe.catalogue import LoadedRecipe, described_tools, find
from patcher.recipe.keys import Invalid, Strings, Trail
from patcher.recipe.model import Chips, Note, Param, ParamValue, Tool
from patcher.recipe.params import ParamValues, arguments, check_fixed, check_param
from patcher.recipe.templates import fill_all, names_in

_MOST_INCLUDES = 100


class Included(NamedTuple):
    recipe: LoadedRecipe
    includers: tuple[LoadedRecipe, ...]  # the nearest first


class ResolvedRecipe(NamedTuple):
    files: list[Included]  # the recipe, then all that it includes, each once
    params: dict[str, Param]  # those that --set can give
    arguments: ParamValues  # for those, for the fixed ones, and for what their values bring
    notes: list[Note]
    chips: Chips
    tools: Mapping[str, Tool]


def resolve(recipe: LoadedRecipe, settings: Mapping[str, str] | None) -> ResolvedRecipe:
    """Without settings, a parameter that has no default is left as {name}, for display."""
    found: dict[str, Included] = {}
    _add_with_includes(Included(recipe, ()), (), found)
    files = [each.recipe for each in found.values()]

    params: dict[str, Param] = {}
    fixed: dict[str, ParamValue] = {}
    own_tools: dict[str, Tool] = {}
    for each in reversed(files):  # a recipe has the last word over what it includes
        _check_params(each, params)
        own_tools.update(each.file.tools)
        params.update(each.file.params)
        for name in each.file.params:
            fixed.pop(name, None)
        for name, value in each.file.fixed.items():
            fixed[name] = value if isinstance(value, tuple) else str(value)
    given = arguments(recipe.name, params, fixed, settings)
    settable = {name: param for name, param in params.items() if name not in fixed}
    _check_migration(recipe, settable)

    notes = []
    for each in files:
        notes += _notes(each, given)
    tools = described_tools(own_tools)
    return ResolvedRecipe([*found.values()], settable, given, notes, _chips(files, given), tools)


def _check_params(recipe: LoadedRecipe, included: Mapping[str, Param]) -> None:
    try:
        for name, param in recipe.file.params.items():
            check_param(param, ("params", name))
        for name, value in recipe.file.fixed.items():
            if name in included:
                check_fixed(included[name], value, ("fixed", name))
    except Invalid as error:
        raise recipe.error(error) from None


def _check_migration(recipe: LoadedRecipe, params: Mapping[str, Param]) -> None:
    for name, param in params.items():
        if recipe.file.migration and param.is_required:
            problem = f"`patcher scan` has no value for the parameter '{name}'. Give it a default."
            raise recipe.error(Invalid(("migration",), problem))


def _add_with_includes(
    file: Included, outer_paths: Sequence[str], found: dict[str, Included]
) -> None:
    recipe = file.recipe
    path = os.path.realpath(recipe.path)
    if path in found:
        return
    found[path] = file
    chain = [*outer_paths, path]
    for name in recipe.file.include:
        included = _find_included(recipe, name)
        if os.path.realpath(included.path) in chain or len(outer_paths) > _MOST_INCLUDES:
            problem = f"'{name}' leads back to this recipe. Remove one of the includes."
            raise recipe.error(Invalid(("include",), problem))
        _add_with_includes(Included(included, (recipe, *file.includers)), chain, found)


def _find_included(recipe: LoadedRecipe, name: str) -> LoadedRecipe:
    try:
        return find(name, os.path.dirname(recipe.path))
    except PatcherError as error:
        if error.line:  # the fault is inside the included file
            raise
        problem = f"'{name}': {error.text}" if error.path else error.text
        raise recipe.error(Invalid(("include",), problem)) from None


def _filled(recipe: LoadedRecipe, texts: Strings, given: ParamValues, trail: Trail) -> Strings:
    known = tuple(text for text in texts if given.left_out.isdisjoint(names_in(text)))
    try:
        return tuple(fill_all(known, given.values, trail))
    except Invalid as error:
        raise recipe.error(error) from None


def _notes(recipe: LoadedRecipe, given: ParamValues) -> list[Note]:
    notes = []
    for written in recipe.file.notes:
        note = Note(written) if isinstance(written, str) else written
        try:
            is_on = given.allow(note.only_for, note.not_for, ("notes",))
            if is_on and given.left_out.isdisjoint(names_in(note.text)):
                notes.append(fill_all(note, given.values, ("notes",)))
        except Invalid as error:
            raise recipe.error(error) from None
    return notes


def _chips(files: Sequence[LoadedRecipe], given: ParamValues) -> Chips:
    """The first labels, and the first pattern, that any of the files has."""
    labels: Strings = ()
    pattern = ""
    several_boards = False
    for each in files:
        if each.file.chips and not labels:
            labels = _filled(each, each.file.chips.labels, given, ("chips",))
            several_boards = each.file.chips.several_boards
        if each.file.chips:
            pattern = pattern or each.file.chips.pattern
    return Chips(labels, pattern, several_boards)
