"""What the built-in recipes were proven on, from the record that `make prove` writes."""

import os
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from patcher.recipe.catalogue import FOLDER, LoadedRecipe
from patcher.recipe.keys import key
from patcher.recipe.validate import parse

RECORD = os.path.join(FOLDER, "proofs.toml")


class Extent(NamedTuple):
    title: str
    meaning: str


EXTENTS = {
    "whole-way": Extent(
        "the whole way",
        "a script failed with the real error, `diagnose` named the recipe, and the script ran "
        "after `apply`",
    ),
    "builds": Extent(
        "the compiler builds",
        "after `apply`, the real compiler built for the new chip; no board ran the model",
    ),
    "names": Extent(
        "names only",
        "the recipe's Python names were compared with those of the real package; no model ran",
    ),
    "error": Extent(
        "error only",
        "`diagnose` named the recipe for the real error; the mended script was not run",
    ),
}


@dataclass(eq=False, repr=False)
class PassedProof:
    extent: Literal["whole-way", "builds", "names", "error"] = key("How far the proof goes")
    packages: dict[str, str] = key("The version of each package that it ran on")

    def in_words(self) -> str:
        packages = " and ".join(f"{name} {version}" for name, version in self.packages.items())
        return f"{EXTENTS[self.extent].title}, on {packages}"


@dataclass(eq=False, repr=False)
class ProofRecord:
    proven: dict[str, PassedProof] = key("The proofs that passed, by their recipe", {})


def read_record(path: str) -> dict[str, PassedProof]:
    with open(path, encoding="utf-8") as file:
        return parse(ProofRecord, file.read(), path).proven


@cache
def _built_in_record() -> dict[str, PassedProof]:
    return read_record(RECORD)


def proof_of(recipe: LoadedRecipe) -> PassedProof | None:
    # The name of a user's own recipe ends in .toml, so it is never in the record.
    return _built_in_record().get(recipe.name)
