"""Runs a recipe's examples, in memory."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from patcher.batch.results import Outcome
from patcher.diagnose.matches import pattern_of
from patcher.engine.job import Engine
from patcher.errors import PatcherError
from patcher.recipe.catalogue import Entry
from patcher.recipe.model import Example
from patcher.recipe.resolve import resolve


class Failure(NamedTuple):
    text: str
    expected: str = ""
    actual: str = ""


def run_example(entry: Entry, example: Example, script: str | None = None) -> Outcome:
    """What the recipe makes of the example's text, or of another in its place."""
    engine = Engine(resolve(entry, {name: str(value) for name, value in example.set.items()}))
    text, name = example.before if script is None else script, example.file

    def read(path: str) -> tuple[str, bytes] | None:
        return (name, text.encode()) if path == name else None

    result = engine.mend([name], read, lambda path: True)
    return Outcome(name, result.findings, result.changes.get(name, []), text)


def check_example(entry: Entry, example: Example) -> Failure | None:
    expected = example.before if example.after is None else example.after
    try:
        outcome = run_example(entry, example)
        actual = outcome.new.decode()
        again = run_example(entry, example, actual).new.decode()
    except PatcherError as error:
        return Failure(error.text)
    said = " ".join(finding.text for finding in outcome.findings)
    if actual != expected:
        return Failure(f"the result is not the expected text. {said}".strip(), expected, actual)
    if again != actual:
        return Failure("a second run changes the result.", actual, again)
    if example.says not in said:
        return Failure(f"no message says {example.says!r}. {said}".strip())
    if outcome.has("unresolved") and not example.says:
        return Failure(f"work remains; if that is meant, add `says`. {said}")
    return None


def failures(entry: Entry) -> Iterator[tuple[str, Failure]]:
    """Each example or signature that does not hold, by name."""
    for number, example in enumerate(entry.file.example, 1):
        if failure := check_example(entry, example):
            yield f"example {number}", failure
    for number, signature in enumerate(entry.file.signature, 1):
        if not re.search(pattern_of(signature), signature.line):
            yield f"signature {number}", Failure("the pattern does not match its own line.")
