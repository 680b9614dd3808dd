import pytest
from helpers import check, mend, rule

USE = "RUN ncc-tflite --arch=$A m\n"


def check_image(text, *messages, **options):
    check(text, *messages, name="Dockerfile", **options)


@pytest.mark.parametrize(
    "text",
    [
        "FROM a\nrun ncc-tflite --arch=FIX m",
        "FROM a\nRUN cd x # here\nRUN ncc-tflite --arch=FIX m\n",
        "FROM a\nRUN --network=none cd x && \\  \n\n  # why\n  ncc-tflite --arch=FIX m\n",
        f"FROM a\nARG A=FIX\n{USE}",
        f"ARG A=FIX\nFROM a\nARG A\n{USE}",
        f"FROM a\nENV A x,FIX\n{USE}",
        f'FROM a\nENV B=1 \\\n  # why\n  A="x,FIX"\n{USE}',
        f"FROM a\nARG B='FIX'\nENV A=x,${{B}}\n{USE}",
        f"FROM a\nARG B=\nENV A=${{B:-FIX}}\n{USE}",
        f"FROM a\nENV A=FIX\nARG A=mvpu2.5\n{USE}",
        f"FROM a AS base\nENV A=FIX\nFROM b\nENV A=mvpu2.5\nFROM base\n{USE}",
        "FROM a\nARG NCC=/opt/ncc-tflite\nRUN ${NCC} --arch=FIX m\n",
        "FROM a\nENV A=FIX\nCMD ncc-tflite --arch=$A m\n",
        "FROM a\nCMD ncc-tflite --arch=$A m\nENV A=FIX\n",
        'FROM a\nRUN ["ncc-tflite", \\\n  "--arch", "FIX"]\n',
        'FROM a\nENV A=FIX\nCMD ["sh", "-c", "ncc-tflite --arch=$A m"]\n',
        'FROM a\nENTRYPOINT ["ncc-tflite"]\nCMD ["--arch=FIX", "m"]\n',
        'FROM a\nENTRYPOINT ["/entry.sh"]\nCMD ["ncc-tflite", "--arch=FIX"]\n',
        "FROM a\nRUN <<EOF\nset -e\n# why\nA=FIX\nncc-tflite --arch=$A m\nEOF\n",
        "FROM a\nRUN <<-'EOF' bash\n\tncc-tflite --arch=FIX m\n\tEOF\n",
        "FROM a\nRUN python3 <<EOF\nimport os\nos.system('ncc-tflite --arch=FIX')\nEOF\n",
        "FROM a\nRUN <<EOF\n#!/usr/bin/env python3\n"
        "import os\nos.system('ncc-tflite --arch=FIX')\nEOF\n",
        "FROM a\n# why \\\nRUN if x; then \\\n  [ -f y ] && ncc-tflite --arch=FIX m; fi\n",
        f"FROM a\nARG B \\\nA=FIX\n{USE}",
        "FROM a\nONBUILD RUN ncc-tflite --arch=FIX m\n",
        "FROM a\nLABEL x y z\n{% if b %}\nRUN ncc-tflite --arch=FIX m\n",
        "FROM a AS mt6989\nRUN ncc-tflite --arch=mvpu2.5\n"
        "FROM a AS g520\nRUN ncc-tflite --arch=FIX\n",
        "FROM a\n# patcher: ignore\nRUN ncc-tflite --arch=mvpu2.5\nRUN ncc-tflite --arch=FIX\n",
    ],
)
def test_a_value_is_followed_to_its_command(text):
    check_image(text)


@pytest.mark.parametrize(
    "name", ["Containerfile", "gpu.dockerfile", "DOCKERFILE.arm", "Dockerfile_l4t"]
)
def test_it_is_known_by_its_name(name):
    check("FROM a\nRUN ncc-tflite --arch=FIX m\n", name=name)


def test_another_use_of_a_changed_value_gets_a_warning():
    check_image(f"ARG A=FIX\nFROM a:$A\nARG A\n{USE}", "2 warning: also reads")


def test_a_missing_backslash_is_named():
    check_image("FROM a\nRUN ncc-tflite m\n  --arch=gpu\n", "2 unresolved: Join the lines")


def test_an_argument_is_not_there_when_the_container_runs():
    check_image("FROM a\nARG A=x\nCMD ncc-tflite --arch=$A m\n", "3 warning: set elsewhere")


@pytest.mark.parametrize(
    "head", ["# escape=`\nFROM a\n", 'FROM a\nSHELL ["powershell", "-Command"]\n']
)
def test_what_is_not_for_a_posix_shell_is_reported(head):
    check_image(f"{head}RUN ncc-tflite --arch=mvpu2.5 m\n", "3 warning: should be tflite_cpu")


@pytest.mark.parametrize(
    "line",
    [
        "RUN trtexec a \\\n«    --explicitBatch \\\n|»    b",
        "RUN trtexec a \\\n  # why\n«    --explicitBatch \\\n|»    b",
        "RUN trtexec a« \\\n    --explicitBatch|»",
        'CMD ["trtexec", "a"«, "--explicitBatch"|»]',
        'CMD ["trtexec"«, "--minTiming", "1", "--explicitBatch"|», "a"]',
        'CMD ["trtexec", "«--workspace", "|--memPoolSize=workspace:»1"]',
        'CMD ["sh", "-c", "trtexec« --explicitBatch|» a"]',
        "ENV F=«--explicitBatch|» \\\nB=2\nRUN trtexec $F",
        'ENV F «--explicitBatch|""»\nRUN trtexec $F',
        'ENV F="--fp16« --explicitBatch|»"\nRUN trtexec $F',
    ],
)
def test_words_come_and_go(line):
    check_image(f"FROM a\n{line}\n", recipe="trt10")


@pytest.mark.parametrize(
    "line",
    ['ENV X=«a|"b \\$c"»', 'ENV X="«a|b \\$c»"', "ENV X='«a|b $c»'", 'ARG X=«|"b \\$c"»'],
)
def test_a_value_stays_text(line):
    check_image(f"FROM a\n{line}\n", recipe=rule('variable = "X" & set = "b $c"'))


def test_a_list_needs_no_quotes_for_its_semicolon():
    check_image("FROM a\nARG TORCH_CUDA_ARCH_LIST=7.2«|;8.7»\n", recipe="jetson-orin")


def test_it_is_read_as_it_is_saved_on_windows():
    text = "FROM a\r\n# 编译\r\nARG A=mvpu2.5\r\nRUN ncc-tflite \\\r\n --arch=$A m\r\n"
    data = b"\xef\xbb\xbf" + text.encode("gbk")
    result = mend({"Dockerfile": data})
    assert (result.files["Dockerfile"], result.findings) == (
        data.replace(b"mvpu2.5", b"tflite_cpu"),
        [],
    )
