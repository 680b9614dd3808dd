"""Each fault that is not edited is harmless, or is reported: for every selector, in any text."""

import json

import pytest
from helpers import check, check_python, patcher, rule, write

TRT = "trtexec --onnx=m.onnx --workspace=512"


def notebook(source, output=""):
    cell = {"outputs": [{"text": [output]}], "source": source.splitlines(keepends=True)}
    return json.dumps({"cells": [cell]}, indent=1)


def said(name, text, recipe="trt10", *options):
    """The lines with a warning, from a folder run."""
    write({name: text})
    result = patcher("apply", recipe, "--strict", "--format", "json", *options, ".")
    lines = []
    for file in json.loads(result.stdout)["files"]:
        assert not file["edits"]
        lines += [message["line"] for message in file["messages"]]
    assert result.exit_code == int(bool(lines))
    return lines


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.bat", "@echo off\r\n%TRT%\\trtexec.exe --onnx=m ^\r\n  --workspace=512\r\n", 3),
        ("a.ps1", f"\n{TRT}\n".encode("utf-16"), 2),
        ("A.BAT", f"\ufeff{TRT}", 1),
        ("a.txt", f"# 中文\n{TRT}\n".encode("gbk"), 2),
        ("a.cpp", 'int r = system("trtexec --onnx=m "\n  "--explicitBatch");\n', 2),
        ("a.js", 'spawn("trtexec", [\n  "--onnx=m",\n  "--buildOnly",\n]);\n', 3),
        ("a.rst", f"Run::\n\n    $ {TRT}\n", 3),
        ("README.rst", "```sh\n/usr/bin/trtexec --fp16 \\\n  --workspace=1\n```\n", 3),
        ("README.md", f"Run `{TRT}` first.\n", 1),
        ("CMakeLists.txt", f"add_custom_command(COMMAND {TRT})\n", 1),
        ("rules.ninja", "T := bin/trtexec\nFLAGS = --explicitBatch\nall:\n\t$(T) $(FLAGS)\n", 2),
        ("Earthfile", f"FROM x\nRUN cd /m && {TRT}\n", 2),
        ("ci.yml", "run: >\n  trtexec --onnx=m\n  --buildOnly\n", 3),
        ("gen.bat", f"echo {TRT} > run.bat\n", 1),
        ("a.ipynb", notebook("x = 1\n!trtexec --fp16 \\\n  --workspace=1\n"), 14),
        ("a.ipynb", notebook("n = engine.num_bindings\n"), 12),
        ("a.md", "```python\nimport tensorrt as trt\np = trt.UffParser()\n```\n", 3),
        ("a.md", "```python\nparser = trt.UffParser()\n```\n", 2),
        ("a.md", "pool = network.add_pooling_nd(x)\npool.stride = (2, 2)\n", 2),
    ],
)
def test_a_fault_in_a_file_that_is_not_parsed(name, text, line):
    assert said(name, text) == [line]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.bat", f"REM {TRT}\n:: {TRT}\necho {TRT}\n"),
        ("a.cpp", f'// {TRT}\n/*\n * {TRT}\n */\nprintf("{TRT}");\nc.max_workspace_size = 1;\n'),
        ("a.md", "Run trtexec with the --workspace flag. `trtexec` takes `--workspace`.\n"),
        ("a.md", "trtexec --onnx=m\n\ncargo build --workspace\n"),
        ("a.md", "trtexec --onnx=m && cargo build --workspace\n"),
        ("a.md", "The num_bindings of an engine. The layer.stride stays.\n"),
        ("a.md", f"<!-- patcher: ignore -->\n```sh\n{TRT}\n```\n"),
        ("Makefile", f"\t{TRT}  # patcher: ignore\n"),
        ("CHANGELOG.md", TRT),
        ("fix.patch", f"-{TRT}\n"),
        ("build.log", TRT),
        ("lab.toml", f'[[example]]\nbefore = "{TRT}"\n'),
        ("a.ipynb", notebook("x = 1\n", output=TRT)),
        ("model.bin", b"\0" + TRT.encode()),
    ],
)
def test_harmless_text(name, text):
    assert said(name, text) == []


@pytest.mark.parametrize(
    ("recipe", "faulty", "right"),
    [
        ("g520", "ncc-tflite --arch mdla5.3,mvpu2.5 m", "ncc-tflite --arch mdla5.3,tflite_cpu m"),
        ("g520", "set N=4\nncc-tflite --num-mdla=%N%", "set N=1\nncc-tflite --num-mdla=%N%"),
        ("g520", "NUM_MDLA = 4", "NUM_MDLA = 1\nNUM_MDLA: the number of cores"),
        ("hailo8l", "hailomz compile yolo", "hailomz compile yolo --hw-arch hailo8l"),
        ("hailo8l", "`hailo compiler m.har`", "`hailo compiler` and the hailo compiler builds it"),
        ("ncs2", "clc a.cl -d ma2x8x", "clc a.cl -d ma2x5x\nclc; clear all"),
        ("jetson-orin", "ENV TORCH_CUDA_ARCH_LIST 7.2", 'ENV TORCH_CUDA_ARCH_LIST="7.2;8.7"'),
        ("openvino-2026", "from openvino.runtime import Core", "See openvino.runtime.Core."),
        (
            "hailo8l",
            "from hailo_sdk_client import ClientRunner; ClientRunner(hw_arch='hailo8')",
            "from hailo_sdk_client import ClientRunner; ClientRunner(hw_arch='hailo8l')",
        ),
    ],
)
def test_every_selector_in_plain_text(recipe, faulty, right):
    assert said("notes.rst", faulty + "\n", recipe) == [1]
    assert said("notes.rst", right + "\n", recipe) == []


