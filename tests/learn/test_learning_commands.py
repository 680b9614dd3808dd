"""What is learnt from commands and variables."""

import pytest
from helpers import check, check_python
from learning import check_learnt, learn, rules_of

from patcher import limits

NPUC = 'command = "npuc" & flag = '


@pytest.mark.parametrize(
    ("marked", "rule"),
    [
        ("npuc --cores=«4|2» m.onnx", '"--cores" & map = { 4 = "2" }'),
        ("npuc --arch=a,«gpu|cpu»", '"--arch" & replace-item = { gpu = "cpu" }'),
        ("npuc --arch=$A,«gpu|cpu»", '"--arch" & replace-item = { gpu = "cpu" }'),
        ("npuc --arch a«,gpu|»", '"--arch" & remove-item = "gpu"'),
        ("npuc --arch a«|,cpu»", '"--arch" & add-item = "cpu"'),
        ("npuc --on 'a;«b|c»'", '"--on" & separator = ";" & replace-item = { b = "c" }'),
        ("npuc --from «x://a/b|x://c»", '"--from" & map = { "x://a/b" = "x://c" }'),
        ("npuc --in /a:/«b|c»", '"--in" & separator = ":" & replace-item = { "/b" = "/c" }'),
        ("npuc --size 1,3,«8,8|9,9»", '"--size" & map = { "1,3,8,8" = "1,3,9,9" }'),
        ("npuc --size 1 «8|9» m", '"--size" & words = 2 & map = { "1 8" = ["1", "9"] }'),
        ("npuc «--old|--new» $X", '"--old" & rename = "--new"'),
        ("npuc -D«OLD|NEW»=ON", '"-D OLD" & rename = "-D NEW"'),
        ("npuc CUDA=«0|1»", '"CUDA" & map = { 0 = "1" }'),
        ("npuc «--ws=|--pool=ws:»$N", '"--ws" & rename = "--pool=ws:"'),
        ("npuc «--log=all|--say=much»", '"--log" & rename = "--say" & map = { all = "much" }'),
        ("npuc «--type F16|--half»", '"--type" & replace = { F16 = "--half" }'),
        ("npuc «--half|--bits=16»", '"--half" & takes-value = false & replace = {""="--bits=16"}'),
        ("npuc «--fast |»m.onnx", '"--fast" & takes-value = false & remove = true'),
        ("npuc «--cores 4 |»m.onnx", '"--cores" & takes-value = true & remove = true'),
        ("npuc m.onnx«| --relax»", '"--relax" & add = true'),
        ("npuc m.onnx«| --opt=2»", '"--opt" & add = "2"'),
        ("npuc m.onnx«| --opt 2»", '"--opt" & add = ["2"]'),
        ("npuc -v «|--relax »m.onnx", '"--relax" & add = true & after = "-v"'),
        ("npuc «|--relax »m.onnx", '"--relax" & add = true & after = "npuc"'),
        ("npuc -v \\\n«|  --relax \\\n»  -w", '"--relax" & add = true & after = "-v"'),
        ("npuc --for a«| --for b»", '"--for" & add-another = "b"'),
        ("npuc --only a «|--only »b", '"--only" & repeat = true'),
        ("npuc «--in=|»m.onnx -v", '"--in" & to-argument = true'),
        ("npuc --out $OUT«|/»", '"--out" & add-suffix = "/"'),
        ("npuc «--a --b |»--c", '["--a", "--b"] & remove = true'),
        ("npuc --q «A|C»\nnpuc --q «B|D»\nnpuc --q «A|C» -v", '"--q" & map = {A = "C", B = "D"}'),
    ],
)
def test_a_flag(marked, rule):
    check_learnt(marked + "\n", NPUC + rule)


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("a.sh", "Q=«F16|F32»\nmkdir -p $Q\nnpuc --name m_$Q --out $Q/m.bin --q $Q\n"),
        ("a.sh", 'f() { npuc --q $1 "$2"; }\nfor m in a b; do f «F16|F32» $m.onnx; done\n'),
        ("a.sh", 'A=(-v)\n[ -n "$X" ] && A+=(--q «F16|F32»)\nsudo npuc "${A[@]}"\n'),
        ("a.py", 'import subprocess\nQ = "«F16|F32»"\nsubprocess.run(["npuc", "--q", Q])\n'),
        ("Makefile", "Q ?= «F16|F32»\nall:\n\tnpuc --q $(Q) m.onnx\n"),
        ("Dockerfile", "FROM x\nARG Q=«F16|F32»\nRUN true && \\\n  npuc --q $Q\n"),
        ("README.md", "Run:\n```console\n$ npuc --q «F16|F32» m.onnx\n```\n"),
        (
            ".github/workflows/ci.yml",
            "jobs:\n  a:\n    env: {Q: «F16|F32»}\n    steps:\n      - run: npuc --q $Q\n",
        ),
        (
            "a.ipynb",
            '{"cells": [{"cell_type": "code", "source": ["!npuc --q «F16|F32»"]}], "nbformat": 4}',
        ),
    ],
)
def test_a_value_is_learnt_as_the_flag_that_it_reaches(name, marked):
    recipe = check_learnt(marked, NPUC + '"--q" & map = { F16 = "F32" }', name=name).stdout
    check("Q=F16\nT=«F16|F32»\nnpuc --q=$T\nnpuc --q INT8\necho --q F16\n", recipe=recipe)
    check_python('import os\nos.system("npuc --q «F16|F32»")\n', recipe=recipe)


