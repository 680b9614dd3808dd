"""The board recipes, on the shapes that scripts have beyond their examples."""

import pytest
from helpers import check, check_python, load, mend, patcher, write

from patcher.errors import PatcherError

JETSONS = {"nano": "5.3", "tx2": "6.2", "xavier": "7.2", "orin": "8.7", "thor": "11.0"}


@pytest.mark.parametrize(("board", "dotted"), JETSONS.items())
def test_each_jetson_knows_each_spelling(board, dotted):
    number = dotted.replace(".", "")
    own = f"-gencode arch=compute_{number},code=sm_{number}"
    script = f"""
        export TORCH_CUDA_ARCH_LIST="7.5+PTX«|;{dotted}»"
        export CUDAARCHS="75«|;{number}»"
        cmake -DCUDA_ARCH_BIN=7.5«|,{dotted}» -DCMAKE_CUDA_ARCHITECTURES="75-real«|;{number}»" ..
        nvcc -arch=sm_«75|{number}» k.cu
        nvcc --gpu-architecture compute_«75|{number}» k.cu
        nvcc -arch=sm_75 -gencode arch=compute_75,code=sm_75«| {own}» k.cu
        TORCH_CUDA_ARCH_LIST={dotted}+PTX cmake -DCMAKE_CUDA_ARCHITECTURES={number}-real ..
        cmake -DCMAKE_CUDA_ARCHITECTURES=all .. && nvcc -arch=native k.cu && nvcc --version
        nvcc -arch=compute_50 -code=sm_{number} k.cu
        clang -arch arm64 k.c
    """
    check(script, recipe=f"jetson-{board}")


@pytest.mark.parametrize(("board", "dotted"), JETSONS.items())
def test_a_jetson_mends_only_its_own_arm(board, dotted):
    script = "case $1 in\n"
    for each in JETSONS:
        value = f"7.5«|,{dotted}»" if each == board else "7.5"
        script += f"  jetson-{each}) A={value} ;;\n"
    check(script + "esac\ncmake -DCUDA_ARCH_BIN=$A ..\n", recipe=f"jetson-{board}")


def test_cuda_10_loses_what_it_cannot_build():
    script = """
        export TORCH_CUDA_ARCH_LIST="7.2;«8.7|6.2»+PTX"
        nvcc -gencode arch=compute_«87|62»,code=sm_«87|62» k.cu
        nvcc -gencode arch=compute_62,code=sm_62« -gencode arch=compute_90a,code=sm_90a|» k.cu
    """
    check(script, recipe="jetson-tx2")


def test_the_thors_old_number_in_a_makefile():
    makefile = """
        SM = «101|110»
        ARCH = -gencode=arch=compute_$(SM),code=[sm_$(SM),compute_$(SM)]
        k.o:
        \t$(NVCC) $(ARCH) -c k.cu
    """
    check(makefile, name="Makefile", recipe="jetson-thor")


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("a.sh", "nvcc -arch=compute_50 -code=sm_50,sm_52 k.cu", "1 unresolved: Write -gencode"),
        ("CMakeLists.txt", "set(CMAKE_CUDA_ARCHITECTURES 53 87)", "1 warning: should have 72"),
    ],
)
def test_an_architecture_that_is_only_reported(name, text, says):
    check(text + "\n", says, name=name, recipe="jetson-xavier")


LADDERS = [
    ("hailo8", "", "hailo8", "hailo8l", "hailomz compile m --hw-arch", "«hailo8l|hailo8»"),
    ("rdk", "X5", "rdk_x5", "rdk_x3", "hb_mapper checker --march", "«bayes|bayes-e»"),
    ("ethos-u", "i.MX 93", "imx93", "u55", "vela --accel", "ethos-«u55-64|u65-256»"),
    ("axera", "ax630c", "AX630C", "AX650", "pulsar2 build --target_hardware", "«M57|AX620E»"),
    ("sophgo", "bm1684", "BM1684", "BM1684X", "model_deploy --quantize", "«F16|F32»"),
    ("ascend", "Ascend310B4", "310B4", "310P3", "atc --soc_version", "Ascend310«|B4»"),
    ("qualcomm-htp", "SM8650", "v75", "v73", "snpe-dlc-quantize --htp_socs", "sm8«5|6»50"),
]


@pytest.mark.parametrize(("recipe", "target", "own", "other", "command", "value"), LADDERS)
def test_another_chips_arm_stays(recipe, target, own, other, command, value):
    old = value.replace("«", "").partition("|")[0] + value.partition("»")[2]
    script = f"case $1 in\n  {other}) V={old} ;;\n  {own}) V={value} ;;\nesac\n{command} $V\n"
    check(script, recipe=recipe, **({"target": target} if target else {}))


@pytest.mark.parametrize(
    ("target", "cores"), [("rk3588", "3"), ("rk3576", "2"), ("rk3562", "1"), ("RV1126B", "1")]
)
def test_the_cores_of_an_llm(target, cores):
    script = f"""
        from rkllm.api import RKLLM
        CORES = «4|{cores}»
        RKLLM().build(target_platform="{target.upper()}", num_npu_core=CORES)
        RKLLM().build(num_npu_core=1«|, target_platform="{target.lower()}"»)
    """
    check_python(script, recipe="rkllm", target=target)


def test_grq_stays_where_the_weights_do():
    call = 'RKLLM().build(target_platform="{}", quantized_dtype="{}", quantized_algorithm="grq")'
    for target, dtype in (("rk3576", "w4a16"), ("rk3588", "w8a8_g128"), ("rk3562", "w4a16_g32")):
        script = f"from rkllm.api import RKLLM\n{call.format(target, dtype)}\n"
        check_python(script, recipe="rkllm", target=target)


def test_the_edpa_fix_takes_an_arch_from_outside_but_asks_for_a_look():
    script = "ncc-tflite --arch=${A:-mdla5.3} m«| --suppress-output --disallow-bridge»\n"
    check(script, "1 warning: --arch comes from $A", recipe="genio-no-edpa")


def test_a_board_recipe_does_not_change_the_outputs_layout():
    check("ncc-tflite --arch=mdla5.3 m.tflite\n", recipe="g720")


def test_another_program_called_vela_gets_no_flag():
    check("vela up -f app.yaml\n", recipe="ethos-u", target="imx93")


@pytest.mark.parametrize("board", ["g700", "g510", "g1200"])
def test_an_l1_size_that_is_not_known(board):
    write({"a.sh": "L1_SIZE_KB=7168\nncc-tflite --arch=mdla5.5 --l1-size-kb 2048 m\n"})
    without = patcher("apply", board, "--dry-run", "a.sh")
    assert "--set l1=KB" in without.stderr
    assert "+L1_SIZE_KB" not in without.stdout
    given = patcher("apply", board, "--set", "l1=512", "--dry-run", "a.sh")
    assert "+L1_SIZE_KB=512" in given.stdout
    assert "--l1-size-kb 512" in given.stdout
    assert "not known" not in given.stderr


def test_an_l1_size_that_is_known_cannot_be_set():
    assert mend({"a.sh": "L1_SIZE_KB=1\n"}, "g520").files == {"a.sh": "L1_SIZE_KB=256\n"}
    with pytest.raises(PatcherError, match="no parameter 'l1'"):
        load("g520", l1="512")
