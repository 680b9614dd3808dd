"""From a log to a recipe."""

import json
import re
import shlex
import shutil

import pytest
from helpers import ROOT, patcher, rule, tree, write

from patcher.diagnose import log_reading
from patcher.recipe.catalogue import built_in_names, find

LOGS = ROOT / "fixtures/logs"
MVPU = "W neuron : Cannot create device for MVPU_2_5"


def matches(log, *arguments):
    result = patcher("diagnose", "--format", "json", "-", *arguments, stdin=log)
    document = json.loads(result.stdout)
    assert (document["version"], result.exit_code) == (1, 0 if document["matches"] else 1)
    return document["matches"]


def recipes(log):
    return [match["recipe"] for match in matches(log)]


@pytest.mark.parametrize(
    ("log", "fixture", "recipe", "added"),
    [
        ("mvpu.log", "clip-text", "genio-no-mvpu", "+    --arch=${MDLA_VERSION},tflite_cpu"),
        ("llm.log", "llm", "g520", '+L1_SIZE_KB="256"'),
        ("ncs2.log", "ncs2", "ncs2", "+source /opt/intel/openvino_2021/bin/setupvars.sh"),
    ],
)
def test_a_founding_log_leads_to_its_diff(log, fixture, recipe, added):
    shutil.copytree(ROOT / "fixtures" / fixture, "my kit")
    before = tree()
    result = patcher("diagnose", LOGS / log, "my kit")
    assert re.findall("patcher apply .*", result.stdout)[0] == f"patcher apply {recipe} 'my kit'"
    assert added in result.stdout
    assert (result.exit_code, tree()) == (0, before)


def test_two_boards_and_a_red_herring():
    said = patcher("diagnose", LOGS / "llm.log").stdout
    assert "cannot tell g520 and g720 apart" in said
    assert re.search("libneuronusdk_adapter.*\n  red herring", said)


def test_another_mdla_is_a_sign_for_each_board_that_lacks_it():
    assert recipes("unsupported target: MDLA_3_0") == ["g520", "g720", "g1200", "g360"]
    assert recipes("MT8390\nunsupported target: MDLA_5_3") == ["g700"]


def test_another_programs_flag_is_no_sign():
    assert recipes("train.py: error: unrecognized arguments: --data_type imagenet") == []


def test_a_board_that_the_log_names_settles_it():
    assert recipes("Hardware: MT8391\nload dla fail") == ["g720"]


@pytest.mark.parametrize(
    "log",
    [
        "",
        "Segmentation fault",
        "Unable to open library libneuronusdk_adapter.9.mtk.so",
        "tar: Unknown option: --workspace",
        "Device arch: HAILO8L, HEF arch: HAILO8L",
    ],
)
def test_what_proves_nothing(log):
    assert recipes(log) == []


@pytest.mark.parametrize("name", built_in_names())
def test_each_signature_leads_to_its_recipe(name):
    lines = [s.line for s in find(name).file.signature if s.strength != "red-herring"]
    assert [line for line in lines if name not in recipes(line)] == []


@pytest.mark.parametrize(("chip", "setting"), [("RK3576", "rk3576"), ("RK9999", "VALUE")])
def test_the_command_has_what_the_log_reveals(chip, setting):
    [match] = matches(f"This rknn model is for RK3588, but current platform is {chip}", "a;b'.py")
    words = ["patcher", "apply", "rknn", "--set", f"target={setting}", "a;b'.py"]
    assert shlex.split(match["command"]) == words


@pytest.mark.parametrize(
    "log",
    [
        f"start\r\n{MVPU}\r\n".encode("utf-16"),
        f"加载模型\n{MVPU}\n".encode("gbk"),
        f"\x1b[1mstart\n{MVPU.replace('MVPU', chr(27) + '[31mMVPU')}\x1b[0m".encode(),
        b"\0" * (log_reading.BLOCK - 30) + f"\n{MVPU}".encode(),
    ],
    ids=["powershell", "gbk", "colour", "across blocks"],
)
def test_a_log_as_people_save_it(log):
    [match] = matches(log)
    assert (match["recipe"], match["line"], match["text"]) == ("genio-no-mvpu", 2, MVPU)


