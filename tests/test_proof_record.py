"""The record of the proofs, and what is said of it. The proofs themselves are in proofs/."""

import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from click.testing import CliRunner
from helpers import ROOT
from proofs import environments
from proofs.environments import PINS, pinned
from proofs.proof import SCRIPTS
from proofs.record import prove_and_record, set_entry
from proofs.script_proofs import WholeWay
from proofs.table import PROOFS

from patcher.cli import main
from patcher.recipe.catalogue import built_in_names
from patcher.recipe.keys import keys_of
from patcher.recipe.proofs import EXTENTS, RECORD, PassedProof, read_record

PROVEN = read_record(RECORD)


def shown(recipe):
    result = CliRunner().invoke(main, ["show", recipe])
    assert result.exit_code == 0
    return result.output


@pytest.mark.parametrize("recipe", PROVEN)
def test_the_record_agrees_with_the_pins(recipe):
    (proof,) = [proof for proof in PROOFS if proof.recipe == recipe]
    pins = pinned(proof.pins)
    expected = (proof.extent, {name: pins[name] for name in proof.packages})
    assert (PROVEN[recipe].extent, PROVEN[recipe].packages) == expected, "run `make prove`"


def test_each_proof_has_its_recipe_and_its_files():
    used_pins = set()
    for proof in PROOFS:
        assert proof.recipe in built_in_names()
        used_pins |= {proof.pins, getattr(proof, "old_pins", "")}
        for script in getattr(proof, "scripts", []):
            assert (SCRIPTS / proof.recipe / script.name).is_file()
            used_pins |= {script.pins, script.other_pins}
    assert used_pins - {""} == {path.stem for path in PINS.iterdir()}


def test_each_extent_has_its_words():
    assert list(get_args(keys_of(PassedProof)["extent"].kind)) == list(EXTENTS)


@pytest.fixture
def one_proof(monkeypatch):
    record = {"g520": PassedProof("names", {"kit": "1.2"})}
    monkeypatch.setattr("patcher.recipe.proofs._built_in_record", lambda: record)


def test_show_speaks_only_of_a_recorded_proof(one_proof):
    assert "Proven: names only, on kit 1.2 (" in shown("g520")
    assert "Proven" not in shown("cmake-4")


def test_an_own_recipe_does_not_inherit_the_proof_of_its_name(one_proof):
    Path("g520.toml").write_text('summary = "Mine"\ninclude = ["g520"]\n')
    assert "Proven" not in shown("g520.toml")


def test_a_proof_that_cannot_be_installed_fails_and_loses_its_entry(folder, monkeypatch):
    monkeypatch.setattr(environments, "PINS", folder)
    monkeypatch.setattr(environments, "CACHE", folder / "cache")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    Path("kit.txt").write_text("no-such-kit==1.0\n")
    Path("record.toml").touch()
    for recipe in ("failing", "other"):
        set_entry("record.toml", recipe, PassedProof("whole-way", {"kit": "1.0"}))

    with pytest.raises(RuntimeError, match="not run"):
        prove_and_record(WholeWay("failing", "kit", ["kit"], []), folder, "record.toml")
    assert list(read_record("record.toml")) == ["other"]
    assert not (folder / "cache/kit/installed.txt").exists()


def test_the_proofs_are_collected_only_when_named():
    def collected(*paths):
        # Other tests' files are passed over, which saves the time of importing them.
        options = ["--collect-only", "-q", "-o", "python_files=test_proofs.py"]
        command = [sys.executable, "-m", "pytest", *options, *paths]
        output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
        return output.count("::test_proof[")

    assert (collected(), collected("tests/proofs")) == (0, len(PROOFS))
