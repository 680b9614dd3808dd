"""Which files a run on a folder covers, and how it is spread over processes."""

import json
import os

import pytest
from helpers import FAULTY, FIXED, patcher, shapes, spawn, tree, write
from hypothesis import strategies as st
from properties import mostly_mended


def fixed():
    return sorted(name for name, data in tree().items() if data == FIXED.encode())


def test_scripts_are_known_by_extension_or_first_line():
    write({"a.sh": FAULTY, "d/B.BASH": FAULTY, "notes.txt": FAULTY, "plain": FAULTY})
    write({"run": f"#!/usr/bin/env bash\n{FAULTY}"})
    with open("model.tflite", "wb") as model:
        model.truncate(1 << 36)
    result = patcher("apply", "g520", ".")
    os.unlink("model.tflite")
    assert fixed() == ["a.sh", "d/B.BASH"]
    assert FIXED.encode() in tree()["run"]
    assert "notes.txt:1: warning: mvpu2.5" in result.stderr
    assert "Looked at 5 files.\nPassed over 1 binary" in result.stderr


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ["a.sh", "old/keep.sh", "x/b.sh"]),
        (["--no-ignore"], ["a.sh", "build/a.sh", "old/a.sh", "old/keep.sh", "x/b.sh"]),
        (["--exclude", "x/", "--exclude", "keep.*"], ["a.sh"]),
        (["--exclude", "/a.sh", "--exclude", "kit/old"], ["x/b.sh"]),
    ],
)
def test_what_is_passed_over(options, expected):
    names = ["a.sh", "build/a.sh", "old/a.sh", "old/keep.sh", "x/b.sh", ".git/a.sh", "env/a.sh"]
    write({"outside.sh": FAULTY, ".gitignore": "kit\n", **{f"kit/{n}": FAULTY for n in names}})
    write({"kit/.gitignore": "build/\r\n", "kit/old/.gitignore": "*.sh\n!keep.sh\n"})
    write({"kit/env/pyvenv.cfg": ""})
    os.symlink("../outside.sh", "kit/link.sh")
    result = patcher("apply", "g520", *options, "kit")
    assert fixed() == [f"kit/{name}" for name in expected]
    assert "1 virtual environment, 1 symlink" in result.stderr


def test_a_sourced_file_is_written_only_inside_the_folder():
    script = ". {}\nncc-tflite --arch=$A\n"
    write({"kit/a.sh": script.format("chip.cfg"), "kit/b.sh": script.format("../chip.cfg")})
    write({"kit/chip.cfg": "A=mvpu2.5\n", "chip.cfg": "A=mvpu2.5\n"})
    result = patcher("apply", "g520", "kit")
    assert (tree()["kit/chip.cfg"], tree()["chip.cfg"]) == (b"A=tflite_cpu\n", b"A=mvpu2.5\n")
    assert result.exit_code == 1
    assert "kit/b.sh:2: unresolved" in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        ". sdk/lib.sh",
        'SDK=$(cd "$(dirname "${BASH_SOURCE[0]}")/../sdk" && pwd); LIB=$SDK/lib.sh; . "$LIB"',
        'for part in lib; do . "${0%/*}/../sdk/$part.sh"; done',
    ],
)
def test_a_script_is_not_skipped_if_it_gets_the_call_from_outside_the_folder(line):
    write({"kit/a.sh": f"N=4\n{line}\n", "sdk/lib.sh": "ncc-tflite --num-mdla=$N\n"})
    patcher("apply", "g520", "kit")
    assert tree()["kit/a.sh"].startswith(b"N=1\n")


@pytest.mark.parametrize(
    ("recipe", "code"),
    [
        ("trt10", "import tensorrt as trt\nprint(model.stride, trt.Logger())"),
        ("trt10", "print(len(engine), engine['name'], tf.lite.Optimize.DEFAULT, 'tensorrt')"),
        ("trt10", "method.execute('the bindings are missing')"),
        ("openvino-2026", "open('openvino/inference_engine/model.xml')"),
    ],
)
def test_a_program_that_only_has_a_rules_words_is_not_parsed(recipe, code):
    write({"a.py": f"{code}\nprint 'Python 2'\n"})
    assert patcher("apply", recipe, "--check", "--strict", ".").exit_code == 0


@pytest.mark.parametrize(
    ("recipe", "code"),
    [
        ("trt10", "network.add_pooling(x).stride = 2"),
        ("trt10", "context.execute(bindings  = x)"),
        ("trt10", "context.execute(**{'bindings': x})"),
        ("openvino-2026", "from openvino import inference_engine"),
        ("openvino-2026", "import os, openvino as o; o.inference_engine.IECore()"),
    ],
)
def test_a_program_that_has_them_as_code_is_parsed(recipe, code):
    write({"a.py": f"{code}\n"})
    assert "a.py:1: " in patcher("apply", recipe, "--check", ".").stderr


