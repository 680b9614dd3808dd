"""The founding fixes from end to end: in real Bash, before and after, against stand-in tools."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, patcher, spawn, tree, write
from standins import calls_of, install

TEXT_ENCODER = "compile.text_encoder.fp.sh"


def copy(fixture):
    shutil.copytree(ROOT / "fixtures" / fixture, ".", dirs_exist_ok=True)


def test_the_text_encoder():
    copy("clip-text")
    install("ncc-tflite")
    [before], _ = calls_of(["bash", TEXT_ENCODER])
    result = patcher("apply", "g520", TEXT_ENCODER)
    [after], _ = calls_of(["bash", TEXT_ENCODER])
    assert (before[1], after[1]) == ("--arch=mdla5.3,mvpu2.5", "--arch=mdla5.3,tflite_cpu")
    assert before[2:] == after[2:]
    assert result.exit_code == 0
    assert "why: The board has no MVPU" in result.stderr
    assert "1 file already right" in patcher("apply", "g520", TEXT_ENCODER).stderr


def test_the_project():
    copy("project")
    install("ncc-tflite")

    def builds(*chip):
        calls, _ = calls_of(["bash", "build_all.sh", *chip])
        return [" ".join(call[1:]) for call in calls]

    others = {chip: builds(chip)[0] for chip in ("MT6991", "MT6989")}
    assert patcher("apply", "g520", "--port", "--strict", ".").exit_code == 0
    assert builds() == [
        "--arch=mdla5.3 --l1-size-kb=256 --num-mdla=1 -d decoder_MT8371.dla decoder.tflite",
        "--arch=mdla5.3,tflite_cpu encoder.tflite",
    ]
    assert {chip: builds(chip)[0] for chip in others} == others
    assert patcher("apply", "g520", "--port", "--check", "--strict", ".").exit_code == 0


@pytest.mark.parametrize("script", ["compile_prompt.sh", "compile_generative.sh"])
def test_the_llm(script):
    copy("llm")
    install("ncc-tflite")

    def flags():
        [call], _ = calls_of(["bash", script, "a.tflite"])
        return " ".join(call).replace("=", " ")

    assert "--arch mdla5.5,edma3.6 --l1-size-kb 7168 --num-mdla 4 -d a.dla" in flags()
    assert patcher("apply", "g720", "--strict", ".").exit_code == 0
    assert "--arch mdla5.3,edma3.6 --l1-size-kb 256 --num-mdla 1 -d a.dla" in flags()
    assert Path("config.yaml").read_text().endswith(".dla\n\n")


def test_the_ncs2_kernels():
    copy("ncs2")
    sdk = Path("../it's a $(folder)").resolve()
    # As Intel's does, the first reads an unset variable and shifts away the arguments.
    write(
        {
            sdk / "bin/setupvars.sh": "export A=$UNSET; while [ $# -gt 0 ]; do shift; done\n",
            sdk / "deployment_tools/tools/cl_compiler/bin/cltools_setenv.sh": "export DEV=$1\n",
            "../bin/clc": '#!/bin/sh\n[ "$DEV" = ma2x8x ] && exec compiled "$@"\n',
        }
    )
    os.chmod("../bin/clc", 0o755)
    install("compiled")
    with open("build_kernels.sh", "a") as script:
        script.write("compiled $-\n")
    assert calls_of(["bash", "build_kernels.sh", "a.cl"])[0] == []
    assert patcher("apply", "ncs2", "--set", f"openvino_dir={sdk}", ".").exit_code == 0
    (call, (_, options)), _ = calls_of(["bash", "build_kernels.sh", "a.cl"])
    assert call == ["compiled", "a.cl", "-o", "a.bin", "-d", "ma2x8x"]
    assert {"e", "u"} <= set(options)


def test_the_python_program():
    copy("python")
    install("ncc-tflite")
    patcher("apply", "g520", "convert.py")
    [call], _ = calls_of([sys.executable, "convert.py", "m"])
    assert call == ["ncc-tflite", "--arch=mdla5.3,tflite_cpu", "--num-mdla", "1", "m"]


def test_each_kind_of_host():
    copy("hosts")
    install("trtexec")
    before = tree()
    assert patcher("apply", "trt10", "--check", "--as-folder", *before).exit_code == 1
    result = patcher("apply", "trt10", "--strict", ".")
    assert (result.exit_code, "5 files changed" in result.stderr) == (0, True), result.stderr
    [call], _ = calls_of(["make"])
    assert call[2:4] == ["--fp16", "--memPoolSize=workspace:1024"]
    assert patcher("apply", "trt10", "--check", "--strict", ".").exit_code == 0
    assert patcher("undo").exit_code == 0
    assert tree() == before


@pytest.mark.parametrize(
    ("path", "drawn"),
    [
        ("hosts/Makefile", "Makefile:8: trtexec"),
        ("hosts/Dockerfile", "--buildOnly  (line 2)"),
        ("hosts/README.md", "the placeholder <your model>"),
        ("hosts/engines.yml", "512  (line 7)"),
        ("hosts/build.ipynb", "(cell 2): trtexec"),
        ("configs/backend.yaml", "dsp_arch: v68  (line 3)"),
    ],
)
def test_inspect_draws_it(path, drawn):
    assert drawn in patcher("inspect", ROOT / "fixtures" / path).stdout


def test_one_change_in_a_host_can_be_declined():
    copy("hosts")
    patcher("apply", "trt10", "-i", "Makefile", stdin="n\ny\n")
    assert b"--explicitBatch --fp16\nFLAGS += --memPoolSize" in tree()["Makefile"]


def test_each_kind_of_config():
    copy("configs")
    assert patcher("test", "board.toml").exit_code == 0
    result = patcher("apply", "board.toml", "--strict", ".")
    assert (result.exit_code, "4 files changed" in result.stderr) == (0, True), result.stderr
    assert tree()["backend.ini"].endswith(b"dsp_arch=v75\ncores=1\n\n[log]\nlevel=info\n")


@pytest.mark.parametrize("saved_as", ["crlf", "bom"])
@pytest.mark.parametrize(("fixture", "recipe"), [("hosts", "trt10"), ("configs", "../board.toml")])
def test_hosts_and_configs_are_mended_however_they_are_saved(fixture, recipe, saved_as):
    copy(fixture)
    shutil.copy(ROOT / "fixtures/configs/board.toml", "..")
    save, before = SAVED_AS[saved_as], tree()
    patcher("apply", recipe, ".")
    clean = tree()
    for name in before:
        os.unlink(name)
    write({name.upper(): save(data) for name, data in before.items()})
    diff = patcher("apply", recipe, "--dry-run", ".").stdout_bytes
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)
    assert tree() == {name.upper(): save(data) for name, data in clean.items()}


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("a.sh", []),
        ("README.md", ["markdown_it"]),
        ("Makefile", ["tree_sitter_make"]),
        ("engines.yml", ["yaml"]),
        ("build.ipynb", ["libcst"]),
    ],
)
def test_a_parser_is_imported_only_for_a_file_that_needs_it(name, wanted):
    fault = "trtexec --workspace=1\n"
    write({"other.md": "```\nls\n```\n", "other.mk": "a:\n", "ci.yml": "run: ls\n", "a.json": "{}"})
    write({name: fault if name == "a.sh" else (ROOT / "fixtures/hosts" / name).read_bytes()})
    parsers = ["libcst", "markdown_it", "yaml"]
    parsers += [f"tree_sitter_{each}" for each in ("containerfile", "json", "make", "toml")]
    report = f"print([name for name in {parsers} if name in sys.modules])"
    process = spawn(
        "apply", "trt10", ".", prelude=f"import atexit, sys; atexit.register(lambda: {report})"
    )
    output, _ = process.communicate()
    assert b"+++ " in output
    assert output.decode().splitlines()[-1] == str(wanted)


SAVED_AS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "gbk": lambda data: b"# coding: gbk\n# " + "编译模型 表".encode("gbk") + b"\n" + data,
    "utf-8": lambda data: "# 编译 \u2028 é\f\n".encode() + data,
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(
    ("fixture", "recipe"),
    [("clip-text", "g520"), ("llm", "g720"), ("ncs2", "ncs2"), ("python", "g520")],
)
def test_the_fix_is_the_same_however_a_file_is_saved(fixture, recipe, saved_as):
    copy(fixture)
    save, before = SAVED_AS[saved_as], tree()
    patcher("apply", recipe, ".")
    clean = tree()
    assert clean != before

    def saved(files):
        return {f'-a b/模 "$x"\t/{name.upper()}': save(data) for name, data in files.items()}

    for name in before:
        os.unlink(name)
    write(saved(before))
    diff = patcher("apply", recipe, "--dry-run", ".").stdout_bytes
    assert tree() == saved(before)
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)
    assert tree() == saved(clean)
    write(saved(before))
    assert patcher("apply", recipe, ".").stdout_bytes == diff
    assert tree() == saved(clean)


def test_the_wheel_runs_outside_the_checkout():
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd() / "dist"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    shutil.unpack_archive(next(Path("dist").iterdir()), "site", "zip")
    copy("clip-text")
    code = "import patcher.cli, patcher.recipe.catalogue as c; print(c.FOLDER); patcher.cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", code, "apply", "g520", TEXT_ENCODER],
        env=os.environ | {"PYTHONPATH": "site"},
        capture_output=True,
        text=True,
    )
    assert done.stdout.startswith(str(Path("site/patcher/recipes").resolve()))
    assert "+    --arch=${MDLA_VERSION},tflite_cpu" in done.stdout
