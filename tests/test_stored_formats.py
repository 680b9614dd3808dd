"""What users stored with an earlier release still opens."""

import json
from pathlib import Path

from helpers import ROOT, patcher, tree, write
from platformdirs import user_state_path

FORMATS = ROOT / "fixtures/formats"


def test_a_recipe_in_format_1():
    result = patcher("test", FORMATS / "recipe-1.toml")
    assert result.exit_code == 0, result.output
    assert "5 examples" in result.output


def test_an_undo_record_in_format_1():
    record = (FORMATS / "undo-1.run").read_bytes()
    from_here = record.replace(b'"/kit"', json.dumps(str(Path.cwd())).encode())
    write({user_state_path("patcher") / "undo/0000000001.run": from_here})
    write({"a.sh": b"ncc-tflite --arch=tflite_cpu # \xb1\xe0\r\n"})
    write({"sub/b.sh": "A=tflite_cpu\nncc-tflite --arch=$A\n"})
    assert patcher("undo").exit_code == 0
    assert tree() == {
        "a.sh": b"ncc-tflite --arch=mvpu2.5 # \xb1\xe0\r\n",
        "sub/b.sh": b"A=mvpu2.5\nncc-tflite --arch=$A\n",
    }