@pytest.mark.parametrize(
    ("marked", "rules"),
    [
        ("«./old-cc|./new-cc» m.onnx", ['command = "old-cc" & rename = "new-cc"']),
        ("kit «build|compile» -v", ['command = "kit build" & rename = "kit compile"']),
        ("«kit-cli|kit auth» login", ['command = "kit-cli login" & rename = "kit auth login"']),
        ("«kit-cli|kit» fetch a.bin", ['command = "kit-cli" & rename = "kit"']),
        (
            "python3 «a.py|b.py» --opset «11|13» m.pt",
            [
                'command = "a.py" & rename = "b.py"',
                'command = "b.py" & flag = "--opset" & map = { 11 = "13" }',
            ],
        ),
        (
            "kit build --q «A|B»\nkit check --q A",
            ['command = "kit build" & flag = "--q" & map = { A = "B" }'],
        ),
        (
            "pip3 install «onnx==1.19|onnx==1.18» numpy",
            ['command = "pip install" & argument = "onnx==1.19" & set = "onnx==1.18"'],
        ),
        (
            'CMAKE_ARGS="-D«OLD|NEW»=on" pip install .',
            ['command = "cmake" & flag = "-D OLD" & rename = "-D NEW"'],
        ),
        (
            "cmake -S .«| -DNEW=1»\ncmake --build .",
            ['command = "cmake" & flag = "-DNEW" & add = "1" & when = { word = "-S*" }'],
        ),
        ("export ARCHS=5.3«|,8.7»", ['variable = "ARCHS" & add-item = "8.7"']),
        ("A=«x|y»\nB=$A-1", ['variable = "A" & map = { x = "y" }']),
        (
            "«|source /opt/kit.sh\n»npuc m.onnx",
            ['command = "npuc" & before = "source /opt/kit.sh"'],
        ),
    ],
)
def test_programs_words_and_variables(marked, rules):
    check_learnt(marked + "\n", *rules)


def test_a_requirement():
    check_learnt(
        "«onnx==1.19|onnx==1.18»\n«|numpy<2\n»",
        'command = "pip install" & argument = "onnx==1.19" & set = "onnx==1.18"',
        'files = "requirements.txt" & ensure-line = "numpy<2"',
        name="requirements.txt",
    )


def test_a_variable_that_a_tool_is_known_by():
    rule = 'command = "ncc-tflite" & flag = "--arch" & replace-item = {"mvpu2.5" = "tflite_cpu"}'
    check_learnt("$NCC_TFLITE --arch=mdla5.3,FIX m\n", rule)


def test_a_program_whose_name_is_not_known_is_to_be_filled_in():
    rule = 'command = "cc_bin" & flag = "--q" & map = { A = "B" }'
    recipe = check_learnt('"$CC_BIN" --q «A|B»\n', rule).stdout
    assert "TODO: name the program that $CC_BIN holds" in recipe
    check("${CC_BIN} m --q=«A|B»\n", recipe=recipe)


def test_calls_that_the_fix_left_are_spared_if_a_flag_sets_them_apart():
    rule = NPUC + '"--q" & map = { A = "B" } & when = { flag = "--chip", value = "k1" }'
    result = check_learnt("npuc --chip k1 --q «A|B» a.onnx\nnpuc --chip k2 --q A b.onnx\n", rule)
    assert "has a `when`" in result.stderr


def test_one_value_that_changed_in_two_ways():
    check_learnt(
        "npuc --chip k1 --q «A|B»\nnpuc --chip k2 --q «A|C»\n",
        NPUC + '"--q" & map = { A = "B" } & when = { flag = "--chip", value = "k1" }',
        NPUC + '"--q" & map = { A = "C" } & when = { flag = "--chip", value = "k2" }',
    )


def test_more_values_than_could_be_tried_one_by_one(monkeypatch):
    monkeypatch.setattr(limits, "LEARNT_DIFFERENCES", 3)
    result = learn("".join(f"npuc --q «a{number}|b{number}»\n" for number in range(30)))
    assert result.exit_code == 0
    assert len(rules_of(result.stdout)[0]["map"]) == 30


def test_a_models_name_sets_no_call_apart():
    result = learn("npuc --model alpha --q «A|B»\nnpuc --model beta --q A\n")
    assert "when" not in rules_of(result.stdout)[0]


@pytest.mark.parametrize(
    "old", ["[1,3]", "*", "a?", "{name}", "{{name}}", "${x}", 'say "a"', "a\\b", "模型"]
)
def test_text_stays_text(old):
    result = learn(f"npuc --x '«{old}|{old}_2»'\n")
    assert result.exit_code == 0, result.output
    check(f"npuc --x '«{old}|{old}_2»'\nnpuc --x 1\nnpuc --x ab\n", recipe=result.stdout)
