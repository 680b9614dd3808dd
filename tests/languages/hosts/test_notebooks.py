import json

import pytest
from helpers import before_and_after, mend, patcher, rule, tree, write
from notebooks import code_cell, notebook

from patcher import limits

FAULTY = "ncc-tflite --arch=mvpu2.5 m"


def check_cells(cells, *messages, recipe="genio-no-mvpu", **options):
    """The result is just as Jupyter would save the mended cells."""
    before, after = zip(*map(before_and_after, cells), strict=True)
    result = mend({"n.ipynb": notebook(*before, **options)}, recipe)
    said = [f"cell {each.cell} {each.level}: {each.text}" for each in result.findings]
    assert result.files["n.ipynb"] == notebook(*after, **options), said
    assert len(said) == len(messages), said
    for actual, message in zip(said, messages, strict=True):
        place, _, part = message.partition(":")
        assert actual.startswith(place) and part.strip() in actual, said


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize(
    "cells",
    [
        ["!ncc-tflite --arch=FIX m"],
        ["out = !ncc-tflite --arch=FIX m\nprint(out)"],
        ["! ncc-tflite \\\n  --arch=FIX m"],
        ["a = 'x,FIX'", "%matplotlib inline\nfor m in ms:\n    !ncc-tflite --arch={a} $m"],
        ["a = 'FIX'", "!ncc-tflite --arch=$a m"],
        ["a = {'k': 'FIX'}", "!ncc-tflite --arch={a['k']} m"],
        ["cmd = 'ncc-tflite --arch=FIX \"a b\"'", "!{cmd}"],
        ["def build(a):\n    !ncc-tflite --arch={a} m", "build('FIX')\nbuild('b,FIX')"],
        ["%env A=FIX", "!ncc-tflite --arch=$A m"],
        ["%env A FIX", "%%bash\nncc-tflite --arch=$A m"],
        ["%env A=FIX", "import os\nos.system('ncc-tflite --arch=' + os.environ['A'])"],
        ["import os\nos.environ['A'] = 'FIX'", "!ncc-tflite --arch=${A} m"],
        ["%%sh\nA=FIX\nncc-tflite --arch=$A m\n"],
        ["%%script /bin/bash\nncc-tflite --arch=FIX m"],
        ["%%capture\n%%time\n!ncc-tflite --arch=FIX m"],
        ["import os\n%time os.system('ncc-tflite --arch=FIX m')"],
        ["%%writefile build.sh\nncc-tflite --arch=FIX m"],
        ["%%writefile b.py\nimport os\nos.system('ncc-tflite --arch=FIX m')"],
        ["pip install x", "x = (1\n  % 2)\n", "!ncc-tflite --arch=FIX m # 模型 😀"],
        ["!python -c \"import os; os.system('ncc-tflite --arch=FIX m')\""],
    ],
)
def test_a_command_in_a_cell_is_mended(cells, indent):
    check_cells(cells, indent=indent)


def test_a_shell_kernel_is_one_session():
    check_cells(["A=FIX", "ncc-tflite --arch=$A m"], language="bash")


@pytest.mark.parametrize(
    "cell",
    [
        "%%bash\ntrtexec a \\\n«  --explicitBatch \\\n|»  b",
        "%%bash\ntrtexec a« \\\n  --explicitBatch|»",
        "!trtexec a \\\n«  --explicitBatch \\\n|»  b",
        "import subprocess\nc = ['trtexec']\n«c.append('--explicitBatch')\n|»subprocess.run(c)",
        "import subprocess\nsubprocess.run([\n  'trtexec',\n«  '--explicitBatch',\n|»])",
    ],
)
def test_a_removed_line_takes_its_string(cell):
    check_cells([cell], recipe="trt10")


def test_the_first_line_of_a_cell_can_go():
    cells = ["c = ['trtexec']", "«c.append('--explicitBatch')\n|»import os\nos.execvp('x', c)"]
    check_cells(cells, recipe="trt10")


