"""Where recipes and tool descriptions are found."""

import os
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from patcher.errors import PatcherError, suggestion
from patcher.recipe.keys import Invalid
from patcher.recipe.model import RecipeFile, Tool
from patcher.recipe.validate import located, parse

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# A wheel has the folder inside the package; a checkout has it beside the package.
FOLDER = os.path.join(_PACKAGE, "recipes")
if not os.path.isdir(FOLDER):
    FOLDER = os.path.join(os.path.dirname(_PACKAGE), "recipes")


class LoadedRecipe(NamedTuple):
    name: str  # as the user gives it
    path: str
    text: str
    file: RecipeFile

    def error(self, invalid: Invalid) -> PatcherError:
        return located(invalid, self.text, self.path)


def _names_in(folder: str) -> list[str]:
    files = [name for name in os.listdir(folder) if name.endswith(".toml")]
    return sorted(name.removesuffix(".toml") for name in files)


@cache
def built_in_groups() -> dict[str, str]:
    """The folder of each built-in recipe, by its name. That is its vendor or its family."""
    groups = {}
    for group in sorted(os.listdir(FOLDER)):
        folder = os.path.join(FOLDER, group)
        if group != "tools" and os.path.isdir(folder):
            groups.update(dict.fromkeys(_names_in(folder), group))
    return groups


def built_in_names() -> list[str]:
    return sorted(built_in_groups())


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read()
    except OSError as error:
        raise PatcherError(
            f"cannot read the recipe: {error.strerror}. Check the path.", path
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PatcherError("a recipe must be UTF-8. Save it as that.", path, line) from None


def find(name: str, folder: str = "") -> LoadedRecipe:
    """A built-in recipe by its name, or a file by its path from the folder."""
    if name.lower().endswith(".toml"):
        path = os.path.normpath(os.path.join(folder, name))
    elif name.lower() in built_in_groups():
        name = name.lower()
        path = os.path.join(FOLDER, built_in_groups()[name], f"{name}.toml")
    else:
        hint = suggestion(name.lower(), built_in_names())
        if os.path.exists(name):
            hint = " The recipe comes first, then the files."
        raise PatcherError(
            f"there is no recipe '{name}'.{hint} `patcher list` shows the built-in ones; "
            "the name of your own ends in .toml."
        )
    text = _read(path)
    return LoadedRecipe(name, path, text, parse(RecipeFile, text, path))


@cache
def _tool(name: str) -> Tool:
    path = os.path.join(FOLDER, "tools", f"{name}.toml")
    return parse(Tool, _read(path), path)


class _DescribedTools(Mapping[str, Tool]):
    """Each is read when it is asked for, so that a run pays only for its recipe's tools."""

    def __init__(self, own: Mapping[str, Tool]) -> None:
        self._own = own
        self._names = dict.fromkeys([*_names_in(os.path.join(FOLDER, "tools")), *own])

    def __getitem__(self, name: str) -> Tool:
        if name not in self._names:
            raise KeyError(name)
        return self._own[name] if name in self._own else _tool(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def described_tools(own: Mapping[str, Tool] | None = None) -> Mapping[str, Tool]:
    """The built-in descriptions. A recipe's own replace those of their name."""
    return _DescribedTools(own or {})
