"""Keeps the record in step with the proofs that run."""

import os
from pathlib import Path

from patcher.recipe.proofs import read_record

_HEAD = "# Written by `make prove`, from the proofs that passed. See docs/proofs.md.\n"


def set_entry(path, recipe, passed):
    """None drops the recipe's entry. Those of other recipes stay."""
    entries = read_record(path) | {recipe: passed}
    text = _HEAD
    for name, entry in sorted(entries.items()):
        if entry:
            packages = ", ".join(f'{each} = "{entry.packages[each]}"' for each in entry.packages)
            text += f'\n[proven.{name}]\nextent = "{entry.extent}"\npackages = {{ {packages} }}\n'
    draft = Path(f"{path}.{os.getpid()}")
    draft.write_text(text)
    draft.replace(path)


def prove_and_record(proof, folder, path):
    try:
        passed = proof.run(folder)
    except Exception:
        set_entry(path, proof.recipe, None)
        raise
    set_entry(path, proof.recipe, passed)
