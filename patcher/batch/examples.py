"""Runs a recipe's examples, in memory."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from patcher.batch.results import FileResult
from patcher.engine.mending import Engine, RunSetting
from patcher.errors import PatcherError
from patcher.recipe.catalogue import LoadedRecipe
from patcher.recipe.model import Example
from patcher.rules.compile import compile_recipe


class Failure(NamedTuple):
    text: str
    expected: str = ""
    actual: str = ""


def failures(recipe: LoadedRecipe) -> Iterator[tuple[str, Failure]]:
    """Each example or signature that does not hold, by name."""
    for number, example in enumerate(recipe.file.example, 1):
        failure = _check(recipe, example)
        if failure:
            yield f"example {number}", failure
    for number, signature in enumerate(recipe.file.signature, 1):
        if not re.search(signature.regex, signature.line):
            yield f"signature {number}", Failure("the pattern does not match its own line.")


def _check(recipe: LoadedRecipe, example: Example) -> Failure | None:
    expected = example.before if example.after is None else example.after
    settings = {name: str(value) for name, value in example.set.items()}
    try:
        engine = Engine(compile_recipe(recipe, settings))
        result = _mend(engine, example.file, example.before)
        actual = result.new.decode()
        again = _mend(engine, example.file, actual).new.decode()
    except PatcherError as error:
        return Failure(error.text)

    said = " ".join(finding.text for finding in result.findings)
    if actual != expected:
        return Failure(f"the result is not the expected text. {said}".strip(), expected, actual)
    if again != actual:
        return Failure("a second run changes the result.", actual, again)
    if example.says not in said:
        return Failure(f"no message says {example.says!r}. {said}".strip())
    if result.has("unresolved") and not example.says:
        return Failure(f"work remains; if that is meant, add `says`. {said}")
    return None


def _mend(engine: Engine, name: str, text: str) -> FileResult:
    def read(path: str) -> tuple[str, bytes] | None:
        return (name, text.encode()) if path == name else None

    mended = engine.mend([name], read, RunSetting(is_named=lambda path: True))
    return FileResult(name, mended.findings, mended.changes.get(name, []), text)
