"""A small example for a learnt recipe."""

import os
from collections.abc import Sequence

from patcher.batch.examples import failures
from patcher.errors import PatcherError
from patcher.learn.guesses import LearntRule, Sample
from patcher.learn.hand_fix import HandFix, document
from patcher.learn.replay import StartFile, loaded, replay
from patcher.learn.writing import can_be_written, recipe_text

_SHORT_FILE = 6  # lines
_LONGEST_FILE = 40
_MOST_LINES = 12
_MOST_TRIED_ALONE = 5

ExampleTable = dict[str, str]


def examples_for(
    rules: Sequence[LearntRule], fix: HandFix, samples: Sequence[Sample]
) -> list[ExampleTable]:
    """The user's own file if it is short, and else lines that are made to show each rule."""
    own = {os.path.basename(path): document(path, fix.old).source.text for path in fix.old}
    choices = [_of_samples(samples)]
    choices += [_of_samples([sample]) for sample in samples[:_MOST_TRIED_ALONE]]
    choices.append(_short_ones(own, _LONGEST_FILE))
    if len(fix.old) == 1:
        choices.insert(0, _short_ones(own, _SHORT_FILE))
    for texts in choices:
        examples = list(filter(None, [_example(rules, *each) for each in texts.items()]))
        if examples:
            return examples
    return []


def _short_ones(texts: dict[str, str], most_lines: int) -> dict[str, str]:
    short = [name for name, text in texts.items() if text.count("\n") <= most_lines]
    return {name: texts[name] for name in short[:1]}


def _of_samples(samples: Sequence[Sample]) -> dict[str, str]:
    lines: dict[str, dict[str, None]] = {}
    for sample in samples:
        so_far = lines.setdefault(sample.file, {})
        is_code = sample.file.endswith((".sh", ".py"))
        if not so_far or (is_code and len(so_far) < _MOST_LINES):
            so_far.update(dict.fromkeys(sample.lines))
    texts = {}
    for name, each in lines.items():
        imports_first = sorted(each, key=lambda line: not line.startswith(("import ", "from ")))
        texts[name] = "\n".join(imports_first) + "\n"
    return texts


def _example(rules: Sequence[LearntRule], name: str, before: str) -> ExampleTable | None:
    """Only one that `patcher test` passes, and that shows a change."""
    if not can_be_written([name, before]):
        return None
    contents = {name: before.encode()}
    try:
        changed = replay(
            recipe_text(rules), HandFix(is_on_disk=False), contents, [StartFile(name, True)]
        )
    except PatcherError:
        return None
    if name not in changed:
        return None
    texts = [before, changed[name].decode(errors="replace")]
    if all(text.count("\n") == 1 for text in texts):
        texts = [text.rstrip("\n") for text in texts]
    example = {"file": name, "before": texts[0], "after": texts[1]}
    if name.lower().endswith(".sh"):
        del example["file"]
    return None if any(failures(loaded(recipe_text(rules, [example])))) else example