def test_a_users_own_signature_is_not_inherited():
    signature = '[[signature]]\nline = "boom"\ncause = "c"\n'
    write({"own.toml": rule('variable = "V" & set = 1', 'include = ["g520"]') + signature})
    assert [m["recipe"] for m in matches("boom", "--recipe", "own.toml")] == ["own.toml"]
    assert [m["recipe"] for m in matches(MVPU, "--recipe", "own.toml")] == ["genio-no-mvpu"]


def test_a_missing_log():
    result = patcher("diagnose", "board.log")
    assert result.exit_code == 2
    assert result.stderr.startswith("board.log: error: cannot read")


MACS = "NPU config mismatch. npu.macs_per_cc={}, optimizer.macs_per_cc=7"


@pytest.mark.parametrize(
    ("log", "arguments"),
    [
        ("Blob compiled for 8 shaves, but only 7 are available", "oak-shaves --set shaves=7"),
        ("Blob compiled for 8 shaves, but only 0 are available", "oak-shaves --set shaves=VALUE"),
        (
            "supported socVersion=Ascend910B2, but the model socVersion=Ascend910B",
            "ascend --set target=Ascend910B2",
        ),
        (
            "target_platform: RK3588 not support quantized_dtype: w4a16!",
            "rkllm --set target=rk3588",
        ),
        (MACS.format(6), "ethos-u --set target=ethos-u55-64"),
        (MACS.format(10).replace(". npu", ": npu"), "ethos-u --set target=ethos-u85-1024"),
        (MACS.format(8), "ethos-u --set target=VALUE"),
        (f"root@imx93:~# run\n{MACS.format(8)}", "ethos-u --set target=ethos-u65-256"),
        (f"built for ethos-u55-128\n{MACS.format(8)}", "ethos-u --set target=VALUE"),
        ("Device arch: HAILO8, HEF arch: HAILO10H", "hailo8"),
        ("Device arch: HAILO8L, HEF arch: HAILO8", "hailo8l"),
        ("Device arch: HAILO10H, HEF arch: HAILO8L", "hailo10h"),
        ("Found an unsupported target: EDPA_1_2", "genio-no-edpa"),
        ("MDLA: Cannot support Float32 input", "genio-fp32"),
    ],
)
def test_a_boards_log_gives_one_command(log, arguments):
    assert [match["command"] for match in matches(log)] == [f"patcher apply {arguments} PATH"]


def test_values_that_the_log_leaves_open_are_listed():
    said = patcher("diagnose", "-", stdin=MACS.format(9)).stdout
    assert "fill in your target: ethos-u65-512, ethos-u85-512." in said


def test_the_thors_old_number_comes_before_a_hint():
    offered = recipes("Unsupported gpu architecture 'compute_101'")
    assert offered == ["jetson-thor", "cuda-13", "jetson-nano"]


def signed(name, keys):
    write({name: rule('variable = "V" & set = 1') + f'[[signature]]\ncause = "{name}"\n{keys}\n'})
    return ["--recipe", name]


def test_the_very_line_comes_before_a_pattern_for_its_kind():
    broad = signed("broad.toml", "line = 'no part a'\npattern = 'no part [a-z]|part . is gone'")
    exact = signed("exact.toml", "line = 'no part b'")
    assert [m["recipe"] for m in matches("no part b", *broad, *exact)] == [exact[1], broad[1]]
    assert [m["recipe"] for m in matches("part c is gone", *broad, *exact)] == [broad[1]]


def test_recipes_that_are_no_boards_tie_only_at_one_strength():
    one, other = signed("a.toml", "line = 'boom'"), signed("b.toml", "line = 'boom'")
    said = patcher("diagnose", "-", *one, *other, stdin="boom").stdout
    assert "cannot tell a.toml and b.toml apart. `patcher show`" in said
    signed("b.toml", "line = 'boom'\nstrength = 'general'")
    said = patcher("diagnose", "-", *one, *other, stdin="boom").stdout
    assert "cannot tell" not in said and "less likely: b.toml" in said