def test_a_new_line_is_a_new_string():
    recipe = rule('command = "cc" & before = ". env.sh"')
    check_cells(["%%bash\ncd x\n«|. env.sh\n»cc a"], recipe=recipe)
    check_cells(["x = 1", "!cc a"], "cell 2 unresolved: would not reach", recipe=recipe)


def test_pip_is_a_program():
    check_cells(
        ["%pip install «--old|--new» x"],
        recipe=rule('command = "pip" & flag = "--old" & rename = "--new"'),
    )


def test_text_that_ipython_would_fill_in_is_not_written():
    recipe = rule('command = "cc" & flag = "-d" & set = "$x"')
    check_cells(["!cc -d out"], "cell 1 unresolved: IPython", recipe=recipe)


@pytest.mark.parametrize("cell", [f"%%perl\n{FAULTY}", f"if x\n!{FAULTY}", f"%nosuch {FAULTY}"])
def test_a_cell_that_is_not_read_is_reported(cell):
    check_cells(["x = 1", cell], "cell 2 warning: should be tflite_cpu")


def test_outputs_stay_and_a_markdown_cell_is_reported():
    output = {"output_type": "display_data", "data": {"application/json": {"source": FAULTY}}}
    prose = {"cell_type": "markdown", "metadata": {}, "source": [f"```\n{FAULTY}\n```"]}
    text = notebook(code_cell("x = 1", [output]), prose)
    result = mend({"n.ipynb": text})
    assert result.files == {"n.ipynb": text}
    assert [(each.cell, each.level) for each in result.findings] == [(2, "warning")]


def test_a_message_has_the_files_line_and_the_cell():
    text = notebook("x = 1", "y = 2\n!ncc-tflite --arch=$A m", "!ncc-tflite --arch=$A m")
    write({"n.ipynb": text})
    line = text[: text.index("!ncc")].count("\n") + 1
    said = patcher("apply", "genio-no-mvpu", "n.ipynb").stderr
    assert f"n.ipynb:{line}: warning: cell 2: " in said
    assert "(cell 3)" in said
    report = json.loads(patcher("apply", "genio-no-mvpu", "--format=json", "n.ipynb").stdout)
    assert [message["cell"] for message in report["files"][0]["messages"]] == [2, 3]


@pytest.mark.parametrize("path", [".", "n.ipynb"])
def test_a_notebook_that_is_cut_off_is_left_and_reported(path):
    text = notebook("x = 1", f"!{FAULTY}\nprint('done')")
    write({"n.ipynb": text[: text.index("done")]})
    before = tree()
    result = patcher("apply", "genio-no-mvpu", path)
    assert (result.exit_code, tree()) == (0, before)
    assert "cell 2: mvpu2.5 in --arch should be tflite_cpu, but this file does not" in result.stderr


@pytest.mark.parametrize("text", ["", "[]", '{"cells": 3}', '{"cells": [1]}', "[" * 100_000])
def test_json_that_is_no_notebook_is_no_error(text):
    assert mend({"n.ipynb": text}).findings == []


def test_checkpoints_stay():
    write({".ipynb_checkpoints/n-checkpoint.ipynb": notebook(f"!{FAULTY}")})
    before = tree()
    for arguments in (["."], ["--as-folder", *before]):
        result = patcher("apply", "genio-no-mvpu", "--strict", *arguments)
        assert (result.exit_code, tree()) == (0, before)


def test_a_notebook_has_a_limit_of_its_own(monkeypatch):
    picture = {"output_type": "display_data", "data": {"image/png": "A" * 5000}, "metadata": {}}
    text = notebook(code_cell(f"!{FAULTY}", [picture]))
    write({"n.ipynb": text})
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    assert patcher("apply", "genio-no-mvpu", ".").exit_code == 0
    assert tree()["n.ipynb"].decode() == text.replace("mvpu2.5", "tflite_cpu")
    assert patcher("undo").exit_code == 0
    assert tree()["n.ipynb"].decode() == text
    monkeypatch.setattr(limits, "NOTEBOOK_BYTES", 2000)
    assert "over the limit" in patcher("apply", "genio-no-mvpu", "n.ipynb").stderr
