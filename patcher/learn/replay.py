"""Runs a recipe on the files of a fix, in memory."""

from collections.abc import Sequence
from typing import NamedTuple

from patcher.batch.results import FileResult
from patcher.engine.mending import Engine, RunSetting
from patcher.learn.hand_fix import Contents, HandFix, document
from patcher.learn.regions import ComparedText, regions
from patcher.recipe.catalogue import LoadedRecipe
from patcher.recipe.model import RecipeFile
from patcher.recipe.validate import parse
from patcher.rules.compile import compile_recipe
from patcher.text.file_kinds import with_implied_text
from patcher.text.notebooks import searchable_bytes


class StartFile(NamedTuple):
    """A file to start an analysis from."""

    path: str
    reads_others: bool


def loaded(text: str) -> LoadedRecipe:
    name = "the learnt recipe"
    return LoadedRecipe(name, name, text, parse(RecipeFile, text, name))


def replay(
    recipe: str, fix: HandFix, contents: Contents, starts: Sequence[StartFile]
) -> dict[str, bytes]:
    """The files that it changes. Raises PatcherError if the recipe is not valid."""
    engine = Engine(compile_recipe(loaded(recipe), {}))
    paths = []
    for path, reads_others in starts:
        if reads_others or engine.index.file_globs or engine.index.config_globs:
            paths.append(path)
        elif engine.index.may_have_fault(engine.index.search_file(_searchable(path, contents))):
            paths.append(path)
    read = fix.reader(contents)
    setting = RunSetting(contents.__contains__, project=engine.project(read, fix.list_folder))
    mended = engine.mend(paths, read, setting)

    changed = {}
    for path, changes in mended.changes.items():
        found = mended.documents[path]
        changed[path] = FileResult(path, [], changes, found.source.text, found.encoding).new
    return changed


def _searchable(path: str, contents: Contents) -> bytes:
    return with_implied_text(path, searchable_bytes(path, contents[path]))


def regions_of(
    path: str, old: Contents, replayed: Contents, wanted: Contents
) -> list[ComparedText]:
    before = document(path, old)
    after = document(path, replayed) if path in replayed else before
    texts = before.source.text, after.source.text, document(path, wanted).source.text
    return regions(*texts, is_python=before.language == "python")