def test_the_output_is_the_same_for_any_number_of_jobs():
    scripts = [FAULTY, "ncc-tflite --arch=$1\n", f"{FAULTY}fi", ". env.sh\nncc-tflite --arch=$A\n"]
    write({"env.sh": "A=mvpu2.5\n", **{f"{n}.sh": scripts[n % 4] for n in range(40)}})
    one, three = (spawn("apply", "g520", "--dry-run", "--jobs", n, ".").communicate() for n in "13")
    assert one == three
    assert one[0].count(b"+++") == 11


def test_a_large_folder_is_searched_by_several_processes():
    write({f"{n % 10}/{n}.sh": "ls\n" for n in range(4000)} | {"5/env.sh": "A=mvpu2.5\n"})
    write({"0/0.sh": FAULTY, "9/9.sh": ". 5/env.sh\nncc-tflite --arch=$A\n"})
    said = spawn("apply", "genio-no-mvpu", "--jobs", "2", ".").communicate()[1]
    assert b"2 files changed (2 edits), 1 file already right. Looked at 4,001 files." in said


def test_a_worker_that_dies_fails_only_its_file():
    write({f"{n:02}.sh": FAULTY for n in range(40)})
    prelude = """if True:
        import os, patcher.batch.files as files
        read = files.read
        files.read = lambda path: os.kill(os.getpid(), 9) if path == "17.sh" else read(path)
    """
    process = spawn("apply", "g520", "--jobs", "2", ".", prelude=prelude)
    assert b"17.sh: error: the process that read this file died" in process.communicate()[1]
    assert (process.returncode, len(fixed())) == (2, 39)


LINE = shapes(
    "A=<<value>>",
    "BACKEND=<<value>>",
    "NUM_MDLA=4",
    "T=ncc-tflite",
    "F='--arch <<value>>'",
    "<<tool>> --arch=$A",
    "<<tool>> --arch=<<value>>",
    "<<tool>> $F",
    "<<tool>> --num-mdla $N",
    "N=4",
    "f() { <<tool>> --arch=$1; }",
    "f <<value>>",
    "source <<file>>",
    'x && . "$(dirname "$0")/<<file>>"',
    "S=<<file>>; . $S",
    'D=$(cd "$(dirname "$0")" && pwd); S=${S:-$D/<<file>>}; source "$S"',
    "load() { . $1; }; load <<file>>",
    'for s in <<file>>; do source "$s"; done',
    value=st.sampled_from(["mvpu2.5", "mdla5.5", "mdla5.3", "mv\\\npu2.5", "edma3.6"]),
    tool=st.sampled_from(["ncc-tflite", "$T", "$NCC_TFLITE", "other"]),
    file=st.sampled_from(["a.sh", "b.sh", "c.sh"]),
)
SCRIPT = st.lists(LINE, min_size=3, max_size=6).map("\n".join)


@mostly_mended(st.tuples(SCRIPT, SCRIPT, SCRIPT), st.sampled_from(["g520", "genio-no-mvpu"]))
def test_skipping_never_changes_the_edits(scripts, recipe):
    names = ["a.sh", "b.sh", "c.sh"]
    write(dict(zip(names, scripts, strict=True)))

    def run(*paths):
        """The edits, and the places of what is unresolved."""
        result = patcher("apply", recipe, "--dry-run", "--format", "json", *paths)
        edits, unresolved = {}, set()
        for file in json.loads(result.stdout)["files"]:
            if file["edits"]:
                edits[file["path"]] = file["edits"]
            for message in file["messages"]:
                if message["level"] == "unresolved":
                    unresolved.add((file["path"], message["line"]))
        return edits, unresolved

    edits, unresolved = run(*names)
    assert run(".")[0] == edits
    if edits or unresolved:
        return bool(edits)
    return None


def test_python_that_does_not_parse_is_an_error_only_with_a_fault_or_if_named():
    harmless = "import tensorrt\nengine = runtime.deserialize_cuda_engine(data)\nprint 'old'\n"
    write({"a.py": harmless})
    found = patcher("apply", "trt10", ".")
    assert found.exit_code == 0
    assert "a.py:3: warning: Python 3" in found.stderr
    assert patcher("apply", "trt10", "a.py").exit_code == 2
    for fault in ("n = engine.num_bindings\n", "run('trtexec ' + '--workspace')\n"):
        write({"a.py": harmless + fault})
        assert patcher("apply", "trt10", ".").exit_code == 2
