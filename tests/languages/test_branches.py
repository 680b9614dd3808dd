"""Chip ladders and version guards, in both languages."""

import pytest
from helpers import check, check_python, mend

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


@pytest.mark.parametrize(
    "test",
    [
        '[ "$TRT_VERSION" -ge 8 ]',
        "[[ 8 -le $TRT_MAJOR || -f m.onnx ]]",
        '[ "$TRT_MAJOR" != 7 ]',
        "(( TRT_MAJOR >= 8 ))",
        "! [ $JETPACK_MAJOR -lt 5 ]",
        '[ "$(trtexec --version | cut -d. -f1)" -gt 7 ]',
        "[ $V -gt 7 ]",
    ],
)
def test_the_releases_number_picks_the_arm_of_a_script(test):
    start = "V=$(dpkg-query -W tensorrt | cut -d. -f1)\n"
    arms = "trtexec «--buildOnly|--skipInference»\nelse trtexec --buildOnly; fi\n"
    check(f"{start}if {test}; then {arms}", "3 warning: line 2 keeps", recipe="trt10")


def test_a_script_that_tries_again_with_less():
    flag = "«--workspace=|--memPoolSize=workspace:»"
    check(f"trtexec {flag}4096 || trtexec {flag}1024\n", recipe="trt10")


START = "import tensorrt as trt\nconfig = trt.Builder(log).create_builder_config()\n"
MAJOR = "int(trt.__version__.split('.')[0])"
OLD = "config.max_workspace_size = 1"
MENDED = "config.«max_workspace_size = 1|set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, 1)»"


@pytest.mark.parametrize(
    ("test", "is_taken"),
    [
        (f"{MAJOR} >= 8", True),
        (f"{MAJOR} == 10", True),
        (f"7 > {MAJOR}", False),
        (f"not {MAJOR} < 7", True),
        (f"fp16 and {MAJOR} < 10", False),
        ("is_new", True),
        ("not is_new", False),
        ("version.parse(trt.__version__) >= version.parse('8.4')", True),
        ("Version(trt.__version__) < Version('10.0')", False),
        ("tuple(map(int, trt.__version__.split('.')[:2])) < (8, 4)", False),
        ("JETPACK_MAJOR >= 6", True),
        ("JETPACK_MAJOR >= 8", False),
    ],
)
def test_the_releases_number_picks_the_arm(test, is_taken):
    start = f"{START}is_new = {MAJOR} >= 10\n"
    if is_taken:
        check_python(f"{start}if {test}:\n    {MENDED}\n", recipe="trt10")
    else:
        check_python(f"{start}if {test}:\n    {OLD}\n", "5 warning: line 4 keeps", recipe="trt10")


@pytest.mark.parametrize(
    "test",
    [
        "trt.__version__ >= '7'",
        "trt.__version__[0] >= '7'",
        "int(trt.__version__.split('.')[1]) >= 2",
        "Version(trt.__version__) >= Version('10.3')",
        "TRT_VERSION >= 8601",
        f"{MAJOR} >= 8 and trt.__version__ < '9'",
    ],
)
def test_a_test_that_the_number_does_not_settle(test):
    script = f"{START}if {test}:\n    {OLD}\nelse:\n    {OLD}\n"
    result = mend({"a.py": script}, "trt10")
    assert result.files["a.py"] == script
    assert [each.line for each in result.findings] == [4, 6]


def test_what_follows_a_return_is_the_other_arm():
    script = START + "def f():\n    if {}: return\n    {}\n"
    check_python(script.format(f"{MAJOR} < 8", MENDED), recipe="trt10")
    check_python(script.format(f"{MAJOR} >= 10", OLD), "5 warning: keeps", recipe="trt10")


def test_a_test_of_a_librarys_object_is_no_version_guard():
    check_python(f"{START}if len(config.tags) == 3:\n    {MENDED}\n", recipe="trt10")


@pytest.mark.parametrize(
    "handler",
    [
        "except Exception as error:\n    log.error(error)\n    config.reset()",
        "except RuntimeError:\n    config = other.make()",
        f"except Exception:\n    {MENDED}",
    ],
)
def test_a_handler_that_logs_cleans_up_or_retries(handler):
    check_python(f"{START}try:\n    {MENDED}\n{handler}\n", recipe="trt10")


def test_a_command_that_is_tried_again():
    flag = "«--workspace=|--memPoolSize=workspace:»"
    run = "subprocess.run(['trtexec', '{}'], check=True)"
    script = "import subprocess\ntry:\n    {}\nexcept Exception:\n    {}\n"
    check_python(script.format(run.format(flag + "9"), run.format(flag + "1")), recipe="trt10")
    check_python(script.format(run.format(flag + "9"), run.format("--help")), recipe="trt10")
    both = script.format(run.format("--memPoolSize=workspace:1"), run.format("--workspace=1"))
    check_python(both, "5 warning: older release", recipe="trt10")


def test_an_import_with_a_fallback_stays():
    script = "try:\n    from openvino import Core\nexcept ImportError:\n    from {} import Core\n"
    check_python(script.format("openvino.runtime"), "4 warning", recipe="openvino-2026")


def test_a_try_without_a_fallback_is_no_guard():
    script = "try:\n    import openvino«.runtime|» as ov\nexcept ImportError:\n    ov = None\n"
    check_python(script, recipe="openvino-2026")
