"""`patcher scan`."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest
from helpers import FAULTY, patcher, tree, write

from patcher.recipe.migrations import built_in_migrations

NUMPY = "import numpy as np\nA = np.float_\nB = np.in1d\n"
LOAD = "import torch\ntorch.load('m.pt')\n"


def rows(*arguments, **options):
    report = json.loads(patcher("scan", "--format", "json", *arguments, **options).stdout)
    return {row["recipe"]: row for row in report["recipes"]}


def test_the_table():
    write({"a.py": NUMPY, "b.bat": "trtexec --workspace=1\n", "board.sh": FAULTY})
    before = tree()
    result = patcher("scan", ".")
    assert (result.exit_code, tree()) == (1, before)
    assert result.stdout.splitlines() == [
        "Recipe   Needed by    Files  Edits  Unresolved  Warnings  Command",
        "numpy-2  NumPy 2          1      1           1         0  patcher apply numpy-2 .",
        "trt10    TensorRT 10      1      0           0         1  patcher apply trt10 .",
    ]
    assert "on 3 files, and 2 have work." in result.stderr


def test_json():
    write({"a.py": NUMPY})
    row = {"recipe": "numpy-2", "release": "NumPy 2", "command": "patcher apply numpy-2 a.py"}
    row |= {"files": 1, "edits": 1, "unresolved": 1, "warnings": 0}
    result = patcher("scan", "--format", "json", "a.py")
    assert json.loads(result.stdout) == {"version": 1, "recipes": [row]}


def test_sarif():
    write({"a.py": NUMPY, "b.sh": "trtexec --workspace=1\n"})
    result = patcher("scan", "--format", "sarif", ".")
    found = json.loads(result.stdout)["runs"][0]["results"]
    with_fixes = [each["ruleId"].partition("/")[0] for each in found if "fixes" in each]
    assert (result.exit_code, len(found), with_fixes) == (1, 3, ["numpy-2", "trt10"])


def test_the_counts_are_those_of_each_recipe_alone():
    freeze = ["onnxruntime==1.16.0"]
    for recipe, migration in built_in_migrations():
        freeze.append(f"{next(iter(migration.packages)).rstrip('*')}==9999")
        for number, example in enumerate(recipe.file.example[:3]):
            write({f"src/{recipe.name}/{number}/{example.file}": example.before})
    found = rows("--versions", "-", "src", stdin="\n".join(freeze))
    assert list(found) == [recipe.name for recipe, _ in built_in_migrations()]
    for row in found.values():
        words = shlex.split(row["command"])[1:]
        alone = json.loads(patcher(*words, "--dry-run", "--format", "json").stdout)
        for count in ("edits", "unresolved", "warnings"):
            assert row[count] == alone["summary"][count], row
        assert row["files"] == sum(
            bool(each["edits"] or each["messages"]) for each in alone["files"]
        )


def test_recipes_that_only_add_wait_for_the_versions():
    write({"a.py": LOAD, "b.sh": "cmake ..\n"})
    result = patcher("scan", ".")
    assert (result.exit_code, result.stdout) == (0, "")
    [line] = [each for each in result.stderr.splitlines() if each.startswith("Left out")]
    assert "cmake-4" in line
    assert "torch-load" in line
    assert list(rows("--versions", "-", ".", stdin="torch==2.6.0\ncmake==3.31")) == ["torch-load"]


def test_the_command_for_all_does_the_work():
    write({"src/a.py": LOAD + "import numpy as np\nA = np.float_\n", "src/b.sh": "cmake ..\n"})
    write({"freeze.txt": "torch==2.6.0\nnumpy==2.1\n"})
    said = patcher("scan", "--versions", "freeze.txt", "src").stderr
    assert "Left out cmake-4, " in said
    command = said.partition("All in one run: patcher ")[2]
    assert patcher(*shlex.split(command)).exit_code == 0
    assert patcher("scan", "--versions", "freeze.txt", "src").exit_code == 0


def test_a_package_of_unknown_release_is_said():
    write({"a.py": NUMPY, "freeze.txt": "six==1\nnumpy @ file:///work\n"})
    result = patcher("scan", "--versions", "freeze.txt", "a.py")
    assert result.exit_code == 1
    assert result.stderr.count("freeze.txt:2 gives no release of numpy") == 1


def test_an_empty_list_is_said():
    write({"a.py": NUMPY})
    result = patcher("scan", "--versions", "-", "a.py", stdin="")
    assert result.exit_code == 0
    assert "stdin: warning: this lists no package" in result.stderr


def test_the_command_covers_the_same_files_and_keeps_them_text():
    names = ["-x.py", "it's $(touch run) here.py"]
    write(dict.fromkeys([*names, "src/a.py", "src/built.py", "src/old one.py"], NUMPY))
    write({"src/.gitignore": "built.py\n"})
    row = rows("--exclude", "old *", "--no-ignore", "--jobs", "1", "--", "src", *names)["numpy-2"]
    printing = f'patcher() {{ printf "%s\\n" "$@"; }}; {row["command"]}'
    words = subprocess.check_output(["bash", "-c", printing], text=True).splitlines()
    assert not Path("run").exists()
    assert patcher(*words, "--dry-run").stdout.count("+++ ") == row["files"] == 4


def test_an_error_is_said_once_and_the_rest_is_scanned():
    write({"a.py": NUMPY, "bad.sh": "trtexec --workspace=1 --fp16\nif\n"})
    result = patcher("scan", ".", "none")
    assert (result.exit_code, result.stderr.count(": error: ")) == (2, 2)
    assert "patcher apply numpy-2" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--versions", "bad.txt", "."], "bad.txt:2: error: expected NAME==VERSION"),
        (["--versions", "none.txt", "."], "none.txt: error: cannot read the versions"),
        (["--versions", ".", "."], "cannot read the versions"),
        (["--versions", "other.txt", "none"], "none: error: there is no such file"),
        (["-"], "Only --versions takes -"),
    ],
)
def test_bad_input(arguments, says):
    write({"a.py": NUMPY, "bad.txt": "six==1\nnumpy two\n", "other.txt": "six==1\n"})
    result = patcher("scan", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert says in result.stderr


def test_show_says_which_packages_call_for_a_recipe():
    assert "Needed by: NumPy 2 (numpy>=2)" in patcher("show", "numpy-2").stdout
