import pytest

from patcher.recipe.proofs import RECORD
from proofs.record import prove_and_record
from proofs.table import PROOFS


def as_parameter(proof):
    return pytest.param(proof, id=proof.recipe, marks=[pytest.mark.light] if proof.is_light else [])


@pytest.mark.parametrize("proof", [as_parameter(proof) for proof in PROOFS])
def test_proof(proof, folder, pytestconfig):
    if pytestconfig.getoption("no_record"):
        proof.run(folder)
    else:
        prove_and_record(proof, folder, RECORD)
