"""`A,B` on the command line: which recipes those are, and which settings each one gets."""

import os
from collections.abc import Mapping, Sequence

from patcher.errors import PatcherError, suggestion
from patcher.recipe.catalogue import LoadedRecipe, find
from patcher.recipe.resolve import resolve
from patcher.rules.compile import compile_recipe
from patcher.rules.rule import Recipe


def recipes_in(text: str, settings: Mapping[str, str]) -> list[Recipe]:
    loaded = _found(text)
    if len(loaded) == 1:
        return [compile_recipe(loaded[0], settings)]
    params = [resolve(each, None).params for each in loaded]
    _check_settings(settings, sorted(set().union(*params)))
    recipes = []
    for each, names in zip(loaded, params, strict=True):
        own = {name: value for name, value in settings.items() if name in names}
        recipes.append(compile_recipe(each, own))
    return recipes


def _found(text: str) -> list[LoadedRecipe]:
    by_path: dict[str, LoadedRecipe] = {}
    for name in _names_in(text):
        if not name:
            raise PatcherError(
                f"a name is missing in '{text}'. Write the recipes as A,B with no blank between."
            )
        recipe = find(name)
        if by_path.setdefault(os.path.realpath(recipe.path), recipe) is not recipe:
            raise PatcherError(f"'{text}' has {recipe.name} twice. Name each recipe once.")
    return list(by_path.values())


def _names_in(text: str) -> list[str]:
    """A comma in the path of a recipe that exists parts nothing."""
    parts = text.split(",")
    names = []
    while parts:
        count = len(parts)
        while count > 1 and not _is_a_file(",".join(parts[:count])):
            count -= 1
        name = ",".join(parts[:count])
        names.append(name if _is_a_file(name) else name.strip())
        parts = parts[count:]
    return names


def _is_a_file(name: str) -> bool:
    return name.lower().endswith(".toml") and os.path.lexists(name)


def _check_settings(settings: Mapping[str, str], known: Sequence[str]) -> None:
    for name in sorted(settings):
        if name not in known:
            theirs = f"They have: {', '.join(known)}." if known else "Leave out --set."
            hint = suggestion(name, known)
            raise PatcherError(f"none of these recipes has a parameter '{name}'.{hint} {theirs}")