def test_a_named_file_is_searched_too():
    check(f"{TRT}\n", "1 warning: not edited", name="build.bat", recipe="trt10")


def test_a_sourced_file_is_mended_and_not_searched():
    write({"a.sh": "cd conf\nsource lib.cfg\nf 1\n", "conf/lib.cfg": f"f() {{ {TRT}; }}\n"})
    result = patcher("apply", "trt10", "--strict", ".")
    assert (result.exit_code, "+f() { trtexec" in result.stdout) == (0, True), result.stderr


@pytest.mark.parametrize(
    ("recipe", "script"),
    [
        ("hailo8l", "echo 'hailomz compile yolo' > run.sh"),
        ("hailo8l", "retry hailomz compile yolo"),
        ("hailo8l", "hailomz $1 yolo --hw-arch hailo8"),
        ("ncs2", "queue 'clc a.cl -d ma2x8x'"),
        ("g520", "make NUM_MDLA=4"),
        ("jetson-orin", "docker build --build-arg TORCH_CUDA_ARCH_LIST=7.2 ."),
        ("openvino-2026", "ipython -c 'from openvino.runtime import Core'"),
        ("trt10", "python3 -c 'print(engine.num_bindings)'"),
    ],
)
def test_text_in_a_script_that_is_not_followed(recipe, script):
    check(script + "\n", "1 warning", recipe=recipe)
    check(f"{script}  # patcher: ignore\n", recipe=recipe)
    check(f"# {script}\n", recipe=recipe)


@pytest.mark.parametrize(
    ("recipe", "code"),
    [
        ("openvino-2026", "mock.patch('openvino.runtime.Core')"),
        ("openvino-2026", "BACKENDS = {'ov': 'openvino.runtime'}; BACKENDS['cpu'] = None"),
        ("openvino-2026", "import openvino; getattr(openvino, 'runtime')"),
        ("openvino-2026", "import importlib; importlib.import_module('.runtime', 'openvino')"),
        ("hailo8l", "out.write('hailomz compile yolo')"),
        ("trt10", "def f(engine): return engine.num_bindings"),
        ("trt10", "def f(engine): return getattr(engine, 'num_bindings')"),
        ("trt10", "def f(engine): return map(engine.get_binding_name, range(2))"),
        ("trt10", "def f(context): context.execute(bindings=[])"),
        ("trt10", "import common; common.config.max_workspace_size = 1"),
        ("trt10", "import common; setattr(common.config, 'max_workspace_size', 1)"),
        ("trt10", "def f(r): return len(r.deserialize_cuda_engine(b''))"),
        ("trt10", "def f(r): return r.deserialize_cuda_engine(b'')['images']"),
        ("trt10", "def f(n): n.add_pooling(1).stride = 2"),
        ("trt10", "def f(context): context.active_optimization_profile = 1"),
        ("trt10", "from tensorrt import UffParser"),
        ("trt10", "from common import *; mode = trt.ResizeMode.LINEAR"),
        ("trt10", "from common import trt; trt.Builder(log).max_batch_size = 1"),
        ("openvino-2026", "from common import ov; ov.runtime.Core()"),
    ],
)
def test_a_name_in_python_is_reported(recipe, code):
    check_python(code + "\n", "1", recipe=recipe)


@pytest.mark.parametrize(
    "code",
    [
        "print('engine.num_bindings'); num_bindings = 2; f(max_workspace_size=1)",
        "def f(cursor, conv): cursor.execute('SELECT'); conv.stride = 2",
        "def f(n): n.add_slice(1).stride = 2",
        "def f(args): return args.max_workspace_size",
        "def f(context): return context.active_optimization_profile",
        "def f(r): return r.deserialize_cuda_engine(b'')[0]",
        "class C(Base):\n    def f(self): self.num_bindings = 1",
        "def f(engine): return hasattr(engine, 'num_bindings')",
    ],
)
def test_a_name_in_python_that_is_not_the_librarys(code):
    check_python(f"import tensorrt\nfrom lib import Base\n{code}\n", recipe="trt10")


def test_a_users_rule_says_whether_a_name_is_the_librarys_alone():
    keys = 'attribute = "lib.Tool().size" & warn = "gone"'
    code = "def f(x): return x.size\n"
    check_python(code, recipe=rule(keys))
    check_python(f"import lib\n{code}", "2 warning: gone", recipe=rule(keys))
    check_python(f"import lib\n{code}", recipe=rule(f"{keys} & library-only = false"))
    check_python(code, "1 warning: gone", recipe=rule(f"{keys} & library-only = true"))


@pytest.mark.parametrize(
    "text",
    [
        f"{TRT}\n" * 7000,
        "import tensorrt\n" + "engine.num_bindings\n" * 20_001,
        "".join(f"X{number}=/bin/trtexec\n" for number in range(201)) + "$X1 --workspace=1\n",
        "".join(f"import tensorrt as t{number}\n" for number in range(201)) + "t1.UffParser\n",
    ],
    ids=["calls", "attributes", "variables", "aliases"],
)
def test_text_with_too_many_mentions_gets_one_warning(text):
    write({"a.txt": text})
    result = patcher("apply", "trt10", "--strict", ".")
    assert result.exit_code == 1
    assert "a.txt:1: warning: this file names what the recipe looks for too often" in result.stderr
    assert "trt10: 1 warning." in result.stderr


def test_a_notebook_that_is_cut_short_is_read_as_far_as_it_goes():
    whole = notebook(f"!{TRT}\nprint(1)\n")
    assert len(said("a.ipynb", whole[: whole.index("print")])) == 1
