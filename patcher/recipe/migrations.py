"""Which of the built-in migrations a project may need, going by its packages."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from patcher.recipe.catalogue import LoadedRecipe, built_in_names, find
from patcher.recipe.freeze import Installed
from patcher.recipe.keys import Invalid
from patcher.recipe.model import Migration


class Candidate(NamedTuple):
    recipe: LoadedRecipe
    migration: Migration


class Shortlist(NamedTuple):
    to_run: list[Candidate]
    # Left out, though the project may need them: only a list of packages, or a longer one, tells.
    undecided: list[Candidate]
    # Packages whose release is not known, and that were taken to call for a recipe.
    assumed: list[Installed]


def built_in_migrations() -> Iterator[Candidate]:
    for name in built_in_names():
        recipe = find(name)
        if recipe.file.migration:
            yield Candidate(recipe, recipe.file.migration)


def shortlist(packages: Sequence[Installed] | None) -> Shortlist:
    """`packages` is None if the user gave no list."""
    chosen = Shortlist([], [], [])
    for candidate in built_in_migrations():
        if packages is not None:
            _judge(candidate, packages, chosen)
        elif candidate.migration.needs_versions:
            chosen.undecided.append(candidate)
        else:
            chosen.to_run.append(candidate)
    return chosen


def _judge(candidate: Candidate, packages: Sequence[Installed], chosen: Shortlist) -> None:
    is_listed = is_needed = False
    for package, releases in _own_packages(candidate, packages):
        is_listed = True
        if not releases or (package.version and package.version in releases):
            is_needed = True
        elif not package.version:
            is_needed = True
            chosen.assumed.append(package)
    if is_needed:
        chosen.to_run.append(candidate)
    elif candidate.migration.outside_pip and not is_listed:
        chosen.undecided.append(candidate)


def _own_packages(
    candidate: Candidate, packages: Sequence[Installed]
) -> Iterator[tuple[Installed, SpecifierSet]]:
    """Each with the releases of it that need the recipe."""
    for glob, written in candidate.migration.packages.items():
        try:
            releases = SpecifierSet(written)
        except InvalidSpecifier:
            problem = 'expected releases like ">=2" or ">=1.9,<1.17", or "" for all.'
            raise candidate.recipe.error(Invalid(("migration", glob), problem)) from None
        for package in packages:
            if fnmatchcase(package.name, canonicalize_name(glob)):
                yield package, releases
