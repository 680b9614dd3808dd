"""What a run prints is short, and says each thing once."""

import json

import pytest
from helpers import check, patcher, write


def test_like_messages_are_printed_once():
    write({f"{number}.sh": "trtexec --uff=m.uff\n" for number in range(7)})
    said = patcher("apply", "trt10", "-q", ".").stderr.splitlines()
    assert said[0].startswith("0.sh:1: unresolved: --uff")
    assert said[1:] == ["  the same at 1.sh:1, 2.sh:1, 3.sh:1, 4.sh:1 and 2 more (7 places)"]
    files = json.loads(patcher("apply", "trt10", "--format", "json", ".").stdout)["files"]
    assert [len(file["messages"]) for file in files] == [1] * 7


def test_a_line_in_the_text_does_not_part_them():
    write({"a.sh": "A=$(f)\nncc-tflite --num-mdla $A\nB=$(f)\nncc-tflite --num-mdla $B\n"})
    assert "the same at a.sh:4 (2 places)" in patcher("apply", "g520", "a.sh").stderr


def test_one_rewritten_line_is_one_edit():
    head = "import tensorrt as trt\nc = trt.Builder(log).create_builder_config()\n"
    write({"a.py": head + "c.max_workspace_size = 64\n"})
    result = patcher("apply", "trt10", "--format", "json", "a.py")
    [edit] = json.loads(result.stdout)["files"][0]["edits"]
    assert (edit["old"], edit["new"][-6:]) == ("max_workspace_size = 64", "E, 64)")
    assert "(1 edit)" in result.stderr


def test_a_line_that_several_rules_change_is_one_edit():
    write({"a.sh": "trtexec --workspace=1MB --buildOnly\ntrtexec --buildOnly\n"})
    assert "(2 edits)" in patcher("apply", "trt10", "a.sh").stderr


def test_words_that_may_be_a_flag_that_is_gone():
    check('trtexec «--workspace=|--memPoolSize=workspace:»1 "$@"\n', recipe="trt10")
    check('trtexec --memPoolSize=workspace:1 "$@"\n', "1 warning: any flag", recipe="trt10")


def test_a_value_that_was_just_mended_is_not_called_unchecked():
    check("trtexec «--workspace=|--memPoolSize=workspace:»$1\n", recipe="trt10")


@pytest.mark.parametrize(
    "use", ["ncc-tflite --arch=$A -o $A.dla", "mkdir -p out/$A", "make > log_$A.txt"]
)
def test_a_files_name_is_no_reason_to_warn(use):
    check(f"A=FIX\nncc-tflite --arch=$A\n{use}\n")


def test_a_long_list_of_what_it_looked_for_is_summarised():
    write({"a.sh": "true\n"})
    [line] = [
        each for each in patcher("apply", "trt10", ".").stderr.split("\n") if "looked" in each
    ]
    assert "`patcher show trt10`" in line and len(line) < 120


@pytest.mark.parametrize(
    ("recipe", "script", "shown", "not_shown"),
    [
        ("trt10", "trtexec --buildOnly", "8.6", "8.4"),
        ("g520", "ncc-tflite --arch=mdla3.0", "Neuron_SDK", "L1"),
        ("g700", "ncc-tflite --arch=mdla5.3", "transformer", "Neuron_SDK"),
        ("g700", "ncc-tflite --arch=mdla5.3", "transformer", "L1"),
        ("g700", "ncc-tflite --arch=mdla5.3 --l1-size-kb=1", "L1", "Neuron_SDK"),
    ],
)
def test_a_note_is_shown_only_where_it_applies(recipe, script, shown, not_shown):
    write({"a.sh": script + "\n"})
    said = patcher("apply", recipe, "a.sh").stderr
    assert shown in said and not_shown not in said
