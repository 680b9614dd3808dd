"""Chip ladders and version guards, in both languages."""

import pytest
from helpers import check, check_python

CALL = "\nncc-tflite --arch=$A\n"
RUN = "\nsubprocess.run(['ncc-tflite', '--arch', arch])\n"


@pytest.mark.parametrize(
    "ladder",
    [
        "case $1 in MT6991) A=mvpu2.5 ;; MT8371) A=FIX ;; *) A=mvpu2.5 ;; esac",
        "case ${1,,} in mt69*) A=mvpu2.5 ;; g520|genio-520) A=FIX ;; *) exit 1 ;; esac",
        'if [ "$C" = mt6991 ]; then A=mvpu2.5; elif [ "$C" = g520 ]; then A=FIX; else exit 1; fi',
        "if [[ $C != MT8189 ]]; then A=mvpu2.5; else A=FIX; fi",
        "if [[ $C =~ ^(mt8371|mt8189)$ ]]; then A=FIX; else A=mvpu2.5; fi",
        'A=mvpu2.5; [ "x$C" = xg520 ] && A=FIX',
        "declare -A T=([mt6991]=mvpu2.5 [mt8371]=FIX); A=${T[$1]}",
    ],
)
def test_only_the_boards_own_arm_changes(ladder):
    check(ladder + CALL, recipe="g520")


@pytest.mark.parametrize(
    "ladder",
    [
        "case $1 in MT6991) A=mvpu2.5 ;; *) A=FIX ;; esac",
        "case $1 in MT6991) A=mvpu2.5 ;; mt83*) A=FIX ;; esac",
        "case $1 in MT6991) A=mvpu2.5 ;; g720|g520) A=FIX ;; esac",
        "A=FIX; if [ $C = MT6991 ]; then A=mvpu2.5; fi",
        "case $1 in MT6991) M=mdla5.5 ;; g520) M=mdla5.3 ;; esac; A=$M,FIX",
    ],
)
def test_shared_code_changes_with_a_warning(ladder):
    check(ladder + CALL, "1 warning: other chips", recipe="g520")


def test_with_no_arm_for_the_board_it_asks():
    ladder = "case $1 in MT6989) A={} ;; MT6991) A=mvpu2.5 ;; *) exit 1 ;; esac" + CALL
    check(ladder.format("mvpu2.5"), "1 unresolved: --branch LABEL: MT6989, MT6991", recipe="g520")
    check(ladder.format("FIX"), recipe="g520", branch="mt6989")


def test_a_branch_that_names_no_arm_does_not_pick_the_default_in_silence():
    ladder = "case $1 in MT6989) A=mvpu2.5 ;; *) exit 1 ;; esac" + CALL
    check(ladder, "1 unresolved: MT6989", recipe="g520", branch="MT1234")


@pytest.mark.parametrize(
    "ladder",
    [
        "arch = {'mt6991': 'mvpu2.5', 'mt8371': 'FIX'}[chip]",
        "T = {'MT6991': {'a': 'mvpu2.5'}, 'g520': {'a': 'FIX'}}\narch = T[chip]['a']",
        "T = dict(mt6991=('mvpu2.5', 4), mt8371=('FIX', 1))\narch, _ = T.get(chip)",
        "arch = 'FIX' if chip.lower() == 'g520' else 'mvpu2.5'",
        "if chip in ('mt6989', 'mt6991'):\n    arch = 'mvpu2.5'\n"
        "elif chip == 'mt8189':\n    arch = 'FIX'",
        "match chip:\n    case 'g520':\n        arch = 'FIX'\n"
        "    case _:\n        arch = 'mvpu2.5'",
    ],
)
def test_ladders_in_python(ladder):
    check_python(f"import subprocess\n{ladder}{RUN}", recipe="g520")


@pytest.mark.parametrize(
    "script",
    [
        'if [ "$TRT_VERSION" -lt 10 ]; then trtexec --workspace=1; fi',
        "v=$(trtexec --version); case $v in 8*) trtexec --workspace=1 ;; esac",
        "if trtexec --help | grep -q memPool; then :; else trtexec --workspace=1; fi",
        "trtexec --memPoolSize=workspace:1 || trtexec --workspace=1",
        "F=; [ $JETPACK_MAJOR -lt 6 ] && F=--explicitBatch; trtexec $F",
    ],
)
def test_a_version_guard_in_a_script(script):
    check(script + "\n", "1 warning: older release", recipe="trt10")


@pytest.mark.parametrize(
    "test",
    ["[ -f trt_version.txt ]", '[ "$PRECISION" = fp16 ]', '[ "$MODEL_VERSION" -gt 2 ]'],
)
def test_another_test_is_no_version_guard(test):
    check(f"if {test}; then trtexec «--buildOnly|--skipInference»; fi\n", recipe="trt10")


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        ("if int(trt.__version__[0]) < 10:", ""),
        ("OLD = trt.__version__ < '10'\nif OLD:", ""),
        ("if not hasattr(config, 'set_memory_pool_limit'):", ""),
        ("try:", "except AttributeError:\n    config.set_memory_pool_limit(pool, 1)\n"),
    ],
)
def test_a_version_guard_in_python(head, tail):
    start = "import tensorrt as trt\nconfig = trt.Builder(log).create_builder_config()\n"
    script = f"{start}{head}\n    config.max_workspace_size = 1\n{tail}"
    line = script[: script.index("config.max")].count("\n") + 1
    check_python(script, f"{line} warning: older release", recipe="trt10")


def test_an_import_with_a_fallback_stays():
    script = "try:\n    from openvino import Core\nexcept ImportError:\n    from {} import Core\n"
    check_python(script.format("openvino.runtime"), "4 warning", recipe="openvino-2026")


def test_a_try_without_a_fallback_is_no_guard():
    script = "try:\n    import openvino«.runtime|» as ov\nexcept ImportError:\n    ov = None\n"
    check_python(script, recipe="openvino-2026")
