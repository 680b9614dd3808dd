"""Copies of a program go to one process, and each still gets its result."""

import pytest
from helpers import load, patcher, tree, write

from patcher.batch import files
from patcher.batch.bundles import bundled
from patcher.engine.mending import Engine

PROGRAM = "import os, near\nos.system('ncc-tflite --arch=mdla5.3,' + {})\n" + "# long\n" * 600


def test_copies_with_the_same_neighbours_are_bundled():
    program = PROGRAM.format("'mvpu2.5'")
    texts = {"a/go.py": program, "b/go.py": program, "c/go.py": program, "d/go.py": "pass\n"}
    write(texts | {"c/near.py": "", "e/other.py": program})
    project = Engine(load("genio-no-mvpu")).project(files.read, files.list_folder)
    bundles = bundled([[path] for path in (*texts, "e/other.py")], project)
    assert bundles == [[["a/go.py"], ["b/go.py"], ["e/other.py"]], [["c/go.py"]], [["d/go.py"]]]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("value", ["'mvpu2.5'", "near.ARCH"], ids=["alone", "with-an-import"])
def test_each_copy_is_mended(value, jobs):
    for folder in "abc":
        write({f"{folder}/go.py": PROGRAM.format(value)})
        write({f"{folder}/near.py": f"ARCH = '{'mvpu2.5' if 'near' in value else 'x'}'\n"})
    assert patcher("apply", "genio-no-mvpu", "--jobs", jobs, ".").exit_code == 0
    texts = b"".join(tree().values())
    assert (texts.count(b"mvpu2.5"), texts.count(b"tflite_cpu")) == (0, 3)
